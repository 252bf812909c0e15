from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fibnim.api.digits import digits
from fibnim.api.identify import identify
from fibnim.errors import InvalidInput

FACTORS = st.fractions(1, 12, max_denominator=20)
TINY = Fraction(1, 10**40)


@pytest.mark.parametrize(
    ("terms", "interval"),
    [
        ("1 2 3 4 6 8 11", ["3", "4"]),
        ("1 2 3 4 6 8 11 15 21 29 40 55", ["3", "7/2"]),
        ("1 2 4 8", ["1", "2"]),
        ("1 2 3", ["2", None]),
        ("1", ["1", None]),
    ],
)
def test_known_intervals(cli, terms, interval):
    ran = cli("identify", *terms.split(), "--json")
    assert (ran.code, ran.json["interval"]) == (0, interval)


@given(FACTORS, st.integers(1, 60))
def test_the_interval_holds_exactly_the_factors_with_those_digits(factor, count):
    terms = digits(factor=factor, count=count)
    low, high = identify(terms).interval
    assert low <= factor < (high or 100)
    assert digits(factor=low, count=count) == terms
    assert digits(factor=(high or 10**9) - TINY, count=count) == terms
    assert low == 1 or digits(factor=low - TINY, count=count) != terms
    assert high is None or digits(factor=high, count=count) != terms


@given(FACTORS, st.integers(1, 30))
def test_the_expected_terms_are_exactly_those_that_are_explained(factor, count):
    terms = digits(factor=factor, count=count)
    fault = identify([*terms, 0, 5]).unexplained
    assert (fault.index, fault.term, fault.interval) == (count, 0, identify(terms).interval)
    sums = [terms[-1] + term for term in terms]
    assert list(fault.expected) == [s for s in sums if identify([*terms, s]).interval]


@pytest.mark.parametrize(
    ("terms", "index"),
    [("2 3", 0), ("1 1 2", 1), ("1 2 3 5 9", 4), ("1 2 3 5 10", 4), ("1 2 4 3", 3), ("1 2 9", 2)],
)
def test_the_first_unexplained_term_exits_1(cli, terms, index):
    ran = cli("identify", *terms.split(), "--json")
    assert (ran.code, ran.json["interval"], ran.json["unexplained"]["index"]) == (1, None, index)


def test_the_text_says_what_would_fit(cli):
    assert "go on with 7 or 8" in cli("identify", "1,2,3,5,9").out
    assert "number 3 on, they fit the factors in [2, 3)" in cli("identify", "0,1,1,2,3,5").out


@pytest.mark.parametrize(
    "text",
    [
        "1 2 144 233 1597",
        "1, 2, 144, 233, 1597,",
        "1,2,\n144,233,\n1597",
        "[1, 2, 144, 233, 1597, ...]",
        "{1; 2; 144; 233; 1597}",
        "1, 2, 12 ^ 2, 233, 1,597, \u2026",
        "1\xa02 144 233 1\u202f597",
        "1\n2\n144\n233\n1597",
        "# A000045 (b-file)\n\n1 1\n2 2\n3 144 # a square\n4 233\n5 1597\n\n",
        "-1\t1\n0\t2\n1\t144\n2\t233\n3\t1,597",
        'Table 1\nn,a(n)\n0,1\n1,2\n2,144\n,\n3,233\n4,"1,597"',
        "sep=;\nn;a(n)\n0;1\n1;2\n2;144\n3;233\n4;1597",
    ],
)
def test_every_way_of_writing_a_sequence(tmp_path, text):
    assert identify(text).terms == (1, 2, 144, 233, 1597)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / "b.txt").write_text(text, encoding, newline="\r\n")
        assert identify(tmp_path / "b.txt").terms == (1, 2, 144, 233, 1597)


def test_a_b_file_that_digits_wrote(cli, tmp_path):
    text = cli("digits", "--factor", 8, "--count", 200, "--bfile").out
    (tmp_path / "b.txt").write_text(text)
    assert cli("identify", tmp_path / "b.txt", "--json").json["interval"] == ["8", "161/20"]
    assert "[8, 161/20)" in cli("identify", "-", stdin=text).out


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("# nothing\n", "holds no terms"),
        ("0 1\n1 2\n3 5\n", "index on line 3"),
        ("0 1\n1 2\n2\n", "'2' on line 3"),
        ("0 1 1\n1 2 3\n2 3 6\n", "an index and a term"),
        ("0 n/a\n1 2\n2 3\n", "term on line 1"),
        ("0\n1 2\n2 3\n", "'0' on line 1"),
        ("0 1\n1 two\n", "term on line 2"),
        ("0 1\n1 1.13490E+11\n", "rounded"),
        ("1, 2, 3, ..., 55", "cannot read"),
        ("Digits 1, 2, 3, 5,\n8, 13, 21", "cannot read"),
    ],
)
def test_a_file_that_cannot_be_read_says_where(tmp_path, text, said):
    (tmp_path / "b.txt").write_text(text)
    with pytest.raises(InvalidInput, match=said):
        identify(tmp_path / "b.txt")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "no terms"),
        ("1 -2", "at least 0"),
        ("1 2.5", "not a whole number"),
        ("missing.txt", "check the path"),
        ("1 2 --jsn", "did you mean '--json'"),
    ],
)
def test_bad_input(cli, arguments, said):
    ran = cli("identify", *arguments.split())
    assert (ran.code, said in ran.err) == (2, True)


@given(st.text('0123456789 ,;\n#-.^eEn[]"', max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        found = identify(text)
    except InvalidInput:
        return
    assert found.terms
    assert (found.interval is None) != (found.unexplained is None)


TERMS = "1,2,3,4,6,8,11,15,21,29,40,55"
ENTRY = """\
%I A003411 M0561 #40 Jan 05 2025 19:51:33
%S A003411 1,2,3,4,6,8,11,
%T A003411 15,21,29,
%U A003411 40,55
%N A003411 Losing initial positions in game: take at most 3 times the last take.
%F A003411 a(n) = a(n-1) + a(n-4), n >= 5; 1, 2, 3, 4.
%O A003411 0,2
"""
PAGE = f"""\
A003411 Losing initial positions in game (Formerly M0561)
3
{TERMS.replace(",", ", ")}
(list; graph; refs; listen; history; text; internal format)
OFFSET 0,2
"""


@pytest.mark.parametrize(
    "text",
    [
        ENTRY,
        PAGE,
        f"%S A003411 {TERMS}",
        f"A003411 ,{TERMS},",
        f"A003411: {TERMS.replace(',', ' ')}",
        f"{TERMS} (list; graph)",
    ],
)
def test_the_forms_of_an_oeis_entry(cli, tmp_path, text):
    (tmp_path / "entry").write_text(text)
    for source in (text, tmp_path / "entry", "-"):
        found = cli("identify", source, "--json", stdin=text).json
        assert (found["interval"], found["term_count"]) == (["3", "7/2"], 12)


@pytest.mark.parametrize("text", [ENTRY + "%S A000045 0,1,1", "A000027 ,1,2,\nA000079 ,1,2,4,"])
def test_two_entries_are_not_read_as_one(cli, text):
    ran = cli("identify", "-", stdin=text)
    assert (ran.code, "several sequences" in ran.err) == (2, True)


def test_a_list_that_starts_at_2_is_also_tried_with_1_in_front(cli):
    terms = (2, 3, 5, 8, 13, 21, 34)
    ran = cli("identify", *terms, "--json")
    assert (ran.code, ran.json["interval"]) == (1, None)
    assert ran.json["interval_with_1_in_front"] == ["2", "5/2"]
    assert "[2, 5/2)" in cli("identify", *terms).out


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("n,a(n)\nn/a,1\n2,2\n", 2),
        ("n\ta(n)\none\t1\n2\t2\n3\t3\n", 2),
        ("n,a(n)\n#DIV/0!,1\n1,2\n2,3\n", 2),
        ("n,a(n)\nabout 0,1\n1,2\n2,3\n", 2),
        ("x,1\n2,2\n3,3\n", 1),
        ("a(n)\nNaN\n2\n3\n", 2),
    ],
)
def test_a_damaged_first_row_is_not_dropped_as_a_heading(cli, tmp_path, text, line):
    (tmp_path / "terms.csv").write_text(text)
    ran = cli("identify", tmp_path / "terms.csv")
    assert (ran.code, f"line {line} " in ran.err) == (2, True)
