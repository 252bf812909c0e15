"""`fibnim discover`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fibnim.cli.arguments import Parameter
from fibnim.cli.automaton import diagram_document, diagram_lines
from fibnim.cli.options import Json, OneFactor, RuleText
from fibnim.cli.output import progress_bar, say_json, say_wrapped

if TYPE_CHECKING:
    from fibnim.api.discovering import Discovery

_SHOWN = 10


def discover(
    game: Annotated[
        str | None,
        Parameter(metavar="GAME", help="FILE, FILE:NAME, octal:CODE or a built-in name."),
    ] = None,
    /,
    *,
    moves: Annotated[
        list[str] | None,
        Parameter(metavar="EXPR", help="A move, in place of GAME, as in a [[game]]. Repeatable."),
    ] = None,
    position: Annotated[
        list[str] | None,
        Parameter(
            metavar="NAMES", help="The numbers that --moves uses, as x,y. It is n unless given."
        ),
    ] = None,
    given: Annotated[
        str | None, Parameter(metavar="EXPR", help="The positions that are meant, with --moves.")
    ] = None,
    misere: Annotated[bool, Parameter(help="Whoever moves last loses.")] = False,
    grundy: Annotated[bool, Parameter(help="Find the Grundy values.")] = False,
    numeration: Annotated[
        str | None,
        Parameter(metavar="SPEC", help="Look in no numerals but these, such as base:3 or pell."),
    ] = None,
    heaps: Annotated[
        str | None, Parameter(metavar="N", help="How many heaps, where a game takes any number.")
    ] = None,
    factor: OneFactor = None,
    rule: RuleText = None,
    out: Annotated[
        Path | None,
        Parameter(metavar="DIR", help="Store the proof there, and claims.toml to carry on from."),
    ] = None,
    lean: Annotated[bool, Parameter(help="Also have Lean check the proof.")] = False,
    json: Json = False,
) -> int:
    """Find a game's solution from its rules alone, and prove it.

    For example:
      fibnim discover --moves 'n - t for t in (2, 5, 7) if t <= n'
      fibnim discover octal:0.77 --grundy
      fibnim discover wythoff --out wythoff-proof
    """
    from fibnim.api import discovering

    try:
        with progress_bar() as progress:
            found = discovering.discover(
                game,
                moves=moves,
                position=position,
                given=given,
                misere=misere,
                grundy=grundy,
                numeration=numeration,
                heaps=heaps,
                factor=factor,
                rule=rule,
                out=out,
                lean=lean,
                progress=progress,
            )
    except discovering.DiscoveryInterrupted as stop:
        _show(stop.best, json)
        raise
    _show(found, json)
    return found.exit_code


def _show(found: "Discovery", json: bool) -> None:
    if json:
        say_json(_document(found))
    else:
        say_wrapped(_lines(found))


def _document(found: "Discovery") -> dict[str, object]:
    from fibnim.report.documents import result_document

    keys = "verdict lost grundy numeration period preperiod words"
    keys += " heading first values table tried notes"
    diagram = found.automaton
    return {
        **{key: getattr(found, key) for key in keys.split()},
        "automaton": None
        if diagram is None
        else {**diagram_document(diagram), "svg": diagram.svg()},
        "results": [result_document(result) for result in found.results],
    }


def _lines(found: "Discovery") -> Iterator[str]:
    yield f"{found.verdict}: {found.words}"
    formula = found.lost or found.grundy
    if formula and formula not in found.words:
        yield f"  {'lost' if found.lost else 'grundy'}: {formula}"
    if found.numeration:
        yield f"  numeration: {found.numeration}"
    if found.automaton is not None:
        yield from (f"  {line}".rstrip() for line in diagram_lines(found.automaton))
    if found.verdict == "unknown":
        yield from _search(found)
    elif found.first:
        shown = found.values[: 2 * _SHOWN] or [_position(each) for each in found.first[:_SHOWN]]
        more = ", ..." if len(found.first) > len(shown) else f" (all that have {found.table})"
        yield f"  {found.heading}: {', '.join(map(str, shown))}{more}"
    evidence = [
        each
        for result in found.results
        for each in result.evidence
        if result.verdict != "refuted" and (each is result.decisive or each.engine == "lean")
    ]
    yield from dict.fromkeys(f"  {e.engine}: {e.verdict}, {e.summary}" for e in evidence)
    yield from found.notes


def _search(found: "Discovery") -> Iterator[str]:
    if found.tried:
        yield f"  tried: {'; '.join(found.tried)}"
    if found.table is None:
        return
    yield f"  table: {found.table}"
    for result in found.results:
        yield f"  {result.verdict}: {result.statement}"
    sequences = [found.values] if found.values else list(zip(*found.first, strict=True))
    if sequences:
        yield f"  {found.heading}, to look up in the OEIS:"
        yield from (f"    {', '.join(map(str, sequence))}" for sequence in sequences)


def _position(numbers: tuple[int, ...]) -> str:
    return str(numbers if numbers[1:] else numbers[0])
