"""The counting engine's verdicts: known ones, and random claims against a sweep."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fibnim
from fibnim.claims.claim import Claim
from fibnim.claims.verdicts import Verdict
from fibnim.engines.automata.predicates import checked_predicate
from fibnim.engines.counting.engine import CountingEngine
from fibnim.engines.engine import Declined, Effort, OneRule, Question
from fibnim.errors import Undecided, Undefined
from fibnim.games.caps import Factor
from fibnim.kernel.automata.numerals import numeral_system
from fibnim.kernel.replay import judge
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.statement import read_statement
from fibnim.language.theory import PRELUDE

WORD = PRELUDE.define("f(i)", "is_tail(1, i)").define(
    "same(i, j, n)", "all(f(i + t) == f(j + t) for t in range(n))"
)
BLOCKS = "sum(1 for i in range({}) if not any(same(i, j, n) for j in range(i)))"


def decided(holds, premise=None, factor=2, ranges=None):
    claim = Claim("claim", read_statement(holds, premise, ranges, WORD))
    question = Question(claim, OneRule(Factor(Fraction(factor))), Effort(100, 10))
    (task,) = CountingEngine().plan(question, [])
    return task.call()


@pytest.mark.parametrize(
    ("holds", "premise", "factor"),
    [
        ("terms(a + b) <= terms(a) + terms(b)", None, 1),
        ("terms(a + b) <= terms(a) + terms(b)", None, 2),
        ("terms(n + 1) <= terms(n) + 1", None, 8),
        ("terms(n) == 1 + terms(n - largest(n))", None, 4),
        ("terms(2*n) == terms(n) and terms(2*n + 1) == terms(n) + 1", None, 1),
        ("terms(n) == terms(n // 2) + n % 2", None, 1),
        ("terms(fib(2*k + 1) - 1) == k", None, 2),
        ("terms(2**k - 1) == k", None, 1),
        ("terms(3*fib(k)) == 2", "k >= 4", 2),
        ("terms(n) <= (k - 1) // 2", "n < fib(k)", 2),
        ("not terms(n) == terms(n + 1) == terms(n + 2) == terms(n + 3)", None, 2),
        ("any(terms(n + i) != terms(n) for i in range(1, 4))", None, 2),
        ("all(terms(n - t) >= terms(n) - terms(t) for t in range(n))", None, 2),
        ("terms(a + c) <= terms(b) + terms(c)", "terms(a) <= terms(b)", 2),
        ("terms(n + 1) <= c + 1", "terms(n) == c", 2),
        ("sum(1 for t in range(1, n + 1) if not wins(n - t, 2*t)) <= terms(n)", None, 2),
        (BLOCKS.format("3*n + 1") + " == n + 1", None, 2),
        ("sum(1 for n in range(1, 2**k + 1) if xor(n, 2*n, 3*n) == 0) == fib(k + 2)", None, 2),
        ("sum(terms(n) for n in range(2**k)) == k * 2**k // 2", None, 1),
        ("sum(i**3 for i in range(n + 1)) == sum(i for i in range(n + 1))**2", None, 2),
        ("fib(k + 1)*fib(k - 1) - fib(k)**2 == (-1)**k", "k >= 1", 2),
        ("fib(j + k + 1) == fib(j + 1)*fib(k + 1) + fib(j)*fib(k)", None, 2),
        ("digit(k) == digit(k - 1) + digit(k - 6)", "k >= 8", 4),
        ("sum(terms(n) for n in range(1, 10**17)) == 2252639041804718029", None, 2),
    ],
)
def test_true_claims_are_proved(holds, premise, factor):
    assert decided(holds, premise, factor).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("holds", "premise", "factor", "witness"),
    [
        ("terms(n) <= 20", None, 2, {"n": 433_494_436}),
        ("terms(n) <= 300", None, 1, {"n": 2**301 - 1}),
        ("terms(a + b) <= terms(a) + terms(b)", None, "5/2", {"a": 7, "b": 7}),
        ("terms(m) + terms(n) <= terms(m + n) + 14", None, 2, {"m": 1, "n": 1_346_268}),
        ("terms(fib(2*k + 1) - 1) == min(k, 40)", None, 2, {"k": 41}),
        ("not terms(n) == terms(n + 1) == terms(n + 2)", "n > 10**9", 2, {"n": 1_000_000_003}),
        ("digit(k) == digit(k - 1) + digit(k - 6)", "k >= 7", 4, {"k": 7}),
        (BLOCKS.format("n + 40") + " == n + 1", None, 2, {"n": 89}),
        ("sum(terms(n) for n in range(1, 10**17)) == 5", None, 4, {}),
    ],
)
def test_false_claims_are_refuted_at_their_least_case(holds, premise, factor, witness):
    found = decided(holds, premise, factor).counterexample
    assert (found.witness, found.smallest) == (witness, True)


def test_a_false_sum_shows_its_value():
    found = decided("sum(terms(n) for n in range(1, 10**17)) == 5").counterexample
    assert [value for _, value in found.sides] == ["2252639041804718029", "5"]


def test_ranges_bound_the_claim():
    holds = "terms(abs(n)) <= 20"
    assert decided(holds, ranges={"n": (-99, 433_494_435)}).verdict is Verdict.PROVED
    refuted = decided(holds, ranges={"n": (-433_494_437, 5)})
    assert refuted.counterexample.witness == {"n": -433_494_436}


@pytest.mark.parametrize(
    "holds",
    ["terms(10**9 - n) <= 50", "sum(smallest(abs(n - 10**12)) for n in range(10**17)) >= 0"],
)
def test_a_far_undefined_value_is_not_skipped(holds):
    assert decided(holds).found_undefined


def test_a_premise_with_no_case_proves_nothing():
    assert isinstance(decided("terms(n) <= 1", "terms(n + 1) > terms(n) + 1"), Declined)


def test_a_proof_is_stored_and_rechecked(cli, tmp_path):
    claims = tmp_path / "claims.toml"
    texts = [
        "terms(a + b) <= terms(a) + terms(b)",
        "2*sum(i for i in range(n)) == n*(n - 1)",
        "sum(least_win(n) for n in range(1, 23416728348467686)) == 842043391019219959",
        "sum(terms(n) for n in range(10**30)) == 5",
    ]
    entries = (f'[[claim]]\nname = "c{n}"\nholds = "{text}"\n' for n, text in enumerate(texts))
    claims.write_text("format = 1\n" + "".join(entries))
    ran = cli(
        "check", claims, "--engine", "automata", "--jobs", 1, "--out", tmp_path / "p", "--json"
    )
    verdicts = ["proved", "proved", "proved", "refuted"]
    assert [result["verdict"] for result in ran.json["results"]] == verdicts
    again = cli("recheck", tmp_path / "p", "--json").json
    assert (again["ok"], [result["verdict"] for result in again["results"]]) == (True, verdicts)


def test_a_huge_sum_is_proved_at_default_settings():
    holds = "sum(1 for n in range(1, 2**30 + 1) if xor(n, 2*n, 3*n) == 0) == 2178309"
    (result,) = fibnim.check(holds, jobs=1).results
    assert result.verdict is Verdict.PROVED


counts = st.sampled_from(
    [
        *(f"terms({heap})" for heap in ("a", "b", "a + b", "a + 1", "2*a", "a - b", "a // 2")),
        *("index(smallest(a))", "index(largest(b))", "(a % 2)", "min(terms(a), 2)"),
        "sum(1 for t in range(1, a) if not wins(a - t, reply(t)))",
    ]
)
sides = st.builds("{}*{} + {}".format, st.integers(1, 2), counts, st.integers(0, 3))
operators = st.sampled_from(["<=", "<", "==", "!=", ">="])
atoms = st.builds("terms(a + b) {} {} + {}".format, operators, sides, counts) | st.builds(
    "{} {} terms(a) + {}".format, sides, operators, counts
)
claims = atoms | st.builds("({}) {} ({})".format, atoms, st.sampled_from(["or", "and"]), atoms)


@settings(max_examples=25)
@given(claims, st.sampled_from([None, "a >= b", "wins(a, 1)"]), st.sampled_from([1, 2]))
def test_random_claims_agree_with_a_sweep(holds, premise, factor):
    statement = read_statement(holds, premise)
    holds_at, first = judge(statement, Model(Factor(Fraction(factor)))), None
    for values in product(range(1, 35), repeat=len(statement.names)):
        case = dict(zip(statement.names, values, strict=True))
        try:
            fails = holds_at(case) is False
        except Undefined:
            fails = True
        if fails:
            first = values
            break
    outcome = decided(holds, premise, factor)
    if first is not None:
        assert outcome.verdict is Verdict.REFUTED or outcome.found_undefined
        if outcome.counterexample and outcome.counterexample.smallest:
            assert tuple(outcome.counterexample.witness.values()) <= first


WYTHOFF_MOVES = [
    "sum(1 for t in range(1, a + 1) if not wythoff_wins(a - t, b))"
    " + sum(1 for t in range(1, b + 1) if not wythoff_wins(a, b - t))"
    " + sum(1 for t in range(1, min(a, b) + 1) if not wythoff_wins(a - t, b - t))",
    "sum(1 for x in range(a + 1) for y in range(b + 1) if (x < a or y < b)"
    " and (x == a or y == b or a - x == b - y) and not wythoff_wins(x, y))",
]


@pytest.mark.parametrize("moves", WYTHOFF_MOVES)
@pytest.mark.parametrize(("most", "witness"), [(3, None), (2, {"a": 2, "b": 2})])
def test_wythoffs_game_has_at_most_three_winning_moves(moves, most, witness):
    (result,) = fibnim.check(f"{moves} <= {most}", engines=["automata"], jobs=1).results
    assert (result.verdict.value, result.witness) == ("refuted" if witness else "proved", witness)


@pytest.mark.parametrize("compared", ["== 2", "!= 3", "<= 2", "> 3", ">= 1"])
@pytest.mark.parametrize(
    "count",
    [
        "sum(1 for t in range(2, n) if is_digit(t))",
        "sum(t % 3 for t in range(n // 4))",
        "2 * sum(t == 9 for t in range(n)) + sum(is_digit(t) for t in range(-3, n - 20))",
    ],
)
def test_a_count_against_a_constant_is_first_order(count, compared):
    tree, rule = parse(f"{count} {compared}"), Factor(Fraction(2))
    found = checked_predicate(tree, ["n"], rule)
    word = numeral_system(found.numeration).word
    for n in range(40):
        assert found.automaton.accepts(word([n])) == evaluate(tree, Model(rule), {"n": n})


def test_a_long_sum_with_negative_terms_is_no_count():
    with pytest.raises(Undecided, match="may be negative"):
        fibnim.automaton("sum(t % 3 - 1 for t in range(n)) <= 0")


@pytest.mark.parametrize(
    ("holds", "spec", "witness"),
    [
        ("terms(a + b) <= terms(a) + terms(b)", "base:3", None),
        ("terms(a + b) <= terms(a) + terms(b)", "pell", None),
        ("terms(n) <= 9", "base:3", {"n": 242}),
        ("terms(n) <= 100", "base:10", {"n": 3 * 10**11 - 1}),
        ("not terms(n) == terms(n + 2) == terms(n + 4)", "base:4", None),
        ("not 4 == terms(n) == terms(n + 2) == terms(n + 4)", "base:3", {"n": 20}),
        ("sum(terms(n) for n in range(3**k)) == k * 3**k", "base:3", None),
    ],
)
def test_counts_in_any_numeration(holds, spec, witness):
    (result,) = fibnim.check(holds, numeration=spec, engines=["automata"], jobs=1).results
    assert (result.verdict.value, result.witness) == ("refuted" if witness else "proved", witness)


def test_a_reply_that_cancels_still_needs_a_value():
    claim, rule = "sum(1 for i in range(n)) + 0*reply(n) == n", "2*t + 0//(t - 10**9)"
    (result,) = fibnim.check(claim, rule=rule, engines=["automata"], jobs=1).results
    assert result.verdict == "unknown"
