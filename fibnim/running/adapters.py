"""The engines that are still functions, as `Engine`s."""

from collections.abc import Sequence

from fibnim.claims.verdicts import Evidence, Verdict
from fibnim.engines.engine import OneRule, Question, Task


class Exhaustive:
    name, best, takes_lemmas = "exhaustive", Verdict.CHECKED, False

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        from fibnim.engines.exhaustive.tasks import exhaustive_tasks

        if question.every_factor:
            return []
        return exhaustive_tasks(question.statement, question.rule, question.effort.max_heap)


class Search:
    name, best, takes_lemmas = "search", Verdict.SAMPLED, False

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        from fibnim.engines.search.hunt import search_tasks

        rule, effort = (
            question.rule if isinstance(question.subject, OneRule) else None,
            question.effort,
        )
        return search_tasks(question.statement, rule, effort.samples, effort.seed)


class BoundedStep:
    name, best, takes_lemmas = "bounded-step", Verdict.CHECKED, False

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        from fibnim.engines.bounded_step import bounded_step_tasks

        if not isinstance(question.subject, OneRule):
            return []
        return bounded_step_tasks(question.statement, question.rule)


class Lean:
    name, best, takes_lemmas = "lean", Verdict.PROVED, False

    def plan(self, question: Question, earlier: Sequence[Evidence]) -> list[Task]:
        return []
