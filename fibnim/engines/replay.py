"""Replaying a suspect case in plain integers. No refutation is reported any other way."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction

from fibnim.claims.verdicts import Counterexample, Evidence, Verdict
from fibnim.errors import InternalError, InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief, decimal
from fibnim.language.functions import FUNCTIONS, Source, Value
from fibnim.language.interpreter import Case, OutsideDomain, evaluate, evaluator
from fibnim.language.model import Model
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import COMPARISONS, TRUE, Apply, Over, Tree, all_of, children, free_names

BY_THEOREM = "winners past the rules' reach were read from the numerals, by the proved theorems"
_TERMS_SHOWN = 12


def judge(statement: Statement, model: Model) -> Callable[[Case], bool | None]:
    """A function that gives None where the premise fails, and otherwise whether the claim holds."""
    given, holds = evaluator(statement.given, model), evaluator(statement.holds, model)
    return lambda case: holds(case) if given(case) else None


def replay(
    engine: str,
    statement: Statement,
    model: Model,
    case: Case,
    scope: Mapping[str, object],
    *,
    smallest: bool = False,
    name_factor: bool = False,
) -> Evidence:
    """The evidence for a case at which `engine` stopped: false, undefined, or past a limit."""
    if not all(variable.admits(case[variable.name]) for variable in statement.variables):
        raise InternalError(f"{engine} left the claim's domain at {case_text(case)}")
    witness: dict[str, int | Fraction] = {name: case[name] for name in statement.names}
    if name_factor and model.rule.factor is not None:
        witness = {"factor": model.rule.factor, **witness}
    at = f"at {case_text(witness)}" if witness else "as it stands"
    try:
        holds = judge(statement, model)(case)
    except Undefined as error:
        where = {name: decimal(value) for name, value in witness.items()}
        summary = f"{at}, {error}{_remedy(error, statement)}"
        return Evidence(engine, Verdict.UNKNOWN, summary, {**scope, "undefined_at": where})
    except LimitExceeded as error:
        summary = f"stopped {at}: {error}; narrow the ranges"
        return Evidence(engine, Verdict.UNKNOWN, summary, scope)
    if holds is not False:
        raise InternalError(f"{engine} stopped {at}, which does not replay as a counterexample")
    counterexample = Counterexample(
        witness=witness,
        smallest=smallest,
        sides=tuple(_sides(statement.holds, model, case)),
        working=tuple(dict.fromkeys(_working([statement.given, statement.holds], model, case))),
        command=_command(statement, model.rule, case),
    )
    summary = f"false {at}" + (", the smallest such case swept" if smallest and witness else "")
    if model.used_theorems:
        summary, scope = f"{summary}; {BY_THEOREM}", {**scope, "by_theorem": True}
    return Evidence(engine, Verdict.REFUTED, summary, scope, counterexample)


def case_text(case: Mapping[str, int | Fraction]) -> str:
    return ", ".join(
        f"{name} = {brief(value) if isinstance(value, int) else value}"
        for name, value in case.items()
    )


def _remedy(error: Undefined, statement: Statement) -> str:
    if not isinstance(error, OutsideDomain) or not free_names(error.needs):
        return ""
    needs = text_of(all_of(error.needs))
    if set(free_names(error.needs)) <= set(statement.names):
        return f"; start the premise (--given) with {shlex.quote(needs)}"
    return f"; guard it inside the loop with `if {needs}`"


def _shown(value: Value) -> str:
    return str(value) if isinstance(value, bool) else decimal(value)


def _sides(tree: Tree, model: Model, case: Case) -> Iterator[tuple[str, str]]:
    """The part of a false tree that makes it false."""
    match tree:
        case Apply("and", parts):
            yield from _sides(next(p for p in parts if not evaluate(p, model, case)), model, case)
        case Over("all", name, low, high, body):
            inside = evaluator(body, model)
            span = range(*(int(evaluate(end, model, case)) for end in (low, high)))
            value = next(value for value in span if not inside({**case, name: value}))
            yield name, decimal(value)
            yield from _sides(body, model, {**case, name: value})
        case Apply(op, sides) if op in COMPARISONS:
            for side in sides:
                yield text_of(side), _shown(evaluate(side, model, case))
        case _:
            yield text_of(tree), "False"


def _working(trees: list[Tree], model: Model, case: Case) -> Iterator[tuple[str, str]]:
    """Each call outside a loop, innermost first, with the numerals that it reads."""
    for tree in trees:
        if isinstance(tree, Over):
            continue
        yield from _working(list(children(tree)), model, case)
        function = FUNCTIONS.get(tree.op) if isinstance(tree, Apply) else None
        if function is None or (function.source is Source.ARITHMETIC and function.name != "fib"):
            continue
        # A call that `and`, `or` or `if` never reached may have no value.
        with suppress(InvalidInput):
            args = [int(evaluate(arg, model, case)) for arg in children(tree)]
            value = _shown(evaluate(tree, model, case))
            if (
                function.source is Source.NUMERALS
                and "heap" in function.parameters
                and args[-1] > 0
            ):
                terms = model.numerals.numeral(args[-1])
                more = " + ..." if len(terms) > _TERMS_SHOWN else ""
                written = " + ".join(map(decimal, terms[:_TERMS_SHOWN])) + more
                yield f"numeral of {decimal(args[-1])}", written
            yield function.name + (f"({', '.join(map(decimal, args))})" if args else ""), value


def _command(statement: Statement, rule: Rule, case: Case) -> str:
    def argument(text: str) -> str:
        return f"({text})" if text.startswith("-") else text

    words = ["fibnim", "check", argument(text_of(statement.holds))]
    if statement.given != TRUE:
        words += ["--given", argument(text_of(statement.given))]
    words += ["--rule" if rule.factor is None else "--factor", argument(str(rule))]
    for name in statement.names:
        words += ["--range", f"{name}={decimal(case[name])}..{decimal(case[name])}"]
    return shlex.join(words)
