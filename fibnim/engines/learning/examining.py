"""What a claim's automata say: a certificate, or the least case that fails or has no value."""

from dataclasses import dataclass
from functools import partial

from fibnim.engines.automata.prover import Prover, Solved
from fibnim.kernel.automata import checker
from fibnim.kernel.automata.certificate import AutomataCertificate
from fibnim.language.definedness import defined
from fibnim.language.statement import Statement


@dataclass(frozen=True)
class Suspect:
    """A case that seems to fail, or to have no value."""

    case: dict[str, int]
    has_value: bool
    least: bool


def examine(statement: Statement, prover: Prover) -> AutomataCertificate | Suspect | None:
    """None if no case meets the premise."""
    failures, eager = prover.find(partial(checker.failures, statement)), True
    undefined = prover.find(partial(checker.undefined, statement, eager=True))
    trees = statement.given, statement.holds
    if not undefined.is_empty and any(defined(t) != defined(t, eager=True) for t in trees):
        undefined, eager = prover.find(partial(checker.undefined, statement, eager=False)), False
    suspects = [
        Suspect(least_case(statement, found, prover), found is failures, found.solution.exact)
        for found in (undefined, failures)
        if not found.is_empty
    ]
    if suspects:
        return min(suspects, key=lambda suspect: list(suspect.case.values()))
    premise = prover.find(partial(checker.premise, statement), ())
    if premise.is_empty:
        return None
    return AutomataCertificate(
        prover.setting, eager, undefined.decision, failures.decision, premise.decision
    )


def least_case(statement: Statement, found: Solved, prover: Prover) -> dict[str, int]:
    case, lows = prover.least(found.solution, statement.names), checker.lows_of(statement)
    for name, held in case.items():
        if (stride := found.strides.get(name, 0)) > 0:
            held = (len(prover.system.word([held])) - 1) // stride
        case[name] = held + lows[name]
    return case
