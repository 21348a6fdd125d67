"""PDDL and SAS+: seeded tasks against an interpreter, then the commands, and what is refused."""

import os
from collections import Counter
from itertools import pairwise

import pytest
from conftest import EXAMPLES
from oracles.random_tasks import random_task

import fewest

SEEDS = range(int(os.environ.get("FEWEST_TEST_SEEDS", 16)))
FILES = DOMAIN, PROBLEM = EXAMPLES / "ferry-domain.pddl", EXAMPLES / "ferry-problem.pddl"
# A lamp lights if a switch is on, and one operator turns the switch whichever way it is not.
SAS = """begin_version|3|end_version|begin_metric|1|end_metric|2
begin_variable|var0|-1|2|Atom on(left, top)|NegatedAtom on(left, top)|end_variable
begin_variable|var1|0|2|Atom lit()|NegatedAtom lit()|end_variable|0
begin_state|1|1|end_state|begin_goal|1|1 0|end_goal|1
begin_operator|Flip left|0|2|1 0 0 0 -1 1|1 0 1 0 -1 0|7|end_operator|1
begin_rule|1|0 0|1 1 0|end_rule""".replace("|", "\n")


@pytest.mark.parametrize("kind", ["strips", "adl", "derived"])
def test_random_tasks_have_the_interpreters_states_and_plans(kind, thresholds):
    seen = Counter()
    for seed in SEEDS:
        task = random_task(seed, kind)
        puzzle, best = fewest.loads(task.domain), task.distances.get(task.start)
        assert fewest.explore(puzzle, task.problem, metric="moves").states == len(task.graph), seed
        for work in (float("inf"), 0):
            thresholds(PLAIN_WORK=work, PLAIN_WORK_ONCE_LOADED=work)
            first, any_one = (fewest.solve(puzzle, task.problem, first=each) for each in (True, False))
            if best is None:
                assert first.status == any_one.status == "unreachable", seed
                continue
            assert task.cost_of(first.moves) == task.cost_of(any_one.moves) == any_one.cost == best[0], seed
            assert first.length == best[1] or all(action[-1] for action in task.actions), seed
            assert fewest.check(puzzle, task.problem, any_one.moves).cost == best[0]
            seen.update(first.stats.using)
        seen["unsolvable"] += best is None
    assert (
        seen["plain"] and seen["hashed"] and seen["unsolvable"] and bool(seen["cells"]) == (kind != "strips")
    )


def test_many_atoms_share_few_variables():
    domain = DOMAIN.read_text().replace("(moored ?from)\n", "(and (moored ?from) (next ?from ?to))\n")
    domain = domain.replace("(:predicates", "(:predicates (next ?a ?b)")
    quays = [f"q{number}" for number in range(250)]
    ways = " ".join(f"(next {a} {b}) (= (fare {a} {b}) 1)" for a, b in pairwise(quays))
    problem = f"""(define (problem long) (:objects {" ".join(quays)} - quay hay - cart)
        (:init (moored q0) (empty) (at hay q1) {ways}) (:goal (at hay q249))
        (:metric minimize (total-cost)))"""
    result = fewest.solve(fewest.loads(domain), problem)
    assert result.cost == 249 and len(result._question.start) == 3


def test_a_plan_is_written_and_checked(cli, tmp_path):
    plan = tmp_path / "plan"
    for _ in range(2):
        assert cli("solve", *FILES, "--plan", plan, "--json").object["cost"] == 8
    assert plan.read_text().splitlines()[::7] == ["(load hay town)", "; cost = 8 (general cost)"]
    assert cli("check", *FILES, "--solution", plan).out == "solved in 7 moves, cost 8\n"
    timed = "".join(
        f"{n}.000: {line.upper()} [1.0]\r\n" for n, line in enumerate(plan.read_text().splitlines()[:7])
    )
    plan.write_text(f"; by another planner\n{timed}")
    assert fewest.check(fewest.load(DOMAIN), PROBLEM, plan).cost == 8
    run = cli("check", *FILES, "--solution", "(load hay town) (sail isle town)")
    assert run.code == 1 and run.out.endswith("\n(aboard hay) (at fish isle) (moored town)\n")
    assert "is no file" in cli("check", *FILES, "--solution", tmp_path / "absent").err


def test_a_plan_replaces_no_other_file(cli, tmp_path):
    (other := tmp_path / "other.pddl").write_text(text := PROBLEM.read_text().partition("\n")[2])
    assert "not a plan" in cli("solve", *FILES, "--plan", other).err and other.read_text() == text
    assert cli("solve", *FILES, "--without", "sail", "--plan", tmp_path / "none").code == 1
    assert "PDDL or SAS+" in cli("solve", "hanoi:2", "--plan", tmp_path / "none").err
    assert (
        "cannot be saved"
        in cli("table", DOMAIN, tmp_path / "none", "--start", PROBLEM, "--metric", "moves").err
    )
    assert list(tmp_path.iterdir()) == [other]


def test_a_result_goes_on_from_its_positions(cli, tmp_path):
    ferry = fewest.load(DOMAIN)
    result = fewest.solve(ferry, PROBLEM, html=tmp_path / "page.html")
    assert "(at hay isle)" in result.path[-1] and "(moored town)" in (tmp_path / "page.html").read_text()
    assert fewest.solve(ferry, result.path[3]).moves == result.moves[3:]
    assert [step.name for step in ferry.neighbors(result.path[2])] == [
        "(sail point isle)",
        "(land hay point)",
    ]
    assert fewest.solve(ferry, PROBLEM, metric="moves").length == 6
    assert "moves: sail in 4 places, load in 6 places, land in 6 places\n" in cli("show", *FILES).out


def test_sas_with_conditional_effects_and_an_axiom(cli, tmp_path):
    (file := tmp_path / "lamp.sas").write_text(SAS)
    found = cli("solve", file, "--json").object
    assert (found["cost"], found["moves"], found["path"]) == (7, ["(flip left)"], ["", "(lit) (on left top)"])
    assert cli("explore", file, "--metric", "moves", "--json").object["states"] == 2
    file.write_text(SAS.replace("metric\n1", "metric\n0"))
    assert cli("solve", file, "--json").object["cost"] == 1


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("version\n3", "version\n2", "line 2: only version 3"),
        ("goal\n1\n1 0", "goal\n1\n1 2", "line 29: there is no variable 1 with a value 2"),
        ("\n7\n", "\n-7\n", "line 38: this number must be at least 0"),
        ("1 0 1 0 -1 0", "1 0 1 0 -1", "line 37: an effect is a count"),
        ("\nend_rule", "", "line 44: the file ends too soon"),
    ],
)
def test_a_mistake_in_sas_has_its_line(cli, tmp_path, old, new, message):
    (file := tmp_path / "lamp.sas").write_text(SAS.replace(old, new))
    run = cli("solve", file)
    assert run.code == 2 and f"lamp.sas, {message}" in run.err


@pytest.mark.parametrize(
    "file, old, new, message",
    [
        (DOMAIN, "(moored ?from)\n", "(moord ?from)\n", "line 10: unknown predicate 'moord'; did you mean"),
        (DOMAIN, "(moored ?from)\n", "(moored ?from ?to)\n", "line 10: `moored` takes 1, not 2"),
        (DOMAIN, "(moored ?from)\n", "(moored ?form)\n", "line 10: the variable '?form' is not declared"),
        (DOMAIN, "(moored ?from)\n", "(moored ?from\n", "line 8: a `)` is missing"),
        (
            DOMAIN,
            "(moored ?from)\n",
            "(> (fare ?from ?to) 1)\n",
            "line 10: numeric fluents are not supported",
        ),
        (DOMAIN, "(increase (total-cost)", "(increase (fare ?to ?to)", "line 11: numeric fluents"),
        (DOMAIN, "(:action sail", "(:durative-action sail", "line 8: time is not supported"),
        (DOMAIN, "(?from ?to - quay)\n", "(?from ?to - key)\n", "line 9: unknown type 'key'"),
        (
            DOMAIN,
            "\n\n  (:action sail",
            "\n(:derived (empty) (and))\n(:action sail",
            "line 13: no action may",
        ),
        (
            DOMAIN,
            "\n\n  (:action sail",
            "\n(:derived (x) (not (x)))\n(:action sail",
            "line 7: 'x' is derived from",
        ),
        (PROBLEM, "(at hay town)", "(at hat town)", "line 5: unknown object 'hat'"),
        (PROBLEM, "(empty)", "(at 5 (empty))", "line 5: time is not supported"),
        (PROBLEM, "point) 1)", "point) 1.5)", "line 7: a cost is a whole number"),
        (PROBLEM, "point) 1)", "point) -1)", "line 7: a cost is a whole number"),
        (PROBLEM, "(:domain ferry)", "(:domain ferries)", "line 3: it is for"),
        (PROBLEM, "minimize", "maximize", "line 9: the only metric"),
        (PROBLEM, "fish town)))", "fish town))))", "line 9: this `)` closes nothing"),
    ],
)
def test_a_mistake_in_pddl_has_its_file_and_line(cli, tmp_path, file, old, new, message):
    (changed := tmp_path / file.name).write_text(file.read_text().replace(old, new))
    run = cli("solve", *(changed if each == file else each for each in FILES))
    assert run.code == 2 and f"{changed}, {message}" in run.err


def test_grounding_obeys_the_budget():
    domain = """(define (domain wide) (:predicates (p ?a))
        (:action all :parameters (?a ?b ?c ?d ?e ?f) :precondition (not (= ?f ?f)) :effect (p ?a)))"""
    problem = f"(define (problem x) (:objects {' '.join(f'o{n}' for n in range(99))}) (:goal (p o1)))"
    assert fewest.solve(fewest.loads(domain), problem, timeout=0.1).status == "out_of_budget"


def test_the_engine_of_unified_planning():
    shortcuts = pytest.importorskip("unified_planning.shortcuts")
    from unified_planning.io import PDDLReader

    import fewest.planning  # noqa: F401

    problem = PDDLReader().parse_problem(str(DOMAIN), str(PROBLEM))
    with shortcuts.OneshotPlanner(name="fewest") as planner:
        result = planner.solve(problem)
        assert result.status.name == "SOLVED_OPTIMALLY" and len(result.plan.actions) == 7
        assert str(result.plan.actions[1]) == "sail(town, point)"
        problem.add_goal(problem.fluent("aboard")(problem.object("hay")))
        assert planner.solve(problem).status.name == "UNSOLVABLE_PROVEN"
