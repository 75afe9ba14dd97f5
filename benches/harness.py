"""Times and checks a peer by the rules in docs/measuring.md."""

import json
import sys
import time
from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SMALL = 1_000_000
LARGE = 50_000_000
WARM_UP_RUNS = 3
REPEATS = 20
LAUNCH_REPEATS = 2000
# The exit code by which `cargo xtask bench` tells a wrong peer from a missing one.
WRONG_RESULT = 42


class Job(Protocol):
    """An addition on the GPU, with its buffers allocated beforehand."""

    def copy_in(self) -> None:
        """Copy both inputs to the device."""

    def launch_and_wait(self) -> None:
        """Add them there."""

    def copy_out(self) -> None:
        """Copy the sums to the host, and wait for them."""


NewJob = Callable[[Floats, Floats, Floats], Job]


def run(new_job: NewJob, pinned: Callable[[int], Floats]) -> None:
    """Measure a GPU peer. Each row has a new job, so none passes on old results."""
    time_launch(new_job, *arrays(SMALL))
    ordinary = arrays(LARGE)
    time_round_trip("ordinary round trip", new_job, *ordinary)
    h_a, h_b, h_out = (pinned(LARGE) for _ in range(3))
    h_a[:], h_b[:], h_out[:] = ordinary[0], ordinary[1], 0
    time_round_trip("pinned round trip", new_job, h_a, h_b, h_out)


def time_launch(new_job: NewJob, h_a: Floats, h_b: Floats, h_out: Floats) -> None:
    """Time the addition of arrays that are already on the device."""
    job = new_job(h_a, h_b, h_out)
    job.copy_in()
    samples = by_clock(LAUNCH_REPEATS, job.launch_and_wait)
    job.copy_out()
    report("launch and wait", samples, h_out, h_a + h_b)


def time_round_trip(
    label: str, new_job: NewJob, h_a: Floats, h_b: Floats, h_out: Floats
) -> None:
    """Time the whole job, from host arrays to a host array."""
    job = new_job(h_a, h_b, h_out)

    def round_trip() -> None:
        job.copy_in()
        job.launch_and_wait()
        job.copy_out()

    report(label, by_clock(REPEATS, round_trip), h_out, h_a + h_b)


def arrays(n: int) -> tuple[Floats, Floats, Floats]:
    """Make two random inputs between 1 and 2, and an output of zeros."""
    generator = np.random.default_rng(1)
    h_a, h_b = (generator.random(n, dtype=np.float32) + 1 for _ in range(2))
    return h_a, h_b, np.zeros(n, dtype=np.float32)


def by_clock(repeats: int, work: Callable[[], object]) -> list[float]:
    """Return the milliseconds of each warm run. `work` must wait for the device."""
    samples = []
    for _ in range(WARM_UP_RUNS + repeats):
        start = time.perf_counter()
        work()
        samples.append((time.perf_counter() - start) * 1e3)
    return samples[WARM_UP_RUNS:]


def report(label: str, samples: list[float], actual: Floats, expected: Floats) -> None:
    """Check every element, and only then print the samples."""
    report_checked(label, samples, actual == expected, actual.size)


def report_checked(
    label: str, samples: list[float], is_right: NDArray[np.bool_], elements: int
) -> None:
    """Print the samples as a line of JSON, if every result is right."""
    wrong = np.flatnonzero(~is_right)
    if wrong.size:
        print(f"{label}: {wrong.size:,} wrong results, from element {wrong[0]}")
        sys.exit(WRONG_RESULT)
    row = {"section": f"{elements} elements", "label": label, "ms": samples}
    print(json.dumps(row), flush=True)
