"""The engines that there are, and the order in which a claim meets them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import TypeAlias

from fibnim.claims.evidence import PastLimit
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.confirming import confirmation, unconfirmed
from fibnim.engines.engine import Declined, Engine, Question, Task, failed, settled

ENGINES = {
    "exhaustive": Verdict.CHECKED,
    "search": Verdict.SAMPLED,
    "bounded-step": Verdict.CHECKED,
    "induction": Verdict.PROVED,
    "evaluation": Verdict.PROVED,
    "periods": Verdict.PROVED,
    "automata": Verdict.PROVED,
}
"""What `--engine` takes, in the order of a result's evidence, with the best that each can give."""

OVER_FACTORS = ("search", "induction")
"""Those that take all factors together."""

Condition: TypeAlias = Callable[[Question, Sequence[Evidence]], bool]


def _is_built_in(question: Question, earlier: Sequence[Evidence]) -> bool:
    return question.claim.built_in


def _is_a_users(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not question.claim.built_in


def _is_about_a_game(question: Question, earlier: Sequence[Evidence]) -> bool:
    return bool(question.statement.games)


def _is_open(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not settled(earlier)


def _is_wanted(question: Question, earlier: Sequence[Evidence]) -> bool:
    return question.effort.thorough or not settled(earlier)


def _wants_deciding(question: Question, earlier: Sequence[Evidence]) -> bool:
    """It is open, or its counterexample may not be the least."""
    found = [each.counterexample for each in earlier if each.counterexample is not None]
    is_known = any(each.smallest for each in found) if found else settled(earlier)
    return question.effort.named or not is_known


def _wants_induction(question: Question, earlier: Sequence[Evidence]) -> bool:
    """It is open, or is proved under one rule and was asked about under more."""
    if question.effort.thorough:
        return True
    if failed(earlier) or unconfirmed(earlier) is not None:
        # It may have a written proof, and then fibnim is at fault.
        return failed(earlier) and question.has_rule and bool(question.statement.sources)
    return not settled(earlier) or (question.effort.generalise and question.has_rule)


def _is_within_limits(question: Question, earlier: Sequence[Evidence]) -> bool:
    """A claim that will be refused is not kept waiting for a slow search."""
    return settled(earlier) or not any(isinstance(each.grounds, PastLimit) for each in earlier)


def _is_unconfirmed(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not failed(earlier) and not question.every_factor and unconfirmed(earlier) is not None


@dataclass(frozen=True)
class _Stage:
    """The class at `path` in `fibnim.engines` is loaded and asked once each of `when` holds.

    If it `confirms`, it is asked to prove that a case which could not be replayed does fail.
    """

    name: str
    path: str
    when: tuple[Condition, ...] = ()
    takes_lemmas: bool = False
    confirms: bool = False


_SEARCH, _STEP = "search.engine:SearchEngine", "bounded_step:BoundedStepEngine"
_AUTOMATA, _COUNTING = "automata.engine:AutomataEngine", "counting.engine:CountingEngine"
_INDUCTION = "induction.engine:InductionEngine"
_CATALOGUE, _USERS = (_is_built_in, _is_within_limits), (_is_a_users, _is_within_limits)

# Cheap and decisive engines come first.
_STAGES = (
    _Stage("exhaustive", "exhaustive.engine:ExhaustiveEngine"),
    # The catalogue's proofs are written, so they are cheaper than any search for one.
    _Stage("search", _SEARCH, _CATALOGUE),
    _Stage("bounded-step", _STEP, _CATALOGUE),
    _Stage("induction", _INDUCTION, _CATALOGUE),
    _Stage("evaluation", "evaluation:QuickEvaluationEngine", (_is_open,)),
    _Stage("periods", "periods.engine:PeriodsEngine", (_is_about_a_game, _wants_deciding)),
    _Stage("automata", _AUTOMATA, (_wants_deciding,)),
    _Stage("automata", _COUNTING, (_wants_deciding,)),
    _Stage("evaluation", "evaluation:EvaluationEngine", (_is_open, _is_within_limits)),
    _Stage("induction", _INDUCTION, (*_USERS, _wants_induction), takes_lemmas=True),
    _Stage("exhaustive", "exhaustive.engine:WideningEngine", (*_USERS, _is_open)),
    _Stage("search", _SEARCH, (*_USERS, _is_wanted)),
    _Stage("bounded-step", _STEP, (*_USERS, _is_wanted)),
    _Stage("automata", _COUNTING, (_is_unconfirmed,), confirms=True),
    _Stage("automata", _AUTOMATA, (_is_unconfirmed,), confirms=True),
    _Stage("lean", "lean.engine:LeanEngine"),
)


def lineup(names: Iterable[str], *, lean: bool = False) -> list[Engine]:
    """The stages of the engines with these `names`, for one run."""
    load = cache(lambda path: resolve_name(f"fibnim.engines.{path}")())
    chosen = {*names, *["lean"] * lean}
    return [_StagedEngine(stage, load) for stage in _STAGES if stage.name in chosen]


class _StagedEngine:
    def __init__(self, stage: _Stage, load: Callable[[str], Engine]) -> None:
        self._stage, self._load = stage, load
        self.name, self.takes_lemmas = stage.name, stage.takes_lemmas
        self.best = ENGINES.get(stage.name, Verdict.PROVED)

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        if not all(condition(question, earlier) for condition in self._stage.when):
            return []
        engine = self._load(self._stage.path)
        if self._stage.confirms:
            return confirmation(engine, question, earlier)
        return engine.plan(question, earlier)
