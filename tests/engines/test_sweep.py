import shlex
from dataclasses import replace
from fractions import Fraction

import pytest
from faults import planted, skipped_digit

from fibnim import limits
from fibnim.api.checking import check, verify
from fibnim.engines.compiler import arrays
from fibnim.engines.exhaustive import pair_rule, pair_sweep, planning, sweep
from fibnim.engines.plan import may_use_theorems
from fibnim.engines.replay import replay
from fibnim.engines.task import Finding
from fibnim.errors import InternalError, LimitExceeded
from fibnim.games.caps import Factor
from fibnim.games.least_win import LeastWins
from fibnim.language.model import Model
from fibnim.language.statement import read_statement
from fibnim.language.written_rule import read_written_rule

TWO = Factor(Fraction(2))
PAIR_RULE = "wins(heap, cap) == (smallest(heap) <= cap)"


def swept(holds, **options):
    (result,) = check(holds, engines=["exhaustive"], jobs=1, **options).results
    return result


@pytest.mark.parametrize(
    ("claim", "factor", "witness"),
    [
        ("gap-equals-lag", "3", {"heap": 5}),
        ("gap-equals-lag", "8", {"heap": 10}),
        ("gap-equals-factor", "5/2", {"heap": 4}),
        ("gap-makes-numeral-unique", "3", {"heap": 8, "d": 2}),
        ("gap-makes-numeral-unique", "8", {"heap": 13, "d": 2}),
    ],
)
def test_smallest_witnesses(claim, factor, witness):
    options = {"engines": ["exhaustive"], "max_heap": 50, "jobs": 1}
    (result,) = verify(factor=factor, claims=[claim], **options).results
    assert (result.verdict, result.witness, result.ok) == ("refuted", witness, True)
    assert result.counterexample.smallest


def test_the_smallest_term_is_not_the_only_winning_opening():
    result = swept("t == smallest(n)", given="t < n and not wins(n - t, reply(t))", max_heap=30)
    assert result.witness == {"n": 17, "t": 4}


@pytest.mark.parametrize(
    ("holds", "options", "witness"),
    [
        ("n != 77777", {}, {"n": 77777}),
        ("wins(n, 1) == (n % 2 == 1)", {"factor": 2}, {"n": 3}),
        ("n**4 < 2**64", {}, {"n": 2**16}),
        ("n * n * n * n * n > 0 and n < 7000", {}, {"n": 7000}),
        ("n != 10**20 + 5", {"ranges": {"n": "10^20.."}}, {"n": 10**20 + 5}),
        ("reply(n) < 100_000", {"rule": "floor(2*t) + 0 * (t % 2)"}, {"n": 50_000}),
        (" or ".join(f"n % 1000 != {i} % 1 + 7" for i in range(200)), {}, {"n": 7}),
        (" and ".join(f"n != {9000 + i}" for i in range(600)), {}, {"n": 9000}),
        ("all(n != 77777 for n in range(10**5))", {}, {}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_first_false_case_is_the_witness(holds, options, witness):
    assert swept(holds, **options).witness == witness


def test_a_checked_verdict_states_its_cases():
    result = swept("n % 2 == 1", given="n % 10 == 3", max_heap=50_000)
    assert (result.verdict, result.decisive.summary) == (
        "checked",
        "n in 1..50,000: 50,000 cases, of which 5,000 met the premise",
    )
    assert (result.decisive.scope["cases"], result.decisive.scope["max_heap"]) == ("50000", "50000")


def test_a_range_that_starts_late_claims_no_heap_below_it():
    scope = swept("n > 100", ranges={"n": "1000.."}, max_heap=50).decisive.scope
    assert scope["ranges"] == {"n": ["1000", "1049"]}
    assert "max_heap" not in scope


def test_a_lowered_bound_is_stated_and_is_the_one_swept(monkeypatch):
    monkeypatch.setattr(planning, "WIDENING_STEPS", 10**7)
    evidence = swept("a + b + c >= 3", max_heap=5000).decisive
    assert evidence.scope["ranges"] == {name: ["1", "200"] for name in "abc"}
    assert (evidence.scope["max_heap"], evidence.scope["cases"]) == ("200", "8000000")
    assert "the bound is lowered to 200" in evidence.summary


def test_a_range_that_was_asked_for_is_never_cut_short():
    with pytest.raises(LimitExceeded, match="cannot be swept"):
        swept("n > 0", ranges={"n": "1..10^20"})


@pytest.mark.parametrize("max_heap", [100, 100_000])
@pytest.mark.parametrize(
    ("holds", "at", "premise"),
    [("gap(n) >= 2", "1", "terms(n) >= 2"), ("n // (n - 77) * 0 == 0", "77", "n - 77 != 0")],
)
def test_an_undefined_value_is_never_skipped(holds, at, premise, max_heap):
    result = swept(holds, max_heap=max_heap)
    assert (result.verdict, result.decisive.scope["undefined_at"]) == ("unknown", {"n": at})
    assert premise in result.decisive.summary
    assert swept(holds, given=premise, max_heap=max_heap).verdict == "checked"


def test_an_undefined_filter_is_not_simplified_away():
    result = swept("all(True for t in range(n) if 1 // 0 > 0)", max_heap=9)
    assert result.decisive.summary == "at n = 1, 1 // 0 is undefined unless 0 != 0"


def test_a_rule_with_a_loop_is_followed_as_far_as_its_steps_allow(monkeypatch):
    monkeypatch.setattr(limits, "RULE_STEPS", 300)
    evidence = swept("wins(n, n)", rule="sum(i % 5 for i in range(t))").decisive
    assert (evidence.verdict, evidence.scope["max_heap"]) == ("checked", "300")


def test_a_rule_whose_digits_end_has_no_numerals_past_them():
    result = swept("largest(n) <= n", rule="3", max_heap=100_000)
    assert (result.verdict, result.decisive.scope["undefined_at"]) == ("unknown", {"n": "5"})


@pytest.mark.parametrize(
    "holds", ["n + q > 0", "smallest(n) + q != 59 or n < 60", "q // (n * q - 6000) < 99"]
)
def test_a_sweep_is_the_same_however_it_is_split(holds, monkeypatch):
    def under(**settings):
        for name, value in settings.items():
            monkeypatch.setattr(arrays if name == "CALL_STEPS" else sweep, name, value)
        return swept(holds, given="n % 3 != 1", ranges={"n": "1..150", "q": "3..50"}).evidence

    whole = under(COMPILE_FROM=10**9)
    assert under(_PLAIN_UNIT_STEPS=333) == whole
    assert under(COMPILE_FROM=0) == whole
    assert under(UNIT_STEPS=1001, CALL_STEPS=47) == whole
    assert under(UNIT_STEPS=48, CALL_STEPS=48) == whole


def test_claims_share_a_sweep_only_where_they_come_to_the_same(monkeypatch):
    ran, run = [], sweep.Sweep.run
    monkeypatch.setattr(sweep.Sweep, "run", lambda s, u: ran.append(s.rule.factor) or run(s, u))
    claims = ["gap-equals-factor", "gap-equals-lag"]
    found = verify(factor=[2, 3], claims=claims, engines=["exhaustive"], max_heap=900, jobs=1)
    assert [each.verdict for each in found.results] == ["checked"] * 3 + ["refuted"]
    assert found.results[2].evidence == found.results[0].evidence
    assert sorted(ran) == [2, 3, 3]


def test_winners_read_from_the_numerals_are_said_to_be():
    result = swept("wins(n, n)", ranges={"n": "10^20.."}, max_heap=10)
    assert (result.verdict, result.decisive.scope["by_theorem"]) == ("checked", True)
    assert "by_theorem" not in swept("wins(n, n)", max_heap=1000).decisive.scope


@pytest.mark.parametrize(
    "holds",
    [
        PAIR_RULE,
        "(q >= smallest(n)) == wins(n, q)",
        "smallest(m) == least_win(m)",
        "misere_wins(n, q) == wins(n - 1, q)",
        "wins(n, q) != (smallest(n) > q)",
        "not wins(n, q) or term(n, 0) < q + 1",
        "wins(n, q) == any(is_tail(t, n) for t in range(1, min(q, 9) + 1)) or q > 9",
        "least_win(n + 1) - smallest(n + 1) == 0 and digit(3) == terms(n) * 0 + 5",
        "misere_wins(n + 1, q) + (not wins(n, q)) == 1",
    ],
)
def test_a_theorem_is_never_checked_by_itself(holds):
    statement = read_statement(holds)
    assert not may_use_theorems(statement, TWO)
    assert not may_use_theorems(read_statement(holds, f"{statement.names[0]} > 5"), TWO)
    with pytest.raises(LimitExceeded, match="the rules alone decide"):
        swept(holds, ranges={statement.names[0]: "10^20.."})


def test_a_refutation_shows_each_side_and_its_command_shows_it_again(cli):
    found = swept(
        "-smallest(n) > -n - 1 and terms(n) < 3", factor="5/2", max_heap=99
    ).counterexample
    assert found.sides == (("terms(n)", "3"), ("3", "3"))
    assert ("numeral of 14", "10 + 3 + 1") in found.working
    ran = cli(*shlex.split(found.command)[1:], "--json", "--jobs", 1, "--engine", "exhaustive")
    assert (ran.code, ran.json["results"][0]["witness"]) == (1, {"n": "14"})


@pytest.mark.parametrize(
    ("case", "cause"), [(9, "does not replay"), (4, "does not replay"), (0, "outside the claim's")]
)
def test_a_suspect_case_that_does_not_replay_is_an_internal_error(case, cause):
    statement = read_statement("n > 5", given="n != 4")
    with pytest.raises(InternalError, match=cause):
        replay("exhaustive", statement, Model(TWO), {"n": case}, {})


def test_a_sweep_that_stops_wrongly_exits_4(cli, monkeypatch):
    monkeypatch.setattr(sweep.Sweep, "run", lambda self, unit: Finding(stopped_at={"n": 3}))
    ran = cli("check", "n > 0", "--engine", "exhaustive", "--jobs", 1)
    assert (ran.code, ran.out) == (4, "")


@pytest.fixture
def sharded(monkeypatch):
    """The pair rule by its own sweep, in shards of this many heaps."""

    def run(heaps, **options):
        with monkeypatch.context() as patch:
            patch.setattr(pair_rule, "NUMBA_FROM", 0)
            patch.setattr(pair_rule, "SHARD_HEAPS", heaps)
            return swept(PAIR_RULE, **options)

    monkeypatch.setattr(pair_rule, "REFERENCE_HEAP", 20)
    return run


@pytest.mark.parametrize("factor", ["1", "2", "43/11"])
def test_the_pair_rules_own_sweep_agrees_with_the_generic_one(sharded, factor):
    options = {"factor": factor, "max_heap": 3000}
    generic = swept(PAIR_RULE, **options)
    assert (generic.verdict, generic.decisive.scope["cases"]) == ("checked", "3000")
    assert [sharded(heaps, **options) for heaps in (10**6, 1000, 77)] == [generic] * 3
    with planted(skipped_digit(10)):
        plain = swept(PAIR_RULE, ranges={"cap": "1..1100", "heap": "1..1100"}, factor=factor)
        missing = Model(Factor(Fraction(factor))).numerals.digit(9)
        assert plain.witness["heap"] > missing
        assert swept(PAIR_RULE, **options).witness == plain.witness
        assert [sharded(n, **options).witness for n in (10**6, 77)] == [plain.witness] * 2


def test_the_reference_solver_sees_24310_positions():
    scopes = [evidence.scope for evidence in swept(PAIR_RULE, max_heap=300).evidence]
    assert [(s["max_heap"], s["cases"]) for s in scopes] == [("300", "300"), ("220", "24310")]


@pytest.mark.parametrize("hides_its_mismatch", [False, True])
def test_a_shard_that_starts_from_a_wrong_state_is_refused(
    sharded, monkeypatch, hides_its_mismatch
):
    honest = pair_sweep.sweep_pair_rule

    def forgetful(rule, numerals, first, last):
        shard = honest(rule, numerals, first, last, stack=() if first == 201 else None)
        return replace(shard, mismatch=None) if hides_its_mismatch else shard

    monkeypatch.setattr(pair_sweep, "sweep_pair_rule", forgetful)
    with pytest.raises(InternalError, match="started from the wrong state"):
        sharded(100, max_heap=500)


@pytest.mark.parametrize("text", ["2*t + 1", "t**2", "3", "t // 3 - 7", "t**4", "fib(t % 5) + 9*t"])
@pytest.mark.parametrize("misere", [False, True])
def test_a_written_rules_compiled_table_is_the_plain_one(monkeypatch, text, misere):
    monkeypatch.setattr(arrays, "_PLAIN_HEAPS", 0)
    monkeypatch.setattr(arrays, "CALL_STEPS", 1000)
    rule, heap = read_written_rule(text), 70_000 if text == "t**4" else 2500
    plain = LeastWins(rule, misere=misere)
    plain.least(heap)
    assert arrays._least_wins.__wrapped__(rule, heap, misere).tolist() == list(plain.table)


def test_an_interrupt_leaves_the_table_of_least_wins_sound():
    class Interrupting(list):
        armed = True

        def append(self, value):
            super().append(value)
            if self.armed and len(table.table) >= 21:
                self.armed = False
                raise KeyboardInterrupt

    table, undisturbed = (LeastWins(Factor(Fraction(2))) for _ in range(2))
    table.table = Interrupting(table.table)
    with pytest.raises(KeyboardInterrupt):
        table.least(100)
    assert list(map(table.least, range(100))) == list(map(undisturbed.least, range(100)))
