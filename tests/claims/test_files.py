from fractions import Fraction
from pathlib import Path

import pytest

from fibnim.api.checking import check_file
from fibnim.claims.files import catalogue_claim, read_claim_file, read_claims
from fibnim.errors import InvalidInput
from fibnim.language.statement import read_statement

STORED = Path(__file__).parents[1] / "stored" / "claims-format-1.toml"
TEXT = STORED.read_text("utf-8")
ONE = 'format = 1\n[[claim]]\nname = "one"\nholds = "n > 0"\n'


def test_the_stored_format_1_file_opens():
    first, second, third, fourth = read_claim_file(STORED)
    assert (first.name, first.expect) == ("more-cap-never-hurts", "proved")
    assert first.about == "A larger cap keeps a win, in misère play too."
    assert first.statement == read_statement("wins(heap, cap + 1)", "wins(heap, cap)")
    assert str(second.statement) == "wins(n, 1) == (n % 2 == 1)"
    assert second.factors == (1, Fraction(3, 2), Fraction(5, 2), 3, 4)
    assert third.statement.domain == "n >= 0, k in 0..20"
    assert (fourth.statement.domain, fourth.expect) == ("n in 1,000..1,000", "refuted")


def test_the_stored_file_is_as_expected():
    run = check_file(STORED, engines=["exhaustive"], max_heap=40, jobs=1)
    verdicts = [*["checked"] * 3, *["refuted"] * 3, "checked", "refuted"]
    assert [result.verdict for result in run.results] == verdicts
    assert run.ok


SAVED = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "Windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "old Mac": TEXT.replace("\n", "\r").encode(),
    "blank lines": TEXT.replace("\n", " \n\n\t").encode(),
    "no last newline": TEXT.rstrip().encode(),
    "no-break spaces": TEXT.replace(" = ", "\u00a0=\u00a0").encode(),
    "capitals": TEXT.replace('"proved"', '"Proved"').encode(),
    "quoted version": TEXT.replace("format = 1", 'format = "1"').encode(),
    "typeset signs": TEXT.replace(">=", "\u2265").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_claims_are_the_same_however_they_were_saved(tmp_path, how):
    (tmp_path / "claims.toml").write_bytes(SAVED[how])
    assert read_claim_file(tmp_path / "claims.toml") == read_claim_file(STORED)


def test_a_decimal_factor_is_exact():
    assert read_claims(ONE + "factors = [2.3]")[0].factors == (Fraction(23, 10),)
    assert read_claims(ONE + "factors = [2.5_0]")[0].factors == (Fraction(5, 2),)


def test_a_name_cannot_reorder_the_line_that_shows_it():
    (claim,) = read_claims(ONE.replace('"one"', '"a\u202eb"') + 'about = "\u2067c\u200cd"')
    assert (claim.name, claim.about) == ("a\\u202eb", "\\u2067c\u200cd")


REFUSED = {
    "it is empty": " \n",
    "no format version": ONE.replace("format = 1", ""),
    "upgrade fibnim": ONE.replace("format = 1", "format = 2"),
    "its format is 'True'": ONE.replace("format = 1", "format = true"),
    "its format is a value too large": ONE.replace("format = 1", "format = 0x" + "f" * 5000),
    "start each with the line": ONE.replace("[[claim]]", "[claim]"),
    "did you mean 'claim'": ONE.replace("claim", "claims"),
    "claim 'one': there is no key 'givn'; did you mean 'given'": ONE + 'givn = "n > 1"',
    "did you mean 'proved'": ONE + 'expect = "proven"',
    "'unknown' is no verdict to expect": ONE + 'expect = "unknown"',
    "claim 1: it needs the lines": ONE.replace('name = "one"', ""),
    "given must be text": ONE + "given = true",
    "control character": ONE + 'about = "\\u001b[2J"',
    "two claims are named 'one'": ONE + ONE.removeprefix("format = 1"),
    "which is no variable": ONE + 'range = { m = "1..2" }',
    "write its ranges as": ONE + 'range = "1..2"',
    "write its factors as": ONE + "factors = {3 = 5}",
    "write its proof as": ONE + "proof.uses = []",
    "there is no key 'engine'": ONE + 'engine = "automata"',
    "did you mean 'pell'": ONE + 'numeration = "pel"',
    "list of factors is empty": ONE + "factors = []",
    "cannot use n": ONE + 'refuted_when = "n > 1"',
    "use straight quotes": ONE.replace('"one"', "\u201cone\u201d"),
    "line 1, column 1., in '```toml'": f"```toml\n{ONE}```\n",
    "nests too deep": ONE + "factors = " + "[" * 10_000,
    "too many parts": ONE + "range = { n" + '."a b"' * 100_000 + " = 1 }",
    "at most 1,000 claims": ONE + "[[claim]]\n" * 1000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, cause):
    (tmp_path / "bad.toml").write_text(REFUSED[cause], "utf-8")
    with pytest.raises(InvalidInput, match=rf"bad\.toml: .*{cause}"):
        read_claim_file(tmp_path / "bad.toml")


def test_a_misspelt_claim_gets_a_suggestion():
    with pytest.raises(InvalidInput, match="did you mean 'pair-rule'"):
        catalogue_claim("pair_rule")
