"""Every threshold behind a choice of method. None of them changes an answer."""

# Plain Python. Work is counted in small states made.
PLAIN_WORK = 60_000  # about half the time that loading the kernels takes
PLAIN_WORK_ONCE_LOADED = 2_000
VAST_SHARE = 32  # a space that looks vast gets only one part in so many of that
ENGINE_BYTES = 96 << 20  # what loading them takes
GREATEST_PACKED_COST = 1 << 32  # of a move. Past this, totals could overflow 64 bits
GREATEST_COST_BESIDE_FREE = 1 << 20  # the same, where a total holds the number of moves too

# How many states an open goal may be written out as, for a small search, a large one and a table.
# Past that, a search runs forward only.
SMALL_GOALS, LARGE_GOALS, TABLE_GOALS = 500, 20_000, 200_000

# Large searches.
LARGE = 200_000  # positions, from which it pays to look for symmetry or a better method
LARGE_FOR_SEVERAL = 100 * LARGE  # the same, for several starts at once. Past it each has its own search
MOST_MAPPED = 100_000  # positions, in plain Python, for solutions with slack
LONG = 256  # moves. So deep a search with so few positions is no tree, and is quickest without symmetry
TREE_LIKE = 0.85  # see `tree_likeness`
SIDELINE_DELAY = 0.5  # seconds of a search through a tree before an exhaustive one joins it
SIDELINE_RATE = 300_000  # its states for each second after that: a few percent of the time
MANY_GAPS = 12  # moves that the gaps prove at the start. No table of a few pieces says as much
LEAST_USEFUL_WAYS = 3  # what the pieces' ways home must prove at the start, to repay A*
LARGE_WALK = 30_000  # positions between walks, from which it pays to look for symmetry and a rival
STRETCH, LEAST_STRETCH = 1.3, 2_000  # how A* grows, times and plus, before it looks for a better bound
RIVAL_SHARES = (2, 8)  # of the time that A* takes: while it has proved more than its rival, and once less

# Functions.
SIDELINE_SHARE = 0.1  # of the time, for the exhaustive search beside a tree
SIDELINE_BYTES = 1 << 10  # that must be left, for each state that it holds
NARROW_DEPTH, NARROW_WIDTH = 64, 3000  # so many layers with so few states in each: handling them is the cost

# Bounds that need tables. They are built once the search so far, and its next stretch, would pay for them.
TABLE_SIZES = (200_000, 20_000_000, 200_000_000, 600_000_000, 2_000_000_000, 12_000_000_000)
CLASS_SIZES = (5_000_000, 100_000_000, 600_000_000, 1_500_000_000, 3_200_000_000, 12_000_000_000)
SECONDS_TO_PLAN, SECONDS_TO_CHOOSE_CLASSES = 0.02, 0.6
SECONDS_TO_BUILD, SECONDS_TO_LOAD = 16e-9, 0.4e-9  # for each entry, on one thread
LEAP, LEAP_COST = 30, 5  # a table of classes so many times larger waits: a smaller one may well do
TABLES_SHARE_OF_MEMORY = 0.8
WORDS_PER_SECOND, MOST_WORDS = 100_000, 4_000_000  # tried for repeats: a few percent of the time
ASTAR_GROUPS = 1  # of look-ups: A* ranks each state afresh, where IDA* carries its ranks along

# Bitmaps.
MOST_RANKED_RULES, MOST_RANKED_SITES = 4096, 256  # for tables of bounds too
LEAST_RANKS, LEAST_WIDTH = 1 << 16, 64  # narrower rows waste their words
RANKS_PER_HASHED_STATE = 128  # what a bitmap covers in the time that hashing takes for one state
BYTES_PER_HASHED_STATE = 80
FAR_OFF_RANKS = 1024 * LARGE  # a bitmap so large is due so late that symmetry pays meanwhile

# Batches.
WORTH_BULK = 16  # questions
FEW_CASES = 3  # of a contest's input, up to which each is a question of its own
LOOP_QUESTIONS = 4  # asked one by one, from which more are to be expected
STATES_PER_QUESTION = 2_000  # about what a search of its own would visit
GOALS_PER_QUESTION = 200  # that can be listed in the time of such a search
RANKS_PER_QUESTION = 100_000
MOVES_PER_PAIR = 200  # that plain Python shuffles, in the time that the kernel for pairs and its wording take
WORTH_A_PACKED_WALK = 2_000  # steps down a saved table
WORTH_PAIR_TABLES = 1_000  # questions with goals of their own
