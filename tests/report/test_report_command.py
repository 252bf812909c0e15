"""`fibnim report`: what it writes, and when it will not."""

import errno
import json
import os
import re
import shlex
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fibnim.api import report_survey
from fibnim.api.report_claims import ClaimFile, report_rows
from fibnim.api.report_refusal import _condition
from fibnim.api.reporting import check_report, write_report
from fibnim.claims.files import read_claims
from fibnim.errors import InvalidInput, Refused
from fibnim.games.caps import Factor
from fibnim.report.written import charts
from fibnim.report.written.pictures import pictures

QUICK = ("--factor", 2, "--max-heap", 30, "--engine", "exhaustive", "--jobs", 1)
CERTIFIED = cache(report_survey.certify)


def blank_charts(document, _):
    named = pictures(document)
    every = [named.positions, *named.gaps, named.lengths, named.staircases, named.grundy]
    return {each.path: "<svg/>" for each in every}


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    """The figures, cutoffs and certificates are most of a small report's time."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report_survey, "_CUTOFFS_UP_TO", 2)
    monkeypatch.setattr(report_survey, "certify", lambda found, library: CERTIFIED(found))
    monkeypatch.setattr(charts, "draw_charts", blank_charts)


def claims(**holds):
    entries = (f'[[claim]]\nname = "{name}"\nholds = "{text}"\n' for name, text in holds.items())
    return "format = 1\n" + "".join(entries)


def report_on(cli, holds, *more):
    Path("mine.toml").write_text(claims(mine=holds))
    return cli("report", "mine.toml", "--claim", "mine", *QUICK, *more)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_the_printed_command_writes_the_same_bytes(cli):
    ran = report_on(cli, "n >= 1", "--range", "n=5..20", "--checkpoint", "kept", "--json")
    assert (ran.code, ran.json["written"], ran.json["counts"]) == (0, True, {"checked": 1})
    before = contents("reports")
    lines = Path("reports/README.md").read_text(encoding="utf-8").splitlines()
    command = next(line for line in lines if line.startswith("fibnim report"))
    assert cli(*shlex.split(command)[1:], "--jobs", 1, "--checkpoint", "kept").code == 0
    assert contents("reports") == before


def test_a_surprise_is_refused_and_still_reaches_junit_and_json(cli, copy):
    before = contents(copy)
    ran = report_on(cli, "n < 7", "--out", copy, "--junit", "junit.xml", "--json")
    assert (ran.code, ran.json["ok"], ran.json["written"]) == (1, False, False)
    assert "mine at factor 2: refuted, but it was expected to hold: false at n = 7" in ran.err
    assert "<failure" in Path("junit.xml").read_text()
    assert contents(copy) == before


@pytest.mark.parametrize(
    ("holds", "stated", "lines"),
    [
        ("1 == 2", "", ['expect = "refuted"']),
        ("terms(4) == 1", "", ['refuted_when = "2 * factor <= 5"']),
        ("floor(factor) == factor", "", ['refuted_when = "2 * factor == 5"']),
        ("n >= 1", 'expect = "refuted"', ['expect = "checked"']),
        ("n >= 1", 'refuted_when = "factor == 2"', ['refuted_when = "False"']),
        (
            "n * 0 + terms(4) == 2",
            'expect = "refuted"',
            ['expect = "checked"', 'refuted_when = "factor == 3"'],
        ),
    ],
)
def test_the_refusal_gives_the_lines_that_mend_the_file(cli, holds, stated, lines):
    command = ("report", "mine.toml", "--claim", "mine", "--factor", "5/2", "--factor", 3, *QUICK)
    Path("mine.toml").write_text(claims(mine=holds) + stated)
    ran = cli(*command)
    assert (ran.code, [line.strip() for line in ran.err.splitlines()[-len(lines) :]]) == (1, lines)
    Path("mine.toml").write_text(claims(mine=holds) + "\n".join(lines))
    assert cli(*command).code == 0


@given(st.dictionaries(st.fractions(1, 9, max_denominator=3), st.booleans(), min_size=2))
def test_the_suggested_condition_holds_at_just_the_failing_factors(fails):
    fails[Fraction(7, 5)] = False
    (claim,) = read_claims(claims(mine="n > 0") + f'refuted_when = "{_condition(fails)}"')
    assert {factor: claim.expected(Factor(factor)) == "refuted" for factor in fails} == fails


WITH_A_THEORY = """
format = 1

[define]
"odd(n)" = "n % 2 == 1"
"square(n)" = "n * n"
"twice(value)" = "2 * value"

[[game]]
name = "few"
position = ["heap"]
moves = ["heap - t for t in (1, 2) if t <= heap"]

[[claim]]
name = "odd-squares"
holds = "odd(square(n)) or n < 4"
expect = "refuted"

[[claim]]
name = "few-wins"
holds = "few_wins(n)"
expect = "refuted"
"""


def test_definitions_are_shown_and_drawn_and_their_commands_replay(cli):
    Path("mine.toml").write_text(WITH_A_THEORY)
    command = ("report", "mine.toml", "--claim", "odd-squares", "--claim", "few-wins", *QUICK)
    assert cli(*command, "--factor", 3, "--max-states", 9000).code == 0
    (theory,) = json.loads(Path("reports/report.json").read_text())["theories"]
    drawn = {each["expression"]: each["states"] for each in theory["automata"]}
    assert drawn == {"not few_wins(heap)": 2, "odd(n)": 2, "twice(value) == value_": 2}
    lines = Path("reports/README.md").read_text(encoding="utf-8").splitlines()
    assert lines.count("square(n) = n * n") == 2
    assert "heap - t for t in (1, 2) if t <= heap" in lines
    assert "odd(n)" in Path("reports/figures/automaton-2.svg").read_text(encoding="utf-8")
    *checks, again = (shlex.split(line)[1:] for line in lines if line.startswith("fibnim "))
    replays = [cli(*check, "--jobs", 1, "--json").json["results"][0] for check in checks]
    found = [(each["factor"], each["witness"]["n"]) for each in replays]
    assert found == [("2", "4"), ("3", "4"), (None, "3")]
    assert cli(*again, "--check", "--jobs", 1).code == 0
    assert report_on(cli, "n >= 1").code == 0
    assert not list(Path("reports/figures").glob("automaton-*"))


def test_a_census_that_refuses_stops_the_report(cli, copy, monkeypatch):
    before = contents(copy)
    monkeypatch.setattr("fibnim.engines.census.tally", lambda *_: ({1: 9}, {1: 9}))
    ran = report_on(cli, "n >= 1", "--out", copy)
    assert (ran.code, contents(copy)) == (1, before)
    assert "the least gap should be 2" in ran.err


@pytest.mark.parametrize(
    ("failure", "code"), [(OSError(errno.ENOSPC, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failure_while_writing_leaves_the_last_report(cli, copy, monkeypatch, failure, code):
    before, write = contents(copy), Path.write_bytes

    def write_all_but_the_page(path, content):
        if path.name == "index.html":
            raise failure
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_all_but_the_page)
    assert report_on(cli, "n >= 1", "--out", copy).code == code
    assert contents(copy) == before
    assert sorted(path.name for path in copy.parent.iterdir()) == ["mine.toml", "report"]


def test_an_undecided_result_is_written_and_flagged_first(cli):
    ran = report_on(cli, "gap(n) >= 1")
    assert ran.code == 3
    assert "mine at factor 2: unknown" in ran.out
    opening = Path("reports/README.md").read_text(encoding="utf-8").splitlines()[2]
    assert opening.startswith("> **This report is incomplete.** Not decided: [mine]")
    assert json.loads(Path("reports/report.json").read_text())["ok"] is False
    assert cli("report", "--check", "--jobs", 1).code == 3


def test_check_reads_the_claim_file_again(cli):
    assert report_on(cli, "n >= 1").code == 0
    Path("mine.toml").write_text(claims(mine="n < 7"))
    checked = check_report(jobs=1)
    assert checked.exit_code == 1
    assert 'report.json: results > mine at factor 2 > verdict: stored "checked", now "refuted"' in (
        checked.differences
    )
    with pytest.raises(Refused, match="false at n = 7"):
        write_report("mine.toml", claims="mine", factor=2, max_heap=30, jobs=1)


def test_writing_again_drops_old_figures_and_keeps_other_files(cli, copy):
    (copy / "figures" / "own.svg").write_text("<svg/>")
    (copy / "report.json").write_text("")
    assert report_on(cli, "n >= 1", "--out", copy).code == 0
    assert not (copy / "figures" / "gaps-3.svg").exists()
    assert (copy / "figures" / "own.svg").exists()


@pytest.mark.parametrize("others", [["README.md"], ["README.md", "report.json"]])
def test_someone_elses_folder_is_left_alone(cli, others):
    for name in others:
        Path(name).write_text("{}")
    ran = cli("report", "--out", ".")
    assert (ran.code, Path("README.md").read_text()) == (2, "{}")
    assert "name a new or empty folder" in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.toml"], "cannot read absent.toml"),
        (["--claim", "pair-rul"], "did you mean 'pair-rule'"),
        (["--factor", "1..101"], "at most 100 factors"),
        (["--factor", "-2"], "below 1"),
        (["--max-heap", "-5"], "at least 1"),
        (["--range", "heap=1..5"], "--range applies to"),
        (["--claim", "pair-rule", "--range", "n=1..5"], "'n'"),
    ],
)
def test_bad_input_is_refused(cli, arguments, message):
    ran = cli("report", *arguments)
    assert (ran.code, Path("reports").exists()) == (2, False)
    assert message in ran.err


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ([None], {}),
        ([True], {}),
        ([], {"out": None}),
        ([], {"claims": 5}),
        ([], {"claims": []}),
        ([], {"checkpoint": True}),
        ([], {"claims": [["pair-rule"]]}),
        ([], {"progress": True}),
    ],
)
@pytest.mark.parametrize("function", [write_report, check_report])
def test_a_bad_argument_is_invalid_input(function, files, options, copy):
    with pytest.raises(InvalidInput):
        function(*files, **{"out": copy, **options})


def names(files, chosen):
    rows, _ = report_rows([ClaimFile("a.toml", None, text) for text in files], chosen, None, {})
    return {row.claim.name: str(row.claim.statement) for row in rows if row.shown}


def test_claims_of_one_name_are_told_apart():
    one, other = claims(**{"pair-rule": "n > 0"}), claims(**{"pair-rule": "n > -1"})
    assert names([one, other, one], ["pair-rule"]) == {
        "pair-rule": "wins(heap, cap) == (smallest(heap) <= cap)",
        "pair-rule (a.toml)": "n > 0",
        "pair-rule (a.toml, 2)": "n > -1",
    }


def test_claim_picks_from_a_file_or_else_keeps_it_whole():
    file = claims(one="n > 0", two="n > -1")
    assert list(names([file], ["two"])) == ["two"]
    assert list(names([file], ["zeckendorf"])) == ["zeckendorf", "one", "two"]
    assert {"pair-rule", "one", "two"} < set(names([file], None))


def test_a_range_leaves_the_unnamed_catalogue_alone():
    file = ClaimFile("a.toml", None, claims(mine="heap > 0"))
    rows, _ = report_rows([file], None, None, {"heap": (5, 9)})
    assert rows[0].claim.statement.domain == "heap >= 1, cap >= 1"
    assert rows[-1].claim.statement.domain == "heap in 5..9"


@pytest.mark.parametrize("name", ["README.md", "index.html", "report.json", "figures/gaps-3.svg"])
def test_an_edited_file_is_refused_before_the_work(cli, copy, monkeypatch, name):
    (copy / name).write_text((copy / name).read_text("utf-8").replace("factor", "Factor"), "utf-8")
    before = contents(copy)
    monkeypatch.setattr("fibnim.api.reporting.run_rows", None)
    ran = report_on(cli, "n >= 1", "--out", copy)
    assert (ran.code, contents(copy)) == (2, before)
    assert f"{Path(name).name} was changed" in ran.err


def test_a_false_claim_is_told_before_the_catalogue_is_run(cli, monkeypatch):
    monkeypatch.setattr(report_survey, "take_survey", None)
    Path("mine.toml").write_text(claims(mine="n < 7"))
    ran = cli("report", "mine.toml", "--factor", 2, "--jobs", 1, "--json")
    assert (ran.code, [result["claim"] for result in ran.json["results"]]) == (1, ["mine"])


@pytest.mark.parametrize(
    ("holds", "has_factor"), [("n * n >= n", False), ("n % 7 < 6", False), ("terms(n) > 0", True)]
)
def test_the_files_alone_speak_of_factors_only_if_they_have_them(cli, holds, has_factor):
    Path("mine.toml").write_text(claims(mine=holds) + 'expect = "refuted"' * ("%" in holds))
    command = ("report", "mine.toml", "--no-catalogue", "--max-heap", 30, "--factor", 2)
    assert cli(*command, "--jobs", 1).code == 0
    for name in ("README.md", "index.html"):
        page = Path("reports", name).read_text("utf-8").replace(" --factor 2 --max-heap", "")
        assert bool(re.search("factor|Fibonacci", page)) == has_factor
        assert "census" not in page
    assert cli("report", "--check", "--jobs", 1).code == 0


def test_no_catalogue_needs_a_file(cli):
    ran = cli("report", "--no-catalogue")
    assert (ran.code, "name a claim file" in ran.err) == (2, True)


@pytest.mark.parametrize("backend", ["module://matplotlib_inline.backend_inline", "inline"])
def test_the_figures_need_no_backend(written, backend):
    code = (
        "import json, sys; from fibnim.report.written.figures import draw_figures; "
        "print(len(draw_figures(json.load(open(sys.argv[1])))))"
    )
    command = [sys.executable, "-c", code, written / "report.json"]
    ran = subprocess.run(command, env=os.environ | {"MPLBACKEND": backend}, capture_output=True)
    assert ran.stdout.strip() == b"6", ran.stderr
