"""`report --check`: what it notices, what it lets pass, and what it cannot open."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

from fibnim import check_report
from fibnim.report.written.differences import edits, fact_differences
from fibnim.report.written.stored import read_report


def differences(stored, fresh):
    return fact_differences(stored, fresh, lambda one, other: False)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def evidence(document, result, engine):
    return next(e for e in document["results"][result]["evidence"] if e["engine"] == engine)


def leaves(value, place=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*place, key))
    else:
        yield place


def test_a_fresh_report_passes_under_its_own_settings_however_it_is_laid_out(cli, copy, document):
    (copy / "report.json").write_text(json.dumps(document, indent=4, sort_keys=True))
    before = {path: path.read_bytes() for path in copy.rglob("*.*")}
    ran = cli("report", "--check", "--out", copy, "--jobs", 1)
    assert (ran.code, ran.err) == (0, "")
    assert "agrees with this run" in ran.out
    assert "the report's own copy was checked" in ran.out
    assert before == {path: path.read_bytes() for path in copy.rglob("*.*")}


def test_each_difference_is_named(cli, copy):
    edit(copy / "report.json", '"least_gap_count": 379', '"least_gap_count": 380')
    edit(copy / "report.json", '"witness": {"heap": "5"}', '"witness": null')
    edit(copy / "report.json", '"ranges": {"n": ["1", "40"]}', '"ranges": 7')
    ran = cli("report", "--check", "--out", copy, "--jobs", 1, "--max-heap", 61, "--json")
    found = "\n".join(ran.json["differences"])
    assert (ran.code, ran.json["ok"], ran.json["written"]) == (1, False, False)
    assert "census > rows > factor 3 > least_gap_count: stored 380, now 379" in found
    assert 'gap-equals-lag at factor 3 > witness: stored null, now {"heap": "5"}' in found
    assert 'pair-rule at factor 2 > bounds > exhaustive > max_heap: stored "60"' in found
    assert "report.json was changed after it was written" in found


def test_a_lost_or_repeated_result_is_a_difference(document):
    stored = deepcopy(document)
    stored["results"][1] = stored["results"][0]
    assert differences(stored, document) == [
        "report.json: results > pair-rule at factor 3: not stored, but this run has it",
        "report.json: results > pair-rule at factor 2 (2): stored, but this run does not have it",
    ]


def test_wording_is_no_difference(document):
    stored = deepcopy(document)
    stored["results"][0]["about"] = evidence(stored, 0, "induction")["summary"] = "In other words."
    assert differences(stored, document) == []


def of_another_version(document, verdict, bound):
    """Of a claim that this version only checks, to 40."""
    document["results"][4]["verdict"] = "checked"
    stored = deepcopy(document) | {"versions": {"fibnim": "0.0.1"}}
    stored["results"] = [stored["results"][4]]
    stored["results"][0]["verdict"] = verdict
    evidence(stored, 0, "exhaustive")["scope"]["ranges"]["n"][1] = bound
    return stored


@pytest.mark.parametrize(
    ("verdict", "bound", "differs"),
    [
        ("checked", "40", False),
        ("checked", "30", False),
        ("sampled", "40", False),
        ("checked", "50", True),
        ("proved", "40", True),
        ("refuted", "40", True),
    ],
)
def test_another_version_may_say_less_but_not_more(document, verdict, bound, differs):
    assert bool(differences(of_another_version(document, verdict, bound), document)) == differs


def test_other_versions_and_other_draws_pass(document):
    version = evidence(document, 0, "induction")["scope"]["checkers"][0]
    stored = json.loads(json.dumps(document).replace(version, "z3 4.15.0"))
    stored["versions"] |= {"z3-solver": "4.15.0.0", "Python": "3.14.0"}
    evidence(stored, 0, "induction")["scope"]["obligations"] += 1
    evidence(stored, 0, "search")["scope"] |= {"samples": "3", "largest": "9"}
    evidence(stored, 3, "search")["witness"] = {"heap": "999"}
    assert differences(stored, document) == []


def test_a_witness_that_only_the_search_found_may_differ(document):
    result = document["results"][3]
    result["evidence"] = [evidence(document, 3, "search")]
    result["counterexample"]["smallest"] = False
    stored = deepcopy(document)
    stored["results"][3]["witness"] = {"heap": "999"}
    assert differences(stored, document) == []
    stored["results"][3]["verdict"] = "sampled"
    assert 'verdict: stored "sampled", now "refuted"' in differences(stored, document)[0]


@pytest.mark.parametrize("name", ["README.md", "index.html", "figures/positions.svg"])
def test_an_edited_or_missing_file_is_a_difference(copy, document, name):
    edit(copy / name, "factor 2", "factor 9")
    assert list(edits(copy, document)) == [f"{name} was changed after it was written"]
    (copy / name).unlink()
    assert list(edits(copy, document)) == [f"{name} is missing"]


def test_line_ends_do_not_matter(copy):
    for name in ("README.md", "index.html", "report.json"):
        data = (copy / name).read_bytes()
        (copy / name).write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    assert list(edits(copy, read_report(copy))) == []


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[" * 100_000, "nests too deep"),
        (lambda text: "[]", "not a fibnim report"),
        (lambda text: '{"format": 1, "results": []}', "not a fibnim report"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "upgrade fibnim"),
        (lambda text: text.replace('"ok": true', '"ok": false, "ok": true'), "appears twice"),
        (lambda text: text.replace('"results"', '"other"'), "results"),
        (lambda text: text.replace('"lean": false', '"lean": "no"'), "settings.lean"),
        (lambda text: text.replace('"ranges": []', '"ranges": [["n"]]'), "settings.ranges[0]"),
    ],
)
def test_a_report_that_cannot_be_opened_is_bad_input(cli, copy, spoil, message):
    path = copy / "report.json"
    path.write_text(spoil(path.read_text()))
    ran = cli("report", "--check", "--out", copy)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_a_missing_report_is_bad_input(cli, tmp_path):
    ran = cli("report", "--check", "--out", tmp_path)
    assert ran.code == 2
    assert "there is no" in ran.err


def test_a_report_made_with_lean_needs_lean(cli, copy, monkeypatch):
    edit(copy / "report.json", '"lean": false', '"lean": true')
    monkeypatch.setenv("PATH", "")
    ran = cli("report", "--check", "--out", copy)
    assert ran.code == 3
    assert "was made with --lean" in ran.err
    assert "install it with" in ran.err


def test_a_true_report_of_format_1_passes_and_an_edited_one_does_not(tmp_path):
    """Never regenerate these fixtures: they stand for the reports that people have kept."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "report")
    (folder / "page.md.txt").rename(folder / "README.md")
    (folder / "page.html.txt").rename(folder / "index.html")
    assert check_report(out=folder, jobs=1).differences == ()
    stored = read_report(folder)
    edit(folder / "README.md", "| **refuted**", "| **proved**")
    edit(folder / "index.html", "<b>refuted", "<b>proved")
    assert [line.split()[0] for line in edits(folder, stored)] == ["README.md", "index.html"]
    fresh = deepcopy(stored) | {"format": 2}
    stored["results"][-1]["verdict"] = "proved"
    assert 'verdict: stored "proved", now "refuted"' in differences(stored, fresh)[0]


def test_the_facts_of_the_first_releases_report_still_hold():
    checked = check_report(out=Path(__file__).with_name("release-0.1"), jobs=1)
    assert checked.differences == ("README.md is missing", "index.html is missing")


def test_a_new_report_has_every_key_of_the_released_one(document):
    def keys(value):
        # The census and a witness are keyed by their data, and an engine owns its scope.
        places = (tuple(k for k in place if isinstance(k, str)) for place in leaves(value))
        return {p for p in places if not {"gaps", "lengths", "scope", "witness"} & set(p[:-1])}

    assert keys(read_report(Path(__file__).with_name("release-0.1"))) <= keys(document)


def test_the_committed_files_are_as_they_were_written():
    folder = Path(__file__).parents[2] / "reports"
    assert list(edits(folder, read_report(folder))) == []
