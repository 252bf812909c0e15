# ruff: noqa: RUF001
import ast

import pytest

from fibnim.errors import InvalidInput
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.syntax import read_syntax


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("“smallest(n) ≤ n”", "smallest(n) <= n"),
        ("‘n ⩾ 1’", "n >= 1"),
        ("$n ≠ 0$", "n != 0"),
        ("2·n – 1 > n⋅1 − 2", "2*n - 1 > n*1 - 2"),
        ("-n² + n¹⁰ < 2ⁿ⁺¹", "-n**2 + n**10 < 2**(n + 1)"),
        ("n²*3 > 2ⁿ", "(n**2)*3 > 2**n"),
        ("n > 2 ∧ m > 1 ⇒ n > 1 ∨ ¬ m > 5", "not (n > 2 and m > 1) or (n > 1 or not m > 5)"),
        ("n > 2 ⇒ (m > 1 ⟹ n > m)", "not n > 2 or (not m > 1 or n > m)"),
        ("(n > 2 ⇒ m > 1) ⇒ n > m", "not (not n > 2 or m > 1) or n > m"),
        ("all(i > 2 ⇒ i < n for i in range(n))", "all(not i > 2 or i < n for i in range(n))"),
        ("min(1, n > 2 ⇒ wins(n, 1)) > 0", "min(1, not n > 2 or wins(n, 1)) > 0"),
        ("n > 2 ⇔ n ≥ 3", "(not n > 2) == (not n >= 3)"),
        ("⌊factor · n⌋ ≥ n", "floor(factor * n) >= n"),
        ("⌊(n + 1)/2⌋ ≤ ⌊3*n ÷ 4⌋", "(n + 1)//2 <= 3*n//4"),
        ("⌈n/2⌉² > 0", "(-(-n // 2))**2 > 0"),
        ("n ∈ {1, 2} ∨ n ∉ (3, 4, 6)", "n in {1, 2} or n not in (3, 4, 6)"),
        ("n ∈ [1, 89] ∧ m ∉ (0, n]", "n in range(1, 90) and m not in range(1, n + 1)"),
        ("n ∈ [a, fib(b)) ∨ n ∈ ]1, 9[", "n in range(a, fib(b)) or n in range(2, 9)"),
        ("all(i > 0 for i ∈ [1..n - 1])", "all(i > 0 for i in range(1, n - 1 + 1))"),
        ("all(i in (1, 5) for i in [1, 5])", "all(i in (1, 5) for i in [1, 5])"),
        ("wins(100,200) or n < max(1, 500)", "wins(100, 200) or n < max(1, 500)"),
        ("𝑛\u00a0＞\u200b 0", "n > 0"),
    ],
)
def test_what_has_one_meaning_is_read(pasted, plain):
    assert ast.dump(read_syntax(pasted)[1]) == ast.dump(ast.parse(plain, mode="eval").body)


@pytest.mark.parametrize(
    ("pasted", "remedy"),
    [
        ("n ∈ (1, 89)", "{1, 89}"),
        ("n not in [1, 89]", "range(1, 90)"),
        ("max(1,000, 5) > n", "1_000"),
        ("wins(n + 12,345, 5)", "12_345"),
        ("all(i < n for i in range(1,000,000))", "1_000_000"),
        ("n < 1\u2009000", "1_000"),
        ("α*n > n", "factor"),
        ("β > 0", "beta"),
        ("⌊n*φ⌋ > n", "floor_phi(n)"),
        ("√n ≤ n", "isqrt(n)"),
        ("∀n: n > 0", "all("),
        ("F₅ == 5", "fib(n)"),
        ("n ≡ 1", "% m"),
        ("“n > 0", "straight quotes"),
        ("n > 3 ⇒ n > 2 ⇒ n > 1", "implies(p, q)"),
        ("n > 3 ⇒", "implies(p, q)"),
        ("all(i > 0 for i in range(n) if i > 1 ⇒ n > 2)", "implies(p, q)"),
        ("n²3 > 0", "* to multiply"),
        ("n mod 3 == 0", "n % 3"),
        ("n == 1 (mod 3)", "n % 3"),
        ("2(n+1) > n", "* to multiply"),
        ("(n+1)(n-1) > 0", "* to multiply"),
        ("2n > n", "* to multiply"),
        ("2⌊n/2⌋ <= n", "* to multiply"),
        ("n > 0 AND n < 5", "lower case"),
        ("n > 1 implies n > 0", "implies(p, q)"),
        ("if n > 1 then n > 0", "implies(p, q)"),
        ("|n| > 0", "abs(n)"),
        ("n <= |n - 3|", "abs(n)"),
        ("n > 1 <=> n >= 2", "(p) == (q)"),
        ("n =< 5", "<="),
        ("n => 5", ">="),
        ("n! > n", "factorial"),
        ("n > 0 && !wins(n, 1)", "`not`"),
        (r"n \le 5", "LaTeX"),
    ],
)
def test_the_rest_gets_its_remedy(pasted, remedy):
    with pytest.raises(InvalidInput) as refusal:
        parse(pasted)
    assert remedy in str(refusal.value).splitlines()[0]
    assert "?" not in str(refusal.value)


@pytest.mark.parametrize(
    ("pasted", "remedies"),
    [("n > 1 <=> n >= 2", 1), ("n =< 1e6", 1), ("n! > 0x1f", 1), ("n mod 3 = 0", 2)],
)
def test_no_wrong_remedy_comes_with_the_right_one(pasted, remedies):
    with pytest.raises(InvalidInput) as refusal:
        parse(pasted)
    assert str(refusal.value).splitlines()[0].count(";") == remedies + ("!" in pasted)


@pytest.mark.parametrize("text", ["mod + div > AND", "implies < then", "n!=1", "1if n>0 else 2"])
def test_names_that_look_like_slips_keep_their_meaning(text):
    assert read_syntax(text)[0] == text


def test_a_literal_of_5000_places_is_read_and_printed():
    tree = parse("n < 7" + "0" * 4999)
    assert tree.args[1].value == 7 * 10**4999
    assert parse(text_of(tree)) == tree


@pytest.mark.parametrize(
    ("doubtful", "remedy", "clear", "plain"),
    [
        ("n ∈ {1–5}", "a range or a minus", "n ∈ {5–1}", "n == 5 - 1"),
        ("n in [1-5]", "a range or a minus", "n in [1..5]", "n in range(1, 6)"),
        ("n ∉ {1–5, 8}", "a range or a minus", "n ∉ {1–k, 8}", "not (n == 1 - k or n == 8)"),
        ("all(t < 3 for t in [1–5])", "a range or a minus", "all(t < 3 for t in [-4])", "-4 < 3"),
        ("2ᵐⁿ", "one name or a product", "2ᵐ⁺ⁿ", "2**(m + n)"),
        ("2ⁿ²", "one name or a product", "2¹²", "2**12"),
    ],
)
def test_a_dash_or_an_exponent_with_two_meanings_is_refused(doubtful, remedy, clear, plain):
    with pytest.raises(InvalidInput, match=remedy):
        parse(doubtful)
    assert parse(clear) == parse(plain)
