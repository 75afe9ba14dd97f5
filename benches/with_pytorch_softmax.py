"""PyTorch's softmax, timed by the device's clock."""

import torch

import harness

ROWS = 16_384
WIDTH = 4096
BATCH = 10
TOLERANCE = 1e-4


def main() -> None:
    """Queue one run ahead of the first event, and then ten back to back."""
    x = torch.rand(ROWS, WIDTH, device="cuda") * 10 + 95
    out = torch.zeros_like(x)
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples = []
    for _ in range(harness.WARM_UP_RUNS + harness.REPEATS):
        torch.softmax(x, 1, out=out)
        start.record()
        for _ in range(BATCH):
            torch.softmax(x, 1, out=out)
        end.record()
        end.synchronize()
        samples.append(start.elapsed_time(end) / BATCH)

    expected = x.cpu().double().softmax(1)
    is_right = (out.cpu() - expected).abs() <= TOLERANCE * expected
    timed = samples[harness.WARM_UP_RUNS :]
    harness.report_checked("softmax", timed, is_right.numpy(), x.numel())


if __name__ == "__main__":
    main()
