"""A theory: the functions and games that a claim may name. Adding one gives a new theory.

>>> theory = PRELUDE.define("lower(a)", "index(smallest(a)) % 2 == 0")
>>> "lower" in theory.functions, "lower" in PRELUDE.functions
(True, False)
"""

import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import MappingProxyType

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language.functions import FUNCTIONS
from fibnim.language.game import Game, GameFunction
from fibnim.language.games import BUILT_IN_FUNCTIONS, functions_of_game
from fibnim.language.kinds import kind_of
from fibnim.language.parser import is_name, parse_body
from fibnim.language.sizes import require_modest
from fibnim.language.tree import TRUE, Apply, Call, Function, Kind, Tree, free_names, walk
from fibnim.numerals.numeration import Numeration
from fibnim.reading import quoted

_NAME = r"[A-Za-z][A-Za-z0-9_]{0,59}"
_HEAD = re.compile(rf"\s*({_NAME})\s*(?:\(([^()]*)\)\s*)?")


@dataclass(frozen=True, eq=False)
class Theory:
    """`games` are the user's own. A claim's numerals are in `numeration`, or else the rule's."""

    functions: Mapping[str, Function]
    games: Mapping[str, Game] = field(default_factory=lambda: MappingProxyType({}))
    numeration: Numeration | None = None

    def in_numeration(self, numeration: Numeration | None) -> "Theory":
        return replace(self, numeration=numeration)

    def define(self, head: str, text: str) -> "Theory":
        """With the definition `head = text`, which may call itself."""
        name, parameters = read_head(head)
        self._require_free(name)
        body = self._body(name, parameters, text)
        if unknown := [each for each in free_names(body) if each not in parameters]:
            raise InvalidInput(
                f"{unknown[0]} is not an argument of {name}; list it in the brackets, as in "
                f"{name}({', '.join([*parameters, unknown[0]])})"
            )
        require_modest(body)
        return self.including(Function(name, parameters, kind_of(body), body))

    def including(self, function: Function) -> "Theory":
        self._require_free(function.name)
        if len(self.own_functions) >= limits.DEFINITIONS:
            raise LimitExceeded(f"there are at most {limits.DEFINITIONS} definitions; drop some")
        added = MappingProxyType({**self.functions, function.name: function})
        return replace(self, functions=added)

    @property
    def own_functions(self) -> list[Function]:
        return [each for name, each in self.functions.items() if each is not _BUILT_IN.get(name)]

    def with_game(self, game: Game) -> "Theory":
        theory = self
        for function in functions_of_game(game):
            theory = theory.including(function)
        return replace(theory, games=MappingProxyType({**self.games, game.name: game}))

    def _require_free(self, name: str) -> None:
        """A name of the user's wins over a built-in one, unless that would give it two meanings."""
        if keyword.iskeyword(name):
            raise InvalidInput(f"{name} is part of the language; give the definition another name")
        if self.functions.get(name) is not _BUILT_IN.get(name):
            raise InvalidInput(f"{name} is defined twice; rename one")
        if name in _BUILT_IN and any(name in _written_calls(each) for each in self.own_functions):
            raise InvalidInput(f"an earlier definition uses the built-in {name}; rename this one")

    def _body(self, name: str, parameters: tuple[str, ...], text: str) -> Tree:
        if not isinstance(text, str):
            raise InvalidInput(f"the definition of {name} must be text; put it in quotes")
        # A recursion is true or false only if its body is so on that footing.
        with suppress(InvalidInput):
            body = parse_body(text, self, Function(name, parameters, Kind.TRUTH), None)
            if kind_of(body) is Kind.TRUTH:
                return body
        return parse_body(text, self, Function(name, parameters, Kind.INTEGER), Kind.INTEGER)


def _written_calls(function: Function) -> set[str]:
    trees = function.game.trees if isinstance(function, GameFunction) else [function.body or TRUE]
    calls = [node for node in walk(*trees) if isinstance(node, Apply | Call)]
    return {call.op if isinstance(call, Apply) else call.function.name for call in calls}


def read_head(head: str) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters.

    >>> read_head("same(i, j, n)"), read_head("N")
    (('same', ('i', 'j', 'n')), ('N', ()))
    """
    match = _HEAD.fullmatch(head) if isinstance(head, str) else None
    listed = match[2].split(",") if match and (match[2] or "").strip() else []
    parameters = tuple(each.strip() for each in listed)
    if match is None or not all(re.fullmatch(_NAME, each) for each in parameters):
        raise InvalidInput(
            f"cannot read {quoted(head)} as a name and its arguments; write one like lower(a)"
        )
    if len(parameters) > limits.CLAIM_VARIABLES:
        raise LimitExceeded(f"a definition has at most {limits.CLAIM_VARIABLES} arguments")
    for place, each in enumerate(parameters):
        if each in parameters[:place] or not is_name(each):
            raise InvalidInput(f"{match[1]} cannot have the argument {each}; rename it")
    return match[1], parameters


_BUILT_IN = MappingProxyType({**FUNCTIONS, **BUILT_IN_FUNCTIONS})
PRELUDE = Theory(_BUILT_IN)
