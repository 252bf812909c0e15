"""A game's trees as JSON, for the page's script to evaluate. `templates/trees.js` reads them."""

from fibnim.games.caps import Rule
from fibnim.integers import decimal
from fibnim.kernel.automata.automaton import Automaton
from fibnim.kernel.automata.rule_numerals import rule_numeration
from fibnim.language.definedness import requirement
from fibnim.language.functions import FUNCTIONS
from fibnim.language.game import Game
from fibnim.language.moves import For
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.tree import (
    TRUE,
    Apply,
    Call,
    Endless,
    Extreme,
    Function,
    Name,
    Number,
    Over,
    Recur,
    Source,
    Tree,
    Truth,
    apply,
)
from fibnim.numerals.numeration import Numeration
from fibnim.report.written.document import Json

_NUMERAL_FUNCTIONS = (
    *("digit", "is_digit", "index", "smallest", "largest"),
    *("term", "terms", "has_term", "is_tail", "shift"),
)


class NotOnPage(Exception):
    """The script has no such function."""


class BoardRules:
    """Ask for `game` last: its `definitions` are those that the other trees have called."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._places: dict[Function, int] = {}
        self._definitions: list[Json] = []

    def game(self, game: Game) -> Json:
        moves = [
            {
                "clauses": [
                    [_name(each.name), self.tree(each.low), self.tree(each.high)]
                    if isinstance(each, For)
                    else [None, self.tree(each.holds)]
                    for each in move.clauses
                ],
                "parts": [list(map(self.tree, part)) for part in move.parts],
            }
            for move in game.moves
        ]
        return {
            "position": list(map(_name, game.position)),
            "moves": moves,
            "within": self.tree(game.descent.within),
            "measure": list(map(self.tree, game.measure)),
            "misere": game.misere,
            "splits": game.splits,
            "definitions": self._definitions,
        }

    def tree(self, tree: Tree, inside: int | None = None) -> object:
        """`inside` is the place of the definition that it is part of."""

        def each(*trees: Tree) -> list[object]:
            return [self.tree(part, inside) for part in trees]

        match tree:
            case Number(value) | Truth(value):
                return decimal(int(value))
            case Name(name):
                return ["name", _name(name)]
            case Over(op, name, low, high, body):
                return ["loop", op, _name(name), *each(low, high, TRUE, body)]
            case Extreme(op, name, low, high, test, body):
                return ["loop", op, _name(name), *each(low, high, test, body)]
            case Endless(op, name, low, body):
                return ["loop", op, _name(name), *each(low), None, *each(TRUE, body)]
            case Recur(args=args):
                return ["call", inside, *each(*args)]
            case Apply("reply", (take,)) if (factor := self._rule.factor) is not None:
                cap = apply("//", apply("*", factor.numerator, take), factor.denominator)
                return self.tree(apply("if", requirement(tree), cap, apply("//", 0, 0)), inside)
            case Apply(op, args) if op in _NUMERAL_FUNCTIONS:
                return ["numerals", self._numeration(None), op, *each(*args)]
            case Apply(op, args) if (
                op not in FUNCTIONS or FUNCTIONS[op].source is Source.ARITHMETIC
            ):
                return [op, *each(*args)]
            case Call(NumeralFunction(name=name) as function, args) if name in _NUMERAL_FUNCTIONS:
                return ["numerals", self._numeration(function.numeration), name, *each(*args)]
            case Call(Matches(pattern=pattern, numeration=numeration), args):
                return ["matches", self._numeration(numeration), pattern.text, *each(*args)]
            case Call(function, args) if function.body is not None:
                return ["call", self._defined(function, function.body), *each(*args)]
        raise NotOnPage(tree.op if isinstance(tree, Apply) else tree.function.name)

    def _numeration(self, numeration: Numeration | None) -> Json:
        return numeration_json(numeration or rule_numeration(self._rule))

    def _defined(self, function: Function, body: Tree) -> int:
        if function not in self._places:
            place = self._places[function] = len(self._definitions)
            self._definitions.append({})
            parameters = list(map(_name, function.parameters))
            self._definitions[place] = {"parameters": parameters, "body": self.tree(body, place)}
        return self._places[function]


def numeration_json(numeration: Numeration) -> Json:
    first, recurrence = (list(map(decimal, n)) for n in (numeration.first, numeration.recurrence))
    return {"first": first, "recurrence": recurrence}


def automaton_json(automaton: Automaton) -> Json:
    rows = [{str(letter): to for letter, to in sorted(row.items())} for row in automaton.moves]
    return {"radix": automaton.radix, "rows": rows, "accepting": sorted(automaton.accepting)}


def _name(name: str) -> str:
    return f"${name}"
