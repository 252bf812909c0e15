"""Naming the factors behind a sequence."""

from collections.abc import Iterable
from os import PathLike

from fibnim import limits
from fibnim.api.inputs import SizeLike
from fibnim.api.term_lists import read_terms
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.numerals.identify import Identification, identify_terms
from fibnim.reading import printable, read_size, read_text


def identify(terms: Iterable[SizeLike] | str | PathLike[str]) -> Identification:
    """Find the interval of factors whose digits start with `terms`, or the first term unexplained.

    `terms` is a sequence of integers, the text of a list, b-file or OEIS entry, or a `Path`.

    >>> identify([1, 2, 3, 4, 6, 8, 11]).interval
    (Fraction(3, 1), Fraction(4, 1))
    >>> identify("1, 2, 3, 5, 9").unexplained.term
    9
    """
    if isinstance(terms, PathLike):
        return identify_terms(
            read_terms(read_text(terms, limit=limits.TERMS_BYTES), printable(terms))
        )
    if isinstance(terms, str):
        if len(terms) > limits.TERMS_BYTES:
            raise LimitExceeded(
                f"the list is past the limit of {limits.TERMS_BYTES:,} characters; shorten it"
            )
        return identify_terms(read_terms(terms))
    if not isinstance(terms, Iterable) or isinstance(terms, bytes):
        raise InvalidInput("the terms must be a list such as [1, 2, 3, 5], text, or a Path")
    numbers = [read_size(term, "a term") for term in terms]
    if not numbers:
        raise InvalidInput("no terms were given; give some, such as [1, 2, 3, 5]")
    return identify_terms(numbers)
