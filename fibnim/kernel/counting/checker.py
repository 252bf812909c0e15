"""The checker of claims about counts. The automata's checker verifies each automaton in it."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, TypeVar

from fibnim import limits
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.certificate import Decision
from fibnim.kernel.automata.checker import needs_rule
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.kernel.automata.session import Session
from fibnim.kernel.counting.certificate import ByPaths, Ceilings, Constant, CountingProof, Reason
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.paths import Path, failing_paths
from fibnim.kernel.counting.spans import nonzero_word
from fibnim.kernel.counting.values import Evaluating, Way
from fibnim.kernel.counting.weights import check_ceilings, weighted
from fibnim.kernel.theorem import Accepted, Goal, Scope, Theorem
from fibnim.language.interpreter import Case
from fibnim.language.model import Model
from fibnim.language.statement import Statement
from fibnim.language.tree import Tree

Choice = TypeVar("Choice")


def verify(goal: Goal, certificate: CountingProof, lemmas: Sequence[Theorem]) -> Accepted:
    statement = goal.statement
    try:
        automata = _Certified(goal.rule, certificate, lemmas)
        evaluation = _Replayed(goal.rule, automata, iter(certificate.ways))
        check_argument(statement, certificate.paths, evaluation, automata)
    except (InvalidInput, NotFirstOrder, RecursionError) as error:
        raise refusal(str(error)) from error
    states = sum(len(graph.edges) for graph in automata.graphs.values())
    figures = {"predicates": len(automata.graphs), "states": states}
    scope = Scope.THIS_RULE if needs_rule(statement) else Scope.ARITHMETIC
    return Accepted(scope, ("the counting checker",), figures)


def check_argument(
    statement: Statement, argument: ByPaths | None, evaluation: Evaluating, automata: Automata
) -> None:
    """With no argument, every case is evaluated."""
    met = False
    for case in every_case(statement) if argument is None else [argument.example]:
        if not all(v.name in case and v.admits(case[v.name]) for v in statement.variables):
            raise refusal("the example is outside the claim's ranges")
        if evaluation.value(statement.given, case):
            met = True
            if argument is None and not evaluation.value(statement.holds, case):
                raise refusal("it does not evaluate to true")
    if not met:
        raise refusal("no case was shown to meet the premise")
    if argument is None:
        return
    opened = iter(argument.opened)
    paths = failing_paths(
        statement, argument.scales, lambda _: _next(opened), automata, eager=argument.eager
    )
    if len(paths) != len(argument.reasons):
        raise refusal(f"it could fail in {len(paths)} ways, and each needs one reason")
    for path, reason in zip(paths, argument.reasons, strict=True):
        _check_reason(path, reason, automata)


def every_case(statement: Statement) -> list[Case]:
    spans = [range(v.low, v.high + 1) for v in statement.variables if v.high is not None]
    cases = prod(span.stop - span.start for span in spans)
    if len(spans) < len(statement.variables) or cases > limits.COUNTED_PARTS:
        raise refusal("it has too many cases to evaluate one by one")
    return [dict(zip(statement.names, values, strict=True)) for values in product(*spans)]


def _check_reason(path: Path, reason: Reason, automata: Automata) -> None:
    context = path.context
    if isinstance(reason, Constant):
        products = path.less(reason.place, reason.value, automata)
        if reason.value > 0 or nonzero_word(products, context.names, automata) is not None:
            raise refusal("two counts do not differ by the constant that is claimed")
    elif isinstance(reason, Ceilings):
        graph = weighted(
            context, [path.combined(combination) for combination in reason.multipliers], automata
        )
        check_ceilings(graph, reason.ceilings, len(reason.multipliers), automata)
    elif not automata.graph(*context.conditions, names=context.names).empty:
        raise refusal("a case meets conditions that are called impossible")


def _next(choices: Iterator[Choice]) -> Choice:
    for choice in choices:
        return choice
    raise refusal("the certificate ends too soon")


class _Certified(Automata):
    def __init__(self, rule: Rule, certificate: CountingProof, lemmas: Sequence[Theorem]) -> None:
        self._session = Session(rule, certificate.setting, lemmas)
        self._session.operations.admit(certificate.steps)
        super().__init__(rule, self._session.numeration)

    def automaton(self, tree: Tree, names: tuple[str, ...]) -> Automaton:
        return self._session.automaton(tree, names, Decision((), ()))


class _Replayed(Evaluating):
    def __init__(self, rule: Rule, automata: Automata, ways: Iterator[Way]) -> None:
        self.model = Model(rule, reach=limits.CASE_STEPS)
        self._automata, self._ways = automata, ways

    @property
    def automata(self) -> Automata:
        return self._automata

    def value(self, tree: Tree, case: Case) -> Any:
        self._automata.spend(100 + self.model.steps_taken)
        self.model.steps_taken = 0
        return self.by(_next(self._ways), tree, case)
