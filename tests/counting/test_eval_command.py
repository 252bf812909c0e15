import re
import subprocess
import sys
from fractions import Fraction
from itertools import islice, product
from pathlib import Path

import pytest

import fibnim
from fibnim import limits
from fibnim.errors import Undecided
from fibnim.games.caps import Factor
from fibnim.language.interpreter import evaluator
from fibnim.language.model import Model
from fibnim.language.parser import parse


@pytest.mark.parametrize(
    ("arguments", "text", "value"),
    [
        (["fib(100) - 1"], "354224848179261915074", "354224848179261915074"),
        (["wins(17, 2)"], "True", True),
        (["-3 * factor", "--factor", "5/2"], "-15/2", "-15/2"),
        (["least_win(7)", "--rule", "3*t"], "1", "1"),
        (["twice(4)", "--define", "twice(x) = 2*x"], "8", "8"),
        (["10**5000"], "1" + "0" * 5000, "1" + "0" * 5000),
    ],
)
def test_a_value(cli, arguments, text, value):
    assert cli("eval", *arguments).out == text + "\n"
    assert cli("eval", *arguments, "--json").json["value"] == value


def test_it_says_how_a_value_was_found(cli):
    huge = cli("eval", "sum(terms(n) for n in range(10**18))", "--json").json
    assert (huge["methods"], huge["by_theorem"]) == (["automata"], False)
    assert huge["states"] > 0
    far = cli("eval", "least_win(10**30)", "--json").json
    assert (far["methods"], far["by_theorem"]) == (["interpreter"], True)


def test_the_formats(cli):
    arguments = ["eval", "least_win(n)", "--range", "n=8..11"]
    assert cli(*arguments).out == " n  value\n 8  8\n 9  1\n10  2\n11  3\n"
    assert cli(*arguments, "--csv").out == "n,value\n8,8\n9,1\n10,2\n11,3\n"
    assert cli(*arguments, "--bfile").out == "8 8\n9 1\n10 2\n11 3\n"
    assert cli(*arguments, "--given", "n % 2 == 1", "--bfile").out == "1 1\n2 3\n"
    assert cli(*arguments, "--given", "n > 10", "--json").json["rows"] == [
        {"n": "11", "value": "3"}
    ]
    assert cli(*arguments, "--given", "n > 11", "--json").json["rows"] == []


@pytest.mark.parametrize("last", [3, 3000])
def test_truths_in_rows(cli, last):
    arguments = ["eval", "wins(n, 1)", "--range", f"n=1..{last}"]
    assert [row["value"] for row in cli(*arguments, "--json").json["rows"][:2]] == [True, False]
    assert cli(*arguments, "--bfile").out.startswith("1 1\n2 0\n")


@pytest.mark.parametrize("text", ["n * q**5", "n - 100*q", "0 * n * q", "2**62 + n * q"])
def test_long_lists_read_like_short_ones(cli, text):
    arguments = ["eval", text, "--range", "n=0..120", "--range", "q=90..110"]
    value = evaluator(parse(text), None)
    rows = [(n, q, value({"n": n, "q": q})) for n in range(121) for q in range(90, 111)]
    table = [f"{n:3}  {q:3}  {v}" for n, q, v in rows]
    assert cli(*arguments).out.splitlines() == ["  n    q  value", *table]
    assert cli(*arguments, "--csv").out.split()[1:] == [f"{n},{q},{v}" for n, q, v in rows]
    records = [{"n": str(n), "q": str(q), "value": str(v)} for n, q, v in rows]
    assert cli(*arguments, "--json").json["rows"] == records


def test_definitions_from_a_file(cli, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('format = 1\n[define]\n"G(n)" = "0 if n == 0 else n - G(G(n - 1))"\n')
    ran = cli("eval", "G(n)", "--from", path, "--range", "n=0..5", "--bfile")
    assert ran.out == "0 0\n1 1\n2 1\n3 2\n4 3\n5 3\n"


@pytest.mark.parametrize(
    ("text", "premise", "box"),
    [
        ("least_win(n) * q", "wins(n, q)", {"q": (1, 7), "n": (1, 900)}),
        ("gap(n)", "terms(n) >= 2", {"n": (0, 2500)}),
        ("n**7 - q", None, {"n": (-1500, 1500), "q": (2, 2)}),
        ("opener_wins(n) == misere_wins(n + 1, n - 1)", None, {"n": (2**20 - 999, 2**20 + 2000)}),
        ("least_win(n) + wins(n, 5)", "n % 3 > 0", {"n": (10**15, 10**15 + 2500)}),
        ("terms(n)", None, {"n": (10**30, 10**30 + 2100)}),
    ],
)
def test_rows_agree_with_the_interpreter(text, premise, box):
    model = Model(Factor(Fraction(2)), reach=10**4, theorems=True)
    value, meets = (evaluator(parse(each), model) for each in (text, premise or "True"))
    spans = (range(low, high + 1) for low, high in box.values())
    cases = (dict(zip(box, values, strict=True)) for values in product(*spans))
    expected = [(*case.values(), value(case)) for case in cases if meets(case)]
    assert list(fibnim.evaluate_rows(text, box, given=premise)) == expected


def test_rows_of_huge_sums():
    rows = fibnim.evaluate_rows("sum(1 for n in range(1, fib(k)) if is_digit(n))", {"k": "90..99"})
    assert list(rows) == [(k, k - 2) for k in range(90, 100)]


def test_rows_come_before_the_range_is_finished():
    rows = fibnim.evaluate_rows("least_win(n)", {"n": "1..10^18"})
    assert list(islice(rows, 4)) == [(1, 1), (2, 2), (3, 3), (4, 1)]


def test_it_stops_when_its_reader_does():
    command = [sys.executable, "-m", "fibnim", "eval", "n", "--range", "n=1..10^18", "--bfile"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout.readline().split() == [b"1", b"1"]
            process.stdout.close()
            assert process.wait(120) == 0
        finally:
            process.kill()


@pytest.mark.parametrize("last", [50, 5000])
def test_an_undefined_row_ends_the_rows(cli, last):
    arguments = ["eval", "100 // (n - 3)", "--range", f"n=1..{last}"]
    ran = cli(*arguments, "--bfile")
    assert (ran.code, ran.out, "n = 3" in ran.err) == (3, "1 -50\n2 -100\n", True)
    document = cli(*arguments, "--json").json
    assert (len(document["rows"]), "n = 3" in document["stopped"]) == (2, True)


@pytest.mark.parametrize(
    "arguments",
    [["smallest(0)"], ["1", "--given", "False"], ["gap(n)", "--range", "n=1..9", "--json"]],
)
def test_no_value_is_exit_3(cli, arguments):
    ran = cli("eval", *arguments)
    assert (ran.code, ran.out) == (3, "")


@pytest.mark.parametrize(
    "summand", ["isqrt(n)", "sum(isqrt(i) for i in range(n))", "gcd(n, least_win(n))"]
)
def test_the_largest_range_that_is_offered_does_work(monkeypatch, summand):
    monkeypatch.setattr(limits, "CASE_STEPS", 60_000)
    with pytest.raises(Undecided) as refusal:
        fibnim.evaluate(f"sum({summand} for n in range(5, 10**18))")
    high = int(re.findall(r"range\(5, (\d+)\)", str(refusal.value))[-1])
    assert fibnim.evaluate(f"sum({summand} for n in range(5, {high}))") > 0
    with pytest.raises(Undecided):
        fibnim.evaluate(f"sum({summand} for n in range(5, {high + 1}))")


@pytest.mark.parametrize(
    "arguments",
    [
        ["n"],
        ["n", "--range", "n=1.."],
        ["n", "--range", "n=5..1"],
        ["n", "--range", "n=1..5", "--range", "m=1..5"],
        ["n", "--range", "n=1..5", "--given", "n"],
        ["n", "--range", "n=1..5", "--csv", "--bfile"],
        ["n + q", "--range", "n=1..5", "--range", "q=1..5", "--bfile"],
        ["n * factor", "--range", "n=1..5", "--bfile"],
        ["value", "--range", "value=1..5", "--json"],
        ["1 +"],
        ["1", "--factor", "2", "--rule", "t"],
    ],
)
def test_bad_input_is_exit_2(cli, arguments):
    ran = cli("eval", *arguments)
    assert (ran.code, ran.out) == (2, "")


CORPUS = Path(__file__).parents[1] / "corpus" / "games.toml"


@pytest.mark.parametrize(
    ("text", "value", "method"),
    [
        ("misere_3_wins(100, 99, 7)", False, "compiled"),
        ("kayles_grundy(10**30)", "1", "period"),
        ("kayles_wins(10**30)", True, "period"),
        ("mark_3_wins(3**61)", False, "automata"),
    ],
)
def test_a_game_is_evaluated_as_far_as_it_is_solved(cli, text, value, method):
    document = cli("eval", text, "--from", CORPUS, "--json").json
    assert (document["value"], document["methods"]) == (value, [method])


def test_a_sum_in_another_numeration(cli):
    ran = cli("eval", "sum(terms(n) for n in range(10**20))", "--numeration", "base:10")
    assert ran.out == f"{45 * 20 * 10**19}\n"


@pytest.mark.parametrize(
    "text", ["digit(10**9)", "sum(isqrt(t) for n in range(10**9) for t in range(n))"]
)
def test_a_message_shows_only_what_was_written(cli, text):
    ran = cli("eval", text)
    assert (ran.code, text[:7] in ran.err, "_" in ran.err) == (3, True, False)


def test_a_recursion_that_never_gets_down_is_given_up(cli):
    define = "Q(n) = 1 if n < 3 else Q(n - Q(n - 1)) + Q(n - Q(n - 2))"
    ran = cli("eval", "Q(10**100)", "--define", define, "--max-states", 5_000)
    assert (ran.code, "calls reach no case that has a value" in ran.err) == (3, True)
