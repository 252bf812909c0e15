"""The report from top to bottom, worded from the document alone."""

import shlex
from collections.abc import Iterator

from fibnim.integers import counted
from fibnim.report.written.blocks import (
    Block,
    Bullets,
    Figure,
    Heading,
    Line,
    Listing,
    Paragraph,
    Span,
    Table,
    badge,
    code,
    listed,
    strong,
)
from fibnim.report.written.claim_sections import claim_section
from fibnim.report.written.document import JSON_FILE, Json
from fibnim.report.written.findings import findings, size
from fibnim.report.written.first_screen import first_screen
from fibnim.report.written.pictures import Pictures, pictures
from fibnim.report.written.unestablished import TITLE as UNESTABLISHED
from fibnim.report.written.unestablished import unestablished
from fibnim.running.runner import ENGINES

TITLE = "Fibonacci Nim and its kin: what is known, and how far"
_ROOT_PLACES = 12


def outline(document: Json) -> Iterator[Block]:
    claims, figures = findings(document), pictures(document)
    yield Heading(1, TITLE)
    yield from first_screen(document, claims)
    yield from _game(document, figures)
    yield Heading(2, "The claims")
    yield Paragraph(
        [
            "Each is given in words, and then exactly as it was checked. Where a figure depends "
            "on the factor, the table gives its range, and ",
            Span("link", JSON_FILE, JSON_FILE),
            " has each one.",
        ]
    )
    for claim in claims:
        yield from claim_section(claim)
    yield from _census(document, figures)
    yield from _recurrences(document, figures)
    yield from _grundy(document, figures)
    yield Heading(2, "What was trusted")
    yield Bullets(list(_trusted(document)))
    yield Heading(2, UNESTABLISHED)
    yield Bullets(list(unestablished(document, claims)))
    yield from _reproducing(document["settings"])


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
        numeric=True,
    )
    yield Figure(
        figures.gaps,
        "How often each gap occurs. The dashed line marks the factor, and the dotted line the lag.",
    )
    yield Figure(
        [figures.lengths],
        "The length of numerals. A circle's area is the number of heaps with that many terms.",
    )


def _recurrences(document: Json, figures: Pictures) -> Iterator[Block]:
    cutoffs = document["cutoffs"]
    yield Heading(2, "The recurrences")
    yield Paragraph(
        [
            "The digits are a(0) = 1, a(1), and so on. A proved recurrence holds for every n "
            "from its start, and its lag is how far back the second term reaches. The digits are "
            "the same for every real factor in the interval, and they grow like the root "
            "above 1 of ",
            code("x^lag = x^(lag - 1) + 1"),
            f", which is cut here to {_ROOT_PLACES} decimal places.",
        ]
    )
    yield Table(
        ("Factor", "Verdict", "a(n) =", "Start", "Growth root", "Interval", "First digits"),
        [
            [
                each["factor"],
                badge(each["verdict"]),
                f"a(n - 1) + a(n - {each['lag']})",
                size(each["start"]),
                each["growth_root"][0][: 2 + _ROOT_PLACES],
                "[{}, {})".format(*each["interval"]),
                ", ".join(each["first_digits"]),
            ]
            for each in document["recurrences"]
        ],
    )
    yield Figure(
        [figures.staircases],
        f"The least gap and the lag over the {counted(len(cutoffs['steps']), 'certified cutoff')} "
        f"up to {cutoffs['up_to']}, which are ticked along the foot. A cutoff is a factor at "
        "which the digits change.",
    )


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


def _trusted(document: Json) -> Iterator[Line]:
    settings, budgets = document["settings"], document["budgets"]
    versions = [f"{name} {version}" for name, version in document["versions"].items()]
    yield [strong("Software:"), " ", listed(versions), "."]
    lean = [
        each["scope"]
        for result in document["results"]
        for each in result["evidence"]
        if each["engine"] == "lean"
    ]
    if lean:
        axioms = [code(name) for name in sorted({a for scope in lean for a in scope["axioms"]})]
        yield [
            strong(f"{lean[0]['checkers'][0]}:"),
            " its kernel, the statements in ",
            code("proofs/Fibnim/Statement.lean"),
            *([", and the axioms ", listed(axioms)] if axioms else []),
            ".",
        ]
    if "exhaustive" in settings["engines"]:
        yield [strong("Sweeps:"), f" the bound asked for was {size(settings['max_heap'])}."]
    if "search" in settings["engines"]:
        shapes = counted(settings["samples"], "shape")
        yield [
            strong("Search:"),
            f" {shapes} for each result, from seed {settings['seed']}. The seed does not fix the "
            "samples from one installation to another.",
        ]
    resources = sorted(budgets["solver_resources"].items())
    yield [
        strong("Solvers:"),
        " each query had resource units of at most ",
        listed([f"{size(units)} for {name}" for name, units in resources]),
        f", and {budgets['solver_seconds']} seconds. A query that runs out proves nothing.",
    ]


def _reproducing(settings: Json) -> Iterator[Block]:
    yield Heading(2, "Reproducing this report")
    yield Listing(shlex.join(_command(settings)))
    stored = f" {JSON_FILE} holds a copy of each claim file." if settings["files"] else ""
    yield Paragraph(
        [
            code("fibnim report --check --out FOLDER"),
            " computes it all again, and fails if a verdict, bound, witness or number stored in "
            f"that folder differs.{stored}",
        ]
    )


def _command(settings: Json) -> Iterator[str]:
    yield from ("fibnim", "report")
    for file in settings["files"]:
        path = file["path"] or file["name"]
        yield f"./{path}" if path.startswith("-") else path
    repeated = {
        "--claim": settings["claims"] or [],
        "--factor": settings["factors"] or [],
        "--range": ["=".join(pair) for pair in settings["ranges"]],
        "--engine": [] if set(settings["engines"]) == set(ENGINES) else settings["engines"],
        "--max-heap": [settings["max_heap"]],
        "--samples": [str(settings["samples"])],
        "--seed": [settings["seed"]],
        "--require": [settings["require"]] if settings["require"] else [],
    }
    for option, values in repeated.items():
        for value in values:
            yield from [f"{option}={value}"] if value.startswith("-") else [option, value]
    if settings["lean"]:
        yield "--lean"
