"""Runs one cell at a time in the evcxr kernel, and collects all that it wrote."""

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
OUTPUT_TYPES = {"stream", "execute_result", "display_data", "error"}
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


class Evcxr:
    def __init__(self, manager, client, log_file):
        self.manager, self.client, self.log_file = manager, client, log_file

    def log(self):
        """What the kernel has written to Jupyter's terminal."""
        return self.log_file.read_text()

    def run(self, source, expected_complaint=None):
        """Returns the cell's outputs. Raises if it failed in any unexpected way."""
        outputs = self.outputs(source)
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
        return outputs

    def outputs(self, source):
        # Other threads forward stdout and stderr, at times after the cell is reported
        # done. Each keeps its order, so a mark printed next shows that all has come.
        self.client.execute(source, stop_on_error=False)
        marking = self.client.execute(f'println!("{MARK}"); eprintln!("{MARK}");')
        deadline = time.monotonic() + CELL_SECONDS
        outputs, awaited = [], {"stdout", "stderr", "idle"}
        while awaited:
            message = self._next_message(source, deadline)
            kind, content = message["msg_type"], message["content"]
            is_marking = message["parent_header"].get("msg_id") == marking
            if kind == "stream" and content["text"].endswith(f"{MARK}\n"):
                awaited.remove(content["name"])
                content["text"] = content["text"].removesuffix(f"{MARK}\n")
                if not content["text"]:
                    continue
            if kind in OUTPUT_TYPES:
                outputs.append(nbformat.v4.output_from_msg(message))
            if is_marking and kind == "error":
                break
            if is_marking and content.get("execution_state") == "idle":
                awaited.remove("idle")
        return outputs

    def _next_message(self, source, deadline):
        while time.monotonic() < deadline:
            try:
                return self.client.get_iopub_msg(timeout=1)
            except queue.Empty:
                if not self.manager.is_alive():
                    message = f"{source}\nended the kernel:\n{self.log()}"
                    raise CellError(message) from None
        raise CellError(f"{source}\ntook over {CELL_SECONDS} s")
