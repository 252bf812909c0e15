"""The engines that there are, and the order in which a claim meets them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import call
from pkgutil import resolve_name
from typing import TypeAlias

from fibnim import limits
from fibnim.claims.evidence import PastLimit
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.confirming import confirmation, unconfirmed
from fibnim.engines.engine import Declined, Engine, Question, Task, failed, settled
from fibnim.engines.landmarks import landmarks
from fibnim.language.model import Model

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

_LANDMARK_REACH = 1_000

Condition: TypeAlias = Callable[[Question, Sequence[Evidence]], bool]


def _is_built_in(question: Question, earlier: Sequence[Evidence]) -> bool:
    return question.claim.built_in


def _has_written_proof(question: Question, earlier: Sequence[Evidence]) -> bool:
    return question.claim.engine is None


def _is_a_users(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not question.claim.built_in


def _is_about_a_game(question: Question, earlier: Sequence[Evidence]) -> bool:
    return bool(question.statement.games)


def _has_variables(question: Question, earlier: Sequence[Evidence]) -> bool:
    return bool(question.statement.variables)


def _is_one_case(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not question.statement.variables


def _is_deep(question: Question, earlier: Sequence[Evidence]) -> bool:
    """A sweep could not replay a failure of it in good time."""
    statement = question.statement
    return any(game.splits or not statement.variables for game in statement.games)


def _is_shallow(question: Question, earlier: Sequence[Evidence]) -> bool:
    return bool(question.statement.games) and not _is_deep(question, earlier)


def _wants_sweeping(question: Question, earlier: Sequence[Evidence]) -> bool:
    if failed(earlier) if question.statement.variables else settled(earlier):
        return False
    return not _is_past_every_table(question, earlier)


def _is_past_every_table(question: Question, earlier: Sequence[Evidence]) -> bool:
    """It is one position of a game, and a sweep is likely to spend its steps and give up."""
    statement = question.statement
    if not statement.games or any(v.low != v.high for v in statement.variables):
        return False
    constants = landmarks(statement, Model(question.rule, reach=_LANDMARK_REACH))
    return max([0, *constants, *(v.low for v in statement.variables)]) > limits.RULES_HEAP


def _is_open(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not settled(earlier)


def _is_wanted(question: Question, earlier: Sequence[Evidence]) -> bool:
    return question.effort.thorough or not settled(earlier)


def _wants_deciding(question: Question, earlier: Sequence[Evidence]) -> bool:
    """It is open, or its counterexample may not be the least."""
    found = [each.counterexample for each in earlier if each.counterexample is not None]
    is_known = (
        any(each.smallest or not each.witness for each in found) if found else settled(earlier)
    )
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
    return settled(earlier) or not any(isinstance(each.basis, PastLimit) for each in earlier)


def _may_pass_the_sweep(question: Question, earlier: Sequence[Evidence]) -> bool:
    """A search of a game's positions is interpreted, so it stays far short of a compiled sweep."""
    return not question.statement.games or all(e.verdict is not Verdict.CHECKED for e in earlier)


def _is_unconfirmed(question: Question, earlier: Sequence[Evidence]) -> bool:
    return not failed(earlier) and not question.every_factor and unconfirmed(earlier) is not None


@dataclass(frozen=True)
class Stage:
    """An engine's turn. It is made and asked only once each of `when` holds.

    With `takes_lemmas`, a claim that is open waits here for the earlier ones. If it `confirms`, it
    is asked to prove that a case which could not be replayed does fail.
    """

    name: str
    engine: Callable[[], Engine]
    when: tuple[Condition, ...] = ()
    takes_lemmas: bool = False
    confirms: bool = False

    @property
    def best(self) -> Verdict:
        return ENGINES.get(self.name, Verdict.PROVED)

    def applies(self, question: Question, earlier: Sequence[Evidence]) -> bool:
        return all(condition(question, earlier) for condition in self.when)

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> Sequence[Task] | Declined:
        if self.confirms:
            return confirmation(self.engine(), question, earlier)
        return self.engine().plan(question, earlier)


def _at(path: str) -> Callable[[], Engine]:
    """Most runs need few of the engines, and loading the others would take longer than the run."""
    return lambda: resolve_name(f"fibnim.engines.{path}")()


_SEARCH, _STEP = _at("search.engine:SearchEngine"), _at("bounded_step:BoundedStepEngine")
_AUTOMATA, _COUNTING = _at("automata.engine:AutomataEngine"), _at("counting.engine:CountingEngine")
_INDUCTION, _PERIODS = _at("induction.engine:InductionEngine"), _at("periods.engine:PeriodsEngine")
_QUICK_EVALUATION = _at("evaluation:QuickEvaluationEngine")
_SWEEP, _FAMILY = _at("exhaustive.engine:ExhaustiveEngine"), _at("induction.formulas:FamilyEngine")
_CATALOGUE, _USERS = (_is_built_in, _is_within_limits), (_is_a_users, _is_within_limits)
_OPEN_GAME = (_is_about_a_game, _is_open)

# Cheap and decisive engines come first. Only a far position of a game goes ahead of the sweep.
_STAGES = (
    Stage("periods", _PERIODS, (_is_deep,)),
    Stage("evaluation", _QUICK_EVALUATION, (*_OPEN_GAME, _is_one_case)),
    Stage("induction", _FAMILY, (*_OPEN_GAME, _is_one_case), takes_lemmas=True),
    Stage("exhaustive", _SWEEP, (_wants_sweeping,)),
    # The catalogue's proofs are written, so they are cheaper than any search for one.
    Stage("search", _SEARCH, (*_CATALOGUE, _may_pass_the_sweep)),
    Stage("bounded-step", _STEP, _CATALOGUE),
    Stage("induction", _INDUCTION, (*_CATALOGUE, _has_written_proof)),
    Stage("evaluation", _QUICK_EVALUATION, (_is_open,)),
    Stage("periods", _PERIODS, (_is_shallow, _wants_deciding)),
    Stage("induction", _FAMILY, (*_OPEN_GAME, _has_variables), takes_lemmas=True),
    Stage("automata", _AUTOMATA, (_wants_deciding,)),
    Stage("automata", _COUNTING, (_wants_deciding,)),
    Stage("induction", _at("induction.formulas:FormulaEngine"), _OPEN_GAME, takes_lemmas=True),
    Stage("exhaustive", _SWEEP, (_is_open, _is_past_every_table)),
    Stage("evaluation", _at("evaluation:EvaluationEngine"), (_is_open, _is_within_limits)),
    Stage("induction", _INDUCTION, (*_USERS, _wants_induction), takes_lemmas=True),
    Stage("exhaustive", _at("exhaustive.engine:WideningEngine"), (*_USERS, _is_open)),
    Stage("search", _SEARCH, (*_USERS, _is_wanted)),
    Stage("bounded-step", _STEP, (*_USERS, _is_wanted)),
    Stage("automata", _COUNTING, (_is_unconfirmed,), confirms=True),
    Stage("automata", _AUTOMATA, (_is_unconfirmed,), confirms=True),
    Stage("lean", _at("lean.engine:LeanEngine")),
)


def lineup(names: Iterable[str], *, lean: bool = False) -> list[Stage]:
    """The stages of the engines with these `names`. Each engine is made once for the run."""
    chosen, made = {*names, *["lean"] * lean}, cache(call)
    stages = (stage for stage in _STAGES if stage.name in chosen)
    return [replace(stage, engine=partial(made, stage.engine)) for stage in stages]
