"""What the machine, or the container, has to offer."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

_MEMORY_LIMITS = {"memory.max": "anon", "memory.high": "anon", "memory.limit_in_bytes": "total_rss"}


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *container_cores(Path("/"))])


def free_memory() -> int:
    import psutil

    return min([int(psutil.virtual_memory().available), *container_room(Path("/"))])


def container_room(root: Path) -> list[int]:
    """What is left under each memory limit of the control groups that hold this process."""
    rooms = []
    for folder in _control_groups(root, "memory"):
        for name, held in _MEMORY_LIMITS.items():
            with suppress(OSError, ValueError):
                rooms.append(int((folder / name).read_text()))
                if match := re.search(rf"^{held} (\d+)", (folder / "memory.stat").read_text(), re.MULTILINE):
                    rooms[-1] -= int(match[1])
    return rooms


@cache
def container_cores(root: Path) -> list[int]:
    """Each CPU quota of those groups, rounded up."""
    quotas = []
    for folder in _control_groups(root, "cpu"):
        for names in ("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                quotas += [-(-quota // period)] * (quota > 0)
    return quotas


def _control_groups(root: Path, controller: str) -> set[Path]:
    """In either version of the layout."""
    tops = root / "sys/fs/cgroup", root / "sys/fs/cgroup" / controller
    folders = set(tops)
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            own = Path(line.split(":", 2)[-1].lstrip("/"))
            folders.update(top / part for top in tops for part in (own, *own.parents))
    return folders
