"""The answer: the claims counted, the findings as sentences, and then every verdict."""

from collections.abc import Iterator, Sequence

from fibnim.integers import counted
from fibnim.report.written.blocks import (
    Block,
    Bullets,
    Heading,
    Line,
    Paragraph,
    badge,
    link,
    listed,
    strong,
)
from fibnim.report.written.claim_results import ALL, ClaimResults, grouped, places, uncertified
from fibnim.report.written.document import Json
from fibnim.report.written.findings import findings
from fibnim.report.written.matrix import matrices
from fibnim.report.written.unestablished import TITLE as UNESTABLISHED

_STANDINGS = {
    "proved": "proved",
    "checked": "only checked to a bound",
    "sampled": "only sampled",
    "refuted in part": "false at some factors",
    "refuted throughout": "false at every factor tried",
    "refuted": "false",
    "undecided": "undecided",
}
_MEANINGS = {
    "proved": "holds throughout its domain. The figure is how far a separate, bounded check went.",
    "checked": "holds in every case to the bound shown. Nothing is claimed past it.",
    "sampled": "had no counterexample among the samples, which are not every case.",
    "refuted": "is false in the case shown: that was replayed in plain integers, or else proved.",
    "unknown": "was not decided. The claim's own section says why.",
    "vacuous": "had no case that met its premise, so nothing was tested.",
}


def answer(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Block]:
    if undecided := _undecided(document, claims):
        warning = strong("This report is incomplete.")
        yield Paragraph([warning, " Not decided: ", listed(undecided), "."], "warning")
    if claims:
        yield Paragraph(_answer(claims), "answer")
    if not document["games"]:
        yield from findings(document, claims)


def verdicts(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Block]:
    if not claims:
        return
    yield Heading(2, "The verdicts")
    if told := document["games"]:
        with_games = {name for game in told for name in game["claims"]}
        yield from findings(document, [each for each in claims if each.name not in with_games])
    tables = list(matrices(claims))
    yield from tables
    present = {result["verdict"] for result in document["results"]}
    yield Bullets([[badge(v), " ", meaning] for v, meaning in _MEANINGS.items() if v in present])
    remarks = [
        "Each number at the head of a column is a factor c: after a take of t, the reply may take "
        "up to c times t. Factor 2 is Fibonacci Nim. A dash marks what was not tried."
    ] * any(claim.has_factors for claim in claims)
    remarks += [
        "The column for all factors is one statement, which a single exception refutes."
    ] * any(ALL in table.columns for table in tables)
    if remarks := [*remarks, *document["notes"]]:
        yield Paragraph(" ".join(remarks), "aside")


def _undecided(document: Json, claims: Sequence[ClaimResults]) -> list[Line]:
    names: list[Line] = [claim.link for claim in claims if claim.standing == "undecided"]
    if stuck := uncertified(document):
        names.append(f"the recurrence at {places(stuck)}")
    return names


def _answer(claims: Sequence[ClaimResults]) -> Line:
    standings = grouped(claims, _standing)
    if len(claims) == 1:
        opening: Line = ["The one claim is ", strong(_STANDINGS[_standing(claims[0])])]
    else:
        parts = [
            strong(f"{len(group):,} {'is' if len(group) == 1 else 'are'} {words}")
            for standing, words in _STANDINGS.items()
            if (group := standings.get(standing))
        ]
        opening = [f"Of {counted(len(claims), 'claim')}, ", listed(parts)]
    return [opening, ". See also ", link(UNESTABLISHED, UNESTABLISHED.lower()), "."]


def _standing(claim: ClaimResults) -> str:
    if claim.standing != "refuted" or not claim.has_factors:
        return claim.standing
    return "refuted in part" if claim.holds_at_some_factor else "refuted throughout"
