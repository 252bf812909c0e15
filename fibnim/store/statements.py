"""A statement as text, with all that is needed to read it again."""

from fibnim.claims.theories import extended, game, read_definitions
from fibnim.errors import InvalidInput
from fibnim.integers import decimal
from fibnim.language.printing import text_of
from fibnim.language.statement import Statement, read_spans, read_statement
from fibnim.language.theory import PRELUDE, Theory
from fibnim.language.tree import TRUE
from fibnim.numerals.numeration import read_numeration
from fibnim.reading import quoted
from fibnim.store.schema import StoredStatement


def stored_statement(statement: Statement) -> StoredStatement:
    """Raises `InvalidInput` for one that could not be read back."""
    stored = StoredStatement(
        holds=text_of(statement.holds),
        given=None if statement.given == TRUE else text_of(statement.given),
        ranges={
            v.name: (decimal(v.low), None if v.high is None else decimal(v.high))
            for v in statement.variables
        },
        definitions=statement.definitions,
        games=statement.entries,
        numeration=None if statement.numeration is None else statement.numeration.spec,
    )
    read_stored_statement(stored)
    return stored


def read_stored_statement(stored: StoredStatement) -> tuple[Statement, Theory]:
    games = (game(entry, f"the game {quoted(entry.name)}") for entry in stored.games)
    theory = extended(PRELUDE, [*read_definitions(stored.definitions), *games])
    if stored.numeration is not None:
        theory = theory.in_numeration(read_numeration(stored.numeration))
    statement = read_statement(stored.holds, stored.given, read_spans(stored.ranges), theory)
    if missing := [name for name in statement.names if name not in stored.ranges]:
        raise InvalidInput(f"{missing[0]} has no range")
    return statement, theory
