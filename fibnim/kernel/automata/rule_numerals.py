"""The numeration of a rule: the recurrence that its digits obey for ever."""

from functools import lru_cache

from fibnim.games.caps import Rule
from fibnim.kernel.automata.formula import NotFirstOrder
from fibnim.language.definedness import defined
from fibnim.language.interpreter import evaluate
from fibnim.language.tree import TRUE, Apply, Name, Number, Tree
from fibnim.language.written_rule import WrittenRule, reply_tree
from fibnim.numerals.numeration import Numeration

NUMERATION_WINDOW = 400


@lru_cache(maxsize=64)
def rule_numeration(rule: Rule) -> Numeration:
    """The place values are the rule's digits.

    >>> from fractions import Fraction
    >>> from fibnim.games.caps import Factor
    >>> rule_numeration(Factor(Fraction(3))).spec
    '1,2,3,4,6:1,0,0,1'
    """
    first, lag = first_digits_and_lag(rule)
    return Numeration(first, tuple((back == 1) + (back == lag) for back in range(1, lag + 1)))


def always_replies(rule: Rule) -> bool:
    """`defined` takes that for granted, of `reply` and of all that is played by it."""
    return rule.regular or defined(reply_tree(rule, Name("t"))) == TRUE


def first_digits_and_lag(rule: Rule) -> tuple[tuple[int, ...], int]:
    """After those first digits, digit(n) = digit(n - 1) + digit(n - lag).

    The rule must be reply(t) = (p t + c) // q. Step k adds digit(k + 1 - lag) exactly when
    p digit(k + 1 - lag) - q digit(k) >= -c and q digit(k) - p digit(k - lag) > c. Both left sides
    obey the recurrence, so once `lag` values of each in a row meet their bound and are not
    negative, so do all the later ones.
    """
    p, c, q = _affine(rule)
    digits, lag = [1], 1
    source = since = sound = 0
    for k in range(NUMERATION_WINDOW):
        while p * digits[source] + c < q * digits[k]:
            source += 1
        if k + 1 - source != lag:
            since, lag = k, k + 1 - source
        digits.append(digits[k] + digits[source])
        fits = source > 0 and p * digits[source - 1] <= q * digits[k] <= p * digits[source]
        sound = sound + 1 if fits else 0
        if sound >= lag and k >= since + lag:
            return tuple(digits[: since + 1]), lag
    raise NotFirstOrder(
        f"the digits of {rule.title} fit no recurrence within {NUMERATION_WINDOW} places"
    )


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
