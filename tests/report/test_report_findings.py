"""The findings and the matrix follow the verdicts, and say no more than they do."""

import pytest

from fibnim.claims.files import catalogue_claim
from fibnim.language.statement import read_statement
from fibnim.report.written import markdown
from fibnim.report.written.blocks import Bullets, Listing, Matrix, Paragraph, TextTable
from fibnim.report.written.claim_results import claims_of
from fibnim.report.written.claim_sections import claim_section
from fibnim.report.written.findings import GAP_IS_FACTOR, GAP_IS_FLOOR, findings
from fibnim.report.written.forms import markdown_page
from fibnim.report.written.outline import outline

ANSWER = "least gap equals the factor exactly when the factor is an integer"


def sentences(document):
    blocks = findings(document, claims_of(document))
    return [markdown.inline(item) for b in blocks if isinstance(b, Bullets) for item in b.items]


def keep(document, wanted):
    document["results"] = [result for result in document["results"] if wanted(result)]


def weaken(document, name):
    """As if no prover had run."""
    for result in document["results"]:
        if result["claim"] == name and result["verdict"] == "proved":
            result["evidence"] = [e for e in result["evidence"] if e["verdict"] != "proved"]
            result["verdict"] = "sampled" if result["over_factors"] else "checked"


def make_own(document, name):
    """As if the claim came from a file, which gives it no row over all factors."""
    keep(document, lambda result: result["claim"] != name or not result["over_factors"])
    for result in document["results"]:
        if result["claim"] == name:
            result["file"] = "mine.toml"


def section(document, name):
    return list(claim_section(document, next(c for c in claims_of(document) if c.name == name)))


def test_the_answer_comes_first_and_every_claim_has_a_linked_sentence(committed):
    first, *others = sentences(committed)
    assert first.startswith(f"**The {ANSWER}.**")
    assert f"[{GAP_IS_FLOOR}](#" in first
    claims = claims_of(committed)
    assert all(f"({c.link.target})" in line for c, line in zip(claims, others, strict=True))


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        (GAP_IS_FLOOR, "gap(heap) >= floor(factor) and gap(floor(factor) + 2) == floor(factor)"),
        (GAP_IS_FACTOR, "gap(heap) >= factor and gap(floor(factor) + 2) == factor"),
    ],
)
def test_the_answer_is_drawn_from_claims_that_imply_it(name, holds):
    assert catalogue_claim(name).statement == read_statement(holds, "terms(heap) >= 2")


def test_the_answer_weakens_with_the_verdicts(committed):
    weaken(committed, GAP_IS_FLOOR)
    assert sentences(committed)[0].startswith(f"Among the factors tried, **the {ANSWER}")
    weaken(committed, GAP_IS_FACTOR)
    assert sentences(committed)[0].startswith("Among the factors tried, and as far as tested,")
    keep(committed, lambda result: result["factor"] in ("2", "3"))
    assert ANSWER not in "".join(sentences(committed))


def test_verdicts_that_do_not_split_at_the_integers_give_no_answer(committed):
    keep(committed, lambda result: result["claim"] == "gap-equals-lag")
    for result in committed["results"]:
        result["claim"] = GAP_IS_FACTOR
    assert ANSWER not in "".join(sentences(committed))


def test_a_narrowed_claim_is_only_quoted_with_its_domain(committed):
    committed["settings"] |= {"claims": [GAP_IS_FLOOR], "ranges": [["heap", "1..5"]]}
    keep(committed, lambda result: result["claim"] == GAP_IS_FLOOR)
    committed["results"][0]["domain"] = "heap in 1..5"
    (line,) = sentences(committed)
    assert line.startswith("“")
    assert "(heap in 1..5), is **proved**" in line


def test_only_what_is_proved_in_general_is_stated_as_a_fact(committed):
    keep(committed, lambda result: result["factor"] == "2")
    weaken(committed, "winning-take")
    lines = dict(zip((c.name for c in claims_of(committed)), sentences(committed)[1:], strict=True))
    assert lines["pair-rule"].startswith("The mover wins")
    assert lines["gap-equals-lag"].startswith("“")
    assert "is **proved** at factor 2 (" in lines["gap-equals-lag"]
    assert "is **only checked** to 10^7 at factor 2 (" in lines["winning-take"]


def test_own_claims_come_first_and_name_their_file(committed):
    make_own(committed, "misere-shift")
    assert [claim.name for claim in claims_of(committed)[:2]] == ["misere-shift", "pair-rule"]
    assert "(#1-misere-shift)" in sentences(committed)[0]
    own = next(block for block in outline(committed) if isinstance(block, Matrix))
    assert "mine.toml" in own.corner
    assert "mine.toml" in markdown.inline(section(committed, "misere-shift")[1].line)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("misere-shift", ("proved", "for every regular rule")),
        (
            "gap-equals-lag",
            ("false at some factors", "5/2, 3, 7/2, 43/11, 4, 5, 6, 7, 8"),
        ),
    ],
)
def test_the_column_for_all_factors_shows_what_follows(committed, name, cell):
    make_own(committed, name)
    make_own(committed, "pair-rule")
    own = next(block for block in outline(committed) if isinstance(block, Matrix))
    last = own.rows[1][1][-1]
    assert (last.columns, last.word, last.bound) == (("all factors",), *cell)


def test_a_proof_at_one_factor_fills_no_other_cell(committed):
    for name in ("gap-equals-lag", "pair-rule"):
        make_own(committed, name)
    keep(committed, lambda r: r["claim"] != "gap-equals-lag" or r["factor"] == "2")
    own = next(block for block in outline(committed) if isinstance(block, Matrix))
    assert [cell.columns for cell in own.rows[1][1] if cell.verdict] == [("2",)]


def test_a_claim_that_holds_nowhere_is_false_at_every_factor(committed):
    keep(committed, lambda result: result["claim"] == "gap-equals-lag")
    assert "**false at some factors**" in markdown_page(committed)
    keep(committed, lambda result: result["verdict"] == "refuted")
    assert "**false at every factor tried**" in markdown_page(committed)


def test_every_refuted_factor_has_its_command(committed):
    refuted = [r for r in committed["results"] if r["verdict"] == "refuted"]
    listings = (block.text for block in outline(committed) if isinstance(block, Listing))
    printed = {line for text in listings for line in text.splitlines()}
    assert len(refuted) > 20
    assert {result["counterexample"]["command"] for result in refuted} <= printed


def test_no_evidence_is_given_twice(committed):
    for result in committed["results"]:
        result["evidence"] *= 2
    for claim in claims_of(committed):
        brief, *folded = (b for b in claim_section(committed, claim) if isinstance(b, TextTable))
        assert len({tuple(row[:2]) for row in brief.rows}) == len(brief.rows)
        rows = [tuple(row) for table in (brief, *folded) for row in table.rows]
        assert len(set(rows)) == len(rows)


def test_a_counterexample_with_only_constants_has_no_empty_parts(committed):
    result = next(r for r in committed["results"] if r["verdict"] == "refuted")
    committed["results"], result["witness"] = [result], {}
    result["counterexample"] |= {"sides": [["1", "1"], ["2", "2"]], "working": []}
    said = [b.line for b in section(committed, result["claim"]) if isinstance(b, Paragraph)]
    assert markdown.inline(said[-1]) == "**False at factor 3/2.** So it fails: 1 against 2."


def test_the_recurrences_show_how_far_they_were_swept(committed):
    def swept():
        tables = (block for block in outline(committed) if isinstance(block, TextTable))
        table = next(each for each in tables if "Swept" in each.headings)
        return table.rows[2][table.headings.index("Swept")]

    keep(committed, lambda result: result["claim"] == "lag-recurrence" and result["factor"] == "2")
    scope = committed["results"][0]["evidence"][0]["scope"]
    scope["ranges"] = {"k": ["0", "33"]}
    assert swept() == "k ≤ 33"
    # The census lists the 17 digits up to 4,000, and this sweep would leave a hole after them.
    scope["ranges"] = {"k": ["30", "33"]}
    assert swept() == "k ≤ 16"


@pytest.mark.parametrize("verdict", ["proved", "checked", "sampled", "unknown", "vacuous"])
def test_an_engine_that_the_report_has_never_heard_of_appears(committed, verdict):
    keep(committed, lambda result: result["claim"] == "pair-rule")
    for at, result in enumerate(committed["results"]):
        summary = f"read {at} leaves"
        evidence = {"engine": "tea", "verdict": verdict, "summary": summary, "scope": {}}
        result |= {"verdict": verdict, "evidence": [evidence]}
    page = markdown_page(committed)
    assert f"| tea | **{verdict}** | each of the 12, all as one | at factor 1: read 0" in page
