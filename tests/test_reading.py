from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fibnim
from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.integers import brief, decimal, from_decimal
from fibnim.reading import quoted, read_factor, read_factors, read_integer, read_size, read_text


@pytest.mark.parametrize(
    ("written", "factor"),
    [
        ("3", 3),
        (" +3 ", 3),
        (3, 3),
        ("1", 1),
        ("1e2", 100),
        *((text, Fraction(5, 2)) for text in ("5/2", "2.5", "5 / 2", "10/4", Fraction(5, 2))),
        ("1.1", Fraction(11, 10)),
        ("2." + "9" * 30, 3 - Fraction(1, 10**30)),
    ],
)
def test_factors_are_read_exactly(written, factor):
    assert read_factor(written) == factor


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (
            "2,5",
            r"ambiguous; write 2\.5 \(or 5/2\) for the fraction, or else --factor 2 --factor 5",
        ),
        ("1,000", r"ambiguous; write 1\.000 .* or else 1000"),
        *((text, "below 1") for text in ("0.5", "0", "-2", "1/2", "0.999999999999999999999", 0)),
        ("1/0", "divides by zero"),
        *((text, "cannot read") for text in ("nan", "inf", "", "two", "5/2/1", "5/-2", "\u0663")),
        *((text, "past the limit") for text in ("1e9999999", "1e-9999999", "9^9999999", "1e101")),
        ("1..8", "one factor, not a range"),
        (2.5, "is a float"),
        (True, "not the bool"),
    ],
)
def test_bad_factors_are_refused_with_their_cause(written, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_factor(written)


def test_a_range_of_factors_is_its_integers():
    assert read_factors("1..8") == [1, 2, 3, 4, 5, 6, 7, 8]
    assert read_factors(["5/2", "1.5..3.5", 2, "2.5"]) == [Fraction(5, 2), 2, 3]
    for text in ("8..1", "1.2..1.8"):
        with pytest.raises(InvalidInput, match="no integer lies in"):
            read_factors(text)
    assert len(read_factors(f"1..{limits.FACTOR_COUNT}")) == limits.FACTOR_COUNT
    for text in (f"1..{limits.FACTOR_COUNT + 1}", "1..1e50"):
        with pytest.raises(LimitExceeded, match="at most 1,000 factors"):
            read_factors(text)


@pytest.mark.parametrize(
    ("written", "size"),
    [
        *((text, 10**6) for text in ("1000000", "1_000_000", "1,000,000", "1e6", "1E+6", " 10^6 ")),
        *((text, 10**30) for text in ("10^30", "10**30", "10 ** 30", "1e30", 10**30)),
        ("1e23", 10**23),
        ("2.5e3", 2500),
        ("007", 7),
        ("0", 0),
        (np.int64(7), 7),
    ],
)
def test_sizes_are_read_exactly(written, size):
    found = read_size(written, "the heap")
    assert (found, type(found)) == (size, int)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((text, "not a whole number") for text in ("10.7", "1e-1", "1.500")),
        ("1.000", "ambiguous; write 1 or 1000"),
        *((text, "it must be at least 0") for text in ("-5", -5, "-10^30")),
        *((text, "cannot read") for text in ("nan", "", "1,00", "2,5", "1 000", "1__0", "0x10")),
        *((text, "past the limit") for text in ("1e9999999", "9^9999999999", "1e20001")),
        (1e6, "not the float"),
    ],
)
def test_bad_sizes_are_refused_with_their_cause(written, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_size(written, "the heap")


@pytest.mark.parametrize(
    "arguments",
    [
        *(("solve", 10, "--factor", text) for text in ("0.5", "1/0", "nan", "1e9999999", "2,5")),
        *(("solve", text) for text in ("-5", "10.7", "1e9999999")),
        ("check", "n > 0", "--max-heap", "10.7"),
    ],
)
def test_the_command_line_refuses_them_too(cli, arguments):
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (2, "")
    assert arguments[-1] in ran.err or "1/2" in ran.err


@given(st.integers(-(10**40), 10**40), st.sampled_from([0, 1, 5000]))
def test_integers_of_any_length_survive_printing(value, zeros):
    value *= 10**zeros
    assert from_decimal(decimal(value)) == read_integer(decimal(value), "it") == value


def test_messages_stay_short():
    assert brief(10**5000 + 1) == "1000000000...0000000001 (5,001 places)"
    assert quoted("\x1b" + "x" * 1000) == "'\\x1b" + "x" * 56 + "...'"
    assert quoted([10**5000]) == "a value too large to show"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "saved").write_bytes("misère\n\nplay\n".replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "saved") == "misère\n\nplay\n"


def test_what_is_no_text_file_is_refused(tmp_path):
    (tmp_path / "sheet").write_bytes(b"PK\x03\x04\x00\x00")
    (tmp_path / "long").write_text("x" * 11)
    for name, cause in [
        ("sheet", "not a text file"),
        ("absent", "No such file"),
        (".", "director"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            read_text(tmp_path / name)
    assert read_text(tmp_path / "long", limit=11) == "x" * 11
    with pytest.raises(LimitExceeded, match="limit of 10 bytes"):
        read_text(tmp_path / "long", limit=10)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fibnim.prove(3, out=True),
        lambda: fibnim.prove(3, lean="no"),
        lambda: fibnim.prove(3, progress=True),
        lambda: fibnim.census(progress=True),
        lambda: fibnim.cutoffs(3, progress=5),
        lambda: fibnim.recheck(None),
        lambda: fibnim.check_file(None),
        lambda: fibnim.check_file(True),
        lambda: fibnim.check("n > 0", checkpoint=True),
        lambda: fibnim.check("n > 0", engines=5),
        lambda: fibnim.check("n > 0", progress=True),
        lambda: fibnim.write_report(out=None),
        lambda: fibnim.check_report(out=True),
        lambda: fibnim.solve(3, misere="no"),
        lambda: fibnim.census(factor="2.."),
    ],
)
def test_an_argument_of_the_wrong_type_is_bad_input(call):
    with pytest.raises(InvalidInput):
        call()


def test_a_fraction_of_numpy_integers_is_exact():
    factor = Fraction(np.int64(5), np.int64(2))
    assert fibnim.digits(factor=factor, count=200) == fibnim.digits(factor="5/2", count=200)
