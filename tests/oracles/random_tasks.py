"""Seeded PDDL tasks as nested tuples, with an interpreter that tries every binding in every state."""

import heapq
import random
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, product

TYPES = {"thing": ["a", "b"], "spot": ["u", "v", "w"], "dock": ["w"], "object": [*"abuvw"]}
FLUENTS = {"at": ["thing", "spot"], "held": ["thing"], "here": ["spot"], "lit": ["spot"], "free": []}
STATICS = {"road": ["spot", "spot"], "heavy": ["thing"]}
DERIVED = {"near": ["spot"], "calm": []}
VARIABLES = {"?t": "thing", "?p": "spot", "?q": "spot", "?d": "dock", "?s": "thing", "?r": "spot"}
SKELETONS = [  # parameters, what is used up, what is made, and what is only needed
    ("?p ?q", [("here", "?p")], [("here", "?q")], [("road", "?p", "?q")]),
    ("?t ?p", [("at", "?t", "?p"), ("free",)], [("held", "?t")], [("here", "?p")]),
    ("?t ?p", [("held", "?t")], [("at", "?t", "?p"), ("free",)], [("here", "?p")]),
    ("?t ?p ?d", [("at", "?t", "?p")], [("at", "?t", "?d")], []),
    ("?p", [], [("lit", "?p")], [("here", "?p")]),
    ("?p ?q", [("lit", "?p")], [("lit", "?q")], []),
]


def text(part):
    return part if isinstance(part, str) else f"({' '.join(map(text, part))})"


def typed(names):
    return tuple(word for name in names for word in (name, "-", VARIABLES[name]))


def bindings(declared, outer):
    for objects in product(*(TYPES[kind] for kind in declared[2::3])):
        yield outer | dict(zip(declared[::3], objects, strict=True))


def ground(atom, binding):
    return tuple(binding.get(word, word) for word in atom)


def holds(formula, atoms, binding):
    word, *parts = formula
    if word in ("and", "or"):
        return (all if word == "and" else any)(holds(part, atoms, binding) for part in parts)
    if word in ("forall", "exists"):
        each = (holds(parts[1], atoms, inner) for inner in bindings(parts[0], binding))
        return (all if word == "forall" else any)(each)
    if word == "not":
        return not holds(parts[0], atoms, binding)
    if word == "imply":
        return not holds(parts[0], atoms, binding) or holds(parts[1], atoms, binding)
    atom = ground(formula, binding)
    return atom[1] == atom[2] if word == "=" else atom in atoms


def outcomes(effect, atoms, binding):
    """Pairs of a truth value and an atom."""
    word, *parts = effect
    if word == "and":
        return [each for part in parts for each in outcomes(part, atoms, binding)]
    if word == "forall":
        return [each for inner in bindings(parts[0], binding) for each in outcomes(parts[1], atoms, inner)]
    if word == "when":
        return outcomes(parts[1], atoms, binding) if holds(parts[0], atoms, binding) else []
    return [(False, ground(parts[0], binding))] if word == "not" else [(True, ground(effect, binding))]


@dataclass
class Task:
    actions: list  # name, parameters, condition, effect, cost
    axioms: list  # head, body. One never negates itself or a later one
    start: frozenset
    goal: tuple
    has_costs: bool

    def derived(self, state):
        atoms = set(state)
        for head, body in self.axioms:
            bound = list(bindings(head[1:], {}))
            while new := {(head[0], *each.values()) for each in bound if holds(body, atoms, each)} - atoms:
                atoms |= new
        return atoms

    def successors(self, state):
        atoms = self.derived(state)
        for name, parameters, condition, effect, cost in self.actions:
            for binding in bindings(parameters, {}):
                if holds(condition, atoms, binding):
                    changes = outcomes(effect, atoms, binding)
                    after = state - {atom for is_added, atom in changes if not is_added}
                    after |= {atom for is_added, atom in changes if is_added}
                    yield text((name, *binding.values())), cost if self.has_costs else 1, after

    def is_goal(self, state):
        return holds(self.goal, self.derived(state), {})

    def explore(self, most):
        self.graph, waiting = {}, [self.start]
        while waiting and len(self.graph) <= most:
            if (state := waiting.pop()) not in self.graph:
                self.graph[state] = list(self.successors(state))
                waiting += [after for _, _, after in self.graph[state]]
        return not waiting

    @cached_property
    def distances(self):
        """The least cost and then the fewest moves, of each state that has a plan."""
        arrivals, order, best = {state: [] for state in self.graph}, count(), {}
        for state, moves in self.graph.items():
            for _, cost, after in moves:
                arrivals[after].append((cost, state))
        queue = [((0, 0), next(order), state) for state in self.graph if self.is_goal(state)]
        while queue:
            (total, moves), _, state = heapq.heappop(queue)
            if state not in best:
                best[state] = total, moves
                for cost, before in arrivals[state]:
                    heapq.heappush(queue, ((total + cost, moves + 1), next(order), before))
        return best

    def cost_of(self, plan):
        """It fails unless the plan is valid."""
        state, total = self.start, 0
        for move in plan:
            ((cost, state),) = [(cost, after) for name, cost, after in self.graph[state] if name == move]
            total += cost
        assert self.is_goal(state)
        return total

    @property
    def domain(self):
        predicates = [
            (name, *(word for n, kind in enumerate(kinds) for word in (f"?x{n}", "-", kind)))
            for name, kinds in (FLUENTS | STATICS | DERIVED).items()
        ]
        sections = [
            (":types thing spot - object dock - spot",),
            (":constants a b - thing u v - spot w - dock",),
            (":predicates", *predicates),
            (":functions (total-cost) - number",),
            *((":derived", head, body) for head, body in self.axioms),
        ]
        for name, parameters, condition, effect, cost in self.actions:
            priced = ("and", effect, f"(increase (total-cost) {cost})")
            sections.append(
                (":action", name, ":parameters", parameters, ":precondition", condition, ":effect", priced)
            )
        return text(("define (domain random)", *sections))

    @property
    def problem(self):
        metric = [(":metric minimize (total-cost)",)] * self.has_costs
        return text(
            (
                "define (problem one) (:domain random)",
                (":init", *sorted(self.start)),
                (":goal", self.goal),
                *metric,
            )
        )


class Dice(random.Random):
    def atom(self, scope, predicates):
        name = self.choice(list(predicates))
        fitting = (
            [each for each in scope if VARIABLES[each] in (kind, kind == "spot" and "dock")]
            for kind in predicates[name]
        )
        return (
            name,
            *(
                self.choice(own * 3 + TYPES[kind])
                for own, kind in zip(fitting, predicates[name], strict=True)
            ),
        )

    def formula(self, scope, predicates, depth):
        word = self.choice(
            ["atom", "atom", "not", "and", "or", "imply", "forall", "exists", "="][: 9 if depth else 2]
        )
        if word == "atom":
            return self.atom(scope, predicates)
        if word == "=":
            return ("=", *self.atom(scope, {"road": STATICS["road"]})[1:])
        if word in ("forall", "exists"):
            name = self.choice(["?s", "?r", "?p"])
            return (word, typed([name]), self.formula([*scope, name], predicates, depth - 1))
        return (word, *(self.formula(scope, predicates, depth - 1) for _ in range(1 if word == "not" else 2)))

    def literal(self, scope, predicates):
        atom = self.atom(scope, predicates)
        return self.choice([atom, ("not", atom)])

    def action(self, number, skeleton, kind, readable):
        names, used, made, needed = skeleton
        scope, depth = names.split(), 0 if kind == "strips" else 2
        conditions, effects = [*used, *needed], [*(("not", atom) for atom in used), *made]
        if self.random() < 0.35:
            conditions.append(
                self.formula(scope, readable, depth) if depth else self.literal(scope, readable)
            )
        if self.random() < 0.25:
            effects.append(self.literal(scope, FLUENTS))
        if depth and self.random() < 0.3:
            inner = [*scope, "?r"]
            effects.append(
                (
                    "forall",
                    typed(["?r"]),
                    ("when", self.formula(inner, readable, 1), self.literal(inner, FLUENTS)),
                )
            )
        return (
            f"do{number}",
            typed(scope),
            ("and", *conditions),
            ("and", *effects),
            self.choice([0, 1, 1, 2, 5]),
        )

    def symmetric_task(self):
        """The things are alike, and so are the spots but for the dock."""
        actions = [
            (
                f"do{number}",
                typed(names.split()),
                ("and", *used, *needed),
                ("and", *(("not", each) for each in used), *made),
                self.choice([0, 1, 1, 2, 5]),
            )
            for number, (names, used, made, needed) in enumerate([*SKELETONS[:3], self.choice(SKELETONS[3:])])
        ]
        start = {
            ("here", self.choice("uvw")),
            ("free",),
            ("lit", "u"),
            *(("road", *pair) for pair in product("uvw", repeat=2)),
        }
        start |= {("at", thing, self.choice("uv")) for thing in "ab"}
        goal = ("and", ("at", "a", "w"), ("at", "b", "w"), *[("lit", "w")] * self.randrange(2))
        return Task(actions, [], frozenset(start), goal, self.random() < 0.6)

    def task(self, kind):
        if kind == "symmetric":
            return self.symmetric_task()
        plain, axioms = FLUENTS | STATICS, []
        if kind == "derived":
            onward = (
                "exists",
                typed(["?q"]),
                ("and", ("near", "?q"), ("road", "?q", "?p"), self.literal(["?p"], plain)),
            )
            axioms = [
                (("near", *typed(["?p"])), ("or", ("here", "?p"), onward)),
                (("calm",), self.formula([], plain | {"near": ["spot"]}, 3)),
            ]
        readable = plain | (DERIVED if axioms else {})
        skeletons = [*SKELETONS[:3], *self.sample(SKELETONS, 2)]
        actions = [self.action(number, each, kind, readable) for number, each in enumerate(skeletons)]
        start = {("here", "u"), ("free",), *(("at", thing, self.choice("uvw")) for thing in "ab")}
        start |= {self.atom([], STATICS) for _ in range(12)} | {
            self.atom([], FLUENTS) for _ in range(self.randrange(2))
        }
        wishes = [("at", thing, self.choice("uvw")) for thing in self.sample("ab", self.randint(1, 2))]
        wishes.append(self.literal([], FLUENTS) if kind == "strips" else self.formula([], readable, 3))
        return Task(actions, axioms, frozenset(start), ("and", *wishes), self.random() < 0.6)


@cache
def random_task(seed, kind):
    """The kind is strips, symmetric, adl or derived."""
    dice = Dice(f"{seed} {kind}")
    while not ((task := dice.task(kind)).explore(300) and len(task.graph) > 15):
        pass
    return task
