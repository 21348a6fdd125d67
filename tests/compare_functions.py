"""Compiled random functions against Python itself.

`python tests/compare_functions.py FIRST STOP` compares those of the seeds from FIRST up to STOP.
"""

import linecache
import sys
import warnings
from collections import Counter

from oracles.random_functions import ARGUMENTS, CHANGEABLE, NAMES, OUTSIDE, VARIABLES, Writer, defined

import fewest
from fewest._frontends.puzzle import Variant
from fewest._native.toolchain import llvm
from fewest._pycompile.compilation import Compilation, Request
from fewest._pycompile.program import CompiledProgram
from fewest._pycompile.refusal import BailOutError, RefusalError


def successors(puzzle, state):
    """None if Python raises an error."""

    def count_a_line(*_):
        nonlocal lines
        lines += 1
        if lines > 5000:
            raise TimeoutError
        return count_a_line

    lines, links, tracer = 0, dict(NAMES["LINKS"]), sys.gettrace()
    sys.settrace(count_a_line)
    try:
        return [step.state for step in puzzle.neighbors(state)]
    except (MemoryError, TimeoutError):
        raise
    except Exception:
        return None
    finally:
        sys.settrace(tracer)
        NAMES["LINKS"].clear()
        NAMES["LINKS"].update(links)


def compiled(puzzle, states, samples):
    """In this process, which is quicker than starting one for LLVM each time."""
    request = Request(puzzle._pose(states[0], states[0], Variant()), ("moves",), states, False)
    plan = Compilation().plan(request, lambda: samples, lambda _: None)
    draft, name = plan.drafts["moves"], f"fewest.test.{len(linecache.cache)}"
    bitcode = llvm.from_text(draft.text.replace("@entry(", f"@{name}("))
    draft.address = llvm.link(name, llvm.object_code(bitcode))
    draft.is_checked = True
    return CompiledProgram(plan)


def compare(seed):
    """How many states agreed, raised an error in both, or were given back to Python; or else a refusal."""
    writer = Writer(seed)
    text, states = writer.source(), []
    try:
        names = defined(text, f"<seed {seed}>", dict(NAMES))
    except SyntaxError:  # `:=` is not allowed everywhere
        return Counter(["not valid Python"])
    for a, b in ARGUMENTS:
        first = (
            eval(VARIABLES[writer.held].partition("=")[2], NAMES, {"a": a, "b": b}) if writer.held else None
        )
        states.append((a, b, 0, first)[: 4 if writer.held else 3])
    puzzle, outside = fewest.from_function(names["moves"]), repr([NAMES[name] for name in CHANGEABLE])
    try:
        expected = [successors(puzzle, state) for state in states]
    except (MemoryError, TimeoutError):
        return Counter(["too large for Python"])
    if repr([NAMES[name] for name in CHANGEABLE]) != outside:
        defined(OUTSIDE, "<outside>", NAMES)
        return Counter(["changes what is outside"])
    fitting = [each for found in expected for each in found or () if abs(int(each[2])) < 2**62]
    try:
        program = compiled(puzzle, states, fitting[:700] + states)
    except RefusalError as refusal:
        assert "this code (" not in str(refusal), f"{refusal}\n{text}"  # a fault inside the translator
        return Counter(["refused"])

    verdicts = Counter(["compiled"])
    for state, wanted in zip(states, expected, strict=True):
        try:
            (rows,) = program.apply("moves", program.pack([state]))
        except BailOutError:
            verdicts["states given back" if wanted is not None else "states with errors"] += 1
            continue
        found = program.layout.unpack(rows.states)
        order = Counter if program.drafts["moves"].takes_sets_in_order else list
        assert wanted is not None and order(found) == order(wanted), (
            f"seed {seed}, {state}: {found}, not {wanted}\n{text}"
        )
        verdicts["states that agree"] += 1
    return verdicts


def compare_all(seeds):
    with warnings.catch_warnings(action="ignore"):  # NumPy's of overflow, and Python's of odd expressions
        return sum(map(compare, seeds), Counter())


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))  # a list may extend itself for ever
    print(dict(compare_all(range(int(sys.argv[1]), int(sys.argv[2])))))
