"""The language's arithmetic in compiled code. The caller has checked each operation's domain."""

from collections.abc import Callable, Mapping
from functools import partial

from fibnim.engines.compiler.assembler import BIT, WORD, Assembler, Code
from fibnim.language.tree import COMPARISONS, Tree, apply

_FRACTION_BITS = 32
LARGEST_SCALE = 2 ** (63 - _FRACTION_BITS) - 1


def _power(m: Assembler, base: Code, exponent: Code) -> Code:
    result, square, left = m.cell(1), m.cell(base), m.cell(exponent)
    with m.loop(lambda: m.compare(">", m.get(left), 0)):
        with m.code.if_then(m.code.trunc(m.get(left), BIT)):
            m.set(result, m.exact("*", m.get(result), m.get(square)))
        m.set(left, m.code.lshr(m.get(left), WORD(1)))
        with m.code.if_then(m.compare(">", m.get(left), 0)):
            m.set(square, m.exact("*", m.get(square), m.get(square)))
    return m.get(result)


def _square_root(m: Assembler, number: Code) -> Code:
    # A float only makes the first guess. Below 2^32 a square fits an unsigned word.
    root = m.cell(m.rough_square_root(number))

    def exceeds(trial: Code) -> Code:
        return m.code.icmp_unsigned(">", m.code.mul(trial, trial), number)

    with m.loop(lambda: exceeds(m.get(root))):
        m.add(root, -1)
    with m.loop(lambda: m.code.not_(exceeds(m.code.add(m.get(root), WORD(1))))):
        m.add(root, 1)
    return m.get(root)


def _floor_phi(m: Assembler, number: Code) -> Code:
    size = _size(m, number)
    root = _square_root(m, m.exact("*", 5, m.exact("*", size, size)))
    floor = m.code.lshr(m.exact("+", size, root), WORD(1))
    return m.pick(m.compare("<", number, 0), m.code.not_(floor), floor)


def _size(m: Assembler, number: Code) -> Code:
    return m.greatest(number, m.exact("-", 0, number))


def _gcd(m: Assembler, left: Code, right: Code) -> Code:
    larger, smaller = m.cell(_size(m, left)), m.cell(_size(m, right))
    with m.loop(lambda: m.compare(">", m.get(smaller), 0)):
        rest = m.code.urem(m.get(larger), m.get(smaller))
        m.set(larger, m.get(smaller))
        m.set(smaller, rest)
    return m.get(larger)


def _shifted_left(m: Assembler, number: Code, places: Code) -> Code:
    m.require(m.compare("<", places, 63))
    return m.exact("*", number, m.code.shl(WORD(1), places))


def _scaled(m: Assembler, take: Code, top: Code, bottom: Code, rounded: Code, most: Code) -> Code:
    return m.either(
        m.code.icmp_unsigned("<=", take, most),
        lambda: m.code.lshr(m.code.mul(take, rounded), WORD(_FRACTION_BITS)),
        lambda: m.divide(m.exact("*", top, take), bottom)[0],
        likely=True,
    )


def scaled(take: Tree, top: int, bottom: int, name_of: Callable[[int], Tree]) -> Tree:
    """top * take // bottom, which for all but large takes is one product in fixed point.

    Rounding the factor up adds less than take / one, and that passes no whole number while it is
    within 1 / bottom.
    """
    one = 2**_FRACTION_BITS
    rounded = -(-top * one // bottom)
    most = min(one // bottom, (2**63 - 1) // rounded)
    return apply("scaled", take, *map(name_of, (top, bottom, rounded, most)))


def _by_method(method: str, op: str, m: Assembler, left: Code, right: Code) -> Code:
    return getattr(m, method)(op, left, right)


ARITHMETIC: Mapping[str, Callable[..., Code]] = {
    **{op: partial(_by_method, "exact", op) for op in "+-*"},
    **{op: partial(_by_method, "compare", op) for op in COMPARISONS},
    "//": lambda m, top, bottom: m.divide(top, bottom)[0],
    "%": lambda m, top, bottom: m.divide(top, bottom)[1],
    "**": _power,
    "<<": _shifted_left,
    ">>": lambda m, number, places: m.code.ashr(number, m.least(places, 63)),
    "&": lambda m, left, right: m.code.and_(left, right),
    "|": lambda m, left, right: m.code.or_(left, right),
    "xor": lambda m, left, right: m.code.xor(left, right),
    "neg": lambda m, number: m.exact("-", 0, number),
    "not": lambda m, truth: m.code.not_(truth),
    "floor": lambda _, number: number,
    "abs": _size,
    "min": Assembler.least,
    "max": Assembler.greatest,
    "gcd": _gcd,
    "isqrt": _square_root,
    "floor_phi": _floor_phi,
    "scaled": _scaled,
}
