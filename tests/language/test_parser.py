import ast
from functools import partial
from pathlib import Path
from random import Random

import pytest
from expressions import THEORY, Writer

import fibnim
from fibnim.errors import InvalidInput
from fibnim.language.functions import Kind
from fibnim.language.interpreter import evaluate
from fibnim.language.kinds import kind_of
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.tree import Name, Number, apply, free_names, substitute


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("0 < n <= 3", "0 < n and n <= 3"),
        ("n \u2264 3 \u00d7 q \u2212 1", "n <= 3 * q - 1"),
        ("n\r\n  + 1  # the next\n + q", "n + 1 + q"),
        ("1e23", "100_000_000_000_000_000_000_000"),
        ("2.5e3", "2500"),
        ("min(a, b, c)", "min(min(a, b), c)"),
        ("wins(n, 1) + 1", "(1 if wins(n, 1) else 0) + 1"),
        ("all([t > 0 for t in range(n)])", "all(t > 0 for t in range(0, n))"),
        ("any(t > 0 for t in range(n) if t < 5)", "any(t < 5 and t > 0 for t in range(n))"),
    ],
)
def test_spellings_of_one_tree(text, same):
    assert parse(text) == parse(same)


def test_precedence_is_pythons():
    n = Name("n")
    assert parse("-n ** 2 % 3") == apply("%", apply("neg", apply("**", n, 2)), 3)
    assert parse("1 - n - 2") == apply("-", apply("-", 1, n), 2)
    assert parse("-5") == Number(-5)


def test_printing_parses_back_to_the_same_tree():
    random = Random(1)
    writer, read = Writer(random, newer=True), partial(parse, theory=THEORY)
    texts = [random.choice((writer.truth, writer.number))(3) for _ in range(600)]
    for text in [*texts, "1e19000 + -7e5000", "(-2) ** n", "a > 0 and (b > 0 and c > 0)"]:
        assert read(text_of(read(text))) == read(text), text


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (Kind.TRUTH, ["True", "n < factor", "wins(n, 1) if n > 1 else False", "is_digit(n)"]),
        (Kind.INTEGER, ["n", "n // factor", "floor(factor)", "lag", "True + True", "-True"]),
        (Kind.RATIO, ["factor", "n % factor", "min(n, factor)", "1 if n > 1 else abs(factor)"]),
    ],
)
def test_kinds(kind, texts):
    assert {kind_of(parse(text)) for text in texts} == {kind}


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("n ^ 2 > 0", "^ 2", "write a**b for a power, or xor(a, b)"),
        ("(n + 1) / 2 > 0", "/ 2", "write // to round down"),
        ("1 < n.real", "n.real", "attribute access"),
        ("1 < n.bit_length()", "n.bit", "attribute access"),
        ("__import__('os')", "__", "there is no function __import__"),
        ("import os", "import", "invalid syntax"),
        ("1 < eval('1')", "eval", "there is no function eval"),
        ("1 < (lambda: 1)()", "(lambda", "not in the language"),
        ("1 < n[0]", "n[0]", "not in the language"),
        ("1 < (0, q)[n]", "q", "a table lists plain numbers"),
        ("matches(n, 1)", "matches", "with the pattern in quotes"),
        ("n == f'{n}'", "f'", "not in the language"),
        ("(q := 1) > 0", "q :=", "not in the language"),
        ("wins(n, cap=1)", "wins", "not in the language"),
        ("1 < smalest(n)", "smalest", "did you mean 'smallest'?"),
        ("1 < Smallest(n)", "Smallest", "did you mean 'smallest'?"),
        ("1 < top(n)", "top", "there is no function top"),
        ("n < facter", "facter", "did you mean 'factor'?"),
        ("n < Lag", "Lag", "did you mean 'lag'?"),
        ("wins(n, 1) == true", "true", "did you mean 'True'?"),
        ("1 < lag()", "lag", "lag is a constant"),
        ("not wins(n)", "wins", "wins(heap, cap) takes 2 argument(s), not 1"),
        ("n > 2.5", "2.5", "numbers are whole"),
        ("n > 1e-1", "1e-1", "not a whole number"),
        ("n > 1e9999999", "1e9", "past the limit"),
        ("n < 1,000", "n", "write a large number as 1_000_000"),
        ("n = 1", "=", "write == to compare"),
        ("n > 1 and q", "q", "this is a number, not true or false"),
        ("wins(n, factor * n)", "factor", "put floor(...) around it"),
        ("n in q", "q", "list the values"),
        ("\u03b1 > 0", "\u03b1", "is not in the claim language"),
        ("all(t > 0 for t in n)", "n)", "loop over range"),
        ("all(t > 0 for t in range(1, 9, n))", "range", "a range's step is a number"),
        ("all(n > 0 for _t in range(3))", "_t", "a plain name of your own"),
        ("all(n > 0)", "all", "for t in range(low, high)"),
    ],
)
def test_a_refusal_points_at_the_place(text, place, cause):
    with pytest.raises(InvalidInput) as caught:
        parse(text, Kind.TRUTH)
    message, shown, caret = str(caught.value).splitlines()
    assert cause in message
    if text != "import os":
        assert shown[caret.index("^") :].startswith(place)


TOO_MUCH = {
    "a tower": ("n < 9**9**9", "past the limit of 70,000 bits"),
    "a far fib": ("n < fib(10**9)", "past the limit"),
    "brackets": ("(" * 10_000 + "n > 0" + ")" * 10_000, "at most 10,000 characters"),
    "fewer brackets": ("(" * 4_000 + "n > 0" + ")" * 4_000, "column 61: an expression nests"),
    "a long sum": ("n" + "+n" * 4_900 + " > 0", "nests at most 60 deep"),
    "many signs": ("-" * 9_000 + "n > 0", "nests at most 60 deep"),
    "many nots": ("not " * 2_400 + "n > 0", "nests at most 60 deep"),
    "many powers": ("n**" * 3_000 + "n > 0", "nests at most 60 deep"),
    "many ifs": ("True if n>0 else " * 500 + "True", "nests at most 60 deep"),
    "a long chain": ("n" + "<n" * 4_900, "at most 2,000 parts"),
    "doubling chains": ("(0<" * 50 + "n" + "<1)" * 50, "at most 2,000 parts"),
    "many loops": ("all(n>0" + " for t in range(n)" * 500 + ")", "nests at most 60 deep"),
    "an endless loop": (
        "sum(gcd(t, 77 * t + 5) for t in range(10**12)) > 0",
        "over 2,000,000 steps",
    ),
    "a heavy loop": (
        "sum(3**(40000 + t % 7) % (t + 1) for t in range(10**6)) > 0",
        "at most 10^8 steps",
    ),
    "many variables": ("a+b+c+d+e+f+g+h+i > 0", "at most 8 variables"),
    "nothing": (" # ", "the expression is empty"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much_is_bad_input(cli, name):
    text, limit = TOO_MUCH[name]
    ran = cli("check", text, "--jobs", 1)
    assert (ran.code, ran.out) == (2, "")
    assert limit in ran.err
    assert len(ran.err) < 500


def test_a_huge_file_is_refused_unread(cli, tmp_path):
    with open(tmp_path / "huge.toml", "wb") as file:
        file.truncate(100 * 10**6)
    ran = cli("check", tmp_path / "huge.toml")
    assert ran.code == 2
    assert "past the limit of 1,000,000 bytes" in ran.err


def test_no_text_is_run_as_python(cli, tmp_path):
    text = f"open({str(tmp_path / 'ran')!r}, 'w').close() == None"
    for arguments in ([text], ["n > 0", "--given", text], ["n > 0", "--rule", text]):
        assert cli("check", *arguments).code == 2
    assert cli("check", "--strategy", text).code == 2
    assert not (tmp_path / "ran").exists()
    for source in Path(fibnim.__file__).parent.rglob("*.py"):
        nodes = ast.walk(ast.parse(source.read_text("utf-8")))
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        assert not names & {"eval", "exec", "compile", "sympify"}, source


def test_substituting_never_captures_a_name():
    tree = substitute(parse("sum(t * n for t in range(n))"), {"n": parse("t + t_")})
    assert free_names(tree) == ["t", "t_"]
    assert evaluate(tree, None, {"t": 1, "t_": 3}) == (0 + 1 + 2 + 3) * 4


@pytest.mark.parametrize(
    ("bare", "meant", "verdict"),
    [
        ("wins(n, q) == smallest(n) <= q", "wins(n, q) == (smallest(n) <= q)", "proved"),
        ("smallest(n) > q != wins(n, q)", "(smallest(n) > q) != wins(n, q)", "proved"),
        ("is_digit(n) != n + 1 > 0", "is_digit(n) != (n + 1 > 0)", "refuted"),
    ],
)
def test_a_chain_does_not_equate_a_truth_and_a_number(bare, meant, verdict):
    with pytest.raises(InvalidInput, match="bracket a comparison"):
        parse(bare)
    assert fibnim.check(meant, jobs=1).results[0].verdict == verdict


@pytest.mark.parametrize(
    "text", ["0 <= is_digit(n) <= 1", "is_digit(n) == wins(n, 1) == (n > 1)", "is_digit(n) == n"]
)
def test_other_comparisons_of_truths_are_read(text):
    assert parse(text_of(parse(text))) == parse(text)
