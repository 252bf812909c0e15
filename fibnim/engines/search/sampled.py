"""What a search saw."""

from collections.abc import Mapping
from dataclasses import dataclass

from fibnim.claims.evidence import BY_THEOREM
from fibnim.claims.verdicts import Verdict
from fibnim.integers import brief, counted, decimal


@dataclass(frozen=True)
class Sampled:
    """No sample failed. `factors` is how many were drawn, if the search drew them.

    Besides the `samples`, some were `too_large` to evaluate, and some `unsettled`: a `count()` was
    searched in vain. Any of those may be false, so the rest then give no support. Nor do they if
    they are `doubted`, because a sweep has left a case open.
    """

    seed: int
    samples: int
    met: int
    example: Mapping[str, int] | None
    largest: int | None
    factors: int | None = None
    too_large: int = 0
    unsettled: int = 0
    doubted: bool = False
    by_theorem: bool = False

    @property
    def verdict(self) -> Verdict:
        if self.unsettled or self.doubted or not self.samples:
            return Verdict.UNKNOWN
        return Verdict.SAMPLED if self.met else Verdict.VACUOUS

    def summary(self) -> str:
        words = f"{counted(self.samples, 'sample')}, seed {self.seed}"
        if self.factors is not None:
            words += f", at {self.factors} drawn factors"
        if self.met < self.samples:
            words += f", of which {brief(self.met) if self.met else 'none'} met the premise"
        if self.met and self.largest is not None:
            places = decimal(self.largest)
            about = f"about {places[0]}e{len(places) - 1}"
            words += f"; the largest value was {about if len(places) > 12 else brief(self.largest)}"
        if self.too_large:
            words += f"; {self.too_large} more were too large to evaluate"
        if self.unsettled:
            words += f"; in {counted(self.unsettled, 'other case')} a count() was searched in vain"
        elif self.doubted:
            words += "; they say nothing of the case that the sweep left open"
        return words + f"; {BY_THEOREM}" * self.by_theorem

    def scope(self) -> Mapping[str, object]:
        counts = {"seed": self.seed, "samples": self.samples, "met_premise": self.met}
        counts["largest"] = self.largest or 0
        counts |= {"unsettled": self.unsettled} if self.unsettled else {}
        scope: dict[str, object] = {key: decimal(value) for key, value in counts.items()}
        return scope | ({"by_theorem": True} if self.by_theorem else {})
