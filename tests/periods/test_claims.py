"""Claims about take-and-break games, through `check`."""

import csv
from itertools import count
from pathlib import Path

import pytest

import fibnim
from fibnim.claims.named_games import read_named_game
from fibnim.engines.periods.proving import find_period

GAMES = Path(__file__).with_name("games.toml")
LINES = (Path(__file__).parents[1] / "corpus/octal.tsv").read_text("utf-8").splitlines()
ROWS = list(csv.DictReader((line for line in LINES if line[0] != "#"), delimiter="\t"))


def result_of(holds, given=None, game=GAMES, **options):
    (result,) = fibnim.check(holds, given=given, from_file=game, jobs=1, **options).results
    return result


def by_periods(holds, given=None, **options):
    return result_of(holds, given, engines=["periods"], **options)


@pytest.mark.parametrize(
    ("code", "period", "first"),
    [
        pytest.param(
            *(row["code"], int(row["period"]), int(row["preperiod"])),
            marks=[pytest.mark.slow] * (int(row["preperiod"]) > 200_000 or row["code"] == "0.127"),
        )
        for row in ROWS
    ],
)
def test_each_known_period_holds_from_its_preperiod_and_no_sooner(code, period, first):
    holds, game = f"game_grundy(n + {period}) == game_grundy(n)", f"octal:{code}"
    options = {} if code == "0.77" or first > 200_000 else {"engines": ["periods"]}
    proved = result_of(holds, f"n >= {first}", game, **options)
    assert proved.verdict == "proved"
    (found,) = (each.scope["periods"] for each in proved.evidence if each.engine == "periods")
    assert found == {"game": {"period": period, "preperiod": first, "rise": 0}}
    refuted = result_of(holds, f"n >= {first - 1}", game, **options)
    assert (refuted.verdict, refuted.witness) == ("refuted", {"n": first - 1})


@pytest.mark.parametrize(
    ("true", "false", "witness"),
    [
        ("pins_grundy(n) == kayles_grundy(n)", "pins_grundy(n) == dawson_grundy(n)", {"n": 2}),
        ("pairs_grundy(n) <= 8", "pairs_grundy(n) <= 7", {"n": 27}),
        ("dawson_grundy(n + 86) == dawson_grundy(n + 52)", "dawson_grundy(n) < 9", {"n": 85}),
        ("all_but_grundy(n + 4) == all_but_grundy(n) + 2", "all_but_grundy(n) < 500", {"n": 1000}),
        ("misere_wins(3) and not misere_wins(4)", "misere_wins(n)", {"n": 4}),
        ("kayles_grundy(10**30) == 1", "kayles_grundy(10**30) == 2", {}),
        ("unequal_grundy(1222) == 0", "unequal_wins(1222)", {}),
        ("slow_grundy(n) <= 23", "slow_grundy(n + 200000) <= 2", {"n": 1}),
        (
            "xor(kayles_grundy(a), kayles_grundy(b)) != kayles_grundy(a + b + 2)",
            "xor(kayles_grundy(a), kayles_grundy(b)) != kayles_grundy(a + b + 3)",
            {"a": 1, "b": 2},
        ),
        (
            "any(not dawson_wins(m) for m in count(n))",
            "any(dawson_grundy(m) == 0 and m < 40 for m in count(n))",
            {"n": 39},
        ),
        (
            "7*sum(not few_wins(m) for m in range(n)) <= 2*n + 8",
            "7*sum(not few_wins(m) for m in range(n)) <= 2*n + 7",
            {"n": 3},
        ),
        (
            "sum(few_grundy(m) for m in range(7 * 10**20)) == 9 * 10**20",
            "max(few_grundy(m) for m in range(10**20)) == 4",
            {},
        ),
        ("a < b or few_grundy(a - b) <= 3", "a < b or few_grundy(a - b) <= 2", {"a": 6, "b": 1}),
    ],
)
def test_a_claim_is_decided_with_no_bound(true, false, witness):
    assert by_periods(true).verdict == "proved"
    refuted = by_periods(false)
    assert (refuted.verdict, refuted.witness) == ("refuted", witness)


@pytest.mark.parametrize(
    ("holds", "given"),
    [
        ("{} != 16", "n >= 10**30"),
        ("implies(10**30 - 1 < n, {} != 16)", None),
        ("n < 10**30 or {} != 16", None),
        ("{} != 16", "10**30 <= n < 10**30 + 10**6"),
    ],
)
def test_a_claim_may_start_at_a_distant_heap(holds, given):
    table = find_period(read_named_game(f"{GAMES}:slow")[0]).table
    first = next(n for n in count(10**30) if table.value(n) == 16)
    assert by_periods(holds.format("slow_grundy(n)"), given).witness == {"n": first}
    assert by_periods(holds.format("slow_grundy(n) + 17"), given).verdict == "proved"


def test_a_game_that_is_octal_only_at_first_gets_no_period():
    assert by_periods("almost_grundy(n) <= 8").verdict == "unknown"


def test_a_premise_that_is_never_met_proves_nothing():
    assert by_periods("n < 0", "n >= 99 and kayles_grundy(n) == 6").verdict == "vacuous"


def test_a_heap_that_is_no_position_has_no_value():
    assert by_periods("kayles_grundy(n - 2) >= 0").verdict == "unknown"
    assert by_periods("unequal_grundy(0) == 0").verdict == "unknown"
    assert by_periods("kayles_grundy(n - 1) >= 0 and unequal_grundy(1) == 0").verdict == "proved"


@pytest.mark.slow
def test_a_game_with_no_known_period_is_checked_as_far_as_its_table():
    checked = by_periods("officers_grundy(n) < 512")
    (evidence,) = checked.evidence
    assert (checked.verdict, "--max-heap" in evidence.summary) == ("checked", True)
    assert int(evidence.scope["max_heap"]) > 100_000
    assert by_periods("officers_grundy(n) < 512", ranges={"n": "0..5000"}).verdict == "proved"


@pytest.mark.parametrize(
    ("holds", "code"),
    [
        ("slow_grundy(n + 149459 + 105351) == slow_grundy(n + 105351)", 0),
        ("pins_grundy(10**30) == 2", 1),
        ("a < b or few_grundy(a - b) <= 3", 0),
    ],
)
def test_a_proof_is_stored_and_checked_again(cli, tmp_path, holds, code):
    words = "--from", GAMES, "--engine=periods", "--jobs=1", "--out", tmp_path / "proof"
    assert cli("check", holds, *words).code == code
    assert cli("recheck", tmp_path / "proof").code == 0
