"""Prints the seconds that Numba's CUDA simulator takes to add each element."""

import os
import time

import numpy as np
from numpy.typing import NDArray

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

from numba import cuda

# It starts a Python thread for each CUDA thread, so a million would take minutes.
SIZE = 25_600
BLOCK_SIZE = 256

Floats = NDArray[np.float32]


@cuda.jit
def vector_add(a: Floats, b: Floats, out: Floats) -> None:
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a[i] + b[i]


def main() -> None:
    a, b = np.random.default_rng(1).random((2, SIZE), dtype=np.float32)
    out = np.zeros_like(a)
    start = time.perf_counter()
    vector_add[SIZE // BLOCK_SIZE, BLOCK_SIZE](a, b, out)
    seconds = time.perf_counter() - start
    if not np.array_equal(out, a + b):
        raise SystemExit("wrong results")
    print(seconds / SIZE)


if __name__ == "__main__":
    main()
