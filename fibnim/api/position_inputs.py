"""Reading the numbers of a position."""

import re
from collections.abc import Iterable

from fibnim.api.inputs import SizeLike
from fibnim.errors import InvalidInput, Undefined
from fibnim.games import rules
from fibnim.games.caps import Rule
from fibnim.reading import quoted, read_size

# More than a number: a bracket, a sum, a product, or a difference that is no exponent's sign.
_EXPRESSION = re.compile(r"[(*^%<>&|]|//|[^eE\s]\s*[-+]")
_ONE_NUMBER = re.compile(r"\s*[-+]?[0-9,_]+\s*(\^|\*\*)\s*[0-9,_]+\s*")


def read_amount(value: object, what: str, rule: Rule, *, least: int = 0) -> int:
    """A size, or a closed expression under `rule`, in which ^ is a power as it is in a size.

    >>> from fibnim.api.inputs import read_rule
    >>> [read_amount(text, "the heap", read_rule(3, None)) for text in ("digit(4)", "10^2 - 1")]
    [6, 99]
    """
    if isinstance(value, str) and _EXPRESSION.search(value) and not _ONE_NUMBER.fullmatch(value):
        try:
            value = _closed_value(value.replace("^", "**"), rule)
        except InvalidInput as error:
            raise type(error)(f"cannot read {what} {quoted(value)}: {error}") from None
    return read_size(value, what, least=least)


def _closed_value(text: str, rule: Rule) -> int:
    from fibnim.language.expressions import read_expression
    from fibnim.language.interpreter import evaluate
    from fibnim.language.kinds import kind_of
    from fibnim.language.model import Model
    from fibnim.language.tree import Kind, free_names

    if kind_of(read_expression(text, None)) is Kind.TRUTH:
        raise InvalidInput("it is true or false; give a number")
    tree = read_expression(text, Kind.INTEGER)
    if names := free_names(tree):
        raise InvalidInput(f"{names[0]} has no value; use only numbers, as in fib(100) - 1")
    try:
        return int(evaluate(tree, Model(rule, theorems=True), {}))
    except Undefined as error:
        raise InvalidInput(str(error)) from None


def read_heap(heap: object, what: str, rule: Rule) -> int:
    # 1,000 is a number, but 1,3,5 is a list.
    if isinstance(heap, str) and "(" not in heap and re.search(r",(?![0-9]{3}(?![0-9]))", heap):
        raise InvalidInput(
            f"cannot read the heap {quoted(heap)}; give each heap separately, with no commas "
            "between them"
        )
    if isinstance(heap, list | tuple):
        raise InvalidInput("a list was given as a heap; pass each heap separately, as *heaps")
    return read_amount(heap, what, rule)


def read_heaps(heaps: Iterable[object], rule: Rule) -> tuple[int, ...]:
    given = list(heaps)
    if len(given) == 1:
        return (read_heap(given[0], "the heap", rule),)
    return tuple(read_heap(heap, f"heap {number}", rule) for number, heap in enumerate(given, 1))


def read_cap(rule: Rule, heap: int, cap: SizeLike | None, after: SizeLike | None) -> int:
    """The cap as given, or the one that follows the take `after`, or else the opening's."""
    if cap is not None and after is not None:
        raise InvalidInput("the options 'cap' and 'after' both set the cap; keep one")
    if cap is not None:
        return read_amount(cap, "the cap", rule)
    if after is not None:
        return rule.reply(read_amount(after, "the previous take", rule, least=1))
    return rules.opening(heap)[1]
