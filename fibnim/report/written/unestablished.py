"""What a report does not show, worked out from its results."""

from collections.abc import Callable, Iterator, Sequence

from fibnim.report.written.blocks import Line, code, link, listed, strong
from fibnim.report.written.claim_results import (
    UNDECIDED,
    ClaimResults,
    at_places,
    bound,
    bounded_check,
    column,
    grouped,
    is_sweep,
    places,
    reach,
    size,
    uncertified,
)
from fibnim.report.written.document import Json
from fibnim.report.written.findings import GAP_IS_FACTOR, GAP_IS_FLOOR
from fibnim.report.written.provenance import is_formal
from fibnim.running.lineup import ENGINES

TITLE = "What is not established"


def unestablished(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Line]:
    settings = document["settings"]
    yield from _undecided(document, claims)
    yield from _unproved(claims)
    if local := [claim.link for claim in _only_at_their_factors(claims)]:
        yield [
            strong("Other factors."),
            " Nothing is claimed of ",
            listed(local),
            " at a factor that the matrix does not show.",
        ]
    if lowered := list(_lowered(claims, int(settings["max_heap"]))):
        yield [
            strong("Lowered bounds."),
            f" These sweeps stopped short of {size(settings['max_heap'])}: ",
            listed(lowered),
            ". A proof does not depend on its sweep.",
        ]
    if leaning := _where(claims, _used_theorems):
        yield [
            strong("Winners read from numerals."),
            " Past the reach of the rules, winners were evaluated by the proved theorems for ",
            listed(leaning),
            ". Those cases are no independent test of the theorems.",
        ]
    if loose := _where(claims, _has_loose_witness):
        yield [
            strong("Smallest counterexamples."),
            " No sweep confirms that the counterexample is the smallest for ",
            listed(loose),
            ".",
        ]
    if unsolved := [link(g["title"], g["name"]) for g in document["games"] if not g["solution"]]:
        yield [
            strong("Larger positions."),
            " A picture and a board say nothing past their own tables for ",
            listed(unsolved),
            ".",
        ]
    yield from _engines_not_run(document, claims)
    if settings["catalogue"]:
        yield from _only_surveyed(document)


def _only_surveyed(document: Json) -> Iterator[Line]:
    yield [
        strong("The census"),
        f" counts heaps 1 to {size(document['census']['max_heap'])}. Its commonest gaps and its "
        "lengths are not claimed for larger heaps.",
    ]
    yield [
        strong("The growth of Grundy values"),
        f" is only a picture, of heaps to {size(document['grundy']['max_heap'])} at factor "
        f"{document['grundy']['factor']}. No rate of growth is claimed.",
    ]


def _undecided(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Line]:
    for claim in claims:
        for reason, results in grouped(claim.having(*UNDECIDED), _reason).items():
            verdict = results[0]["verdict"]
            yield [claim.link, " is ", strong(verdict), f"{at_places(results)}: {reason}."]
    if stuck := uncertified(document):
        yield [
            strong("The recurrence"),
            f" at {places(stuck)} was found, but not certified. ",
            code(f"fibnim prove {stuck[0]}"),
            " says where the proof stopped.",
        ]


def _reason(result: Json) -> str:
    matching = [each for each in result["evidence"] if each["verdict"] == result["verdict"]]
    return str(min(matching, key=lambda each: "undefined_at" not in each["scope"])["summary"])


def _unproved(claims: Sequence[ClaimResults]) -> Iterator[Line]:
    for claim in claims:
        checked = grouped(claim.having("checked"), bound)
        parts = [f"checked {how_far}{at_places(group)}" for how_far, group in checked.items()]
        if sampled := claim.having("sampled"):
            parts.append(f"sampled{at_places(sampled)}")
        if parts:
            yield [claim.link, " is ", strong("not proved"), f", only {'; '.join(parts)}."]


def _only_at_their_factors(claims: Sequence[ClaimResults]) -> list[ClaimResults]:
    general = {claim.name for claim in claims if claim.proved_for}
    if GAP_IS_FLOOR in general:
        general.add(GAP_IS_FACTOR)
    return [claim for claim in claims if claim.has_factors and claim.name not in general]


def _lowered(claims: Sequence[ClaimResults], asked: int) -> Iterator[Line]:
    for claim in claims:
        checks = filter(None, map(bounded_check, claim.results))
        scopes = [each["scope"] for each in checks if is_sweep(each)]
        if short := [scope for scope in scopes if int(scope.get("max_heap", asked)) < asked]:
            indices = claim.results[0]["indices"]
            least = reach(min(short, key=lambda scope: int(scope["max_heap"])), indices)
            varies = len({reach(scope, indices) for scope in scopes}) > 1
            yield [claim.link, f" ({least}{' at the least' * varies})"]


def _where(claims: Sequence[ClaimResults], applies: Callable[[Json], bool]) -> list[Line]:
    """Each claim that it applies to, with the factors unless that is all of them."""
    named: list[Line] = []
    for claim in claims:
        if results := [result for result in claim.results if applies(result)]:
            some = len(results) < len(claim.results)
            named.append([claim.link, f" ({places(map(column, results))})" * some])
    return named


def _used_theorems(result: Json) -> bool:
    return any(each["scope"].get("by_theorem") for each in result["evidence"])


def _has_loose_witness(result: Json) -> bool:
    return bool(result["witness"]) and not result["counterexample"]["smallest"]


def _lacks_lean(result: Json) -> bool:
    return result["verdict"] == "proved" and not any(map(is_formal, result["evidence"]))


def _engines_not_run(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Line]:
    settings = document["settings"]
    if skipped := [engine for engine in ENGINES if engine not in settings["engines"]]:
        yield [strong("Engines not run:"), " ", listed(skipped), "."]
    if not settings["lean"]:
        yield [
            strong("Lean was not run."),
            " Every proof here rests on its checkers and on fibnim's encoding of the game. ",
            code("--lean"),
            " adds proofs from the rules, checked by Lean's kernel.",
        ]
        return
    lacking = _where(claims, _lacks_lean)
    advice: list[Line] = []
    lacking += [f"the solution of {game['name']}" for game in document["games"] if game["solution"]]
    if settings["catalogue"]:
        lacking.append("each factor's lag, start and interval")
        command = code(f"fibnim prove {document['positions']['factor']} --lean")
        advice = [" ", command, " checks one factor's certificate in Lean."]
    if lacking:
        yield [
            strong("Not checked in Lean."),
            " These proofs rest on their checkers and on fibnim's encoding of the game: ",
            [listed(lacking), ".", *advice],
        ]
