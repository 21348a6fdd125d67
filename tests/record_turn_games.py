"""Records what PuzzleScript's own engine says of the seeded games, for tests/frontends/test_turn_games.py.

python tests/record_turn_games.py CHECKOUT DRIVER COUNT > tests/fixtures/turn_games.json
"""

import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from oracles.random_turn_games import digest, random_turn_game

from benchmarks.puzzlescript_exactness import engine_says

checkout, driver, count = Path(sys.argv[1]), Path(sys.argv[2]).resolve(), int(sys.argv[3])
os.environ["MILLISECONDS_EACH"] = "150"
with tempfile.TemporaryDirectory() as folder:
    files = [Path(folder, f"{seed}.txt") for seed in range(count)]
    for seed, file in enumerate(files):
        file.write_text(random_turn_game(seed))
    played = list(engine_says(checkout, driver, "keys", *files))
    playable = [each["file"] for each in played if "left_out" not in each]
    solved = {each["file"]: each for each in engine_says(checkout, driver, "bfs", *playable)}
records = []
for each in played:
    found = solved.get(each["file"], each)
    if "left_out" not in found:
        boards = each["digests"][: -1 if each["endless"] else None]
        moves = None if found["moves"] is None else "".join(move[0] for move in found["moves"])
        records.append([len(each["keys"]), digest(boards), found["status"], moves])
    else:
        records.append(found["left_out"])
print(json.dumps(records, separators=(",", ":")))
