"""A premise that is proved never to hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from fibnim.claims.verdicts import Verdict
from fibnim.kernel.theorem import Theorem


@dataclass(frozen=True)
class NeverMet:
    """`theorem` says that the premise is false throughout the ranges."""

    theorem: Theorem
    verdict: ClassVar[Verdict] = Verdict.VACUOUS

    def summary(self) -> str:
        return "no case meets the premise, however large, so the claim says nothing"

    def scope(self) -> Mapping[str, object]:
        return {"met": 0}
