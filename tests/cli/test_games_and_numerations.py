"""`check` and `digits` on a user's own game, and in another numeration."""

import shlex

import pytest

GAME = """format = 1
[define]
"most(n)" = "n // 2"
[[game]]
name = "half"
position = ["n"]
moves = ["n - t for t in range(1, most(n) + 1)"]
"""
SWEEP = ("--engine", "exhaustive", "--max-heap", 100, "--jobs", 1)


def claim(holds, more=""):
    return f'[[claim]]\nname = "mine"\nholds = "{holds}"\n{more}\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "half.toml").write_text(GAME + claim("half_wins(n) or n < 5"))
    (tmp_path / "more.toml").write_text("format = 1\n" + claim("half_wins(n) or n < 5"))


@pytest.mark.parametrize(
    ("asked", "command"),
    [
        ("half.toml", "'half_wins(n) or n < 5' --from half.toml"),
        ("'half_wins(n + 0) or n < 5' --from half.toml:half", None),
        ("'half_wins(n) or few(n)' --from half.toml --define 'few(n) = n < 5'", None),
        ("'game_grundy(n) != 2 or n < 3' --from octal:0.77", None),
        ("more.toml --from half.toml", "more.toml --claim mine --from half.toml"),
    ],
)
def test_a_game_with_no_factor_is_shown_as_it_was_written(cli, asked, command):
    ran = cli("check", *shlex.split(asked), "--factor", "2..5", *SWEEP)
    again = f"fibnim check {command or asked} --range n=7..7"
    assert f"to see it: {again}\n" in ran.out
    assert "1 result: 1 refuted" in ran.out
    assert "factor" not in ran.out
    assert ("most(n) + 1)" in ran.out) == ("octal" not in asked)
    assert cli(*shlex.split(again)[1:], "--json").json["results"][0]["witness"] == {"n": "7"}


def test_a_proof_about_a_game_names_no_factor(cli):
    ran = cli("check", "half_wins(2 * n)", "--from", "half.toml", "--max-heap", 100, "--jobs", 1)
    assert ran.out.startswith("conjecture: proved; it is true for all n >= 1, but false at n = 0.")
    assert "factor" not in ran.out


@pytest.mark.parametrize(
    ("numeration", "witness"), [("base:3", "5"), ("binary", "7"), ("pell", "8")]
)
def test_a_numeration_is_read_from_the_flag_or_the_key(cli, tmp_path, numeration, witness):
    (tmp_path / "key.toml").write_text(
        "format = 1\n" + claim("terms(n) < 3", f'numeration = "{numeration}"')
    )
    for asked in (
        ("terms(n) < 3", "--numeration", numeration),
        ("key.toml", "--numeration", "1:7"),
    ):
        (result,) = cli("check", *asked, *SWEEP, "--json").json["results"]
        assert (result["numeration"], result["factor"]) == (numeration, None)
        assert result["witness"] == {"n": witness}
        assert f"--numeration {numeration} " in result["counterexample"]["command"]


def test_a_numeration_does_not_change_the_game(cli):
    asked = "check", "wins(n, q) == (smallest(n) <= q)", "--numeration", "binary", *SWEEP
    assert cli(*asked, "--factor", 1).out.startswith(
        "conjecture at factor 1 in binary numerals: checked"
    )
    assert cli(*asked).out.startswith("conjecture at factor 2 in binary numerals: refuted")


def test_digits_lists_the_place_values(cli):
    assert cli("digits", "--numeration", "1,3:2,1", "--up-to", 50).out == "1 3 7 17 41\n"
    assert "its own digits" in cli("digits", "--numeration", "pell", "--factor", 3).err
