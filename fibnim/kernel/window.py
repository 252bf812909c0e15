"""The certificate checker: a recurrence's finite window, in plain integers.

With K = start - 1, it lists the digits from their definition up to index K + lag. The lemma
`window_holds_for_ever` carries what is seen there on to every later index. It shares no code with
the search in `numerals.recurrence`.
"""

from fibnim.errors import Refused
from fibnim.numerals.recurrence import Recurrence


class WindowRejected(Refused):
    """A certificate says something false of its factor."""


def check_window(claimed: Recurrence) -> None:
    """Raise `WindowRejected` unless the lag, the start and both ends of the interval are right."""
    if not 1 <= claimed.low <= claimed.factor < claimed.high:
        raise WindowRejected(
            f"factor {claimed.factor} is not in an interval [{claimed.low}, {claimed.high}) "
            "of factors from 1 up"
        )
    if claimed.lag < 1 or claimed.start < 1:
        raise WindowRejected("the lag and the start must be at least 1")
    digits, sources = _window(claimed)
    _check_interval(claimed, digits, sources)


def _window(claimed: Recurrence) -> tuple[list[int], list[int]]:
    p, q = claimed.factor.numerator, claimed.factor.denominator
    digits, sources, source = [1], [], 0
    for index in range(claimed.start + claimed.lag):
        while p * digits[source] < q * digits[index]:
            source += 1
        sources.append(source)
        digits.append(digits[index] + digits[source])
        lag = index + 1 - source
        if (lag == claimed.lag) != (index >= claimed.start - 1):
            raise WindowRejected(
                f"at factor {claimed.factor}, a({index + 1}) = a({index}) + a({source}) has lag "
                f"{lag}, so lag {claimed.lag} does not start at {claimed.start}"
            )
        # Another lag that fills a window of its own stays, so a vast start costs no time.
        if lag != claimed.lag and source > 0 and source - sources[source - 1] == lag:
            raise WindowRejected(
                f"at factor {claimed.factor} the lag settles at {lag}, not {claimed.lag}"
            )
    return digits, sources


def _check_interval(claimed: Recurrence, digits: list[int], sources: list[int]) -> None:
    """A factor c makes step k as it was made exactly when c a(m - 1) < a(k) <= c a(m)."""
    p, q = claimed.low.numerator, claimed.low.denominator
    if min(p * digits[m] - q * digits[k] for k, m in enumerate(sources)) != 0:
        raise WindowRejected(
            f"{claimed.low} is not the least factor with the digits of factor {claimed.factor}"
        )
    p, q = claimed.high.numerator, claimed.high.denominator
    if min(q * digits[k] - p * digits[m - 1] for k, m in enumerate(sources) if m > 0) != 0:
        raise WindowRejected(
            f"{claimed.high} is not where the digits of factor {claimed.factor} next change"
        )
