"""The evidence for a suspect case: the kernel replays it, and this shows the working."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from fibnim import limits
from fibnim.claims.commands import command_for
from fibnim.claims.evidence import BY_THEOREM as BY_THEOREM
from fibnim.claims.evidence import NoValue, Refuted, Unconfirmed, at_case
from fibnim.claims.evidence import case_text as case_text
from fibnim.claims.verdicts import Counterexample, Evidence
from fibnim.errors import InternalError, InvalidInput, LimitExceeded, Undefined
from fibnim.integers import decimal
from fibnim.kernel.replay import REPLAY_STEPS, STEPS_BESIDE_A_PROOF, NotRefuted, refute
from fibnim.kernel.replay import judge as judge
from fibnim.kernel.theorem import Theorem
from fibnim.language.functions import FUNCTIONS
from fibnim.language.interpreter import Case, OutsideDomain, evaluator
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Endless,
    Loop,
    Number,
    Over,
    Source,
    Tree,
    Value,
    all_of,
    children,
    free_names,
    walk,
    walk_definitions,
)

_TERMS_SHOWN = 12
_PROBES = (300, 100), (3_000, 30), (30_000, 10)


def replay(
    engine: str,
    statement: Statement,
    model: Model,
    case: Case,
    scope: Mapping[str, object],
    *,
    smallest: bool = False,
    least: str = Refuted.least,
    name_factor: bool = False,
    proof: Theorem | None = None,
) -> Evidence:
    """The evidence for a case at which `engine` stopped: false, undefined, or past a limit.

    If the case is the `smallest`, `least` says among what.
    """
    witness: dict[str, int | Fraction] = {name: case[name] for name in statement.names}
    if name_factor and model.rule.factor is not None:
        witness = {"factor": model.rule.factor, **witness}
    try:
        refutation = refute(statement, model, case, proof)
    except Undefined as error:
        return Evidence.of(engine, NoValue(witness, f"{error}{_remedy(error, statement)}", scope))
    except LimitExceeded as error:
        suspect = {name: case[name] for name in statement.names}
        reason = f"{error}" + f" at {model.rule.title}" * name_factor
        return Evidence.of(engine, Unconfirmed(suspect, reason, scope, smallest))
    except NotRefuted as error:
        raise InternalError(
            f"{engine} stopped {at_case(witness)}, which does not replay: {error}"
        ) from None
    shown = _Working(model, STEPS_BESIDE_A_PROOF if refutation.proof else REPLAY_STEPS)
    counterexample = Counterexample(
        witness=witness,
        smallest=smallest,
        sides=shown.sides(statement.holds, case),
        working=tuple(dict.fromkeys(shown.calls([statement.given, statement.holds], case))),
        command=command_for(statement, model.rule, case),
    )
    return Evidence.of(engine, Refuted(refutation, counterexample, scope, least))


def witnesses(tree: Tree, model: Model, case: Case) -> dict[str, int]:
    """For a true tree that starts with `any`: a value of each name that makes it true."""
    found: dict[str, int] = {}
    with suppress(InvalidInput):
        while isinstance(tree, Over | Endless) and tree.op == "any":
            found[tree.name] = _Working(model).decider(tree, {**case, **found})
            tree = tree.body
    return found


def _remedy(error: Undefined, statement: Statement) -> str:
    if not isinstance(error, OutsideDomain) or not free_names(error.needs):
        return ""
    if error.call not in walk(statement.given, statement.holds):
        return "; guard it in its definition, or narrow the premise (--given)"
    needs = text_of(all_of(error.needs))
    if set(free_names(error.needs)) <= set(statement.names):
        return f"; start the premise (--given) with {shlex.quote(needs)}"
    return f"; guard it inside the loop with `if {needs}`"


def _shown(value: Value) -> str:
    return str(value) if isinstance(value, bool) else decimal(value)


@dataclass(frozen=True)
class _Working:
    model: Model
    steps: int | None = None

    def value(self, tree: Tree, case: Case) -> Value:
        value: Value = evaluator(tree, self.model, steps=self.steps)(case)
        return value

    def decider(self, loop: Over | Endless, case: Case) -> int:
        """A step that makes an `any` true, or an `all` false. There must be one."""
        low, deciding = int(self.value(loop.low, case)), loop.op == "any"

        def decided_within(first: int, width: int, steps: int | None) -> bool:
            high: Tree = Number(first + width)
            high = high if isinstance(loop, Endless) else Apply("min", (high, loop.high))
            part = Over(loop.op, loop.name, Number(first), high, loop.body)
            return bool(evaluator(part, self.model, steps=steps)(case) == deciding)

        if any(isinstance(node, Endless) for node in walk_definitions(loop.body)):
            # A step that is never settled takes all that it is given, so each gets little at first.
            for steps, values in _PROBES:
                for value in range(low, low + values):
                    with suppress(LimitExceeded):
                        if decided_within(value, 1, steps):
                            return value
        else:
            for size in range(limits.CASE_STEPS.bit_length() + 1):
                if decided_within(low, 1 << size, self.steps):
                    for half in reversed(range(size)):
                        low += 0 if decided_within(low, 1 << half, self.steps) else 1 << half
                    return low
        raise LimitExceeded("the deciding step is too far to show")

    def sides(self, tree: Tree, case: Case) -> tuple[tuple[str, str], ...]:
        """The part of a false tree that makes it false."""
        with suppress(InvalidInput):
            match tree:
                case Apply("and", parts):
                    return self.sides(next(p for p in parts if not self.value(p, case)), case)
                case Over("all") | Endless("all"):
                    step = self.decider(tree, case)
                    inside = self.sides(tree.body, {**case, tree.name: step})
                    return (tree.name, decimal(step)), *inside
                case Apply(op, sides) if op in COMPARISONS:
                    return tuple((text_of(side), _shown(self.value(side, case))) for side in sides)
        return ((text_of(tree), "False"),)

    def calls(self, trees: list[Tree], case: Case) -> Iterator[tuple[str, str]]:
        """Each call outside a loop, innermost first, with the numerals that it reads."""
        for tree in trees:
            if isinstance(tree, Loop):
                continue
            yield from self.calls(list(children(tree)), case)
            if isinstance(tree, Call):
                function = tree.function
            elif isinstance(tree, Apply) and tree.op in FUNCTIONS:
                function = FUNCTIONS[tree.op]
                if function.source is Source.ARITHMETIC and tree.op not in ("fib", "floor_phi"):
                    continue
            else:
                continue
            # A call that `and`, `or` or `if` never reached may have no value.
            with suppress(InvalidInput):
                args = [int(self.value(arg, case)) for arg in tree.args]
                value = _shown(self.value(tree, case))
                heap = dict(zip(function.parameters, args, strict=False)).get("heap", 0)
                numeration = getattr(function, "numeration", None)
                if (numeration or function.source is Source.NUMERALS) and heap > 0:
                    terms = (numeration or self.model).numerals.numeral(heap)
                    more = " + ..." if len(terms) > _TERMS_SHOWN else ""
                    written = " + ".join(map(decimal, terms[:_TERMS_SHOWN])) + more
                    yield f"numeral of {decimal(heap)}", written
                yield text_of(replace(tree, args=tuple(map(Number, args)))), value
