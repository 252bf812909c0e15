"""The findings as sentences. Each is worked out from the verdicts, and says no more than they do.

A claim's description is stated as a fact only if it is the catalogue's, over its whole domain, and
proved with no restriction on the factor. Any other is quoted, and followed by its verdicts.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from fibnim.report.written.blocks import Block, Bullets, Line, Paragraph, code, strong
from fibnim.report.written.claim_results import (
    ALL,
    ClaimResults,
    at_places,
    bound,
    case_text,
    column,
    grouped,
)
from fibnim.report.written.document import Json

_OUTCOMES = {
    "proved": "proved",
    "checked": "only checked",
    "sampled": "only sampled",
    "refuted": "false",
    "unknown": "not decided",
    "vacuous": "untested",
}
GAP_IS_FLOOR, GAP_IS_FACTOR = "least-gap-is-floor-of-factor", "gap-equals-factor"
_GAP_ANSWER = "least gap equals the factor exactly when the factor is an integer."


def findings(document: Json, claims: Sequence[ClaimResults]) -> Iterator[Block]:
    settings = document["settings"]
    # --range reaches the catalogue's claims only when they are named.
    narrowed = bool(settings["ranges"]) and settings["claims"] is not None
    by_file = grouped(claims, lambda claim: claim.file)
    for file, group in by_file.items():
        as_written = file is None and not narrowed
        lines = [sentence(claim, as_written) for claim in group]
        if file is not None:
            yield Paragraph([strong("Your claims"), ", from ", code(file)], "label")
        elif len(by_file) > 1 or document["games"]:
            yield Paragraph(strong("The catalogue"), "label")
        if as_written:
            lines[:0] = _least_gap({claim.name: claim for claim in group})
        yield Bullets(lines)


def sentence(claim: ClaimResults, as_written: bool) -> Line:
    first = claim.results[0]
    source: Line = [" (", claim.link, ")."]
    about, general = first["about"], claim.proved_for
    if as_written and about and claim.standing == "proved" and (general or not claim.has_factors):
        return [about, " ", strong("Proved"), f" for {general}" if general else "", source]
    quote = f"“{about.removesuffix('.')}”"
    subject: Line = [code(first["statement"]), f" ({first['domain']})"]
    if about:
        # Nothing has checked that these words mean the statement, so the statement stands too.
        subject = quote if as_written else [quote, ", stated as ", subject, ","]
    return [subject, " is ", outcome(claim), source]


def outcome(claim: ClaimResults) -> Line:
    """Every verdict of a claim, with where it was reached, to follow the word "is"."""
    zero = next(filter(None, (result.get("false_at_zero") for result in claim.results)), None)
    but = f", though it is false at {case_text(zero)}" if zero else ""
    if general := claim.proved_for:
        return [strong("proved"), f" for {general}", but]
    parts: list[Line] = []
    for verdict, words in _OUTCOMES.items():
        if results := claim.having(verdict):
            # The statement about all factors adds nothing where a factor has the same verdict.
            results = [result for result in results if column(result) != ALL] or results
            parts += ["; " * bool(parts), strong(words), _how(results), claim.where(results)]
            if verdict == "refuted" and len(results) == 1 and results[0]["witness"]:
                parts.append(f", where {case_text(results[0]['witness'])}")
    return [*parts, but]


def _how(results: Sequence[Json]) -> str:
    verdict = results[0]["verdict"]
    if verdict == "checked":
        bounds = {bound(result) for result in results}
        return f" {bounds.pop()}" if len(bounds) == 1 else " to the bounds below"
    return ", as no case met its premise," * (verdict == "vacuous" and bool(at_places(results)))


def _least_gap(claims: Mapping[str, ClaimResults]) -> Iterator[Line]:
    floor, factor = claims.get(GAP_IS_FLOOR), claims.get(GAP_IS_FACTOR)
    if floor is not None and floor.proved_for:
        yield [
            strong(f"The {_GAP_ANSWER}"),
            " It is always the factor's floor, which is ",
            outcome(floor),
            [" (", floor.link, ["; see also ", factor.link] if factor else "", ")."],
        ]
    elif factor is not None and _splits_at_integers(factor):
        tested = ", and as far as tested" if factor.having("checked", "sampled") else ""
        yield [
            f"Among the factors tried{tested}, ",
            strong(f"the {_GAP_ANSWER}"),
            [" See ", factor.link, "."],
        ]


def _splits_at_integers(claim: ClaimResults) -> bool:
    """Both kinds of factor were tried, and it fails at just those that are not integers."""
    seen = {
        (Fraction(result["factor"]).denominator == 1, result["verdict"] == "refuted")
        for result in claim.results
        if result["factor"]
    }
    return claim.standing != "undecided" and seen == {(True, False), (False, True)}
