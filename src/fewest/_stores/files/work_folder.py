"""The folder of a search on disk: who owns it, and how each layer is partitioned.

manifest.json             the search's fingerprint, and the number of parts of each layer begun
forward/12/3.shard        part 3 of layer 12
forward/13/3.run          what that part expanded to, until layer 13 is whole
"""

from __future__ import annotations

import json
import os
import re
import weakref
from pathlib import Path
from typing import Any

from ..._analysis.fingerprint import digest
from ..._model.errors import InputError, quoted
from ..._runtime.atomic import DRAFT_SUFFIX, atomically

VERSION = 1
_MANIFEST = "manifest.json"
_OWN_NAME = re.compile(r"(manifest\.json|(forward|backward)(/\d+(/\d+\.(shard|run))?)?)(\.\w+\.draft)?")


class WorkFolder:
    """Held locked until closed. The lock is the operating system's, so it dies with its process."""

    def __init__(self, path: str | os.PathLike[str], search: str) -> None:
        self.path, self.search = Path(path).absolute(), search
        self._name = os.fspath(path)
        self.close = weakref.finalize(self, os.close, self._lock())
        try:
            self._parts = self._read_manifest()
        except BaseException:
            self.close()
            raise
        for draft in self.path.rglob(f"*{DRAFT_SUFFIX}"):
            draft.unlink(missing_ok=True)

    def parts(self, side: str, depth: int) -> int | None:
        """None if the layer has not been begun."""
        begun = self._parts.get(side, [])
        return begun[depth] if depth < len(begun) else None

    def begin_layer(self, side: str, parts: int) -> None:
        self._parts.setdefault(side, []).append(parts)
        content = {"version": VERSION, "search": self.search, "parts": self._parts}
        with atomically(self.path / _MANIFEST) as file:
            file.write(json.dumps(content | {"checksum": digest(content)}).encode())
            file.flush()
            os.fsync(file.fileno())

    def file(self, side: str, depth: int, part: int, kind: str) -> Path:
        return self.path / side / str(depth) / f"{part}.{kind}"

    def _refusal(self, cause: str) -> InputError:
        return InputError(cause, file=self._name)

    def _lock(self) -> int:
        if os.name != "posix":
            raise self._refusal("a work folder needs Linux, macOS or WSL")
        import fcntl

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            raise self._refusal(f"cannot use it as a work folder: {error.strerror}") from None
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            raise self._refusal("the work folder is in use by another search") from None
        return descriptor

    def _read_manifest(self) -> dict[str, list[int]]:
        has_manifest = (self.path / _MANIFEST).is_file()
        for path in self.path.rglob("*"):
            name = path.relative_to(self.path).as_posix()
            is_own = _OWN_NAME.fullmatch(name) and (has_manifest or name.startswith(f"{_MANIFEST}."))
            if not is_own and path.name not in ("lost+found", ".DS_Store"):
                raise self._refusal(f"it holds other files, such as {quoted(name)}; choose an empty folder")
        if not has_manifest:
            return {}
        try:
            content: dict[str, Any] = json.loads((self.path / _MANIFEST).read_bytes())
            version, is_whole = content["version"], content.pop("checksum") == digest(content)
        except (OSError, ValueError, TypeError, KeyError, RecursionError):
            version, is_whole = VERSION, False
        if version != VERSION:
            raise self._refusal(
                f"its manifest is version {quoted(version)}, and this fewest reads version {VERSION}"
            )
        if not is_whole:
            raise self._refusal(f"its {_MANIFEST} is damaged or is not fewest's; choose an empty folder")
        if content["search"] != self.search:
            raise self._refusal("the work folder belongs to another search; choose an empty folder")
        return dict(content["parts"])
