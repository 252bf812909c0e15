"""`fibnim identify`"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from fibnim import limits
from fibnim.cli.arguments import Parameter
from fibnim.cli.options import Json
from fibnim.cli.output import say, say_json
from fibnim.cli.tabular import interval_json
from fibnim.errors import Exit
from fibnim.integers import brief, decimal
from fibnim.numerals.identify import Identification, Interval, Unexplained, identify_terms
from fibnim.reading import STANDARD_INPUT, read_text


def identify(
    *term: Annotated[
        str,
        Parameter(help="The terms; or a b-file or OEIS entry; or - for standard input."),
    ],
    json: Json = False,
) -> int:
    """Find the factors whose digits start with the given terms.

    If no factor explains them, it names the first term at fault and exits 1.

    For example:
      fibnim identify 1 2 3 4 6 8 11
      fibnim identify 1, 2, 3, 5, 8, 13
      fibnim identify b000045.txt
    """
    from fibnim.api import identify as api

    found = api.identify(_source(term))
    if json:
        say_json(
            {
                "interval": interval_json(found.interval),
                "term_count": len(found.terms),
                "unexplained": found.unexplained and _unexplained_json(found.unexplained),
                "interval_with_1_in_front": interval_json(_with_one_in_front(found)),
            }
        )
    else:
        say("\n".join(_lines(found)))
    return Exit.UNEXPECTED if found.interval is None else Exit.OK


def _source(words: Sequence[str]) -> str | Path:
    if list(words) == [STANDARD_INPUT]:
        return read_text(STANDARD_INPUT, limit=limits.TERMS_BYTES)
    if len(words) == 1 and not words[0].isdigit():
        looks_like_terms = re.match(
            r"[\s\[({#+,-]*([0-9]|$)|.*(\n|[0-9](, ?| )[0-9]+(, ?| )[0-9])", words[0]
        )
        if os.path.exists(words[0]) or not looks_like_terms:
            return Path(words[0])
    return " ".join(words)


def _unexplained_json(fault: Unexplained) -> dict[str, object]:

    return {
        "index": fault.index,
        "term": decimal(fault.term),
        "interval": interval_json(fault.interval),
        "expected": [decimal(term) for term in fault.expected],
    }


def _with_one_in_front(found: Identification) -> Interval | None:
    """Contests start at heap 2, since the opener has no move at heap 1."""

    return identify_terms((1, *found.terms)).interval if found.terms[0] > 1 else None


def _lines(found: Identification) -> Iterator[str]:

    if found.interval is not None:
        count = len(found.terms)
        these = "this term" if count == 1 else f"these {count:,} terms"
        yield f"The digits start with {these} exactly for the factors in {_shown(found.interval)}."
    if (fault := found.unexplained) is None:
        return
    yield f"No factor explains term number {fault.index + 1:,}, which is {brief(fault.term)}."
    if fault.index == 0:
        yield "Every factor's digits start with 1."
        if interval := _with_one_in_front(found):
            yield f"With 1 in front, these terms fit the factors in {_shown(interval)}."
    else:
        yield (
            f"The terms before it fit the factors in {_shown(fault.interval)}, "
            f"which go on with {' or '.join(map(brief, fault.expected))}."
        )
    # The OEIS often starts a sequence with zeros and ones, as in 0, 1, 1, 2, 3, 5.
    extra = next((place for place, term in enumerate(found.terms) if term > 1), 0) - 1
    if extra > 0 and (interval := identify_terms(found.terms[extra:]).interval):
        yield f"From term number {extra + 1} on, they fit the factors in {_shown(interval)}."


def _shown(interval: Interval) -> str:

    low, high = interval
    return f"[{decimal(low)}, {'infinity' if high is None else decimal(high)})"
