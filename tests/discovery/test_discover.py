"""`discover` through the library and the command line."""

import tomllib
from pathlib import Path

import pytest

import fibnim
from fibnim.discovery import search
from fibnim.engines.guessing.formulas import Candidate
from fibnim.language.parser import parse

CORPUS = Path(__file__).parents[1] / "corpus" / "games.toml"
TAKE_ONE = "n - 1 if n > 0"


def corpus(name, **options):
    return fibnim.discover(f"{CORPUS}:{name}", **options)


@pytest.mark.parametrize(
    ("name", "lost", "numeration", "words"),
    [
        ("sub_134", "n % 7 in (0, 2)", None, "n % 7 in (0, 2)"),
        ("between", "n % (a + b) < a", None, "n % (a + b) < a, for all 1 <= a <= b"),
        (
            "wythoff_2",
            "abs(x - y) % 2 == 0 and min(x, y) == isqrt(2 * (abs(x - y) // 2)**2)",
            None,
            "the position is (floor(k √2), floor(k √2) + 2k), in either order, for some k >= 0",
        ),
        (
            "double",
            "n == 0 or q < smallest(n)",
            "zeckendorf",
            "n is 0, or q is below the smallest term of n, in Zeckendorf numerals",
        ),
    ],
)
def test_a_solution_is_found_proved_and_said(name, lost, numeration, words):
    found = corpus(name)
    assert (found.verdict, found.lost, found.numeration) == ("proved", lost, numeration)
    assert found.words == f"the mover loses exactly when {words}."
    assert [result.verdict for result in found.results] == ["proved"]


def test_grundy_values_come_with_their_least_period_and_stand_alone(cli):
    found = cli("discover", "octal:0.77", "--grundy", "--json").json
    assert (found["verdict"], found["period"], found["preperiod"]) == ("proved", 12, 71)
    assert found["lost"] is None
    shown = cli("eval", found["grundy"], "--range", "heap=0..11", "--csv").out.split()[1:]
    assert [int(row.split(",")[1]) for row in shown] == [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]


def test_values_that_rise_have_no_period():
    found = corpus("all_but", grundy=True)
    assert (found.verdict, found.grundy, found.period) == ("proved", "2 * (n // 4) + n % 2", None)


@pytest.mark.slow
def test_a_period_too_long_to_write_is_still_proved():
    found = fibnim.discover("octal:0.127", grundy=True)
    assert (found.verdict, found.grundy) == ("proved", None)
    assert (found.period, found.preperiod) == (4, 46_578)


def test_a_counterexample_past_the_first_table_leads_to_the_right_answer():
    found = fibnim.discover(moves=[TAKE_ONE, "n - 2 if n > 5000"])
    assert [result.verdict for result in found.results] == ["refuted", "proved"]
    assert found.results[0].witness == {"n": 5002}
    assert found.lost == "n % 2 == 0 if n < 4999 else n % 3 == 2"


def test_a_formula_with_no_proof_is_checked_and_says_how_far(monkeypatch):
    monkeypatch.setattr("fibnim.limits.DISCOVERY_POSITIONS", 0)
    primes = "n - t for t in range(1, n + 1) if all(t % d != 0 for d in range(2, isqrt(t) + 1))"
    found = fibnim.discover(moves=primes)
    assert (found.verdict, found.lost) == ("checked", "n % 4 == 0")
    assert "That is true for n in 0.." in found.words
    assert found.words.endswith("and not proved.")


def test_a_guess_that_fits_the_table_is_not_trusted(monkeypatch):
    class Liar:
        ABOUT = "lies"

        def suits(self, table):
            return True

        def guess(self, table):
            yield Candidate(parse("n % 2 == 0 and n < 10000"), plain=True)

    monkeypatch.setattr(search, "FITTERS", (Liar(), *search.FITTERS))
    found = fibnim.discover(moves=TAKE_ONE)
    assert [result.verdict for result in found.results] == ["refuted", "proved"]
    assert found.lost == "n % 2 == 0"


def test_a_dropped_subject_is_the_one_that_was_last_named():
    found = fibnim.discover(moves="(x - 1, y) if x > 1 and y > 0", position="x,y")
    assert (found.verdict, found.lost) == ("proved", "x == 0 or y == 0 or x % 2 == 1")
    assert found.words == "the mover loses exactly when x is 0, or y is 0, or x is odd."


@pytest.mark.parametrize(
    ("moves", "ending"),
    [
        ("n - t for t in range(1, 2*n // 3 + 1)", "1093, 3280 (all that have n <= 3,999)"),
        (TAKE_ONE, "16, 18, ..."),
    ],
)
def test_a_list_of_positions_does_not_pass_for_all_of_them(cli, moves, ending):
    assert f"{ending}\n" in cli("discover", "--moves", moves).out


def test_misere_play_and_several_numbers(cli):
    moves = ["--moves", "(x - 1, y) if x > 0", "--moves", "(x, y - 1) if y > 0"]
    normal, misere = (
        cli("discover", *moves, "--position", "x,y", *flag, "--json").json["lost"]
        for flag in ([], ["--misere"])
    )
    assert (normal, misere) == ("(x + y) % 2 == 0", "(x + y) % 2 == 1")


def test_the_numeration_may_be_chosen():
    found = corpus("half", numeration="base:4")
    assert (found.verdict, found.numeration) == ("proved", "base:4")


def test_the_folder_has_the_proof_and_a_claim_file_to_carry_on_from(cli, tmp_path):
    game = tmp_path / "game.toml"
    game.write_text(
        'format = 1\n[define]\n"third(n)" = "n // 3"\n"unused(n)" = "n"\n[[game]]\nname = "mark"\n'
        'about = "Say \\"ü\\"."\nposition = ["n"]\n'
        'moves = ["n - t for t in (1, 2) if t <= n", "third(n) if n > 0"]\n',
        "utf-8",
    )
    folder = tmp_path / "proof"
    assert cli("discover", game, "--out", folder).code == 0
    written = tomllib.loads((folder / "claims.toml").read_text("utf-8"))
    assert list(written["define"]) == ["third(n)"]
    assert written["game"][0]["about"] == 'Say "ü".'
    assert cli("recheck", folder).code == 0
    again = cli("check", folder / "claims.toml", "--engine", "automata", "--jobs", 1, "--json")
    assert [result["verdict"] for result in again.json["results"]] == ["proved"]
    assert cli("discover", "--moves", TAKE_ONE, "--out", folder).code == 2


def test_an_automaton_is_the_answer_where_no_formula_is(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(search, "FITTERS", ())
    monkeypatch.setattr(search.enumeration, "suits", lambda table: False)
    monkeypatch.setattr("fibnim.limits.DISCOVERY_POSITIONS", 0)
    pair = cli("discover", "wythoff", "--out", tmp_path / "proof", "--json").json
    assert (pair["verdict"], pair["lost"], pair["automaton"]["states"]) == ("proved", None, 7)
    assert (tmp_path / "proof" / "automaton.svg").read_text("utf-8").startswith("<svg")
    single = corpus("half")
    assert (single.verdict, single.lost) == ("proved", 'matches(n, "(11*)?")')


def test_an_automaton_answers_for_every_position_and_names_its_rule(monkeypatch):
    monkeypatch.setattr(search, "FITTERS", ())
    monkeypatch.setattr(search.enumeration, "suits", lambda table: False)
    monkeypatch.setattr("fibnim.limits.DISCOVERY_POSITIONS", 0)
    takes = "n - t for t in (1, 2) if t <= n"
    assert fibnim.discover(moves=[takes, "n if n == 2**14"]).verdict == "unknown"
    assert fibnim.discover(moves=[takes, "n if n == -1"]).verdict == "proved"
    capped = "(heap - t, reply(t)) for t in range(1, min(heap, cap) + 1)"
    found = fibnim.discover(position="heap,cap", moves=capped)
    assert (found.verdict, found.words.endswith("P-positions, at factor 2.")) == ("proved", True)


def test_ctrl_c_gives_the_best_answer_so_far(cli, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(search, "put_to_provers", interrupted)
    ran = cli("discover", "--moves", TAKE_ONE)
    assert ran.code == 130
    assert ran.out.startswith(
        "checked: the mover loses exactly when n is even. That is true for n <= 3,999, and not "
    )


def test_where_nothing_is_found_nothing_is_offered(cli, monkeypatch):
    monkeypatch.setattr("fibnim.limits.DISCOVERY_POSITIONS", 0)
    ran = cli("discover", f"{CORPUS}:squares")
    assert ran.code == 3
    assert ran.out.startswith("unknown: no solution was found.\n  tried: periods; ")
    assert "table: n <= 3,999" in ran.out
    assert "OEIS:\n    0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, " in ran.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either a game"),
        (["nim", "--moves", "n - 1"], "give either a game"),
        (["nim", "--position", "x"], "go with --moves"),
        (["--moves", "x - 1 if x > 0"], "x is not in the position"),
        (["--moves", "n - 1"], "-1"),
        (["--moves", "n + 1"], "does not descend"),
        (["--moves", TAKE_ONE, "--given", "n < 0"], "meets the game's `given`"),
        (["--moves", TAKE_ONE, "--numeration", "base:1"], "a base is from 2"),
        (["wythoff", "--heaps", "3"], "fixed number of heaps"),
        (["nim", "--heaps", "9"], "at most 8 numbers"),
        (["wythoff", "--factor", "3"], "no cap rule"),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, arguments, message):
    ran = cli("discover", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "grundy"),
    [
        ("sub_134", "(0, 1, 0, 1, 2, 3, 2)[n % 7]"),
        ("powers", "n % 3"),
        ("bachet", "n % (k + 1)"),
        ("lasker", "0 if n == 0 else n + (-1, 0, 0, 1)[n % 4]"),
        ("mock_turtles", "2 * n + 1 - terms(n) % 2"),
    ],
)
def test_the_corpus_has_its_grundy_values_found(name, grundy):
    found = corpus(name, grundy=True)
    assert (found.verdict, found.grundy) == ("proved", grundy)
