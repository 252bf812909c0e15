"""A run for the terminal: a line for each claim as it is settled, and details of each surprise."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from fibnim.claims.verdicts import Result, Run, Verdict
from fibnim.engines.engine import NoRule
from fibnim.report.wording import against, details, lead, numerals, reach, shortened, summary

_COLOURS = {
    Verdict.PROVED: "green",
    Verdict.CHECKED: "cyan",
    Verdict.SAMPLED: "blue",
    Verdict.REFUTED: "magenta",
    Verdict.UNKNOWN: "yellow",
    Verdict.VACUOUS: "yellow",
}
_IN_FULL = 3
_MOST_FACTORS = 13
_MOST_GROUPS = 14


class Transcript:
    """`write` takes a line and a Rich style."""

    def __init__(self, write: Callable[[str, str], None], *, verbose: bool) -> None:
        self._write, self._verbose = write, verbose
        self._streamed = False

    def add(self, results: Sequence[Result], claims: int) -> None:
        """One claim's results, in a run of that many claims."""
        if claims == 1:
            return
        self._streamed = True
        if self._verbose:
            for result in results:
                self._in_full(result)
            return
        groups = _alike(results)
        findings = "; ".join(map(_finding, groups[:_MOST_GROUPS]))
        first, more = groups[0][0], "; and others" * (len(groups) > _MOST_GROUPS)
        self._write(f"{first.claim}: {findings}{more}", _style(first))
        if not first.ok:
            self._details(first)

    def finish(self, run: Run) -> None:
        if self._streamed:
            self._write("", "")
        elif self._verbose or len(run.results) <= _IN_FULL:
            for result in run.results:
                self._in_full(result)
        else:
            self._in_brief(run.results)
        for note in run.notes:
            self._write(note, "")
        self._write(summary(run.results), "bold" if run.ok else "bold red")

    def _in_full(self, result: Result) -> None:
        self._write(lead(result), f"bold {_style(result)}")
        self._details(result)
        self._write("", "")

    def _details(self, result: Result) -> None:
        for line in details(result):
            self._write(f"  {line}", "")

    def _in_brief(self, results: Sequence[Result]) -> None:
        """One claim at many factors. Those with the same finding share a line."""
        first, groups = results[0], _alike(results)
        self._write(shortened(f"{first.claim}: {first.statement}  ({first.domain})"), "bold")
        for group in groups[:_MOST_GROUPS]:
            self._write(f"  {_finding(group)}", _style(group[0]))
        if hidden := sum(map(len, groups[_MOST_GROUPS:])):
            self._write(f"  and {hidden:,} more results, which --verbose and --json list", "")
        self._write("", "")
        if not groups[0][0].ok:
            self._in_full(groups[0][0])


def _style(result: Result) -> str:
    return _COLOURS[result.verdict] if result.ok else "bold red"


def _alike(results: Sequence[Result]) -> list[list[Result]]:
    """Surprises first."""
    groups = defaultdict(list)
    for result in results:
        groups[result.verdict.value, against(result), reach(result)].append(result)
    return sorted(groups.values(), key=lambda g: (g[0].ok, g[0].verdict is Verdict.REFUTED))


def _finding(group: Sequence[Result]) -> str:
    first = group[0]
    factors = [str(result.factor) for result in group if result.factor is not None]
    places = [
        result.where for result in group if result.factor is None and result.where != NoRule.title
    ]
    if len(factors) > _MOST_FACTORS:
        places.insert(0, f"{len(factors):,} factors from {factors[0]} to {factors[-1]}")
    elif factors:
        places.insert(0, f"factor{'s' * (len(factors) > 1)} {', '.join(factors)}")
    where = f" at {' and at '.join(places)}" if places else ""
    return f"{first.verdict}{where}{numerals(first)}{against(first)} ({reach(first)})"
