"""The engines that there are, and the order in which a claim meets them."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from fibnim.claims.evidence import PastLimit
from fibnim.claims.verdicts import Evidence
from fibnim.engines.engine import Declined, Engine, Question, Task, settled

ENGINES = ("exhaustive", "search", "bounded-step", "induction", "evaluation", "automata")
"""What `--engine` takes, in the order in which a result lists its evidence."""

OVER_FACTORS = ("search", "induction")
"""Those that take all factors together."""

_QUICK_STEPS = 50_000

Condition: TypeAlias = Callable[[Question, Sequence[Evidence]], bool]


def lineup(names: Sequence[str], *, named: bool, lean: bool) -> list[Engine]:
    """Cheap and decisive engines come first. `named` says that the user chose these."""
    from fibnim.engines.automata.engine import AutomataEngine
    from fibnim.engines.bounded_step import BoundedStepEngine
    from fibnim.engines.counting.engine import CountingEngine
    from fibnim.engines.evaluation import EvaluationEngine
    from fibnim.engines.exhaustive.engine import ExhaustiveEngine, WideningEngine
    from fibnim.engines.induction.engine import InductionEngine
    from fibnim.engines.search.engine import SearchEngine

    deciding = [] if named else [_wants_deciding]
    searches: list[Engine] = [SearchEngine(), BoundedStepEngine()]
    induction: Engine = InductionEngine()
    widening: Engine = WideningEngine()
    engines: list[Engine] = [
        ExhaustiveEngine(),
        # The catalogue's proofs are written, so they are cheaper than any search for one.
        *(_Only(each, _is_built_in, _is_within_limits) for each in [*searches, induction]),
        _Only(EvaluationEngine(_QUICK_STEPS), _is_open),
        _Only(AutomataEngine(), *deciding),
        _Only(CountingEngine(), *deciding),
        _Only(EvaluationEngine(), _is_open, _is_within_limits),
        *(_Only(each, _is_a_users, _is_within_limits) for each in [induction, widening, *searches]),
    ]
    engines = [each for each in engines if each.name in names]
    if lean:
        from fibnim.engines.lean.engine import LeanEngine

        engines.append(LeanEngine())
    return engines


def _is_built_in(question: Question, earlier: Sequence[Evidence]) -> bool:
    return question.claim.built_in


def _is_a_users(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not question.claim.built_in


def _is_open(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not settled(earlier)


def _wants_deciding(question: Question, earlier: Sequence[Evidence]) -> bool:
    """It is open, or its counterexample may not be the least."""
    found = [each.counterexample for each in earlier if each.counterexample is not None]
    return not any(each.smallest for each in found) if found else not settled(earlier)


def _is_within_limits(question: Question, earlier: Sequence[Evidence]) -> bool:
    """A claim that will be refused is not kept waiting for a slow search."""
    return settled(earlier) or not any(isinstance(each.grounds, PastLimit) for each in earlier)


class _Only:
    """An engine that is asked only where each condition holds."""

    def __init__(self, engine: Engine, *conditions: Condition) -> None:
        self._engine, self._conditions = engine, conditions
        self.name, self.best, self.takes_lemmas = engine.name, engine.best, engine.takes_lemmas

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        wanted = all(condition(question, earlier) for condition in self._conditions)
        return self._engine.plan(question, earlier) if wanted else []
