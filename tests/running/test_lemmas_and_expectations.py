"""What the claims of one file may take from each other, and what is expected of each."""

import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import fibnim
from fibnim.claims.files import read_claims
from fibnim.engines.evaluation import EvaluationEngine
from fibnim.games.caps import Factor
from fibnim.running.executors import Workers
from fibnim.running.lineup import Stage
from fibnim.running.rows import select_rows
from fibnim.running.runner import Settings, run_rows

QUICK = {"max_heap": 200, "samples": 10, "jobs": 1}


def claim_file(*claims, define=""):
    return f"format = 1\n{define}\n" + "".join(f"[[claim]]\n{claim}\n" for claim in claims)


@pytest.fixture
def written(tmp_path):
    def write(*claims, **more):
        (tmp_path / "mine.toml").write_text(claim_file(*claims, **more))
        return tmp_path / "mine.toml"

    return write


class Listener:
    def __init__(self):
        self.offered = {}

    def plan(self, question, earlier):
        names = [lemma.goal.name for lemma in question.lemmas]
        self.offered[question.claim.name, str(question.rule)] = names
        return []


@pytest.mark.parametrize("jobs", [1, 2])
def test_only_earlier_theorems_at_the_same_factor_are_offered(jobs):
    text = claim_file(
        'name = "true"\nholds = "1 == 1"',
        'name = "false"\nholds = "1 == 2"',
        'name = "open"\nholds = "n == n"',
        'name = "at-two"\nholds = "is_digit(5)"',
        'name = "listed"\nholds = "2 == 2"\nfactors = [3]',
        'name = "other-game"\nholds = "nim_wins(1)"',
        'name = "unrelated"\nholds = "wythoff_wins(1, 1)"',
        'name = "asks"\nholds = "n > 0 or nim_wins(n) or wins(n, 1)"\nuses = ["at-two", "open"]',
        'name = "later"\nholds = "3 == 3"',
    )
    rules, listener = [Factor(Fraction(2)), Factor(Fraction(3))], Listener()
    rows, _ = select_rows(read_claims(text, origin="mine.toml"), rules, chosen=True)
    settings = Settings(max_heap=10, samples=1, workers=Workers(jobs))
    stages = [Stage("evaluation", EvaluationEngine), Stage("it", lambda: listener, (), True)]
    run = run_rows(rows, settings, engines=stages)
    assert listener.offered["asks", "2"] == ["at-two", "true", "other-game"]
    assert listener.offered["asks", "3"] == ["true", "listed", "other-game"]
    assert len(run.notes) == 3


SQUARES = '[define]\n"S(n)" = "0 if n == 0 else S(n - 1) + 2*n - 1"'
LEMMA = 'name = "square"\nholds = "S(n) == n*n"\nrange = { n = "0.." }'
USER = 'name = "product"\nholds = "S(a*b) == S(a) * S(b)"'


def test_a_claim_that_is_picked_still_has_its_lemmas(written):
    path = written(LEMMA, USER, define=SQUARES)
    (result,) = fibnim.check_file(path, claims=["product"], **QUICK).results
    assert (result.claim, result.verdict) == ("product", "proved")
    assert result.decisive.scope["lemmas"] == ["square"]
    (alone,) = fibnim.check_file(written(USER, define=SQUARES), **QUICK).results
    assert alone.verdict == "checked"


def test_a_lemma_is_used_only_within_its_range(written):
    path = written(
        'name = "small"\nholds = "n < 10**9"\nrange = { n = "1..50" }',
        'name = "all"\nholds = "n * n < 10**18"\nuses = ["small"]',
    )
    small, every = fibnim.check_file(path, engines=["exhaustive", "induction"], **QUICK).results
    assert small.verdict == "proved"
    assert every.verdict != "proved"


@pytest.mark.parametrize(
    ("claims", "define", "line"),
    [
        (['name = "a"\nholds = "n > 0"\nuses = ["b"]'], "", 3),
        (['name = "a"\nholds = "n > 0"', 'name = "b"\nholds = "n > 0"\ninduct = "m"'], "", 6),
        (['name = "a"\nholds = "f(n, n) > 0"'], '[define]\n"f(n)" = "n"', 4),
        (['name = "a"\nholds = "n > 0"'], '[define]\n"f(n)" = "g(n)"\n"g(n)" = "f(n)"', 3),
        (['name = "a"\nholds = "n > 0"'], '[define]\n"f(n)" = "n"\n"g(n)" = "f()"', 4),
    ],
)
def test_bad_input_is_refused_with_its_line(cli, written, claims, define, line):
    ran = cli("check", written(*claims, define=define))
    assert (ran.code, ran.out) == (2, "")
    assert f"mine.toml: line {line}, " in ran.err


def test_picking_a_claim_that_is_not_there_is_an_error(cli, written):
    assert cli("check", written(LEMMA, define=SQUARES), "--claim", "sqare").code == 2
    assert cli("check", "n > 0", "--claim", "square").code == 2


def test_definitions_come_from_a_file_and_the_command_line(cli, written):
    path = written(define=SQUARES)
    ran = cli("check", "T(5) == 30", "--from", path, "--define", "T(n) = S(n) + n", "--json")
    (result,) = ran.json["results"]
    assert (result["verdict"], len(result["definitions"])) == ("proved", 2)


def test_a_users_expectation_is_not_lowered_for_an_odd_rule(written):
    path = written('name = "a"\nholds = "wins(n, n)"\nexpect = "proved"')
    run = fibnim.check_file(path, rule="t % 3", **QUICK)
    assert (run.results[0].expected, run.results[0].verdict) == ("proved", "checked")
    assert run.exit_code == 1


def test_it_is_lowered_for_the_chosen_engines_only_with_a_note(written):
    path = written('name = "mine"\nholds = "wins(n, n)"\nexpect = "proved"')
    run = fibnim.check_file(path, engines=["exhaustive"], **QUICK)
    assert (run.results[0].expected, run.exit_code) == ("checked", 0)
    assert [note for note in run.notes if "lowered" in note and "mine" in note]


def test_a_strategy_needs_values_only_as_far_as_its_loop_goes():
    take = "smallest(heap) if any(smallest(heap - t) >= 1 for t in range(heap + 1)) else 0"
    (result,) = fibnim.check_strategy(take, **QUICK).results
    assert result.verdict in ("checked", "proved")


def test_threads_keep_their_own_proofs():
    start = threading.Barrier(2)

    def verdict(extra):
        start.wait()
        run = fibnim.check(f"smallest(n) <= largest(n) + {extra}", engines=["induction"], jobs=1)
        return run.results[0].verdict

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(verdict, range(4))) == ["proved"] * 4


def test_too_many_results_are_refused_at_once(written):
    path = written(*(f'name = "c{k}"\nholds = "n > -{k}"' for k in range(101)))
    with pytest.raises(fibnim.LimitExceeded, match="100,000 results"):
        fibnim.check_file(path, factor="1..1000")


@pytest.mark.parametrize(
    "options",
    [
        {"engines": 5},
        {"progress": True},
        {"lean": "no"},
        {"checkpoint": True},
        {"scheduler": 5},
        {"out": True},
        {"define": 5},
        {"from_file": 5},
        {"on_claim": 5},
        {"ranges": 5},
    ],
)
def test_an_option_of_the_wrong_type_is_bad_input(options):
    with pytest.raises(fibnim.InvalidInput):
        fibnim.check("n > 0", **options)


@pytest.mark.parametrize("name", ["phi", "inf"])
def test_a_variable_that_looks_like_a_constant_gets_a_warning(name):
    run = fibnim.check(f"{name} >= 1", engines=["exhaustive"], **QUICK)
    assert run.ok
    assert [note for note in run.notes if name in note]


def test_a_witness_of_a_closed_claim_is_shown():
    holds = "any(a * a + b * b == 5525 for a in count(10) for b in range(a))"
    (result,) = fibnim.check(holds, **QUICK).results
    assert (result.verdict, result.decisive.scope["found"]) == ("proved", {"a": "55", "b": "50"})
