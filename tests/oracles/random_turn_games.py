"""Seeded PuzzleScript games that use every part of the deterministic language, as text."""

import hashlib
import random

LAYERS = [["background"], ["target", "trail"], ["player", "hero", "wall", "crate", "ball"], ["spark", "mist"]]
PROPERTIES = {"pushable": "crate or ball", "solid": "wall or crate or ball", "glow": "trail or spark"}
GLYPHS = {
    **{".": "background", "#": "wall", "p": "player", "h": "hero", "c": "crate", "b": "ball", "t": "target"},
    **{"s": "spark", "m": "mist", "@": "crate and target", "+": "player and target"},
}
_NAMES = [  # by layer
    ["target", "trail"],
    ["player", "player", "player", "hero", "wall", "crate", "crate", "ball", "pushable", "solid"],
    ["spark", "mist", "glow"],
]
_MOVEMENTS = [*">>>><^v", "up", "left", "right", "down", "action"]
_MOVEMENTS += ["moving", "stationary", "parallel", "perpendicular", "horizontal"]
_PREFIXES = ["", "", "", "", "up", "down", "left", "right", "horizontal", "vertical", "left down"]
_WINS = [
    *(
        "all target on crate",
        "all pushable on target",
        "some player on target",
        "no crate",
        "no spark on solid",
    ),
    *("some docked", "all crate on target", "no ball on target", "some trail", "any hero on glow"),
]
PUSH = "[ > player | pushable ] -> [ > player | > pushable ]"


def game_text(rules, wins, levels, prelude="", layers=LAYERS, player="player"):
    objects = [name if name != "player" else player for layer in layers for name in layer]
    legend = {**PROPERTIES, **GLYPHS, "docked": "crate and target"}
    return "\n".join(
        [
            prelude,
            "OBJECTS",
            *(f"{name}\n#{number + 1:x}8{15 - number:x}\n" for number, name in enumerate(objects)),
            "LEGEND",
            *(f"{name} = {meaning.replace('player', player)}" for name, meaning in legend.items()),
            *[f"player = {player} or hero"] * (player != "player"),
            "SOUNDS\nCOLLISIONLAYERS",
            *(", ".join(layer).replace("player", player) for layer in layers),
            "RULES",
            *rules,
            "WINCONDITIONS",
            *wins,
            "LEVELS",
            *(level.replace("/", "\n") + "\n" for level in levels),
        ]
    )


def random_level(rng, things):
    rows, columns = rng.choice([(3, 3), (3, 4), (4, 4), (2, 6), (5, 3), (1, 7), (4, 4), (8, 9)])
    cells = list(things.ljust(rows * columns, ".")[: rows * columns])
    rng.shuffle(cells)
    return "/".join("".join(cells[row * columns :][:columns]) for row in range(rows))


def _cell(rng, is_late):
    """Its terms on the left and on the right."""
    left, right = [], []
    for names in _NAMES:
        name, word = rng.choice(names), "" if is_late or rng.random() < 0.6 else rng.choice(_MOVEMENTS)
        is_there = rng.random() < (0.55 if "player" in names else 0.15)
        if is_there:
            left.append(f"{word} {name}")
        elif rng.random() < 0.15:
            left.append(f"no {name}")
        chance, other = rng.random(), rng.choice([each for each in names if each not in PROPERTIES])
        moved = (
            ""
            if is_late
            else rng.choice(["", word, word, ">", ">", rng.choice(_MOVEMENTS[:12]), "stationary"])
        )
        if is_there and chance < 0.7:
            right.append(f"{moved} {name}")
        elif chance > 0.86:
            right.append(f"{moved if is_there else rng.choice(['', '', 'no'])} {other}")
    return [" ".join(left), " ".join(right)]


def _rule(rng, commands):
    is_late, brackets = rng.random() < 0.3, []
    for _ in range(rng.choice([1, 1, 1, 1, 2])):
        cells = [_cell(rng, is_late) for _ in range(rng.choice([1, 2, 2, 2, 3]))]
        if len(cells) > 1 and rng.random() < 0.15:  # so that an object is carried to another cell
            cells[0][1], cells[-1][1] = cells[-1][1], cells[0][1]
        for gap in range(len(cells) - 1, 0, -1):
            cells[gap:gap] = [["...", "..."]] * (rng.random() < 0.15)
        brackets.append([f"[ {' | '.join(side)} ]" for side in zip(*cells, strict=True)])
    left, right = (" ".join(side) for side in zip(*brackets, strict=True))
    mode = "late" if is_late else "rigid" * ("rigid" in commands and rng.random() < 0.4)
    given = " ".join(
        each for each in commands if each != "rigid" and rng.random() < (0.4 if each == "again" else 0.08)
    )
    return f"{mode} {rng.choice(_PREFIXES)} {left} -> {right * (not given or rng.random() < 0.8)} {given}"


def random_turn_game(seed):
    """A few have a mistake, which the engine and fewest must both refuse."""
    rng = random.Random(seed)
    commands = [
        each for each in ("again", "cancel", "restart", "checkpoint", "win", "rigid") if rng.random() < 0.4
    ]
    rules = [_rule(rng, commands) for _ in range(rng.randint(1, 5))]
    rules.insert(rng.randrange(len(rules)), "rigid " * ("rigid" in commands) + PUSH)
    rules[1:] = ["+ " * (rng.random() < 0.2) + rule for rule in rules[1:]]
    if rng.random() < 0.2:
        first, stop = sorted(rng.sample(range(len(rules) + 1), 2))
        rules[first:stop] = ["startloop", *rules[first:stop], "endloop"]
    flags = ("run_rules_on_level_start", "require_player_movement", "noaction")
    level = random_level(rng, "p" + "".join(rng.choices("cctb#sm@hp", k=rng.randint(2, 6))))
    prelude = "\n".join(flag for flag in flags if rng.random() < 0.2)
    player = rng.choice(["player", "player", "keeper"])
    return game_text(rules, rng.sample(_WINS, rng.randint(1, 2)), [level], prelude, player=player)


def random_pushing_game(seed):
    """With decoration, and with chains whose groups are in any order."""
    rng = random.Random(seed)
    chains = [f"[ > {a} | {b} ] -> [ > {a} | > {b} ]" for a in ("crate", "ball") for b in ("crate", "ball")]
    rules = [rng.choice([PUSH, "horizontal " + PUSH]), *rng.sample(chains, rng.randint(0, 3))]
    rng.shuffle(rules)
    rules += rng.sample(
        ["late [ player ] -> [ player mist ]", "[ left player ] -> [ left hero ]"], rng.randint(0, 2)
    )
    wins = rng.choice(
        ["all target on crate", "all pushable on target", "some player on target", "some docked"]
    )
    level = random_level(rng, "ptt" + "".join(rng.choices("ccb#", k=rng.randint(1, 3))))
    return game_text(rules, [wins], [level if len(level) < 40 else "p.c.t/.b.../..t.."], player="keeper")


def digest(texts):
    return hashlib.md5("".join(texts).encode()).hexdigest()[:8]


def random_keys(count):
    """Those that benchmarks/puzzlescript_engine_says.js presses on a first level."""
    draws = (int.from_bytes(hashlib.md5(f"1 {n}".encode()).digest()[:4], "little") for n in range(count))
    return [("up", "down", "left", "right", "action")[draw % 5] for draw in draws]
