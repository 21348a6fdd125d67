"""Sets up .venv in this checkout, then runs fewest or its checks. It needs only Python.

python3 run.py play examples/acorns.txt     any fewest command
python3 run.py test                         ruff, mypy and the tests
python3 run.py test --quick                 the same with the quick tests only
python3 run.py test --sudo                  the same, using sudo to install any missing browser
python3 run.py reference                    the API reference, in build/reference
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
BROWSERS = {  # by Debian's package
    "chromium": ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "firefox-esr": ("firefox-esr", "firefox"),
}


def fail(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(4)  # 1 would say that a puzzle has no solution


def set_up(extras: str) -> None:
    """Installs again only when the requirements have changed."""
    stamp, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "pyproject.toml").read_text()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv and compiling the kernels ...", file=sys.stderr, flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = [
        PYTHON,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--editable",
        f".{extras}",
    ]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        fail("pip could not install fewest; its message is above")
    stamp.write_text(wanted)


def start_installing_browsers(may_sudo: bool) -> "subprocess.Popen[bytes] | None":
    """Only where apt can do it without asking for a password."""
    missing = [package for package, names in BROWSERS.items() if not any(map(shutil.which, names))]
    if not missing or not shutil.which("apt-get"):
        return None
    if os.geteuid() and not (may_sudo and shutil.which("sudo")):
        return None
    print(f"Installing {' and '.join(missing)} for the browser test ...", flush=True)
    install = "DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends"
    script = "; ".join(["apt-get update", *(f"{install} {package}" for package in missing)])
    command = ["sudo", "-n"] * bool(os.geteuid()) + ["sh", "-c", script]
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def test(arguments: list[str]) -> int:
    browsers = None if "--quick" in arguments else start_installing_browsers("--sudo" in arguments)
    arguments = [each for each in arguments if each != "--sudo"]
    set_up("[all,dev]")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of tests start Python afresh
    subprocess.call([PYTHON, "-m", "fewest._native.toolchain.building"])  # in case a kernel was edited
    codes = [
        subprocess.call([PYTHON, "-m", "ruff", *check], cwd=ROOT)
        for check in (["check"], ["format", "--check"])
    ]
    mypy = subprocess.Popen([PYTHON, "-m", "mypy"], cwd=ROOT)  # beside the tests, since it uses one core
    if browsers is not None:
        browsers.wait()  # the test says which it has to skip
    codes.append(
        subprocess.call(
            [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses=4", *arguments], cwd=ROOT
        )
    )
    return int(any([*codes, mypy.wait()]))


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        fail("fewest needs Python 3.11 or later")
    if sys.argv[1:2] == ["test"]:
        return test(sys.argv[2:])
    if sys.argv[1:] == ["reference"]:
        set_up("[all,dev]")
        return subprocess.call(
            [PYTHON, "-m", "pdoc", "-d", "google", "-o", "build/reference", "fewest"], cwd=ROOT
        )
    set_up("")
    command = [PYTHON, "-m", "fewest", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl-C reaches fewest alone
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
