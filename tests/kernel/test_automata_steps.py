"""Forged certificates: steps that do not follow, wrong guesses, and proofs of something else."""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import pytest

import fibnim
from fibnim.engines.automata.predicates import checked_predicate
from fibnim.games.caps import Factor
from fibnim.kernel.automata import checker, walks
from fibnim.kernel.automata import steps as step_checker
from fibnim.kernel.automata.automaton import Automaton, empty
from fibnim.kernel.automata.certificate import Setting, Step
from fibnim.kernel.automata.formula import Between, Block, Linear, Not
from fibnim.kernel.automata.numeration import Numeration
from fibnim.kernel.automata.session import Session
from fibnim.kernel.automata.steps import StepChecker
from fibnim.kernel.check import check
from fibnim.kernel.theorem import Goal, NotProved, Scope
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement

TWO = Factor(Fraction(2))
A, B = (Linear((("value", track, 1),), "<=", 5) for track in "ab")
SOME_A, SOME_B = Block(("a",), (A,)), Block(("b",), (B,))


def anything(width):
    return Automaton(width, (dict.fromkeys(range(1 << width), 0),), frozenset({0}))


def steps_of(script):
    """Each step is `op first second tracks width`, with - for a part that is not given."""
    for line in script.split(";"):
        op, *parts = [*line.split(), "-", "-", "-", "-"][:5]
        first, second, tracks, width = (None if part == "-" else part for part in parts)
        result = width and anything(int(width))
        yield Step(op, int(first or -1), int(second or -1), tuple(tracks or ""), result)


@pytest.fixture
def follow(monkeypatch):
    """Every automaton is believed, so that only the order of the steps is on trial."""
    for name in ("is_filter", "is_meet", "is_projection"):
        monkeypatch.setattr(walks, name, lambda *_: True)
    judge = StepChecker(Numeration(TWO))
    return lambda formula, script: judge.decide(formula, formula.tracks, tuple(steps_of(script)))


VALID_A = "valid - - a 1"
# A block's items are its parts, then its context, then each step's result.
PROOF_OF_SOME_A = f"{VALID_A}; filter 2 0 - 1; project 3 - a 0; close 4"


@pytest.mark.parametrize(
    ("formula", "script"),
    [
        (A, f"{VALID_A}; filter 2 0 - 1; close 3"),
        (SOME_A, PROOF_OF_SOME_A),
        (A, f"any - - a; filter 2 0 - 1; {VALID_A}; meet 3 4 - 1; close 5"),
        (A, f"any - - a; filter 2 0 - 1; {VALID_A}; meet 4 3 - 1; close 5"),
        (Not(SOME_A), f"open 0; {PROOF_OF_SOME_A}; filter 1 2 - 0; close 3"),
    ],
)
def test_steps_that_follow(follow, formula, script):
    assert follow(formula, script).accepting


@pytest.mark.parametrize(
    ("formula", "script", "reason"),
    [
        (A, f"{VALID_A}; close 2", "before it is finished"),
        (Block((), (A, Not(A))), f"{VALID_A}; filter 3 0 - 1; close 4", "before it is finished"),
        (SOME_A, f"{VALID_A}; filter 2 0 - 1; close 3", "before it is finished"),
        (A, f"{VALID_A}; filter 2 0 - 1", "end too soon"),
        (A, f"{VALID_A}; filter 2 0 - 1; close 3; close 3", "left over"),
        (A, f"{VALID_A}; filter 2 0 - 1; close 2", "no table"),
        (A, "close 0", "no table"),
        (A, "any - - a; filter 2 0 - 1; close 3", "made valid"),
        (A, "any - - a; filter 2 0 - 1; any - - a; meet 3 4 - 1; close 5", "made valid"),
        (A, "any - - a; filter 2 0 - 1; valid - - b 1; meet 3 4 - 2; close 5", "made valid"),
        (SOME_A, "any - - a; filter 2 0 - 1; project 3 - a 0; close 4", "made valid"),
        (A, PROOF_OF_SOME_A, "is free, or is still in use"),
        (SOME_A, f"{VALID_A}; project 2 - a 0", "is free, or is still in use"),
        (A, "valid - - b 1; filter 2 0 - 1", "lacks"),
        (A, f"{VALID_A}; filter 2 0 - 1; valid - - b 1; meet 3 4 - 2; close 5", "wrong tracks"),
        (A, f"{VALID_A}; filter 2 0 - 2", "not its result"),
        (A, f"{VALID_A}; filter 2 0", "no automaton"),
        (A, "valid - - ab 2", "no table"),
        (A, "any - - ab", "no table"),
        (A, f"{VALID_A}; negate 2", "no such operation"),
        (A, "open 0", "only a block"),
        (Not(A), "open 0", "only a block"),
        (Not(SOME_A), "filter 1 0 - 0", "a filter is an atom"),
        (Block((), (A, SOME_A)), f"{VALID_A}; open 1 3", "that the block binds"),
        (Block((), (A, SOME_B)), "any - - a; open 1 3", "made valid"),
        (Block((), (SOME_B,)), "open 0 0", "no table"),
    ],
)
def test_steps_that_do_not_follow(follow, formula, script, reason):
    with pytest.raises(NotProved, match=reason):
        follow(formula, script)


def test_too_many_tracks(follow, monkeypatch):
    monkeypatch.setattr(step_checker, "AUTOMATON_TRACKS", 1)
    assert follow(SOME_A, PROOF_OF_SOME_A).accepting
    with pytest.raises(NotProved, match="too many tracks"):
        follow(A, f"{VALID_A}; valid - - b 1; meet 2 3 - 2")


def test_a_block_built_in_a_context_is_not_taken_for_the_block_alone(follow):
    inner = "valid - - b 1; filter 2 0 - 1; project 3 - b 0"
    within, alone = f"{inner}; meet 4 1 - 1; close 5", f"{inner}; close 4"
    formula = Block((), (A, SOME_B, SOME_B))
    for first, second in (
        (f"open 1 4; {within}", f"open 2; {alone}"),
        (f"open 1; {alone}", f"open 2 4; {within}"),
    ):
        meets = "meet 4 5 - 1; meet 7 6 - 1; filter 8 0 - 1; close 9"
        assert follow(formula, f"{VALID_A}; {first}; {second}; {meets}").accepting


@cache
def proved(holds, given=None, define=()):
    options = {"given": given, "define": define, "engines": ["automata"], "jobs": 1}
    return fibnim.check(holds, **options).results[0].decisive.grounds.theorem


def refused(theorem, goal=None, **changes):
    with pytest.raises(NotProved) as refusal:
        check(goal or theorem.goal, replace(theorem.certificate, **changes), theorem.lemmas)
    return refusal.value.step


def test_no_step_can_be_given_another_automaton():
    theorem = proved("smallest(n) <= n")
    decision = theorem.certificate.failures
    for place, step in enumerate(decision.steps):
        if step.result is not None:
            forged = (empty if step.result.accepting else anything)(step.result.width)
            steps = list(decision.steps)
            steps[place] = step._replace(result=forged)
            assert refused(theorem, failures=replace(decision, steps=tuple(steps)))


def test_a_proof_holds_for_its_own_goal_only():
    theorem = proved("smallest(n) <= n")
    assert (theorem.scope, proved("n + n > n").scope) == (Scope.THIS_RULE, Scope.ARITHMETIC)
    assert refused(theorem, replace(theorem.goal, every_factor=True)) == "the goal"
    for holds in ("smallest(n) < n", "smallest(n - 1) <= n", "n * n * n > 0"):
        assert refused(theorem, Goal("it", read_statement(holds), TWO))


@pytest.mark.parametrize(
    ("found", "step"),
    [
        ((anything(1), empty(1), anything(0)), "definedness"),
        ((empty(1), anything(1), anything(0)), "the claim"),
        ((empty(1), empty(1), empty(0)), "the premise"),
        ((empty(1), empty(1), Automaton(0, ({}, {}), frozenset({1}))), "the premise"),
    ],
    ids=["undefined", "fails", "vacuous", "vacuous, with a state that no word reaches"],
)
def test_each_of_the_three_automata_must_be_as_claimed(monkeypatch, found, step):
    theorem, answers = proved("n + n > n", "n % 3 == 1"), iter(found)
    monkeypatch.setattr(Session, "decide", lambda *_: next(answers))
    assert refused(theorem) == step


def test_a_guess_needs_a_proof_of_each_obligation(monkeypatch):
    theorem = proved("f(n) == (n % 2 == 0)", None, ("f(n) = n == 0 or not f(n - 1)",))
    setting = theorem.certificate.setting
    first, *rest = setting.guesses
    wrong = replace(first.automaton, accepting=first.automaton.accepting ^ {0})
    for guesses in (
        rest,
        (first, first, *rest),
        (replace(first, proofs=first.proofs[:-1]), *rest),
        (replace(first, automaton=wrong), *rest),
        (replace(first, automaton=replace(wrong, moves=())), *rest),
    ):
        assert refused(theorem, setting=replace(setting, guesses=tuple(guesses)))
    monkeypatch.setattr(Session, "decide", lambda *_: anything(1))
    assert refused(theorem).startswith("the guess")


def test_a_block_that_is_used_twice_is_built_once(follow):
    script = f"open 0; {PROOF_OF_SOME_A}; open 1; meet 3 4 - 0; close 5"
    assert follow(Block((), (SOME_A, SOME_A)), script).accepting


class Listing:
    """In place of a lowering: it lists the cases, and only approximates its formula."""

    def formula(self, tree, lows):
        self.lows = lows
        self.cases = [n for n in range(-9, 9) if evaluate(tree, Model(TWO), {"n": n, "m": 5})]
        return Between(surely=A, possibly=B)


@pytest.mark.parametrize(
    ("build", "given", "cases", "bound"),
    [
        (partial(checker.undefined, eager=False), "6 // n != 3", [0, 3], B),
        (checker.examples, "n != 0 and n != 2", [-2, -1, 1, 3, 4], A),
        (checker.failures, "n != 0 and n != 2 and n != 3", [-2, -1, 1, 4], B),
    ],
    ids=["undefined", "examples", "failures"],
)
def test_each_formula_is_of_the_right_cases_and_errs_on_the_safe_side(build, given, cases, bound):
    holds = "6 // (n - 3) + 6 // (n - 2) > 2 * m"
    statement, listing = read_statement(holds, given, {"n": (-2, 4), "m": (5, None)}), Listing()
    assert build(statement, listing) == bound
    assert (listing.cases, listing.lows) == (cases, {"n": -2, "m": 0})


@pytest.mark.parametrize("holds", ["wins(n, n)", "smallest(n) > 0", "factor * n > 0"])
def test_whatever_speaks_of_the_game_needs_its_rule(holds):
    assert checker.needs_rule(read_statement(holds))


def test_arithmetic_holds_for_every_factor():
    theorem = proved("n + n > n")
    again = check(replace(theorem.goal, every_factor=True), theorem.certificate)
    assert again.scope is Scope.ARITHMETIC
    assert again.figures["operations"] > 1
    assert again.figures["largest_automaton"] > 1


def test_a_session_uses_the_claims_own_numerals_unless_told():
    assert Session(TWO, Setting(None)).numeration.rule == TWO


def test_a_predicates_tracks_hold_the_naturals_from_0():
    found = checked_predicate(parse("n == 0 or n == 3"), ["n"], TWO, 1000, bases=[TWO])
    assert [n for n in range(9) if found.automaton.accepts(found.numeration.word([n]))] == [0, 3]
