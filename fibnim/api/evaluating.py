"""The value of an expression, or its values over ranges."""

from collections.abc import Iterator, Mapping
from os import PathLike

from fibnim import limits
from fibnim.api.inputs import Definitions, FactorLike, read_rule, read_theory
from fibnim.engines.counting.rows import Computation
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language.expressions import read_expression
from fibnim.language.statement import read_spans, require_names
from fibnim.language.tree import TRUE, Kind, Value, free_names


def evaluate(
    expression: str,
    *,
    factor: FactorLike | None = None,
    rule: str | None = None,
    define: Definitions | None = None,
    from_file: str | PathLike[str] | None = None,
    numeration: str | None = None,
) -> Value:
    """The exact value of an expression with no variables.

    Raises `Undecided` if it has none, or if it is out of reach.

    >>> evaluate("sum(least_win(n) for n in range(1, 14))")
    43
    """
    return computation(expression, {}, None, factor, rule, define, from_file, numeration).value()


def evaluate_rows(
    expression: str,
    ranges: Mapping[str, str | tuple[int, int]],
    *,
    given: str | None = None,
    factor: FactorLike | None = None,
    rule: str | None = None,
    define: Definitions | None = None,
    from_file: str | PathLike[str] | None = None,
    numeration: str | None = None,
) -> Iterator[tuple[Value, ...]]:
    """For each case that meets `given`: the variables, in the order of `ranges`, and the value.

    Rows are computed as they are asked for. A case with no value raises `Undecided` in its turn.

    >>> list(evaluate_rows("least_win(n)", {"n": "1..12"}, given="n % 4 == 0"))
    [(4, 1), (8, 8), (12, 1)]
    """
    blocks = computation(
        expression, ranges, given, factor, rule, define, from_file, numeration
    ).blocks()
    lists = ([each if isinstance(each, list) else each.tolist() for each in b] for b in blocks)
    return (row for columns in lists for row in zip(*columns, strict=True))


def computation(
    expression: str,
    ranges: object,
    given: str | None,
    factor: FactorLike | None,
    rule: str | None,
    define: Definitions | None,
    from_file: str | PathLike[str] | None,
    numeration: str | None,
    max_states: int | None = None,
) -> Computation:
    """All the input is read here, before any work."""
    theory, spans = read_theory(define, from_file, numeration), read_spans(ranges)
    tree = read_expression(expression, None, theory)
    premise = TRUE if given is None else read_expression(given, Kind.TRUTH, theory)
    names = free_names(tree, premise)
    if len(names) > limits.CLAIM_VARIABLES:
        raise LimitExceeded(
            f"an expression has at most {limits.CLAIM_VARIABLES} variables, and this has "
            f"{len(names)}; put numbers for some"
        )
    require_names(spans, names)
    box = {name: (low, high) for name, (low, high) in spans.items() if high is not None}
    for name in names:
        if name not in box:
            raise InvalidInput(
                f"the variable {name} needs a range with both ends, such as --range {name}=1..100"
            )
    return Computation(tree, premise, box, read_rule(factor, rule), max_states)
