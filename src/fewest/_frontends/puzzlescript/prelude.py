"""The flags and settings before a game's first section."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..._model.errors import InputError, located, unknown
from .sections import Line

_WITH_A_VALUE = (
    *("title", "author", "homepage", "youtube", "background_color", "text_color", "color_palette"),
    *("key_repeat_interval", "again_interval", "realtime_interval", "flickscreen", "zoomscreen"),
)
_FLAGS = (
    *("run_rules_on_level_start", "require_player_movement", "noaction", "noundo", "norestart"),
    *("norepeat_action", "throttle_movement", "debug", "verbose_logging", "scanline"),
)


class Setting(NamedTuple):
    line: int
    value: str


def read_prelude(lines: list[Line]) -> dict[str, Setting]:
    settings = {}
    for line in (line for line in lines if line.text):
        with located(line=line.number):
            name = re.split(r"\W", line.text)[0]
            value = line.text.removeprefix(name).strip()
            if name not in _WITH_A_VALUE + _FLAGS:
                raise unknown("setting", name or line.text, _WITH_A_VALUE + _FLAGS)
            if name == "realtime_interval":
                raise InputError("the game runs in real time, so it has no fewest moves")
            if name in _WITH_A_VALUE and not line.as_typed.lower().partition(name)[2].strip():
                raise InputError(f"{name} needs a value")
            if name == "title" and (typed := re.search(re.escape(value), line.as_typed, re.IGNORECASE)):
                value = typed[0]
            settings[name] = Setting(line.number, value)
    return settings
