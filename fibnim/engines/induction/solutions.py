"""Proving a claim about games from formulas that solve them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from random import Random

from fibnim.engines.induction.prover import ask_z3
from fibnim.engines.induction.proving import example_of
from fibnim.engines.induction.samples import value_of
from fibnim.engines.induction.spellings import equation, parameters, solutions_in
from fibnim.engines.induction.terms import applications, is_application
from fibnim.engines.induction.winning_moves import winning_moves
from fibnim.engines.landmarks import cases_among, landmarks, small_cases
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.games.caps import Rule
from fibnim.integers import from_decimal
from fibnim.kernel.check import check
from fibnim.kernel.induction.arithmetic import ByArithmetic
from fibnim.kernel.induction.goals import goal_of
from fibnim.kernel.induction.unfolding import inlined
from fibnim.kernel.replay import denial, judge
from fibnim.kernel.smt.encoding import Encoder
from fibnim.kernel.smt.residues import has_residues
from fibnim.kernel.solution import SolvedGame, obligations
from fibnim.kernel.substitution import Substitution, equation_of, substituted
from fibnim.kernel.theorem import Certificate, Goal, NoAnswer, NotProved, Theorem
from fibnim.language.game import GameFunction
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Apply, Call, Loop, Name, all_of, apply, functions_of, walk

_SMALL_CASES, _RANDOM_CASES, _RANDOM_SIDE, _CASE_STEPS = 150, 60, 24, 3_000
_FORMULAS_TRIED, _FORMULAS_PROVED, _MARKED_CASES = 60, 3, 2_000


class FalseAt(NotProved):
    """With its games' formulas put in, the claim fails at `case`. `proof` is of its denial."""

    def __init__(self, case: Case, proof: Theorem) -> None:
        super().__init__(proof.goal.name, "it is false")
        self.case, self.proof = case, proof


def prove_by_formula(goal: Goal, lemmas: Sequence[Theorem] = ()) -> Theorem | None:
    """None if no formula is to hand. Raises `NotProved`, with the step at which one failed.

    A formula comes from the claim itself, from one of the earlier `lemmas`, or from a table.
    """
    statement, solved = goal.statement, []
    if not (functions := _game_functions(statement)):
        return None
    if equation_of(statement) is not None and _seems_a_solution(goal):
        with suppress(NotProved):
            return _solution(goal)
    for function in functions:
        if (theorem := _solved(function, goal, lemmas)) is None:
            return None
        solved.append(theorem)
    equations = [found for each in solved if (found := equation_of(each.goal.statement))]

    def proved(claim: Statement) -> Theorem:
        rest = _proof_of(replace(goal, statement=substituted(claim, equations)))
        return check(replace(goal, statement=claim), Substitution(rest), solved)

    try:
        return proved(statement)
    except NotProved:
        if (case := _counterexample(substituted(statement, equations), goal.rule)) is None:
            raise
    raise FalseAt(case, proved(denial(statement, case)))


def _counterexample(statement: Statement, rule: Rule) -> Case | None:
    model, names = Model(rule), statement.names

    def from_z3() -> Iterator[Case]:
        answer = ask_z3(goal_of("", statement), [], list(map(Name, names)), Encoder(True))
        if answer.status == "sat":
            yield dict(zip(names, map(from_decimal, answer.values), strict=True))

    marked = cases_among(statement, landmarks(statement, model), _MARKED_CASES)
    fails = value_of(all_of(statement.given, apply("not", statement.holds)), model, _CASE_STEPS)
    return next(filter(fails, chain(sample_cases(statement), marked, from_z3())), None)


def _game_functions(statement: Statement) -> list[GameFunction]:
    """Those that the claim or the user's definitions call."""
    used = functions_of(statement.given, statement.holds)
    bodies = [f.body for f in used if f.body is not None and not isinstance(f, GameFunction)]
    calls = (n for n in walk(statement.given, statement.holds, *bodies) if isinstance(n, Call))
    found = dict.fromkeys(call.function for call in calls)
    return [function for function in found if isinstance(function, GameFunction)]


def _solved(function: GameFunction, goal: Goal, lemmas: Sequence[Theorem]) -> Theorem | None:
    earlier = [each for lemma in reversed(lemmas) for each in (*lemma.lemmas, lemma)]
    for theorem in earlier:
        said = theorem.goal.statement
        found, is_bounded = equation_of(said), any(v.high is not None for v in said.variables)
        if found is None or found.function != function or is_bounded:
            continue
        if not applications(inlined(found.formula)) and _serves(said, goal):
            return theorem
    stated = [goal.statement, *(theorem.goal.statement for theorem in earlier)]
    equations = dict.fromkeys(e for each in stated for e in solutions_in(each, function))
    failures = []
    for offered in (islice(equations, _FORMULAS_TRIED), _guessed(function, goal.rule)):
        goals = (replace(goal, name=f"{function.name}_formula", statement=e) for e in offered)
        likely = (g for g in goals if _seems_a_solution(g) and _serves(g.statement, goal))
        for each in islice(likely, _FORMULAS_PROVED):
            try:
                return _solution(each)
            except NoAnswer:
                raise
            except NotProved as failure:
                failures.append(failure)
    if failures:
        raise failures[0]
    return None


def _guessed(function: GameFunction, rule: Rule) -> Iterator[Statement]:
    """Only for a family: automata solve any other game that has so simple a formula."""
    if parameters(function.game) and not function.game.splits:
        from fibnim.engines.guessing.quick import quick_formulas

        for formula in islice(quick_formulas(function, rule), _FORMULAS_PROVED):
            yield equation(function, formula)


def _serves(solution: Statement, goal: Goal) -> bool:
    """The claim seems to ask only about positions for which the equation gives the value."""
    found = equation_of(solution)
    assert found is not None
    rest = substituted(goal.statement, [found])
    return _seems_true(replace(rest, holds=apply("or", rest.holds, TRUE)), goal.rule)


def _seems_a_solution(goal: Goal) -> bool:
    try:
        ending, *halves = obligations(goal)
    except NotProved:
        return False
    parts = [*halves, ending]
    return all(_is_arithmetic(part) and _seems_true(part.statement, goal.rule) for part in parts)


def _is_arithmetic(goal: Goal) -> bool:
    """The solvers know what everything in it means."""
    nodes = walk(goal_of("", goal.statement).holds)
    return all(
        isinstance(n, Loop) and n.op in ("all", "any") for n in filter(is_application, nodes)
    )


def _seems_true(statement: Statement, rule: Rule) -> bool:
    holds = judge(statement, Model(rule), _CASE_STEPS)
    try:
        for case in sample_cases(statement):
            with suppress(LimitExceeded):
                if holds(case) is False:
                    return False
    except InvalidInput:
        return False
    return True


def sample_cases(statement: Statement) -> Iterator[Case]:
    yield from small_cases(statement, _SMALL_CASES)
    random = Random(0)
    for _ in range(_RANDOM_CASES):
        case = {v.name: v.low + random.randrange(_RANDOM_SIDE) for v in statement.variables}
        if all(v.admits(case[v.name]) for v in statement.variables):
            yield case


@lru_cache(maxsize=32)
def _solution(goal: Goal) -> Theorem:
    ending, stays, leaves = obligations(goal)
    proofs = (_proof_of(ending), _proof_of(stays))
    if winning := winning_moves(goal, list(sample_cases(goal.statement))):
        with suppress(NotProved):
            last = _proof_of(obligations(goal, winning)[-1])
            return check(goal, SolvedGame((*proofs, last), winning))
    return check(goal, SolvedGame((*proofs, _proof_of(leaves))))


def _proof_of(goal: Goal) -> Certificate:
    statement, failures = goal.statement, []
    if (example := example_of(statement, goal.rule)) is None:
        raise NotProved(goal.name, "no case is known that meets the premise")
    for proof in _arithmetic(goal, example):
        try:
            return check(goal, proof).certificate
        except NotProved as failure:
            failures.append(failure)
    raise failures[-1]


def _arithmetic(goal: Goal, example: Case) -> Iterator[ByArithmetic]:
    """The simplest first."""
    whole = goal_of("", goal.statement).holds
    if has_residues(whole):
        yield ByArithmetic(example, 2)
        divides = any(isinstance(node, Apply) and node.op == "//" for node in walk(whole))
        quotients = tuple(goal.statement.names[-1:]) * divides
        yield from (ByArithmetic(example, together, quotients) for together in (2, 3))
    yield ByArithmetic(example, 0)
