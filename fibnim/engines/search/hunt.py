"""Until the runner's adapter goes."""

from fibnim.engines.search.sampling import Search
from fibnim.engines.task import Task
from fibnim.games.caps import Rule
from fibnim.language.statement import Statement
from fibnim.language.tree import Source


def search_tasks(statement: Statement, rule: Rule | None, samples: int, seed: int) -> list[Task]:
    return (
        [] if Source.OTHER_GAME in statement.sources else [Search(statement, rule, samples, seed)]
    )
