"""The engines that there are, and the order in which a claim meets them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Declined, Engine, Question, Task, settled

ENGINES = ("exhaustive", "search", "bounded-step", "induction", "evaluation", "automata")
"""What `--engine` takes, in the order in which a result lists its evidence."""

OVER_FACTORS = ("search", "induction")
"""Those that take all factors together."""

_QUICK_STEPS = 50_000


def lineup(names: Sequence[str], *, named: bool, lean: bool) -> list[Engine]:
    """Cheap and decisive engines come first. `named` says that the user chose these."""
    from fibnim.engines.evaluation import EvaluationEngine
    from fibnim.running import adapters

    def is_open(question: Question, earlier: Sequence[Evidence]) -> bool:
        return not settled(earlier)

    def may_add(question: Question, earlier: Sequence[Evidence]) -> bool:
        found = [each.counterexample for each in earlier if each.counterexample is not None]
        return named or not settled(earlier) or (bool(found) and not any(f.smallest for f in found))

    searches: list[Engine] = [adapters.Search(), adapters.BoundedStep(), adapters.Induction()]
    engines: list[Engine] = [
        adapters.Exhaustive(),
        # The catalogue's proofs are written, so they are cheaper than any search for one.
        *(_Only(each, lambda question, _: question.claim.built_in) for each in searches),
        _Only(EvaluationEngine(_QUICK_STEPS), is_open),
        _Only(EvaluationEngine(), is_open),
        *(_Only(each, lambda question, _: not question.claim.built_in) for each in searches),
    ]
    engines = [each for each in engines if each.name in names]
    if lean:
        engines.append(adapters.Lean())
    return engines


@dataclass(frozen=True)
class _Only:
    """An engine that is asked only where `wanted`."""

    engine: Engine
    wanted: Callable[[Question, Sequence[Evidence]], bool]

    @property
    def name(self) -> str:
        return self.engine.name

    @property
    def best(self) -> Verdict:
        return self.engine.best

    @property
    def takes_lemmas(self) -> bool:
        return self.engine.takes_lemmas

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        return self.engine.plan(question, earlier) if self.wanted(question, earlier) else []
