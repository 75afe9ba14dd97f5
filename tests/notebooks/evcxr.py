"""Runs cells in the evcxr kernel, and collects all that each one wrote."""

import contextlib
import os
import queue
import re
import shutil
import tempfile
import threading
import time
from pathlib import Path

import nbformat
from jupyter_client.manager import start_new_kernel

CELL_SECONDS = 1200
MARK = "FIRST_KERNEL_END_OF_CELL"
PRINT_MARKS = f'println!("{MARK}"); eprintln!("{MARK}");'
OUTPUT_TYPES = {"execute_result", "display_data", "error"}
HARMLESS_STDERR = re.compile(r"\s*(Compiling|note:|No configuration file found|$)")


class CellError(Exception):
    pass


# The variables that a thread adds to its kernels' environment.
_settings = threading.local()


def copy_build(parent):
    """Gives this thread a copy of what evcxr has built. Two cannot share a folder."""
    _settings.EVCXR_TMPDIR = f"{parent}/{threading.get_ident()}"
    shutil.copytree(os.environ["EVCXR_TMPDIR"], _settings.EVCXR_TMPDIR, symlinks=True)


@contextlib.contextmanager
def started_in(folder):
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch) / "log"
        with log.open("w") as stderr:
            manager, client = start_new_kernel(
                startup_timeout=CELL_SECONDS,
                kernel_name="rust",
                cwd=str(folder),
                stderr=stderr,
                env=os.environ | vars(_settings),
            )
        try:
            yield Evcxr(manager, client, log)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def require_success(source, outputs, expected_complaint=None):
    # To evcxr, a panic or an `Err` from `?` is a success that wrote to stderr.
    complaints = [
        line
        for output in outputs
        if output.get("name") == "stderr"
        for line in output.text.splitlines()
        if not HARMLESS_STDERR.match(line)
        if not (expected_complaint and expected_complaint in line)
    ]
    for output in outputs:
        if output.output_type == "error":
            complaints += [output.evalue, *output.traceback]
    if complaints:
        raise CellError("\n".join([source, "failed:", *complaints]))


class Evcxr:
    def __init__(self, manager, client, log_file):
        self.manager, self.client, self.log_file = manager, client, log_file

    def log(self):
        """What the kernel has written to Jupyter's terminal."""
        return self.log_file.read_text()

    def clear(self):
        """Forgets every cell, and restarts the process that runs them."""
        self.client.execute_interactive(
            ":clear", timeout=CELL_SECONDS, output_hook=lambda _: None
        )

    def run(self, source):
        """Returns the cell's outputs. Raises if it failed."""
        [outputs] = self.outputs([source])
        require_success(source, outputs)
        return outputs

    def outputs(self, sources):
        """Each cell's outputs. The list ends early if a later cell does not compile."""
        # Other threads forward stdout and stderr, at times after a cell is reported
        # done. Each keeps its order, so a mark printed next shows that all has come.
        # The next cell prints it, because a cell of its own would be compiled too.
        marked = [f"{PRINT_MARKS}\n{source}" for source in [*sources[1:], ""]]
        ids = [
            self.client.execute(source, stop_on_error=False)
            for source in [sources[0], *marked]
        ]
        outputs = [[] for _ in ids]
        ended = {"stdout": 0, "stderr": 0, "idle": -1}
        deadline = time.monotonic() + CELL_SECONDS
        while min(ended.values()) < len(sources):
            running = sources[min(ended["idle"] + 1, len(sources) - 1)]
            message = self._next_message(running, deadline)
            kind, content = message["msg_type"], message["content"]
            parent = message["parent_header"].get("msg_id")
            if kind == "stream":
                cell = ended[content["name"]]
                if content["text"].endswith(f"{MARK}\n"):
                    ended[content["name"]] += 1
                    content["text"] = content["text"].removesuffix(f"{MARK}\n")
                if content["text"]:
                    outputs[cell].append(nbformat.v4.output_from_msg(message))
            elif parent in ids:
                cell = ids.index(parent)
                if kind in OUTPUT_TYPES:
                    outputs[cell].append(nbformat.v4.output_from_msg(message))
                if kind == "error" and cell > 0:
                    return outputs[: min(cell + 1, len(sources))]
                if content.get("execution_state") == "idle":
                    ended["idle"] = cell
                    deadline = time.monotonic() + CELL_SECONDS
        return outputs[:-1]

    def _next_message(self, source, deadline):
        while time.monotonic() < deadline:
            try:
                return self.client.get_iopub_msg(timeout=1)
            except queue.Empty:
                if not self.manager.is_alive():
                    message = f"{source}\nended the kernel:\n{self.log()}"
                    raise CellError(message) from None
        raise CellError(f"{source}\ntook over {CELL_SECONDS} s")
