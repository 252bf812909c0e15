"""A rule's digits, and the recurrence that they obey for ever."""

from collections.abc import Sequence

from fibnim.games.caps import Rule
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.language.interpreter import evaluate
from fibnim.language.tree import Apply, Name, Number, Tree
from fibnim.language.written_rule import WrittenRule

NUMERATION_WINDOW = 400


class Numeration:
    """digit(n) = digit(n - 1) + digit(n - lag) for all n >= start.

    The rule must be reply(t) = (p t + c) // q. Step k adds digit(k + 1 - lag) exactly when
    p digit(k + 1 - lag) - q digit(k) >= -c and q digit(k) - p digit(k - lag) > c. Both left sides
    obey the recurrence, so once `lag` values of each in a row meet their bound and are not
    negative, so do all the later ones.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> numeration = Numeration(Factor(Fraction(3)))
    >>> numeration.lag, numeration.start, numeration.word([5, 2])
    (4, 5, [1, 0, 2, 1])
    """

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        p, c, q = _affine(rule)
        digits, self.lags = [1], list[int]()
        source = since = sound = 0
        for k in range(NUMERATION_WINDOW):
            while p * digits[source] + c < q * digits[k]:
                source += 1
            lag = k + 1 - source
            if self.lags and lag != self.lags[-1]:
                since = k
            self.lags.append(lag)
            digits.append(digits[k] + digits[source])
            fits = source > 0 and p * digits[source - 1] <= q * digits[k] <= p * digits[source]
            sound = sound + 1 if fits else 0
            if sound >= lag and k >= since + lag:
                self.lag, self.start, self._digits = lag, since + 1, digits
                return
        raise NotFirstOrder(
            f"the digits of {rule.title} fit no recurrence within {NUMERATION_WINDOW} places"
        )

    def digit(self, index: int) -> int:
        while len(self._digits) <= index:
            self._digits.append(self._digits[-1] + self._digits[-self.lag])
        return self._digits[index]

    def source(self, index: int) -> int:
        """The index of the digit that is added to digit(index) to make the next."""
        return index + 1 - self.lags[min(index, self.start - 1)]

    def word(self, values: Sequence[int]) -> list[int]:
        """The shortest word that holds the numerals of these natural numbers."""
        rests, length = list(values), 0
        while self.digit(length) <= max(values, default=0):
            length += 1
        letters = []
        for digit in reversed(self._digits[:length]):
            letters.append(sum((rest >= digit) << track for track, rest in enumerate(rests)))
            rests = [rest - digit if rest >= digit else rest for rest in rests]
        return letters

    def values(self, word: Sequence[int], width: int) -> list[int]:
        columns = list(enumerate(reversed(word)))
        return [
            sum(self.digit(index) for index, letter in columns if letter >> track & 1)
            for track in range(width)
        ]


def _affine(rule: Rule) -> tuple[int, int, int]:
    """p, c and q, such that reply(t) = (p t + c) // q, and that is at least t."""
    if rule.factor is not None:
        return rule.factor.numerator, 0, rule.factor.denominator
    if isinstance(rule, WrittenRule):
        top, q = rule.tree, 1
        match top:
            case Apply("//", (inside, Number(divisor))):
                top, q = inside, divisor
        if _is_linear(top):
            c, at_one = (int(evaluate(top, None, {"t": t})) for t in (0, 1))
            if 0 < q <= min(at_one - c, at_one):
                return at_one - c, c, q
    raise NotFirstOrder(
        f"automata need the numerals of a factor, or of a regular rule (p*t + c) // q, and "
        f"{rule.title} is neither"
    )


def _is_linear(tree: Tree) -> bool:
    match tree:
        case Apply("+" | "-" | "neg", parts):
            return all(map(_is_linear, parts))
        case Apply("*", (Number(), other)) | Apply("*", (other, Number())):
            return _is_linear(other)
    return isinstance(tree, Number | Name)
