"""From a theorem that the kernel has checked to a proof for Lean, which has yet to see it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fibnim.claims.evidence import Proved
from fibnim.engines.automata.deciding import decide
from fibnim.engines.automata.settings import BINARY, named_numeration
from fibnim.engines.lean.hints import (
    Hints,
    NoLeanProof,
    OctalPeriod,
    ResidueFormula,
    TooLargeForLean,
    packed,
)
from fibnim.engines.lean.script import BUDGET, written
from fibnim.engines.learning.guessing import Learner
from fibnim.engines.task import Declined
from fibnim.kernel.automata.certificate import AutomataCertificate
from fibnim.kernel.automata.costs import has_adder
from fibnim.kernel.automata.unknowns import Unknown, View
from fibnim.kernel.lean.checker import LeanProof
from fibnim.kernel.lean.declarations import GameRules, Recursion
from fibnim.kernel.periods.certificate import Periodicity
from fibnim.kernel.solution import SolvedGame
from fibnim.kernel.substitution import equation_of
from fibnim.kernel.theorem import Goal, Theorem
from fibnim.language.game import functions_within
from fibnim.language.tree import TRUE, Apply, Name, Number, Source, substitute, walk

# An upper bound costs a state for each number below it.
_CHEAP_BOUND = 100


def lean_proof(goal: Goal, theorems: Sequence[Theorem], max_states: int | None) -> LeanProof:
    """`theorems` are the goal's, by other methods. It raises `Undecided` with the obstacle."""
    statement = goal.statement
    ruled = bool(statement.sources - {Source.GAME})
    if ruled and (goal.every_factor or goal.rule.factor is None):
        raise NoLeanProof("Lean's checker takes the numerals of one factor at a time")
    words = [goal.name.lower()[:60], f"at {goal.rule.factor}" if ruled else ""]
    name = "_".join(["claim", *(re.findall("[a-z0-9]+", " ".join(words)) or "0")])
    proof = LeanProof(name, statement, goal.rule.factor if ruled else None, ())
    unknowns = dict(_unknowns(proof))
    used = [*_with_lemmas(theorems)]
    if hints := _by_periods(goal, unknowns, used) or _by_residues(unknowns, used):
        return written(proof, hints)
    if statement.given == TRUE and any((v.high or 0) > _CHEAP_BOUND for v in statement.variables):
        endless = statement.with_ranges({v.name: (v.low, None) for v in statement.variables})
        if isinstance(wider := _decided(replace(goal, statement=endless), max_states), Theorem):
            proof, theorems = replace(proof, statement=endless), [wider]
    found = (
        each.certificate for each in theorems if isinstance(each.certificate, AutomataCertificate)
    )
    if (certificate := next(found, None)) is None:
        if isinstance(theorem := _decided(goal, max_states), Declined):
            raise NoLeanProof(theorem.reason)
        assert isinstance(theorem.certificate, AutomataCertificate)
        certificate = theorem.certificate
    hints = _by_automata(goal, unknowns, certificate, max_states)
    return written(replace(proof, eager=certificate.eager), hints)


def _decided(goal: Goal, max_states: int | None) -> Theorem | Declined:
    outcome = decide(goal, max_states)
    if isinstance(outcome, Declined):
        return outcome
    if isinstance(outcome.basis, Proved):
        return outcome.basis.theorem
    return Declined("automata do not prove it")


def _unknowns(proof: LeanProof) -> Iterator[tuple[str, Unknown]]:
    """What must be guessed, by its name in the statement. Grundy values also say who wins."""
    used = set(functions_within(proof.statement.given, proof.statement.holds))
    for own, each in proof.printed.declarations.items():
        if isinstance(each, Recursion):
            yield own, Unknown(each.function, each.fixed)
        elif isinstance(each, GameRules):
            by_values = each.game.grundy in used
            function = each.game.grundy if by_values else each.game.wins
            yield f"{own}.{'grundy' if by_values else 'wins'}", Unknown(function)


def _with_lemmas(theorems: Sequence[Theorem]) -> Iterator[Theorem]:
    for theorem in theorems:
        yield theorem
        yield from _with_lemmas(theorem.lemmas)


def _by_residues(unknowns: dict[str, Unknown], used: Sequence[Theorem]) -> Hints | None:
    """If each unknown is a family's, with a formula that has a modulus which varies."""
    formulas = {}
    for theorem in used:
        found = equation_of(theorem.goal.statement)
        if found and isinstance(theorem.certificate, SolvedGame):
            names = zip(found.names, map(Name, found.function.parameters), strict=True)
            moduli = (
                n.args[1] for n in walk(found.formula) if isinstance(n, Apply) and n.op == "%"
            )
            if not all(isinstance(each, Number) for each in moduli):
                formulas[found.function] = ResidueFormula(substitute(found.formula, dict(names)))
    if not unknowns or not all(each.function in formulas for each in unknowns.values()):
        return None
    return Hints(BINARY, {own: formulas[each.function] for own, each in unknowns.items()})


def _by_periods(goal: Goal, unknowns: dict[str, Unknown], used: Sequence[Theorem]) -> Hints | None:
    """If each unknown is an octal game's, with a period."""
    numeration = named_numeration(goal.rule, goal.statement.given, goal.statement.holds) or BINARY
    proofs = [each.certificate for each in used if isinstance(each.certificate, Periodicity)]
    tables, periods = [table for each in proofs for table in each.tables], {}
    for own, unknown in unknowns.items():
        table = next((each for each in tables if each.game == unknown.game), None)
        if table is None or not table.period or table.rise or table.game.misere:
            return None
        if table.rules.most_parts > 2 or table.rules.unequal or table.rules.any_take_from:
            return None
        period = OctalPeriod(table.rules.takes, tuple(table.values.tolist()), table.period)
        if period.heaps > BUDGET or sum(period.efforts()) > BUDGET:
            raise TooLargeForLean(f"its period needs a table of {period.heaps:,} heaps")
        periods[f"{own.rpartition('.')[0]}.grundy"] = period
    return Hints(numeration, periods) if periods and numeration.base else None


def _by_automata(
    goal: Goal,
    unknowns: dict[str, Unknown],
    certificate: AutomataCertificate,
    max_states: int | None,
) -> Hints:
    setting = certificate.setting
    if not has_adder(setting.numeration):
        raise NoLeanProof(f"Lean's checker needs an adder, and {setting.numeration.title} has none")
    decisions = certificate.undefined, certificate.failures, certificate.premise
    steps = {s for each in (*decisions, *(g.decision for g in setting.guesses)) for s in each.steps}
    if (moves := sum(len(step.claimed.letters) for step in steps)) > BUDGET // 10:
        raise TooLargeForLean(f"its {len(steps):,} automata have {moves:,} moves")
    prover = Learner(goal.rule, setting.numeration, max_states)
    prover.known.update((guess.unknown, guess.automaton) for guess in setting.guesses)
    guesses = {}
    for own, unknown in unknowns.items():
        residues = replace(unknown, view=View.RESIDUE)
        views = [each for each in prover.known if replace(each, number=0) == residues]
        if unknown not in prover.known and views and not unknown.game:
            unknown = views[0]
        if unknown not in prover.known:
            # The kernel may have needed less than the whole function.
            prover.learn(unknown)
        guesses[own] = packed(prover.known[unknown], unknown)
    return Hints(setting.numeration, guesses)
