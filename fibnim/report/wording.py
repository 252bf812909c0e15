"""Results in plain lines, for the terminal and for JUnit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fibnim.claims.evidence import at_case
from fibnim.claims.verdicts import Counterexample, Result, Verdict
from fibnim.engines.engine import NoRule
from fibnim.errors import Exit
from fibnim.integers import brief, counted, from_decimal
from fibnim.numerals.numeration import read_numeration
from fibnim.reading import printable
from fibnim.report.documents import verdict_counts

_UNDECIDED = {
    Verdict.UNKNOWN: "nothing was decided",
    Verdict.VACUOUS: "no case that was tried met the premise",
}
_DOUBTS = {
    "undefined_at": "a value is undefined{at}",
    "seems_false_at": "it seems false{at}, but that case is too large to replay",
}


def headline(result: Result) -> str:
    place = "" if result.where == NoRule.title else f" at {result.where}"
    return f"{result.claim}{place}{numerals(result)}: {result.verdict}{against(result)}"


def numerals(result: Result) -> str:
    return f" in {read_numeration(result.numeration).title}" if result.numeration else ""


def lead(result: Result) -> str:
    """The verdict and its scope, in one sentence."""
    return f"{headline(result)}; {'it is ' * (result.verdict not in _UNDECIDED)}{reach(result)}."


def reach(result: Result) -> str:
    """What was established, and no more."""
    at_zero = result.false_at_zero
    return _established(result) + (f", but false {at_case(at_zero)}" if at_zero else "")


def _established(result: Result) -> str:
    scope, verdict = result.decisive.scope, result.verdict
    premise = " that meet the premise" * (result.given is not None)
    if result.witness is not None:
        return f"false {at_case(result.witness)}"
    if verdict is Verdict.PROVED:
        cases = "" if result.domain == "no variables" else f" for all {result.domain}{premise}"
        rules = scope.get("holds_for", result.where)
        alone = rules == result.where or result.where == NoRule.title
        return f"true{cases}" + ("" if alone else f", under {rules}")
    if verdict is Verdict.CHECKED:
        if isinstance(ranges := scope.get("ranges"), Mapping):
            spans = (
                f"{name} in {_size(low)}..{_size(high)}" for name, (low, high) in ranges.items()
            )
            return (
                f"true for {', '.join(spans)}{premise}, and not proved"
                if ranges
                else "true as evaluated"
            )
        if "max_heap" in scope:
            return f"true for heaps up to {_size(scope['max_heap'])}{premise}, and not proved"
    if verdict is Verdict.SAMPLED and "met_premise" in scope:
        return f"true on {_size(scope['met_premise'])} samples, which cover no range"
    for key, words in _DOUBTS.items():
        if isinstance(case := scope.get(key), Mapping):
            where = ", ".join(f"{name} = {shortened(value)}" for name, value in case.items())
            return words.format(at=f" at {where}" * bool(case))
    return _UNDECIDED.get(verdict, result.decisive.summary)


def _size(number: object) -> str:
    return brief(from_decimal(str(number)))


def shortened(text: str) -> str:
    """With each huge number as its two ends."""
    return re.sub(r"[0-9]{41,}", lambda number: _size(number[0]), text)


def against(result: Result) -> str:
    if result.expected is Verdict.REFUTED:
        return ", as expected" if result.ok else ", but it was expected to be refuted"
    if result.exit_code != Exit.UNEXPECTED:
        return ""
    wanted = "to hold" if result.verdict is Verdict.REFUTED else f"to be {result.expected}"
    return f", but it was expected {wanted}"


def details(result: Result) -> Iterator[str]:
    """Everything that is known of one result."""
    if result.about:
        yield result.about
    yield shortened(f"claim: {result.statement}")
    yield from (shortened(f"where: {definition}") for definition in result.definitions)
    yield from (shortened(f"game: {_rules_of(game)}") for game in result.games)
    yield f"domain: {result.domain}"
    # Cases that all fall short of the premise add nothing to a proof.
    idle = Verdict.VACUOUS if result.verdict is Verdict.PROVED else None
    telling = (each for each in result.evidence if each.verdict is not idle)
    found_by = (f"{each.engine}: {each.verdict}, {each.summary}" for each in telling)
    yield from map(shortened, dict.fromkeys(found_by))
    if (found := result.counterexample) is not None:
        if found.working:
            working = "; ".join(f"{call} = {value}" for call, value in found.working)
            yield shortened(f"working: {working}")
        yield shortened(f"fails: {sides(found)}")
        yield f"to see it: {found.command}"
    if result.game:
        yield "the game that beats it:"
        yield from (f"  {line}" for line in result.game)


def _rules_of(game: Mapping[str, Any]) -> str:
    if "octal" in game:
        rules = f"is the octal game {game['octal']}"
    else:
        moves = (re.sub("#.*", "", move) for move in game["moves"])
        rules = f"moves from ({', '.join(game['position'])}) to {'; or '.join(moves)}"
    rules += f"; given {game['given']}" if game.get("given") else ""
    rules += "; in misère play" * game.get("misere", False)
    return printable(" ".join([game["name"], *rules.split()]))


def sides(found: Counterexample) -> str:
    varying = [f"{text} is {value}" for text, value in found.sides if text != value]
    constant = [text for text, value in found.sides if text == value]
    if not varying:
        return " against ".join(constant)
    return ", and ".join(varying) + "".join(f", against {text}" for text in constant)


def summary(results: Sequence[Result]) -> str:
    counts = ", ".join(f"{count:,} {verdict}" for verdict, count in verdict_counts(results).items())
    against = sum(result.exit_code == Exit.UNEXPECTED for result in results)
    undecided = sum(result.exit_code == Exit.UNDECIDED for result in results)
    outcome = [f"{against:,} against expectation"] * bool(against)
    outcome += [f"{undecided:,} undecided"] * bool(undecided)
    total = counted(len(results), "result")
    return f"{total}: {counts}. {(', '.join(outcome) or 'all as expected').capitalize()}."
