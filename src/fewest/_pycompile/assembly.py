"""LLVM text to machine code, in a process of its own: a search goes on beside it, and can stop it at once.

Run as a program, it reads functions by name as JSON, and writes their code.
"""

from __future__ import annotations

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from itertools import count

from .._model.errors import FailureError

_addresses: dict[str, int] = {}  # by text
_under_way: dict[str, Assembly] = {}  # the same. One may outlast its search, and serve the next
_numbers, _lock = count(), threading.RLock()


class Assembly:
    """A process that loads LLVM at once, while the texts are still being written."""

    def __init__(self) -> None:
        paths = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": paths},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the search
        )
        self._names: dict[str, str] = {}
        self._output, self._has_begun = (b"", b""), False
        self._is_over = threading.Event()
        atexit.register(self.stop)

    def begin(self, texts: list[str]) -> None:
        self._names = {text: f"fewest.user.{next(_numbers)}" for text in texts}
        self._has_begun = True
        _under_way.update(dict.fromkeys(texts, self))
        named = {name: text.replace("@entry(", f"@{name}(") for text, name in self._names.items()}
        threading.Thread(target=self._exchange, args=[json.dumps(named).encode()], daemon=True).start()

    def _exchange(self, request: bytes) -> None:
        self._output = self._process.communicate(request)
        self._is_over.set()

    def ends_within(self, seconds: float) -> bool:
        if not self._is_over.wait(seconds):
            return False
        with _lock:
            names, self._names = self._names, {}
            for text in names:
                _under_way.pop(text, None)
            atexit.unregister(self.stop)
            if self._process.returncode:
                last_line = self._output[1].decode(errors="replace").strip().rpartition("\n")[2]
                raise FailureError(f"LLVM failed: {last_line or f'exit {self._process.returncode}'}")
            from .._native.toolchain import llvm

            codes = json.loads(self._output[0])
            _addresses.update(
                {text: llvm.link(name, bytes.fromhex(codes[name])) for text, name in names.items()}
            )
        return True

    def stop(self) -> None:
        self._process.kill()
        atexit.unregister(self.stop)
        with _lock:
            for text in self._names:
                _under_way.pop(text, None)
        if not self._has_begun:
            self._process.communicate()


def is_first() -> bool:
    return not _addresses and not _under_way


def assemblies_for(texts: Iterable[str], early: Assembly | None) -> set[Assembly]:
    """All that must end before these texts have addresses."""
    with _lock:
        wanted = [text for text in dict.fromkeys(texts) if text not in _addresses]
        if new := [text for text in wanted if text not in _under_way]:
            (early or Assembly()).begin(new)
        elif early is not None:
            early.stop()
        return {_under_way[text] for text in wanted}


def address_of(text: str) -> int:
    return _addresses[text]


def _serve() -> None:
    from .._native.toolchain import llvm

    texts = json.load(sys.stdin)
    codes = {name: llvm.object_code(llvm.from_text(text)).hex() for name, text in texts.items()}
    json.dump(codes, sys.stdout)
    sys.stdout.flush()
    os._exit(0)  # unloading LLVM takes time


if hasattr(os, "register_at_fork"):  # a child has none of the threads that wait for them
    os.register_at_fork(after_in_child=_under_way.clear)

if __name__ == "__main__":
    _serve()
