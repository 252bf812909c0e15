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
    Line,
    Paragraph,
    Styled,
    TextTable,
    badge,
    code,
)
from fibnim.report.written.claim_results import ClaimResults, bounded_check, claims_of, size
from fibnim.report.written.claim_sections import claim_section
from fibnim.report.written.document import HTML_FILE, JSON_FILE, Json
from fibnim.report.written.first_screen import answer, verdicts
from fibnim.report.written.games import game_section
from fibnim.report.written.pictures import Pictures, automaton_pictures, games_of_report, pictures
from fibnim.report.written.provenance import reproducing, trusted
from fibnim.report.written.theories import theories
from fibnim.report.written.unestablished import TITLE as UNESTABLISHED
from fibnim.report.written.unestablished import unestablished

_ROOT_PLACES = 12
_HEAPS_TO_PLAY = (10, 15, 20)
_RECURRENCE_CLAIM = "lag-recurrence"


def title(document: Json) -> str:
    games, settings = document["games"], document["settings"]
    names = ", ".join(dict.fromkeys(file["name"] for file in settings["files"]))
    subject = f"The {'games' if games else 'claims'} in {names}"
    subject = f"The game {games[0]['name']}" if len(games) == 1 else subject
    if settings["catalogue"]:
        subject = f"{subject}, and Fibonacci Nim" if games else "Fibonacci Nim and its kin"
    return f"{subject}: what is known, and how far"


def outline(document: Json) -> Iterator[Block]:
    """The reader's own games come first."""
    claims, automata = claims_of(document), automaton_pictures(document)
    catalogue, has_games = document["settings"]["catalogue"], bool(document["games"])
    yield Heading(1, title(document))
    yield from answer(document, claims)
    for number, game in games_of_report(document):
        drawn = zip(document["theories"], automata, strict=True)
        own = (each for theory, some in drawn for each in some if theory["file"] == game["file"])
        automaton = next((each for each in own if each[1].expression == game["automaton"]), None)
        yield from game_section(number, game, claims, automaton)
    yield from verdicts(document, claims)
    if catalogue or any(claim.has_factors for claim in claims):
        yield from _cap_rule("Fibonacci Nim and its kin" if has_games else "The game")
    if catalogue:
        yield from _positions(document, pictures(document))
        yield from _play(document, "Play Fibonacci Nim" if has_games else "Play it")
    yield from theories(document, automata)
    yield from _claims(document, claims)
    if catalogue:
        figures = pictures(document)
        yield from _census(document, figures)
        yield from _recurrences(document, claims, figures)
        yield from _grundy(document, figures)
    yield Heading(2, "What was trusted")
    yield Bullets(list(trusted(document)))
    yield Heading(2, UNESTABLISHED)
    yield Bullets(list(unestablished(document, claims)))
    yield from reproducing(document["settings"])


def _claims(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Block]:
    if not claims:
        return
    yield Heading(2, "The claims")
    by_factor: Line = [
        " Where the evidence depends on the factor, the table gives one example, and ",
        Styled("link", JSON_FILE, JSON_FILE),
        " has each one.",
    ]
    yield Paragraph(
        [
            "Each is given in words, and then exactly as it was checked. Its variables stand for "
            "all the integers in its domain.",
            by_factor if any(claim.has_factors for claim in claims) else "",
        ]
    )
    for claim in claims:
        yield from claim_section(document, claim)


def _cap_rule(heading: str) -> Iterator[Block]:
    yield Heading(2, heading)
    yield Paragraph(
        "Two players take counters from one heap, and whoever cannot move loses. The opener may "
        "take any number but all. After that the cap, the most that may be taken, is the factor "
        "times the last take, rounded down. The heaps that the opener loses serve as digits, and "
        "a heap's numeral is its greedy sum of digits. A gap is the difference between the "
        "indices of neighbouring terms in a numeral. A regular rule is any cap that is at least "
        "the last take and never falls as that grows; every factor gives one."
    )


def _positions(document: Json, figures: Pictures) -> Iterator[Block]:
    yield Figure(
        [figures.positions],
        f"Who wins at factor {document['positions']['factor']}, computed from the rules alone. "
        "Each column is lost for the mover until the cap reaches the least winning take.",
    )


def _play(document: Json, heading: str) -> Iterator[Block]:
    yield Heading(2, heading)
    yield Board(
        [
            {
                "factor": each["factor"],
                "lag": each["lag"],
                "start": each["start"],
                "digits": each["digits"],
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
    yield TextTable(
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
    yield TextTable(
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
