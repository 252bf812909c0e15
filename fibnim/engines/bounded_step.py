"""The bounded-step engine: z3 on the induction step, with one rule's own first digits.

A heap in the step lies between neighbouring digits, `digit <= heap < following`, and is otherwise
symbolic, as are the take and the cap. The claim is assumed of smaller heaps. If no instance fails,
it holds for every heap below the last digit listed.
"""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from fibnim.claims.evidence import Stuck
from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import OneRule, Question
from fibnim.engines.replay import judge, replay
from fibnim.engines.task import Finding, Task
from fibnim.errors import LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief, decimal, from_decimal
from fibnim.kernel.smt.encoding import script
from fibnim.kernel.smt.solvers import Query, ask
from fibnim.language.definedness import defined
from fibnim.language.interpreter import evaluate, evaluator
from fibnim.language.kinds import kind_of
from fibnim.language.model import Model
from fibnim.language.normal_form import normal
from fibnim.language.parser import parse
from fibnim.language.statement import Statement, read_statement
from fibnim.language.tree import (
    TRUE,
    Apply,
    Kind,
    Name,
    Tree,
    all_of,
    any_of,
    apply,
    conjuncts,
    free_names,
    has_loop,
    substitute,
    walk,
    with_children,
)
from fibnim.language.written_rule import reply_tree

ENGINE = "bounded-step"
DIGITS = 64
_REPLAY_HEAP = 2_000_000
_RETRIES = 30

# The step for "the mover wins exactly when TERM(heap) <= cap". `rest` is the heap less its largest
# digit, `rise` is the digit less the one before, and `left` is what the take leaves.
_SPLIT = {"smallest": "x if x == base else TERM(x - base)", "largest": "base"}
_PAIR_FACTS = """
    digit_ <= heap < following and rest == heap - digit_ and left == heap - take
    and 1 <= take <= heap and cap >= 1 and rise == digit_ - before
    and (rest == 0 or 1 <= TERM(rest) <= rest) and (left == 0 or 1 <= TERM(left) <= left)"""
_PAIR_HYPOTHESIS = """x == 0 or (
    (TERM(x) == x or reply(TERM(x)) < TERM(x - TERM(x)))
    and (take >= TERM(x) or TERM(x - take) <= reply(take)))"""
# A step needs no more of its digits than this, where `below` is the largest digit that `rest` can
# reach. If all the digits have it, the solver is spared a case for each.
_PAIR_DIGITS = """
    1 <= before <= digit_ < following <= 2 * digit_ and digit_ <= 2 * before
    and (digit_ == 1 or TERM(rise) == rise and reply(rise) >= before)
    and (below == 0 or reply(below) < digit_)"""
_PAIR_FAILURE = """
    (take == TERM(heap) <= cap and left > 0 and TERM(left) <= reply(take))
    or (take <= cap < TERM(heap) and (left == 0 or TERM(left) > reply(take)))"""


@dataclass(frozen=True)
class Stepped:
    """The induction step holds at each of the first `digits`, so the claim does to `max_heap`."""

    digits: int
    max_heap: int
    met: bool
    example: Mapping[str, int] | None

    @property
    def verdict(self) -> Verdict:
        return Verdict.CHECKED if self.met else Verdict.VACUOUS

    def summary(self) -> str:
        heaps = f"heaps up to {brief(self.max_heap)}"
        if not self.met:
            return f"no case among {heaps} met the premise"
        return f"z3 finds no failing step at any of the first {self.digits} digits: all {heaps}"

    def reach(self) -> dict[str, object]:
        return {"solver": "z3", "digits": self.digits, "max_heap": decimal(self.max_heap)}

    def scope(self) -> Mapping[str, object]:
        return self.reach() | ({"cases": str(self.digits)} if self.met else {})


class BoundedStepEngine:
    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        if not isinstance(question.subject, OneRule):
            return []
        return bounded_step_tasks(question.statement, question.rule)


def bounded_step_tasks(statement: Statement, rule: Rule) -> list[Task]:
    """The engine has a step for the pair rule's shape, and one for a lower bound on gaps."""
    if any(v.high is not None or v.low != 1 for v in statement.variables):
        return []
    for term in _SPLIT:
        shape = _pair_rule(term)
        if statement.key == shape.key and not has_loop(reply_tree(rule, Name("t"))):
            names = statement.names_from(shape)
            return [PairStep(statement, rule, term, names["heap"], names["cap"])]
    least = _least_gap(statement.unfolded) if len(statement.variables) == 1 else None
    return [] if least is None else [GapStep(statement, rule, least)]


@cache
def _pair_rule(term: str) -> Statement:
    return read_statement(f"wins(heap, cap) == ({term}(heap) <= cap)")


@lru_cache(maxsize=32)
def _least_gap(statement: Statement) -> Tree | None:
    """The constant, if all that varies in the claim is that a heap's gap is at least that."""
    heap = Name(statement.names[0])
    varying = [part for part in conjuncts(normal(statement.holds)) if free_names(part)]
    if normal(statement.given) != normal(apply(">=", apply("terms", heap), 2)) or len(varying) != 1:
        return None
    constants = (part for part in walk(statement.holds) if not free_names(part))
    for constant in (part for part in constants if kind_of(part) is not Kind.TRUTH):
        for least in (constant, apply("+", constant, 1)):
            if varying[0] == normal(apply(">=", apply("gap", heap), least)):
                return least
    return None


@dataclass(frozen=True)
class _StepTask(Task):
    statement: Statement
    rule: Rule

    def _digits(self) -> list[int]:
        numerals = Model(self.rule).numerals
        with suppress(Undefined, LimitExceeded):
            return numerals.first(DIGITS + 1)
        return numerals.up_to(numerals.last_listed)[: DIGITS + 1]

    def _solve(self, facts: list[Tree], wanted: tuple[str, ...]) -> dict[str, int] | None:
        """A model, or None if there is none. Raises `_SolverGaveUp` if z3 cannot tell."""
        text = script("an instance of the induction step fails", [("", fact) for fact in facts])
        (answer,) = ask(Query(text, values=tuple(f"${name}" for name in wanted)), ["z3"])
        if answer.status not in ("sat", "unsat"):
            raise _SolverGaveUp(str(answer))
        values = map(from_decimal, answer.values)
        return dict(zip(wanted, values, strict=True)) if answer.status == "sat" else None

    def _earliest(
        self, digits: list[int], facts: list[Tree], wanted: tuple[str, ...]
    ) -> dict[str, int] | None:
        """A model in the first step that fails; only there is the hypothesis known to be true."""
        wanted = (*wanted, "digit_")
        model, sound = self._solve(facts, wanted), 0
        while model is not None and sound < (failing := digits.index(model["digit_"])):
            middle = (sound + failing) // 2
            earlier = self._solve([*facts, apply("<=", Name("digit_"), digits[middle])], wanted)
            model, sound = (model, middle + 1) if earlier is None else (earlier, sound)
        return model

    def label(self, unit: int) -> str:
        return f"steps at {DIGITS} digits"

    def run(self, unit: int) -> Finding:
        digits = self._digits()
        try:
            return self._check(digits)
        except (_SolverGaveUp, Undefined, LimitExceeded) as error:
            return Finding(details={"stuck": str(error)})

    @abstractmethod
    def _check(self, digits: list[int]) -> Finding: ...

    def evidence(self, findings: Sequence[Finding]) -> Evidence:
        (found,) = findings
        digits = self._digits()
        basis = Stepped(len(digits) - 1, digits[-1] - 1, bool(found.met), found.example)
        if "stuck" in found.details:
            return Evidence.of(ENGINE, Stuck(found.details["stuck"], basis.reach()))
        if found.stopped_at is not None:
            model = Model(self.rule, reach=_REPLAY_HEAP)
            return replay(ENGINE, self.statement, model, found.stopped_at, basis.reach())
        return Evidence.of(ENGINE, basis)


class _SolverGaveUp(Exception):
    pass


def _steps(digits: list[int]) -> Iterator[dict[str, int]]:
    for before, digit, following in zip([1, *digits], digits, digits[1:], strict=False):
        yield {"before": before, "digit_": digit, "following": following, "rise": digit - before}


@dataclass(frozen=True)
class PairStep(_StepTask):
    term: str
    heap_name: str
    cap_name: str

    def _formula(self, text: str, **values: Tree) -> Tree:
        def spelt_out(tree: Tree) -> Tree:
            tree = with_children(tree, spelt_out)
            is_reply = isinstance(tree, Apply) and tree.op == "reply"
            return reply_tree(self.rule, tree.args[0]) if is_reply else tree  # type: ignore[union-attr]

        return spelt_out(substitute(parse(text.replace("TERM", self.term)), values))

    def failing_model(self, digits: list[int]) -> dict[str, int] | None:
        """A heap, take and cap at which one move breaks the rule, confirmed in plain integers."""
        model = Model(self.rule)
        facts = self._facts()
        if self._holds_at_once(digits, facts, model):
            return None
        facts += self._each_digit(digits, model)
        for attempt in range(_RETRIES):
            found = self._earliest(digits, facts, ("heap", "take", "cap", "left", "rest", "rise"))
            if found is None or evaluate(self._formula(_PAIR_FAILURE), model, found):
                return found
            # TERM is uninterpreted, so z3 may have made up its values. Tell it the true ones.
            for heap in {found[name] for name in ("heap", "left", "rest")} - {0}:
                facts.append(self._true_value(heap, model))
            if attempt == 0 and found["rise"]:
                likely = {**found, "take": self._term(found["rise"], model)}
                likely |= {"left": likely["heap"] - likely["take"], "cap": likely["take"]}
                if evaluate(self._formula(_PAIR_FAILURE), model, likely):
                    return likely
        raise _SolverGaveUp("a step fails in z3, but no model of it replays")

    def _term(self, heap: int, model: Model) -> int:
        return int(evaluate(apply(self.term, heap), model, {}))

    def _true_value(self, heap: int, model: Model) -> Tree:
        return apply("==", apply(self.term, heap), self._term(heap, model))

    def _facts(self) -> list[Tree]:
        heap, left = Name("heap"), Name("left")
        split = f"not (base <= x < limit) or TERM(x) == ({_SPLIT[self.term]})"
        here = {"base": Name("digit_"), "limit": Name("following")}
        return [
            self._formula(_PAIR_FACTS),
            self._formula(split, x=heap, **here),
            self._formula(split, x=left, **here),
            self._formula(split, x=left, base=Name("before"), limit=Name("digit_")),
            self._formula(_PAIR_HYPOTHESIS, x=Name("rest")),
            self._formula(_PAIR_HYPOTHESIS, x=Name("rise")),
            self._formula(_PAIR_FAILURE),
        ]

    def _holds_at_once(self, digits: list[int], facts: list[Tree], model: Model) -> bool:
        """No step fails, by what all these digits have in common."""
        common = self._formula(_PAIR_DIGITS)
        has_it = evaluator(common, model)
        for step in _steps(digits):
            place = bisect_left(digits, step["following"] - step["digit_"])
            if not has_it({**step, "below": digits[place - 1] if place else 0}):
                return False
        within = self._formula("rest == 0 or TERM(rest) <= below")
        with suppress(_SolverGaveUp):
            return self._solve([common, within, *facts], ()) is None
        return False

    def _each_digit(self, digits: list[int], model: Model) -> list[Tree]:
        rest_term = apply(self.term, Name("rest"))
        steps = ([apply("==", Name(n), v) for n, v in step.items()] for step in _steps(digits))
        return [
            any_of(*(all_of(*step) for step in steps)),
            apply("or", parse("rest == 0"), *(apply("==", rest_term, digit) for digit in digits)),
            *(self._true_value(b - a, model) for a, b in pairwise(digits)),
        ]

    def _require_every_reply(self, digits: list[int]) -> None:
        """The solver's arithmetic is total, so it would pass over a take with no reply."""
        take = Name("take")
        has_reply = defined(reply_tree(self.rule, take))
        if has_reply != TRUE:
            span = apply(">=", take, 1), apply("<", take, digits[-1])
            if found := self._solve([*span, apply("not", has_reply)], ("take",)):
                raise _SolverGaveUp(
                    f"{self.rule.title} may have no value at t = {brief(found['take'])}"
                )

    def _check(self, digits: list[int]) -> Finding:
        self._require_every_reply(digits)
        found = self.failing_model(digits)
        if found is None:
            return Finding(len(digits) - 1, len(digits) - 1)
        holds_at = judge(self.statement, Model(self.rule, reach=_REPLAY_HEAP))
        # If the named take loses while a smaller one wins, the verdict goes wrong at a smaller cap.
        for cap in (found["cap"], found["take"] - 1):
            case = {self.heap_name: found["heap"], self.cap_name: cap}
            if cap >= 1 and found["heap"] <= _REPLAY_HEAP and not holds_at(case):
                return Finding(stopped_at=case)
        raise _SolverGaveUp(
            f"the step fails at heap {brief(found['heap'])}, take {brief(found['take'])} and "
            f"cap {brief(found['cap'])}, but the rules alone do not confirm a counterexample"
        )


@dataclass(frozen=True)
class GapStep(_StepTask):
    """A heap's gaps are those of its rest, and one more: from its digit down to the rest's."""

    least: Tree

    def _check(self, digits: list[int]) -> Finding:
        model = Model(self.rule)
        two_terms = next((a + 1 for a, b in pairwise(digits) if a + 1 < b), None)
        if two_terms is None:
            return Finding(len(digits) - 1)
        name = self.statement.names[0]
        # The claim's constant parts are the same at every heap, so one heap tests them.
        if not judge(self.statement, model)({name: two_terms}):
            return Finding(stopped_at={name: two_terms})
        least = -(-evaluate(self.least, model, {}) // 1)
        heap, close = Name("heap"), []
        for place, (digit, following) in enumerate(pairwise(digits)):
            # A rest with a term as large as this one is too close to the digit.
            nearest = digits[min(max(place - least + 1, 0), len(digits) - 1)]
            close.append(all_of(apply(">=", heap, digit + nearest), apply("<", heap, following)))
        found = self._solve([any_of(*close)], ("heap",))
        if found is None:
            return Finding(len(digits) - 1, len(digits) - 1, {name: two_terms})
        return Finding(stopped_at={name: found["heap"]})
