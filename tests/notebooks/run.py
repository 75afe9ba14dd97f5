"""Runs the notebooks through the real evcxr kernel and checks what their cells show.

A cell's `first_kernel` metadata lists the text that it must show (`shows`) and must
not (`lacks`). It may give an `edit`: old text, new text, and what the cell then shows.
With `also_runs`, old text and new, the changed cell must merely not fail.
`complains` is text of the one error that the simulator may write to stderr.
"""

import argparse
import copy
import datetime
import functools
import itertools
import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import evcxr
import nbformat

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "notebooks"
# evcxr asks rust-analyzer for any other type, which fails where crates are vendored.
UNTYPED_LET = re.compile(r"^let (?!(mut )?\w+: ).*", re.MULTILINE)
# When a cell fails, evcxr drops every variable that the cell declares.
COMPILES = re.compile(r"lab::\w*kernel\(|= load\(")
DECLARES_BUFFER = re.compile(r"^let (mut )?\w+: (CudaSlice|Vec)<", re.MULTILINE)
# A kernel keeps one core busy, and takes a gigabyte of memory.
MOST_AT_ONCE = 6
TIMED = "6-timing.ipynb"
# Each cell is compiled several times, which is most of the time that these tests take.
MOST_CODE_CELLS = 12


class MismatchError(Exception):
    pass


def shown(cell):
    parts = []
    for output in cell.outputs:
        # evcxr sends each printed line alone, with its own line break.
        parts.append(output.get("text", ""))
        parts += [f"{view}\n" for view in output.get("data", {}).values()]
    return "".join(parts)


def check(kernel, cell, shows):
    check_all(kernel, [(cell, shows, [])])


def check_all(kernel, steps):
    """Each step is a cell, what it must show, and what it must not."""
    outputs = iter(kernel.outputs([cell.source for cell, _, _ in steps]))
    for cell, shows, lacks in steps:
        cell.outputs = next(outputs)
        judge(cell, shows, lacks)


def judge(cell, shows, lacks):
    complains = cell.metadata.get("first_kernel", {}).get("complains")
    evcxr.require_success(cell.source, cell.outputs, complains)
    text = shown(cell)
    problems = [f"should show {phrase!r}" for phrase in shows if phrase not in text]
    problems += [f"should not show {phrase!r}" for phrase in lacks if phrase in text]
    results = [out.data for out in cell.outputs if "data" in out]
    is_view = "lab::" in cell.source or "rehearse_and_launch" in cell.source
    if is_view and not all({"text/html", "text/plain"} <= set(r) for r in results):
        problems.append("should show HTML, with text to fall back on")
    if problems:
        raise MismatchError(
            f"{cell.source}\n{', '.join(problems)}, but shows:\n{text[:3000]}"
        )


def edited(cell, old, new):
    if old not in cell.source:
        raise MismatchError(f"{cell.source}\nhas no {old!r} to edit")
    return nbformat.v4.new_code_cell(cell.source.replace(old, new))


def steps_of(cell, skips_edit):
    """It runs as written, edited if it has an edit, and then as written again."""
    if untyped := UNTYPED_LET.search(cell.source):
        raise MismatchError(f"{untyped[0]}\nshould name one variable and its type")
    if COMPILES.search(cell.source) and DECLARES_BUFFER.search(cell.source):
        raise MismatchError(f"{cell.source}\nwould lose a buffer to a kernel's typo")
    wanted = cell.metadata.get("first_kernel", {})
    shows, lacks = wanted.get("shows", []), wanted.get("lacks", [])
    if "edit" in wanted and not skips_edit:
        old, new, phrase = wanted["edit"]
        # An edit proves nothing if its result shows without it.
        steps = [(cell, shows, [*lacks, phrase])]
        steps.append((edited(cell, old, new), [phrase], []))
    else:
        steps = [(cell, shows, lacks)]
    if "also_runs" in wanted:
        steps.append((edited(cell, *wanted["also_runs"]), [], []))
    if not cell.source.startswith(":"):
        steps.append((copy.deepcopy(cell), shows, lacks))
    return steps


def run_notebook(path, save, is_built_ahead, kernel):
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if len(cells) > MOST_CODE_CELLS:
        raise MismatchError(f"it has over {MOST_CODE_CELLS} code cells")
    steps = []
    for cell in cells:
        # The machine with the GPU may not be set up for an edited Rust kernel.
        steps += steps_of(cell, skips_edit=save and "rust_kernel" in cell.source)
    check_all(kernel, steps)
    if is_built_ahead and "Compiling first-kernel" in kernel.log():
        raise MismatchError(f"it built the crate again:\n{kernel.log()}")
    if save:
        save_outputs(path, notebook, cells)


def save_outputs(path, notebook, cells):
    card = re.search(r"<b>(NVIDIA [^<]+)</b>", "".join(map(shown, cells)))
    if not card:
        raise MismatchError("only a GPU's outputs may be saved")
    for number, cell in enumerate(cells, 1):
        cell.execution_count = number
        cell.outputs = [
            output for output in cell.outputs if output.get("name") != "stderr"
        ]
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = number
    today = datetime.datetime.now(datetime.UTC).date().isoformat()
    notebook.metadata["first_kernel"] = {"card": card[1], "date": today}
    nbformat.write(notebook, path)


def committed_outputs_read_well(path):
    notebook = nbformat.read(path, as_version=4)
    text = "".join(shown(cell) for cell in notebook.cells if cell.cell_type == "code")
    if re.search(r"/(home|root|tmp|work|Users)/|[A-Z]:\\", text):
        raise MismatchError("an output holds a local path")
    if "NVIDIA" not in text:
        raise MismatchError("the notebook holds no outputs from a GPU")


def failing_cells_fail(kernel):
    late = 'for _ in 0..200 { eprintln!("note: more"); } "".parse::<i32>()?;'
    reasons = {
        "let x: i32 = missing;": "cannot find value",
        'panic!("{}", 6 * 7);': "panicked",
        '"x".parse::<i32>()?;': "invalid digit",
        late: "empty string",
        "std::process::abort();": "terminated",
        "40 + 1": "should show '42'",
    }
    for source, reason in reasons.items():
        # This also shows that the last failure is not charged to the next cell.
        check(kernel, nbformat.v4.new_code_cell("40 + 2"), ["42"])
        shows = ["42"] if "42" in reason else []
        try:
            check(kernel, nbformat.v4.new_code_cell(source), shows)
        except (MismatchError, evcxr.CellError) as error:
            if reason not in str(error):
                raise MismatchError(f"should say {reason!r}: {error}") from None
        else:
            raise MismatchError(f"`{source}` passed")
    # In one batch too, each failure is charged to its own cell.
    outputs = kernel.outputs(["40 + 2", late, "40 + 3", "missing", "40 + 4"])
    has_failed = [
        "empty string" in str(own) or "cannot find" in str(own) for own in outputs
    ]
    if has_failed != [False, True, False, True]:
        raise MismatchError(f"the wrong cells failed: {outputs}")


def a_typo_in_a_kernel_costs_nothing(kernel):
    notebook = nbformat.read(FOLDER / "scratchpad.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    first = next(i for i, cell in enumerate(cells) if COMPILES.search(cell.source))
    for cell in cells[:first]:
        kernel.run(cell.source)
    [outputs] = kernel.outputs([edited(cells[first], "sqrtf", "sqrft").source])
    # One message cannot be cut in two, as lines on stderr can.
    views = [output.data["text/plain"] for output in outputs if "data" in output]
    if not any("sqrft" in view for view in views):
        raise MismatchError(f"the error should be one output: {outputs}")
    check(kernel, nbformat.v4.new_code_cell("lab::buffer(&d_in)?"), ["121"])
    failed = str(kernel.outputs(["verify(&[1], |_| 2)?;"]))
    if "wrong results" not in failed or "backtrace" in failed:
        raise MismatchError(f"a failed `verify` should be one line: {failed}")


def passes(name, test, argument):
    try:
        test(argument)
    except (MismatchError, evcxr.CellError) as error:
        print(f"FAILED {name}: {error}", flush=True)
        return False
    print(f"ok {name}", flush=True)
    return True


def run_in_turn(tests):
    """Tests share a kernel until one fails, because each new kernel analyses `std`."""
    results = []
    for first in tests:
        with evcxr.started_in(FOLDER) as kernel:
            for name, test in itertools.chain([first], tests):
                results.append(passes(name, test, kernel))
                if not results[-1]:
                    break
                kernel.clear()
    return results


def main(build_folder):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--save", action="store_true", help="on a GPU: write the outputs back"
    )
    parser.add_argument(
        "--built-ahead", action="store_true", help="the kernel is `cargo xtask lab`'s"
    )
    parser.add_argument("notebooks", nargs="*", type=Path)
    arguments = parser.parse_args()
    os.environ["RUST_BACKTRACE"] = "0"
    if not arguments.built_ahead:
        os.environ.setdefault("EVCXR_TMPDIR", f"{build_folder}/first")
        os.makedirs(os.environ["EVCXR_TMPDIR"], exist_ok=True)
    paths = arguments.notebooks or sorted(FOLDER.glob("*.ipynb"))
    settings = (arguments.save, arguments.built_ahead)
    tests = [(p.name, functools.partial(run_notebook, p, *settings)) for p in paths]
    if not arguments.notebooks:
        tests.append(("a failing cell fails", failing_cells_fail))
        tests.append(("a typo costs nothing", a_typo_in_a_kernel_costs_nothing))
    # The first builds the crate. Other notebooks would disturb the saved times.
    alone = [] if arguments.built_ahead else tests[:1]
    alone += [test for test in tests[1:] if arguments.save and test[0] == TIMED]
    results = run_in_turn(iter(alone))
    rest = iter([test for test in tests if test not in alone])
    start = None if arguments.built_ahead else lambda: evcxr.copy_build(build_folder)
    workers = min(os.cpu_count(), MOST_AT_ONCE)
    with ThreadPoolExecutor(workers, "", start) as pool:
        results += itertools.chain(*pool.map(run_in_turn, [rest] * workers))
    for path in [] if arguments.notebooks else paths:
        name = f"{path.name}, as committed"
        results.append(passes(name, committed_outputs_read_well, path))
    failed = results.count(False)
    print(f"notebooks: {len(results) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(folder))
