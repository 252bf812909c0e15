"""What the bounded-step engine established."""

from collections.abc import Mapping
from dataclasses import dataclass

from fibnim.claims.verdicts import Verdict
from fibnim.integers import brief, decimal


@dataclass(frozen=True)
class Stepped:
    """The induction step holds at each of the first `digits`, so the claim does to `max_heap`."""

    digits: int
    max_heap: int
    met: bool
    example: Mapping[str, int] | None

    @property
    def verdict(self) -> Verdict:
        return Verdict.CHECKED if self.met else Verdict.VACUOUS

    def summary(self) -> str:
        heaps = f"heaps up to {brief(self.max_heap)}"
        if not self.met:
            return f"no case among {heaps} met the premise"
        return f"z3 finds no failing step at any of the first {self.digits} digits: all {heaps}"

    def reach(self) -> dict[str, object]:
        return {"solver": "z3", "digits": self.digits, "max_heap": decimal(self.max_heap)}

    def scope(self) -> Mapping[str, object]:
        return self.reach() | ({"cases": str(self.digits)} if self.met else {})
