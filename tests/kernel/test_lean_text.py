"""What is printed for Lean, held to a text that was read line by line. It needs no Lean."""

from fractions import Fraction
from pathlib import Path

import pytest
from induction_proofs import theory_of

from fibnim.kernel.lean.printing import Unprintable, printed
from fibnim.kernel.lean.words import identifier
from fibnim.language.games import read_game
from fibnim.language.statement import read_statement
from fibnim.numerals.numeration import read_numeration

EXPECTED = Path(__file__).with_name("lean_text.txt")
THEORY = theory_of(
    "twice(end) = 2 * end",
    "odd(n) = n > 0 and not odd(n - 1)",
    "adds(n, k) = 0 if n == 0 else k + adds(n - 1, k)",
)
for _entry in (
    {"name": "cut", "octal": "0.07"},
    {
        "name": "share",
        "position": ["n", "k"],
        "moves": ["(n - t, k - n // t) for t in range(1, k + 1) if t <= n"],
        "given": "k >= 1",
        "misere": True,
    },
):
    THEORY = THEORY.with_game(read_game(_entry, THEORY))

CLAIMS = [
    "a + b - (a - b) + (a + b) == a * (b * 2) - -a",
    "a < b and (a <= b or a > b) and not (a >= b or a != b)",
    "(a < b) == (b < a) or (a < b) != (b <= a)",
    "a // 2 + a % 2 == a // -2 + a % -2 + a // b + a % b",
    "(a ** 2) ** 3 + a ** 0 + a ** b == (a << b) + (a >> b)",
    "(a & b) + (a | b) + xor(a, b) + gcd(a, b) == abs(a) + isqrt(a) + fib(a) + floor_phi(a)",
    "min(1 - 2, 0) < max(1 - 2, 0) and max(a, 1) > min(a, -1)",
    "1 - 2 < 0 or 1 - 2 <= 0 or 1 - 2 > 0 or 1 - 2 >= 0 or 1 - 2 == 0 or 1 - 2 != 0",
    "(a if a < b else b) == floor(a) and (a < 2 if all(t < b for t in range(a)) else True)",
    "all(any(a < t for t in count(a)) for a in range(1, a))",
    "min(t for t in count(1) if t > a) <= max(2 * t for t in range(a) if t != b)",
    "max(t for t in range(a) if t < b) < a",
    "wins(a, b) == (smallest(a) <= reply(b))",
    "twice(a) == (0, 4, 1)[b % 3]",
    "odd(a - 1) or adds(a, 2) + adds(a, 3) == adds(a, b)",
    "cut_wins(a) == (cut_grundy(a - 1) != 0)",
    "share_wins(a, b)",
]


def text_of(holds, rules=Fraction(5, 2), theory=THEORY):
    statement = read_statement(holds, None, None, theory)
    return printed(statement, rules, eager=True, with_case=False).text("it")


def entry(holds):
    """Without the lines that every statement has."""
    _, *parts, _, _ = text_of(holds).split("\n\n")
    return "\n".join([f"-- {holds}", *parts, ""])


@pytest.mark.parametrize("holds", CLAIMS)
def test_a_claim_is_printed_as_it_was_read(holds):
    expected = [f"{each.strip()}\n" for each in EXPECTED.read_text("utf-8").split("\n\n")]
    assert entry(holds) == expected[CLAIMS.index(holds)]


def test_only_a_negative_coefficient_keeps_a_numeration_from_lean():
    def in_numerals(spec):
        return text_of("terms(a) > 0", None, THEORY.in_numeration(read_numeration(spec)))

    assert "terms (recurrent [1, 2, 3] [1, 0, 1]) a > 0" in in_numerals("1,2,3:1,0,1")
    with pytest.raises(Unprintable, match="negative coefficient"):
        in_numerals("1,3:3,-1")


def test_a_name_in_lean_is_ascii():
    assert (identifier("cafe"), identifier("café")) == ("cafe", "cafue9'")
