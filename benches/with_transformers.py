"""A token of GPT-2 in Transformers, and in a PyTorch step that is written for speed."""

import json
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from transformers import GPT2LMHeadModel

import harness

TEXT = json.loads(Path(__file__).with_name("gpt2_text.json").read_text())
TOKENS: list[int] = TEXT["tokens"]
FIRST_TIMED = 100
# The tokens before the warm-up runs are given. The model must find the rest.
GIVEN = FIRST_TIMED - harness.WARM_UP_RUNS + 1
# The numbers in the matrices that a token reads.
WEIGHTS = 123_532_032
# The step attends to its whole cache, so a short one helps it.
ROOM = 256
HEADS = 12
HEAD = 64


class Step:
    """Replaces `token` with the next one. The tensors keep their addresses."""

    def __init__(self, model: GPT2LMHeadModel) -> None:
        self.parts = model.transformer
        self.token = torch.zeros(1, dtype=torch.long, device=model.device)
        self.position = torch.zeros_like(self.token)
        self.places = torch.arange(ROOM, device=model.device)
        empty = torch.zeros(HEADS, ROOM, HEAD, device=model.device)
        self.caches = [(empty.clone(), empty.clone()) for _ in self.parts.h]

    def __call__(self) -> None:
        x = self.parts.wte(self.token) + self.parts.wpe(self.position)
        mask = torch.where(self.places <= self.position, 0.0, -torch.inf)
        for layer, (keys, values) in zip(self.parts.h, self.caches, strict=True):
            qkv = layer.attn.c_attn(layer.ln_1(x))
            query, key, value = qkv.view(3, HEADS, 1, HEAD)
            keys.index_copy_(1, self.position, key)
            values.index_copy_(1, self.position, value)
            # For one query, this is faster than scaled_dot_product_attention.
            scores = torch.baddbmm(mask, query, keys.mT, alpha=HEAD**-0.5)
            x = x + layer.attn.c_proj((scores.softmax(-1) @ values).view(1, -1))
            wide = functional.gelu(layer.mlp.c_fc(layer.ln_2(x)), approximate="tanh")
            x = x + layer.mlp.c_proj(wide)
        logits = functional.linear(self.parts.ln_f(x), self.parts.wte.weight)
        self.token.copy_(logits.argmax(-1))
        self.position.add_(1)


def as_graph(run: Callable[[], None]) -> Callable[[], None]:
    """Capture `run`, after the warm-up that a capture needs."""
    for _ in range(harness.WARM_UP_RUNS):
        run()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        run()
    replay: Callable[[], None] = graph.replay
    return replay


def time_step(label: str, step: Step, run: Callable[[], None]) -> None:
    """Time each new token, until its number is on the host."""
    step.position.zero_()
    for keys, values in step.caches:
        keys.zero_()
        values.zero_()
    for token in TOKENS[: GIVEN - 1]:
        step.token.fill_(token)
        run()
    step.token.fill_(TOKENS[GIVEN - 1])
    text = TOKENS[:GIVEN]

    def add_token() -> None:
        run()
        text.append(int(step.token))

    samples = harness.by_clock(len(TOKENS) - FIRST_TIMED - 1, add_token)
    report(label, samples, text)


class Clock:
    """`generate` passes `put` the prompt, and each token once it is on the host."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def put(self, _tokens: torch.Tensor) -> None:
        self.times.append(time.perf_counter())

    def end(self) -> None:
        pass


def time_generate(model: GPT2LMHeadModel) -> None:
    """Time the call that most programs use."""
    prompt = torch.tensor([TOKENS[:GIVEN]], device=model.device)
    clock = Clock()
    text = model.generate(prompt, max_length=len(TOKENS), streamer=clock)
    samples = [(end - start) * 1e3 for start, end in pairwise(clock.times)]
    report("generate", samples[harness.WARM_UP_RUNS :], text[0].tolist())


def report(label: str, samples: list[float], text: list[int]) -> None:
    """Check every token, and only then print the samples."""
    harness.report_checked(label, samples, np.equal(text, TOKENS), WEIGHTS)


def main() -> None:
    """Time the four ways."""
    torch.set_grad_enabled(False)
    model = GPT2LMHeadModel.from_pretrained(TEXT["model"], revision=TEXT["revision"])
    model.cuda()
    time_generate(model)
    step = Step(model)
    time_step("step", step, step)
    time_step("step, as a graph", step, as_graph(step))
    time_step("torch.compile, as a graph", step, as_graph(torch.compile(step)))


if __name__ == "__main__":
    main()
