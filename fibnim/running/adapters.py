"""The engines that are still functions, as `Engine`s."""

from collections.abc import Sequence

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import Question, Task


class Lean:
    name, best, takes_lemmas = "lean", Verdict.PROVED, False

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        return []
