"""How far sweeps go, and what they make of recursion and of searches with no end."""

import pytest

from fibnim import limits
from fibnim.api.checking import check, check_file
from fibnim.engines.compiler.boxes import boxes_between, cases_from, leading_box, size_of
from fibnim.engines.exhaustive import planning
from fibnim.running import runner

G = {"G(n)": "0 if n == 0 else n - G(G(n - 1))"}


def swept(holds, **options):
    (result,) = check(holds, engines=["exhaustive"], jobs=1, **options).results
    return result


def listed(box):
    return [tuple(case.values()) for case in cases_from(box, 0)]


def test_leading_boxes_make_up_any_run_of_cases():
    box = {"a": (1, 3), "b": (0, 2), "c": (-1, 2)}
    for first in range(size_of(box)):
        for end in range(first + 1, size_of(box) + 1):
            cases = []
            while (done := first + len(cases)) < end:
                cases += listed(leading_box(box, done, end - done))
            assert cases == listed(box)[first:end]


def test_the_boxes_between_two_make_up_the_difference():
    inner, outer = {"a": (1, 2), "b": (0, 1), "c": (3, 3)}, {"a": (1, 4), "b": (0, 1), "c": (3, 5)}
    added = [case for box in boxes_between(inner, outer) for case in listed(box)]
    assert sorted(added + listed(inner)) == listed(outer)


@pytest.mark.parametrize(
    ("holds", "options", "witness"),
    [
        ("fib(k + 1) % 100 != 0", {}, {"k": 149}),
        ("digit(k) < 10**60", {}, {"k": 287}),
        ("digit(k) % 1009 != 0", {"factor": 3}, {"k": 3622}),
        ("a * b != 9973 * 9967", {}, {"a": 9967, "b": 9973}),
        ("all(t != 2 or n != 900_000 for t in range(smallest(n) + 2))", {}, {"n": 900_000}),
        ("G(n) < 6000", {"define": G}, {"n": 9708}),
        ("all(i != 1000 or n != 100 for i in count())", {}, {"n": 100}),
        ("all(i >= 0 for i in count()) if n < 200_000 else False", {}, {"n": 200_000}),
        ("digit(k) < 10**60", {"ranges": {"k": "62943..62943"}}, {"k": 62943}),
        (
            "implies(s < t < n and not wins(n - s, 2*s) and not wins(n - t, 2*t), t < 1000*s)",
            {},
            {"n": 3585, "s": 1, "t": 1001},
        ),
    ],
)
def test_counterexamples_past_the_estimated_box_are_found(holds, options, witness):
    assert swept(holds, **options).witness == witness


@pytest.mark.parametrize(
    ("holds", "options", "ranges"),
    [
        ("fib(k + 2) == digit(k)", {}, {"k": ["0", "5000"]}),
        ("fib(k + 2) == digit(k)", {"max_heap": 70}, {"k": ["0", "70"]}),
        ("a + b > 1", {}, {"a": ["1", "10000"], "b": ["1", "10000"]}),
        ("G(n) == shift(n) - n", {"define": G}, {"n": ["1", "1000000"]}),
        ("any(is_digit(m) for m in count(n))", {"max_heap": 900}, {"n": ["1", "900"]}),
        ("nim_wins(a, a, 5)", {}, {"a": ["1", "1500"]}),
    ],
)
def test_the_bound_that_is_stated_is_the_one_swept(holds, options, ranges):
    evidence = swept(holds, **options).decisive
    assert (evidence.verdict, evidence.scope["ranges"]) == ("checked", ranges)
    assert evidence.scope["max_heap"] == min(high for _, high in ranges.values())
    box = {name: tuple(map(int, ends)) for name, ends in ranges.items()}
    assert int(evidence.scope["cases"]) == size_of(box)


def test_a_sweep_that_runs_out_of_steps_counts_only_whole_boxes(monkeypatch):
    monkeypatch.setattr(planning, "WIDENING_STEPS", 5_000_000)
    scope = swept("a + b > 1", given="a < b").decisive.scope
    bound = int(scope["max_heap"])
    assert 1000 < bound < 10_000
    assert (int(scope["cases"]), int(scope["met_premise"])) == (bound**2, bound * (bound - 1) // 2)


@pytest.mark.parametrize(
    ("holds", "first"),
    [
        ("all(i + n > 0 for i in count())", "1"),
        ("any(n == 2*i or n < 500 for i in count())", "501"),
        ("any(i*j == n + 1 for i in count(2) for j in count(2)) or n < 3", "1"),
    ],
)
def test_a_search_in_vain_is_neither_checked_nor_refuted(holds, first):
    (result,) = check(holds, engines=["exhaustive", "search"], max_heap=600, jobs=1).results
    assert [each.verdict for each in result.evidence] == ["unknown", "unknown"]
    assert result.evidence[0].scope["unsettled_at"] == {"n": first}


def test_a_witness_is_shown():
    scope = swept("any(m*m > n + 20 for m in count())", max_heap=50).decisive.scope
    assert scope["found"] == {"n": "1", "m": "5"}


def test_a_definition_that_does_not_descend_has_no_value():
    result = swept("f(n) >= 0", define={"f(n)": "f(n + 1) if n == 7777 else 0"})
    assert (result.verdict, result.decisive.scope["undefined_at"]) == ("unknown", {"n": "7777"})


def test_shared_heaps_are_tabulated():
    result = swept(
        "shared_wins(q, a, 0) == wins(a, q) and shared_wins(q, a, a) == False", max_heap=300
    )
    assert (result.verdict, result.decisive.scope["max_heap"]) == ("checked", "300")


def test_a_files_open_claim_is_widened_and_keeps_one_sweep(tmp_path, monkeypatch):
    path = tmp_path / "claims.toml"
    path.write_text('format = 1\n[[claim]]\nname = "a"\nholds = "a * b != 1999 * 1997"\n')
    whole = runner.lineup

    def sweeps_alone(*arguments, **options):
        return [stage for stage in whole(*arguments, **options) if stage.name == "exhaustive"]

    monkeypatch.setattr(runner, "lineup", sweeps_alone)
    (result,) = check_file(path, jobs=1).results
    assert [each.counterexample.witness for each in result.evidence] == [{"a": 1997, "b": 1999}]


def test_a_failure_deep_in_a_table_is_replayed(monkeypatch):
    monkeypatch.setattr(limits, "CASE_STEPS", 3000)
    (result,) = check("G(n) != 6000", define=G, engines=["exhaustive"], jobs=1).results
    assert (result.verdict, dict(result.counterexample.witness)) == ("refuted", {"n": 9708})


@pytest.mark.parametrize(
    "spellings",
    [
        [
            ("wins(n, q) == (smallest(n) <= q)", None),
            ("(not wins(n, q)) != (q >= smallest(n))", None),
        ],
        [
            ("wins(n - t, reply(t))", "t < n <= 3*t"),
            ("wins(n - t, t + t)", "not (t >= n or 3*t < n)"),
        ],
    ],
)
def test_respellings_get_the_same_bounds(spellings):
    one, other = (swept(holds, given=given, max_heap=3000).decisive for holds, given in spellings)
    assert one.scope == other.scope
    assert one.scope["max_heap"] == "3000"
