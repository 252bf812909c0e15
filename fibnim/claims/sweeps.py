"""What a sweep established."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from fibnim.claims.evidence import BY_THEOREM, at_case, case_text
from fibnim.claims.verdicts import Verdict
from fibnim.integers import brief, counted, decimal


def ranges_text(ranges: Mapping[str, tuple[int, int]]) -> str:
    """Checkpoints hold this."""
    spans = (f"{name} in {brief(low)}..{brief(high)}" for name, (low, high) in ranges.items())
    return ", ".join(spans) or "no variables"


@dataclass(frozen=True)
class Covered:
    """The cases that a sweep went through. `bound` is the least end that it chose for a range."""

    ranges: Mapping[str, tuple[int, int]]
    bound: int | None = None
    by_reference: bool = False

    def scope(self) -> dict[str, object]:
        return {
            "method": "reference solver" if self.by_reference else "sweep",
            "ranges": {name: list(map(decimal, ends)) for name, ends in self.ranges.items()},
        }


@dataclass(frozen=True)
class Swept:
    """No case failed. `witness` makes the claim's `any` true at `example`."""

    covered: Covered
    cases: int
    met: int
    example: Mapping[str, int] | None
    held_back: str = ""
    by_theorem: bool = False
    witness: Mapping[str, int] = field(default_factory=dict)

    @property
    def verdict(self) -> Verdict:
        return Verdict.CHECKED if self.met else Verdict.VACUOUS

    def summary(self) -> str:
        covered = self.covered
        words = f"{ranges_text(covered.ranges)}: {counted(self.cases, 'case')}"
        if self.met < self.cases:
            words += f", of which {brief(self.met) if self.met else 'none'} met the premise"
        if covered.by_reference:
            words += ", with winners from the reference solver"
        elif self.held_back:
            lowered = "" if covered.bound is None else f" to {brief(covered.bound)}"
            words += f"; the bound is lowered{lowered} because {self.held_back}"
        if self.witness:
            where = f" {at_case(self.example)}" if self.example else ""
            words += f"; a witness{where} is {case_text(self.witness)}"
        return words + f"; {BY_THEOREM}" * self.by_theorem

    def scope(self) -> Mapping[str, object]:
        scope = self.covered.scope()
        scope |= {"cases": decimal(self.cases), "met_premise": decimal(self.met)}
        if self.covered.bound is not None:
            scope["max_heap"] = decimal(self.covered.bound)
        if self.witness:
            found = {**(self.example or {}), **self.witness}
            scope["found"] = {name: decimal(value) for name, value in found.items()}
        return scope | ({"by_theorem": True} if self.by_theorem else {})


@dataclass(frozen=True)
class LeftOpen:
    """No case failed, but in `count` of them a search with no end found nothing to decide it."""

    covered: Covered
    count: int
    first: Mapping[str, int]
    example: Mapping[str, int] | None
    verdict: ClassVar[Verdict] = Verdict.UNKNOWN

    def summary(self) -> str:
        reason = "a count() was searched in vain, which says nothing of its value"
        if not self.first:
            return reason
        return (
            f"{ranges_text(self.covered.ranges)}: no counterexample, but in "
            f"{counted(self.count, 'case')}, from {case_text(self.first)}, {reason}"
        )

    def scope(self) -> Mapping[str, object]:
        first = {name: decimal(value) for name, value in self.first.items()}
        return {**self.covered.scope(), "unsettled": decimal(self.count), "unsettled_at": first}


@dataclass(frozen=True)
class SweptEveryCap:
    """The pair rule at every cap of each heap: by the reference solver, or by least wins."""

    max_heap: int
    cases: int
    example: Mapping[str, int]
    by_reference: bool = False
    held_back: str = ""
    verdict: ClassVar[Verdict] = Verdict.CHECKED

    def summary(self) -> str:
        if self.by_reference:
            return (
                "the reference solver and the move rule agree, verdict and move, at every "
                f"cap <= heap <= {self.max_heap}: {counted(self.cases, 'position')}"
            )
        return (
            f"every heap from 1 to {brief(self.max_heap)}, with every cap: the least winning take, "
            "from the rules alone, is the smallest term"
        ) + (f"; the bound is lowered because {self.held_back}" if self.held_back else "")

    def scope(self) -> Mapping[str, object]:
        method = "reference solver" if self.by_reference else "rules-only sweep"
        return {"method": method, "max_heap": decimal(self.max_heap), "cases": decimal(self.cases)}
