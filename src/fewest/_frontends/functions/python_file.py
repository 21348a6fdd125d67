"""`file.py:name`, the one kind of puzzle file that runs code."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path
from types import ModuleType

from ..._model.errors import InputError, OutOfBudgetError, located, unknown
from ..._model.notation.text import read_text
from ..puzzle import Puzzle
from .function_puzzle import from_function


def load_python(path: str, name: str) -> Puzzle:
    """The puzzle called `name` in a Python file. A bare function is taken as `neighbors`."""
    source, module = read_text(path), ModuleType(f"_fewest_user_{Path(path).stem}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    if (folder := str(Path(path).resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for the file's own imports
    try:
        exec(compile(source, path, "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"not valid Python: {error.msg}", file=path, line=error.lineno) from None
    except (Exception, SystemExit) as error:
        raise blame(error, path) or error from None
    found = vars(module).get(name)
    with located(file=path):
        if isinstance(found, Puzzle):
            return found
        if callable(found):
            return from_function(found)
        if name in vars(module):
            raise InputError(f"{name} is not a puzzle; make one with fewest.from_function or fewest.Builder")
        raise unknown(
            "puzzle", name, [key for key, value in vars(module).items() if isinstance(value, Puzzle)]
        )


def blame(error: BaseException, path: str) -> InputError | None:
    """The error restated at the last line of the user's file that it passed through, if any."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    if not lines or isinstance(error, OutOfBudgetError):
        return None
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return InputError(cause, file=path, line=lines[-1])
