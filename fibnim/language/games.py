"""A game written as data: the numbers of a position, and its moves.

Its winners and Grundy values are ordinary recursive definitions, so every engine reads one meaning.

>>> from fibnim.language.interpreter import evaluate
>>> from fibnim.language.theory import PRELUDE
>>> entry = {"name": "few", "position": ["n"], "moves": ["n - t for t in (1, 2) if t <= n"]}
>>> theory = PRELUDE.with_game(read_game(entry, PRELUDE))
>>> [evaluate(parse("few_grundy(n)", theory=theory), None, {"n": n}) for n in range(5)]
[0, 1, 2, 0, 1]
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language.parser import parse
from fibnim.language.syntax import read_syntax
from fibnim.language.theory import Theory, read_head
from fibnim.language.tree import TRUE, Function, Kind, Tree, free_names
from fibnim.reading import did_you_mean, quoted

_KEYS = ("name", "about", "position", "moves", "misere")
_EXAMPLE = '"(heap - t, t) for t in range(1, heap + 1)"'


@dataclass(frozen=True)
class WrittenGame:
    """Each of `moves` is a nest of `any` and of tests, around a `Call` at the position moved to."""

    name: str
    position: tuple[str, ...]
    misere: bool
    moves: tuple[Tree, ...]
    written_moves: tuple[str, ...]
    wins: Function
    grundy: Function

    @property
    def functions(self) -> tuple[Function, Function]:
        return self.wins, self.grundy


@dataclass(frozen=True)
class _Move:
    """The texts of the numbers moved to, and of the `for` and `if` clauses."""

    target: str
    clauses: str

    def over(self, op: str, template: str) -> str:
        return f"{op}({template.format(self.target)} {self.clauses})"


def read_game(entry: Mapping[str, object], theory: Theory) -> WrittenGame:
    for key in entry:
        if key not in _KEYS:
            hint = did_you_mean(key, _KEYS) or f"; the keys here are {', '.join(_KEYS)}"
            raise InvalidInput(f"there is no key {quoted(key)}{hint}")
    name, misere = entry.get("name"), entry.get("misere", False)
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise InvalidInput(
            'it needs a name of letters, digits and underscores, such as name = "near"'
        )
    if not isinstance(misere, bool):
        raise InvalidInput("misere is true or false, with no quotes")
    position = _texts(entry, "position", '"heap", "last"')
    if read_head(f"{name}({', '.join(position)})")[1] != position:
        raise InvalidInput('list each name of the position on its own, as in ["heap", "last"]')
    written = _texts(entry, "moves", _EXAMPLE)
    mark = _fresh("move", *written, *position, *theory.functions)
    marked = theory.including(Function(mark, position, Kind.TRUTH, TRUE))
    moves: list[_Move] = []
    trees: list[Tree] = []
    for text in written:
        try:
            for move in _read_moves(text, position):
                moves.append(move)
                trees.append(_tree_of(move.over("any", mark + "({})"), position, marked))
        except InvalidInput as error:
            raise type(error)(f"the move {quoted(text)}: {error}") from None
        if len(moves) > limits.GAME_MOVES:
            raise _too_many()
    wins, grundy = _definitions(name, position, moves, misere, theory)
    return WrittenGame(name, position, misere, tuple(trees), written, wins, grundy)


def _definitions(
    name: str, position: tuple[str, ...], moves: list[_Move], misere: bool, theory: Theory
) -> tuple[Function, Function]:
    def each(op: str, template: str) -> str:
        word = " and " if op == "all" else " or "
        return f"({word.join(move.over(op, template) for move in moves)})"

    value = _fresh("value", *position, *(move.over("", "{}") for move in moves), *theory.functions)
    stuck = each("all", "False")
    # Every move is followed, even after one that wins, so a bad move always leaves no value.
    wins = each("all", name + "_wins({}) or True") + " and "
    lost_option = each("any", f"not {name}_wins({{}})")
    wins += f"({stuck} or {lost_option})" if misere else lost_option
    unseen = each("all", f"{name}_grundy({{}}) != {value}")
    grundy = f"min({value} for {value} in count() if {unseen})"
    if misere:
        grundy = f"1 if {stuck} else {grundy}"
    within = " and ".join(f"{number} >= 0" for number in position)
    found = []
    for kind, body in (("wins", wins), ("grundy", grundy)):
        # Off the board a function calls itself, and so it has no value there.
        head = f"{name}_{kind}({', '.join(position)})"
        defined = theory.define(head, f"({body}) if {within} else {head}")
        found.append(defined.functions[f"{name}_{kind}"])
    return found[0], found[1]


def _texts(entry: Mapping[str, object], key: str, example: str) -> tuple[str, ...]:
    listed = entry.get(key)
    listed = [listed] if isinstance(listed, str) else listed
    if not isinstance(listed, list) or not listed or not all(isinstance(x, str) for x in listed):
        raise InvalidInput(f"it needs a list of texts for its {key}, such as {key} = [{example}]")
    return tuple(" ".join(re.sub("#.*", "", text).split()) for text in listed)


def _read_moves(text: str, position: tuple[str, ...]) -> list[_Move]:
    """`TARGET`, `TARGET if TEST` or `TARGET for ...`. A `for` over a list is several moves."""
    once = f"for {_fresh('once', text, *position)} in range(1)"
    target, found, test = text.rpartition(" if ")
    bare_test = found and _is_whole(target) and not re.search(r"\belse\b", test)
    if bare_test and not isinstance(_syntax(target), ast.GeneratorExp):
        text = f"({target}) {once} if {test}"
    syntax = _syntax(text)
    if not isinstance(syntax, ast.GeneratorExp | ast.ListComp):
        syntax = _syntax(f"({text}) {once}")
    assert isinstance(syntax, ast.GeneratorExp | ast.ListComp)
    numbers = syntax.elt.elts if isinstance(syntax.elt, ast.Tuple | ast.List) else [syntax.elt]
    if len(numbers) != len(position):
        raise InvalidInput(
            f"it has the wrong length: it gives {len(numbers)} number(s), and the position "
            f"({', '.join(position)}) has {len(position)}; give one for each"
        )
    spellings = [""]
    for loop in syntax.generators:
        spellings = [before + clause for before in spellings for clause in _clauses(loop)]
        if len(spellings) > limits.GAME_MOVES:
            raise _too_many()
    return [_Move(", ".join(map(ast.unparse, numbers)), clauses.strip()) for clauses in spellings]


def _clauses(loop: ast.comprehension) -> list[str]:
    if ast.unparse(loop.iter).startswith("count("):
        raise InvalidInput("a position has finitely many moves; loop over range(), not count()")
    if not isinstance(loop.iter, ast.Tuple | ast.List | ast.Set) or not loop.iter.elts:
        return [ast.unparse(loop)]
    name = ast.unparse(loop.target)
    tests = "".join(f" if ({ast.unparse(test)})" for test in loop.ifs)
    values = map(ast.unparse, loop.iter.elts)
    return [f" for {name} in range({value}, ({value}) + 1){tests}" for value in values]


def _syntax(text: str) -> ast.expr:
    syntax = read_syntax(f"({text})")[1]
    if not _is_whole(text):
        raise InvalidInput(f"its brackets do not match; write one like {_EXAMPLE}")
    return syntax


def _is_whole(text: str) -> bool:
    depth = 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if depth < 0:
            return False
    return depth == 0


def _tree_of(text: str, position: tuple[str, ...], theory: Theory) -> Tree:
    tree = parse(text, Kind.TRUTH, theory=theory)
    if unknown := [name for name in free_names(tree) if name not in position]:
        raise InvalidInput(
            f"{unknown[0]} is not in the position ({', '.join(position)}); list it there, or "
            "give it a `for`"
        )
    return tree


def _fresh(name: str, *texts: str) -> str:
    while any(re.search(rf"\b{name}\b", text) for text in texts):
        name += "_"
    return name


def _too_many() -> LimitExceeded:
    return LimitExceeded(
        f"a game lists at most {limits.GAME_MOVES} kinds of move; use a range and an if"
    )
