"""The command that shows one case of a claim again."""

import shlex
from collections.abc import Sequence

from fibnim.games.caps import Rule
from fibnim.integers import decimal
from fibnim.language.interpreter import Case
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement
from fibnim.language.tree import TRUE, Source


def follows_no_rule(statement: Statement) -> bool:
    """It is about games or a numeration that no factor or cap rule comes into."""
    is_elsewhere = bool(statement.games or statement.numeration)
    return is_elsewhere and statement.sources <= {Source.GAME}


def stating(statement: Statement, loading: Sequence[str]) -> tuple[str, ...]:
    """What `check` takes to state it, where the words in `loading` give its functions."""
    premise = () if statement.given == TRUE else ("--given", text_of(statement.given))
    return text_of(statement.holds), *premise, *loading


def command_for(statement: Statement, rule: Rule, case: Case, stated: Sequence[str] = ()) -> str:
    """Unless the claim is `stated` with the place of its games, the command stands alone."""
    definitions = [word for each in statement.definitions for word in ("--define", each)]
    loading = ["--from", "FILE"] if statement.entries else definitions
    words = ["fibnim", "check", *(stated or stating(statement, loading))]
    if statement.numeration is not None:
        words += ["--numeration", statement.numeration.spec]
    if not follows_no_rule(statement):
        words += ["--rule" if rule.factor is None else "--factor", str(rule)]
    for name in statement.names:
        words += ["--range", f"{name}={decimal(case[name])}..{decimal(case[name])}"]
    return shlex.join(words)
