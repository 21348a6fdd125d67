"""The stated limits on input, and checks of the numbers that users give."""

from __future__ import annotations

import re
from numbers import Integral

from .errors import InputError, quoted

MAX_FILE_BYTES = 16 << 20
MAX_NESTING = 64
MAX_SITES = 16_384
MAX_SYMBOLS = 4_096
MAX_ATOMS = 30_000  # of a planning task
MAX_RULES = 200_000
MAX_RULE_PARTS = 4_000_000  # sites tested or changed, summed over all rules
MAX_RAY_TERMS = 62  # beside a run: a word has a bit for each
MAX_ROUNDS = 100_000  # of consequences, after one move
MAX_SCRAMBLE_MOVES = 100_000
MAX_GRAPH_POSITIONS, MAX_GRAPH_MOVES = 100_000, 1_000_000


def within_limit(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"too many {things}: the limit is {limit:,}")


def check_rule_sizes(rules: int, parts: int) -> None:
    within_limit(rules, MAX_RULES, "rules")
    within_limit(parts, MAX_RULE_PARTS, "sites tested and changed by all rules together")


def whole_number(value: object, what: str, least: int = 1) -> int:
    if type(value) is int and value >= least:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        kind = "a positive whole number" if least == 1 else f"a whole number, {least} or more"
        raise InputError(f"{what} must be {kind}, not {quoted(value)}")
    return int(value)


def parse_size(size: int | str) -> int:
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]+)?) ?(?:([KMGT])i?)?B?", str(size).strip(), re.IGNORECASE)
    if not match or (count := int(float(match[1]) * 1024 ** " KMGT".index((match[2] or " ").upper()))) < 1024:
        raise InputError(f"a size is written like 512M or 2G, not {quoted(size)}")
    return count
