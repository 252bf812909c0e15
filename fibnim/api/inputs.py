"""Turning the arguments that every function shares into rules."""

import os.path
from collections.abc import Iterable, Mapping
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from fibnim.errors import InvalidInput
from fibnim.games.caps import Factor, Rule
from fibnim.numerals.numeration import read_numeration
from fibnim.reading import read_factor, read_path

if TYPE_CHECKING:
    from fibnim.language.theory import Theory

FactorLike: TypeAlias = int | str | Fraction
SizeLike: TypeAlias = int | str
Definitions: TypeAlias = str | Iterable[str] | Mapping[str, str]

DEFAULT_FACTOR = Fraction(2)
SUITE_FACTORS = tuple(
    map(Fraction, ["1", "3/2", "2", "5/2", "3", "7/2", "43/11", "4", "5", "6", "7", "8"])
)


def read_rule(factor: FactorLike | None, rule: str | None) -> Rule:
    """The game that a caller named. A rule written out is `regular` only once that is proved."""
    if rule is None:
        return Factor(DEFAULT_FACTOR if factor is None else read_factor(factor))
    if factor is not None:
        raise InvalidInput("a factor and a rule were both given; keep one")
    from fibnim.engines.induction.regularity import examined_rule

    return examined_rule(rule)


def read_theory(
    define: Definitions | None, from_file: str | PathLike[str] | None, numeration: str | None = None
) -> "Theory":
    """The built-in functions, those of a claim file or a named game, and then `define`."""
    # The language takes longer to load than `digits` or `identify` takes to run.
    from fibnim.claims import files, theories
    from fibnim.claims.named_games import read_named_game
    from fibnim.language.theory import PRELUDE

    theory = PRELUDE
    if from_file is not None:
        path = read_path(from_file, "--from")
        names_game = ":" in str(path) and not os.path.exists(path)
        theory = read_named_game(str(path))[1] if names_game else files.read_theory(path)
    theory = theories.extended(theory, [] if define is None else theories.read_definitions(define))
    return theory.in_numeration(None if numeration is None else read_numeration(numeration))


def irregularity_note(rule: Rule) -> str | None:
    """What to say beside an answer that came from the rules alone."""
    if rule.regular:
        return None
    return (
        f"The {rule.title} is not proved regular (never falling, and at least t), "
        "so the theorems do not apply; this answer comes from the rules alone."
    )
