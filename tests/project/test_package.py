import ast
import os
import shutil
import site
import subprocess
import sys
from itertools import islice
from pathlib import Path

import networkx
import pytest
from conftest import EXAMPLES, ROOT

import fewest

SOURCE = Path(fewest.__file__).parent
LAYERS = [
    "_model",
    "_runtime",
    "_native",
    "_analysis",
    "_encoding",
    "_pycompile",
    "_successors",
    "_stores",
    "_heuristics",
    "_search",
    "_planner",
    "_view",
    "_frontends",
    "_api",
    "_cli",
]
ENGINE = set(LAYERS[1 : LAYERS.index("_view")])


def files_imported_by(path):
    """Lazy imports count, and so do those for a type checker."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            files = [module.with_suffix(".py"), *(module / f"{each.name}.py" for each in node.names)]
            yield from filter(Path.exists, files)


def folders_imported_by(paths):
    return {file.relative_to(SOURCE).parts[0] for path in paths for file in files_imported_by(path)}


@pytest.mark.parametrize("layer", LAYERS)
def test_each_folder_imports_only_from_those_below_it(layer):
    files = set((SOURCE / layer).rglob("*.py"))
    assert folders_imported_by(files) <= set(LAYERS[: LAYERS.index(layer) + 1])
    plays_turns = SOURCE / "_frontends/puzzlescript/puzzle.py"
    assert layer in ("_api", "_cli", *ENGINE) or folders_imported_by(files - {plays_turns}).isdisjoint(ENGINE)


def test_no_imports_form_a_circle():
    imports = networkx.DiGraph(
        (path, file) for path in SOURCE.rglob("*.py") for file in files_imported_by(path)
    )
    assert len(imports) > 300 and list(islice(networkx.simple_cycles(imports), 1)) == []


def test_kernels_inline_nothing_from_outside_their_folder():
    assert folders_imported_by((SOURCE / "_native").glob("*.py")) == {"_native"}


def test_the_public_names():
    assert {path.name for path in SOURCE.iterdir() if path.is_dir()} - {"__pycache__"} == set(LAYERS)
    names = {name for name in dir(fewest) if not name.startswith("_")}
    assert names - {"planning"} == set(fewest.__all__)  # that module appears once it is imported


def run(*command, **settings):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, **settings)


def without_numba(tmp_path, *paths):
    (tmp_path / "blocked").mkdir(exist_ok=True)
    (tmp_path / "blocked/numba.py").write_text("raise ImportError('no Numba here')")
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path / "blocked", *paths]))}


def install(tmp_path, *left_out, **settings):
    """Builds a wheel from the git URL of a copy. Returns the folder it was installed in."""
    copy, target = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(ROOT / "src", copy / "src", ignore=shutil.ignore_patterns("__pycache__", *left_out))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "--force", "."], [*identity, "commit", "-m", "."]):
        run("git", *step, cwd=copy)
    run(*pip, "wheel", *offline, "-w", tmp_path, f"git+{copy.as_uri()}", **settings)
    run(*pip, "install", *offline, "--target", target, *tmp_path.glob("*.whl"), **settings)
    return target


EIGHT = ["solve", EXAMPLES / "eight.toml"]
EACH_METHOD = [
    ([*EIGHT, "--method", "bidirectional", "--count", "--html", "a.html"], "bidirectional (hashed)"),
    ([*EIGHT, "--method", "table"], "bidirectional (hashed)"),
    (["solve", EXAMPLES / "turning-maze.toml", "--method", "bidirectional"], "astar (hashed"),
    (
        ["solve", "cube:3", "--scramble", "R U F D L B R2 U' F2 L", "--method", "heuristic"],
        "idastar (travel, patterns)",
    ),
    ([*EIGHT, "--work-dir", "work"], "bidirectional (disk"),
    (["solve", "pancake:5", "--batch", "pairs.txt", "--method", "bidirectional"], "pairs"),
    (["solve", "own.py:up", "0", "--goal", "3"], "breadth_first (compiled)"),
    (["explore", "pancake:9"], "breadth_first (bitmap)"),
    (["explore", "cube:3", "--max-moves", 5], "breadth_first (hashed, symmetry)"),
]


def test_an_install_outside_the_checkout_needs_no_numba(tmp_path):
    target = install(tmp_path)  # with the kernels that the same hook made for this checkout
    files = sorted(target.rglob("*"))
    for path in files:
        path.chmod(path.stat().st_mode & ~0o222)

    def fewest_says(*arguments, cache=tmp_path / "cache"):
        environment = without_numba(tmp_path, target, *site.getsitepackages()) | {"FEWEST_CACHE": str(cache)}
        # -S keeps the checkout's editable install out of sight.
        done = run(sys.executable, "-S", target / "bin" / "fewest", *arguments, cwd=tmp_path, env=environment)
        assert "Numba" not in done.stderr
        return done.stdout

    (tmp_path / "pairs.txt").write_text("35142 -> 21345\n" * 20)
    (tmp_path / "own.py").write_text(
        "import fewest\nup = fewest.from_function(lambda n: [n + 1], compiled=True)"
    )
    assert fewest_says("--version") == f"fewest {fewest.__version__}\n"
    for arguments, method in EACH_METHOD:
        assert f"method: {method}" in fewest_says(*arguments, "--stats")
    assert "362,880" in fewest_says("explore", "pancake:9", cache=EXAMPLES / "eight.toml" / "impossible")
    assert (target / "fewest" / "py.typed").exists() and sorted(target.rglob("*")) == files
    assert any(tmp_path.glob("cache/kernels-*/*.code"))


def test_a_build_that_cannot_make_the_kernels_still_installs(tmp_path):
    target = install(tmp_path, "built", env=without_numba(tmp_path))
    assert not any(target.rglob("*.bc"))
    environment = without_numba(tmp_path, target, *site.getsitepackages()) | {"FEWEST_CACHE": str(tmp_path)}
    command = [sys.executable, "-S", target / "bin" / "fewest"]
    assert "solved in 7 moves" in run(*command, "solve", "hanoi:3", env=environment).stdout
    done = subprocess.run([*command, "explore", "pancake:9"], env=environment, capture_output=True, text=True)
    assert done.returncode == 4 and done.stderr.endswith(
        "could not be compiled: ImportError: no Numba here\n"
    )
