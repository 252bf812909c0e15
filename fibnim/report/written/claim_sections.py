"""Each claim in full: its statement, every engine's evidence, and its counterexamples."""

import re
from collections.abc import Iterator, Sequence

from fibnim.integers import from_decimal
from fibnim.report.written.blocks import (
    Block,
    Heading,
    Line,
    Listing,
    Paragraph,
    TextTable,
    badge,
    code,
    link,
    listed,
    strong,
)
from fibnim.report.written.claim_results import (
    ALL,
    NO_FACTOR,
    ClaimResults,
    case_text,
    column,
    exact,
    general_scope,
    grouped,
)
from fibnim.report.written.document import Json
from fibnim.report.written.findings import outcome

_HEADINGS = ("Engine", "Verdict", "Factors", "Evidence")
_NAMED_FACTORS = 3
_LONG_NUMBER = re.compile(r"\d{41,}")

Placed = tuple[str, Json]


def claim_section(document: Json, claim: ClaimResults) -> Iterator[Block]:
    first = claim.results[0]
    yield Heading(3, claim.title)
    if claim.file is not None:
        yield Paragraph(["Your claim, from ", code(claim.file), "."], "aside")
    if first["about"]:
        yield Paragraph(first["about"])
    yield Listing(first["statement"])
    yield from _definitions(document, claim)
    yield Paragraph(["Domain: ", code(first["domain"]), ". It is ", outcome(claim), "."])
    yield from _evidence(claim)
    refuted = grouped(claim.having("refuted"), _likeness)
    for results in refuted.values():
        yield from _counterexample(claim, results)


def _definitions(document: Json, claim: ClaimResults) -> Iterator[Block]:
    first = claim.results[0]
    if first.get("definitions"):
        yield Paragraph("It uses these definitions:", "aside")
        yield Listing("\n".join(first["definitions"]))
    if games := [game["title"] for game in document["games"] if claim.name in game["claims"]]:
        links = [link(title, title[0].lower() + title[1:]) for title in games]
        yield Paragraph(["It is about ", listed(links), "."], "aside")
    if first.get("numeration"):
        yield Paragraph(["Its numeration is ", code(first["numeration"]), "."], "aside")


def _evidence(claim: ClaimResults) -> Iterator[Block]:
    """A row for each engine and verdict. What it leaves out is folded away, and never repeated."""
    placed = [(column(result), each) for result in claim.results for each in result["evidence"]]
    by_engine = grouped(placed, lambda pair: str(pair[1]["engine"]))
    columns = [column(result) for result in claim.results]
    rows: list[list[Line]] = []
    folded: list[list[Line]] = []
    for engine, own in by_engine.items():
        for verdict, group in grouped(own, lambda pair: str(pair[1]["verdict"])).items():
            sentences: dict[str, None] = {}
            for kind in grouped(group, _kind).values():
                (summary, example), *others = _by_summary(kind).items()
                partial = others or len({label for label, _ in kind}) < len(dict(group))
                sentences[f"{_at(example)}{summary}" if partial else summary] = None
                folded += [[engine, badge(verdict), _factors(g, columns), s] for s, g in others]
            rows.append([engine, badge(verdict), _factors(group, columns), "; ".join(sentences)])
    if not claim.has_factors:
        brief = [[engine, verdict, summary] for engine, verdict, _, summary in rows]
        yield TextTable(("Engine", "Verdict", "Evidence"), brief, "evidence")
        return
    yield TextTable(_HEADINGS, rows, "evidence")
    if folded:
        yield TextTable(_HEADINGS, folded, "evidence", folded="The evidence at the other factors")


def _kind(pair: Placed) -> tuple[object, ...]:
    """Evidence of one kind differs only in its figures."""
    scope = pair[1]["scope"]
    return str(scope.get("method")), bool(scope.get("by_theorem")), general_scope(pair[1])


def _by_summary(group: Sequence[Placed]) -> dict[str, list[Placed]]:
    """The least bound comes first, so that an example promises nothing of the other factors."""
    ordered = sorted(group, key=lambda pair: from_decimal(pair[1]["scope"].get("max_heap", "0")))
    return grouped(ordered, lambda pair: str(pair[1]["summary"]))


def _at(group: Sequence[Placed]) -> str:
    label, evidence = group[0]
    if evidence["scope"].get("holds_for") and not general_scope(evidence):
        return "for example, "
    return {ALL: f"over {ALL}: ", NO_FACTOR: ""}.get(label, f"at factor {label}: ")


def _factors(group: Sequence[Placed], columns: Sequence[str]) -> str:
    labels = list(dict(group))
    named = [label for label in labels if label != ALL]
    if len(named) > _NAMED_FACTORS and named == [label for label in columns if label != ALL]:
        named = [f"each of the {len(named)}"]
    return ", ".join(named + ["all as one"] * (ALL in labels))


def _likeness(result: Json) -> str:
    """Factors with the same counterexample, and the same working, share a paragraph."""
    return str([result["witness"], {**result["counterexample"], "command": None}])


def _counterexample(claim: ClaimResults, results: Sequence[Json]) -> Iterator[Block]:
    witness, found = results[0]["witness"], results[0]["counterexample"]
    scopes = (each["scope"] for each in results[0]["evidence"] if each.get("witness") == witness)
    least = "the smallest" + " in the sweep" * any("ranges" in scope for scope in scopes)
    order = least if found["smallest"] else "not known to be the smallest"
    case = f" Take {case_text(witness)}, which is {order}." if witness else ""
    steps = [code(_short(f"{call} = {value}")) for call, value in found["working"]]
    yield Paragraph(
        [
            strong(f"False{claim.where(results)}."),
            case,
            [" Then " if witness else " Here ", listed(steps), "."] if steps else "",
            [" So it fails: ", _sides(found["sides"]), "."] if found["sides"] else "",
        ]
    )
    commands = dict.fromkeys(result["counterexample"]["command"] for result in results)
    yield Listing("\n".join(commands if claim.has_factors else map(_without_factor, commands)))


def _without_factor(command: str) -> str:
    """One that makes no difference to a claim of plain arithmetic."""
    return re.sub(r" --factor \d+(?= --range |$)", "", command)


def _sides(sides: Sequence[Sequence[str]]) -> Line:
    varying: list[Line] = [[code(_short(a)), f" is {_short(b)}"] for a, b in sides if a != b]
    constant = [_short(text) for text, value in sides if text == value]
    if not varying:
        return " against ".join(constant)
    return [listed(varying), *(f", against {text}" for text in constant)]


def _short(text: str) -> str:
    return _LONG_NUMBER.sub(lambda number: exact(number[0]), text)
