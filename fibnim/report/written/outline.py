"""The report from top to bottom, worded from the document alone."""

from collections.abc import Iterator, Sequence

from fibnim import limits
from fibnim.integers import counted, from_decimal
from fibnim.report.written.blocks import (
    Block,
    Board,
    Bullets,
    Figure,
    Heading,
    Paragraph,
    Styled,
    Table,
    badge,
    code,
)
from fibnim.report.written.claim_results import ClaimResults, bounded_check, claims_of, size
from fibnim.report.written.claim_sections import claim_section
from fibnim.report.written.document import HTML_FILE, JSON_FILE, Json
from fibnim.report.written.first_screen import first_screen
from fibnim.report.written.pictures import Pictures, pictures
from fibnim.report.written.provenance import reproducing, trusted
from fibnim.report.written.theories import theories
from fibnim.report.written.unestablished import TITLE as UNESTABLISHED
from fibnim.report.written.unestablished import unestablished

TITLE = "Fibonacci Nim and its kin: what is known, and how far"
_ROOT_PLACES = 12
_HEAPS_TO_PLAY = (10, 15, 20)
_RECURRENCE_CLAIM = "lag-recurrence"


def outline(document: Json) -> Iterator[Block]:
    claims, figures = claims_of(document), pictures(document)
    yield Heading(1, TITLE)
    yield from first_screen(document, claims)
    yield from _game(document, figures)
    yield from _play(document)
    yield from theories(document, figures)
    yield Heading(2, "The claims")
    yield Paragraph(
        [
            "Each is given in words, and then exactly as it was checked. Its variables stand for "
            "all the integers in its domain. Where the evidence depends on the factor, the table "
            "gives one example, and ",
            Styled("link", JSON_FILE, JSON_FILE),
            " has each one.",
        ]
    )
    for claim in claims:
        yield from claim_section(document, claim)
    yield from _census(document, figures)
    yield from _recurrences(document, claims, figures)
    yield from _grundy(document, figures)
    yield Heading(2, "What was trusted")
    yield Bullets(list(trusted(document)))
    yield Heading(2, UNESTABLISHED)
    yield Bullets(list(unestablished(document, claims)))
    yield from reproducing(document["settings"])


def _game(document: Json, figures: Pictures) -> Iterator[Block]:
    yield Heading(2, "The game")
    yield Paragraph(
        "Two players take counters from one heap, and whoever cannot move loses. The opener may "
        "take any number but all. After that the cap, the most that may be taken, is the factor "
        "times the last take, rounded down. The heaps that the opener loses serve as digits, and "
        "a heap's numeral is its greedy sum of digits. A gap is the difference between the "
        "indices of neighbouring terms in a numeral. A regular rule is any cap that is at least "
        "the last take and never falls as that grows; every factor gives one."
    )
    yield Figure(
        [figures.positions],
        f"Who wins at factor {document['positions']['factor']}, computed from the rules alone. "
        "Each column is lost for the mover until the cap reaches the least winning take.",
    )


def _play(document: Json) -> Iterator[Block]:
    yield Heading(2, "Play it")
    yield Board(
        [
            {
                "factor": each["factor"],
                "lag": each["lag"],
                "start": each["start"],
                "digits": each.get("digits", each["first_digits"]),
            }
            for each in document["recurrences"]
        ],
        factor=document["positions"]["factor"],
        heaps=_HEAPS_TO_PLAY,
        most_places=limits.NUMBER_PLACES,
        instead=[
            "Open ",
            Styled("link", HTML_FILE, HTML_FILE),
            " in a browser to play against perfect play, at any of this report's factors.",
        ],
    )


def _census(document: Json, figures: Pictures) -> Iterator[Block]:
    census = document["census"]
    compared = sum(row["positions"] for row in census["rows"])
    yield Heading(2, "The census")
    yield Paragraph(
        f"The numerals of heaps 1 to {size(census['max_heap'])}. Before they were counted, the "
        f"reference solver and the move rule agreed on {counted(compared, 'position')}."
    )
    yield Table(
        (
            *("Factor", "Digits", "Least gap", "Times seen"),
            *("Commonest gap", "Mean terms", "Most terms", "Lag"),
        ),
        [
            [
                row["factor"],
                *(size(row[key]) for key in ("digit_count", "least_gap", "least_gap_count")),
                size(row["commonest_gap"]),
                f"{row['mean_terms']:.2f}",
                *(size(row[key]) for key in ("max_terms", "lag")),
            ]
            for row in census["rows"]
        ],
        layout="numbers",
    )
    yield Figure(
        figures.gaps,
        "How often each gap occurs. The dashed line marks the factor, and the dotted line the lag.",
        "panels",
    )
    yield Figure(
        [figures.lengths],
        "The length of numerals. A circle's area is the number of heaps with that many terms.",
    )


def _recurrences(
    document: Json, claims: Sequence[ClaimResults], figures: Pictures
) -> Iterator[Block]:
    cutoffs = document["cutoffs"]
    yield Heading(2, "The recurrences")
    yield Paragraph(
        [
            "The digits are a(0) = 1, a(1), and so on. A proved recurrence holds for every k "
            "from its start, and its lag is how far back the second term reaches. The digits are "
            "the same for every real factor in the interval, and they grow like the root "
            "above 1 of ",
            code("x^lag = x^(lag - 1) + 1"),
            f", which is cut here to {_ROOT_PLACES} decimal places. Apart from the proof, the "
            "digits were listed and compared with the recurrence as far as the sweep shows.",
        ]
    )
    yield Table(
        (
            *("Factor", "Verdict", "a(k) =", "Start", "Swept"),
            *("Growth root", "Interval", "First digits"),
        ),
        [
            [
                each["factor"],
                badge(each["verdict"]),
                f"a(k - 1) + a(k - {each['lag']})",
                size(each["start"]),
                _swept(each, row, claims),
                each["growth_root"][0][: 2 + _ROOT_PLACES],
                "[{}, {})".format(*each["interval"]),
                ", ".join(each["first_digits"]),
            ]
            for each, row in zip(document["recurrences"], document["census"]["rows"], strict=True)
        ],
    )
    yield Figure(
        [figures.staircases],
        f"The least gap and the lag over the {counted(len(cutoffs['steps']), 'certified cutoff')} "
        f"up to {cutoffs['up_to']}, which are ticked along the foot. A cutoff is a factor at "
        "which the digits change.",
    )


def _swept(recurrence: Json, census: Json, claims: Sequence[ClaimResults]) -> str:
    """The census checks its own digits, and the claim's sweep may carry on from within those."""
    start, last = recurrence["start"], census["digit_count"] - 1
    results = [r for claim in claims if claim.name == _RECURRENCE_CLAIM for r in claim.results]
    for result in results:
        check = bounded_check(result) if result["factor"] == recurrence["factor"] else None
        for low, high in check["scope"].get("ranges", {}).values() if check else ():
            if from_decimal(low) <= max(start, last + 1):
                last = max(last, from_decimal(high))
    return f"k ≤ {size(last)}" if last >= start else "not swept"


def _grundy(document: Json, figures: Pictures) -> Iterator[Block]:
    grundy = document["grundy"]
    heap, value = grundy["records"][-1]
    yield Heading(2, "Grundy values")
    yield Figure(
        [figures.grundy],
        f"Grundy values at factor {grundy['factor']} when the whole heap may be taken, from the "
        f"rules alone. The largest up to heap {size(grundy['max_heap'])} is {value:,}, first "
        f"reached at heap {heap:,}.",
    )
