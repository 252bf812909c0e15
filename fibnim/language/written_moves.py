"""From what a user writes to a game's moves: a text, or an octal code.

>>> for move in octal_moves("0.07"):
...     print(move)
split() if heap == 2
heap - 2 if heap > 2
split(a, heap - 2 - a) for a in range(1, (heap - 2) // 2 + 1)
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language.loops import Clause, stepped
from fibnim.language.moves import For, MoveKind, Part, Test
from fibnim.language.parser import Reader, Vocabulary, visible
from fibnim.language.syntax import read_syntax
from fibnim.language.tree import Kind, Name, Number, Tree, apply, free_names
from fibnim.reading import quoted

EXAMPLE = '"(heap - t, t) for t in range(1, heap + 1)"'
HEAP = "heap"


def read_moves(text: str, position: tuple[str, ...], theory: Vocabulary | None) -> list[MoveKind]:
    """`TARGET`, `TARGET if TEST` or `TARGET for ...`. A `for` over a list gives several moves."""
    line, syntax = _syntax(text)
    reader, clauses = Reader(line, visible(theory), position), []
    if isinstance(syntax, ast.GeneratorExp | ast.ListComp):
        clauses, syntax = list(map(reader.clause, syntax.generators)), syntax.elt
    moves = list(_targets(syntax, reader, position))
    for clause in reversed(clauses):
        moves = list(_under(clause, moves))
        require_few(moves)
    moves = [move.substituted({}, position) for move in moves]
    for move in moves:
        _require_names(move, position)
    return moves


def require_few(moves: Sequence[MoveKind]) -> None:
    if len(moves) > limits.GAME_MOVES:
        raise LimitExceeded(
            f"a game lists at most {limits.GAME_MOVES} kinds of move; use a range and an if"
        )


def _syntax(text: str) -> tuple[str, ast.expr]:
    depth = 0
    for letter in text:
        depth += (letter in "([{") - (letter in ")]}")
        if depth < 0:
            break
    if depth:
        raise InvalidInput(f"its brackets do not match; write one like {EXAMPLE}")
    try:
        return read_syntax(f"({text})")
    except InvalidInput as error:
        # `TARGET if TEST` is Python but for its `else`.
        try:
            return read_syntax(f"({text} else None)")
        except InvalidInput:
            raise error from None


def _targets(node: ast.expr, reader: Reader, position: tuple[str, ...]) -> Iterator[MoveKind]:
    match node:
        case ast.Constant(None):
            return
        case ast.IfExp(test, then, otherwise) if _chooses_moves(node):
            holds = reader.read(test, Kind.TRUTH)
            for needs, branch in ((holds, then), (apply("not", holds), otherwise)):
                for move in _targets(branch, reader, position):
                    yield replace(move, clauses=(Test(needs), *move.clauses))
        case ast.Call(ast.Name("split"), parts, []) if "split" not in reader.functions:
            yield MoveKind((), tuple(_part(part, reader, position) for part in parts))
        case _:
            yield MoveKind((), (_part(node, reader, position),))


def _chooses_moves(node: ast.expr) -> bool:
    """It is more than one number that an `if` picks."""
    match node:
        case ast.IfExp(_, then, otherwise):
            return _chooses_moves(then) or _chooses_moves(otherwise)
        case ast.Tuple() | ast.List() | ast.Constant(None) | ast.Call(ast.Name("split")):
            return True
    return False


def _part(node: ast.expr, reader: Reader, position: tuple[str, ...]) -> Part:
    numbers = node.elts if isinstance(node, ast.Tuple | ast.List) else [node]
    if len(numbers) != len(position):
        raise InvalidInput(
            f"it has the wrong length: it gives {len(numbers)} number(s), and the position "
            f"({', '.join(position)}) has {len(position)}; give one for each, or leave several "
            "parts with split(...)"
        )
    return tuple(reader.read(number, Kind.INTEGER) for number in numbers)


def _under(clause: Clause, moves: list[MoveKind]) -> Iterator[MoveKind]:
    if clause.high is None:
        raise InvalidInput("a position has finitely many moves; loop over range(), not count()")
    tested = [replace(m, clauses=(*map(Test, clause.tests), *m.clauses)) for m in moves]
    if clause.listed:
        for value in clause.listed:
            yield from (m.substituted({clause.name: value}, _free(m)) for m in tested)
        return
    for move in tested:
        loop = For(clause.name, clause.low, clause.high)
        if clause.step is not None:
            name, count, value = stepped(clause, *move.trees)
            loop = For(name, Number(0), count)
            move = move.substituted({clause.name: value}, _free(move))
        yield replace(move, clauses=(loop, *move.clauses))


def _free(move: MoveKind) -> tuple[str, ...]:
    entries = tuple(entry for part in move.parts for entry in part)
    return tuple(free_names(move.over("any", apply("split", *entries))))


def _require_names(move: MoveKind, position: tuple[str, ...]) -> None:
    if unknown := [name for name in _free(move) if name not in position]:
        raise InvalidInput(
            f"{unknown[0]} is not in the position ({', '.join(position)}); list it there, or "
            "give it a `for`"
        )


def octal_moves(code: str) -> list[MoveKind]:
    """Bit j of the k-th digit after the point lets a move take k counters and leave j heaps."""
    found = re.fullmatch(r"([048c]?)\.([0-9a-f]*)", code.lower())
    if found is None:
        raise InvalidInput(
            f"cannot read the octal code {quoted(code)}; write 0, or 4 if a heap may be split "
            "without taking any, then a point, then digits from 0 to 7 or on to F, as in 0.77"
        )
    digits = [int(digit, 16) for digit in (found[1] or "0") + found[2]]
    moves = [
        leaving(take, heaps)
        for take, digit in enumerate(digits)
        for heaps in range(4)
        if digit >> heaps & 1
    ]
    if not moves:
        raise InvalidInput(f"the octal code {quoted(code)} allows no move; write one like 0.77")
    if len(moves) > limits.GAME_MOVES:
        raise LimitExceeded(f"an octal code allows at most {limits.GAME_MOVES} kinds of move")
    return moves


def leaving(take: int, heaps: int) -> MoveKind:
    rest: Tree = apply("-", Name(HEAP), take) if take else Name(HEAP)
    if heaps < 2:
        enough = apply(">" if heaps else "==", Name(HEAP), take)
        return MoveKind((Test(enough),), ((rest,),) * heaps)
    # The heaps are listed in rising order, so that each option comes once.
    loops: list[For] = []
    least: Tree = Number(1)
    for name, still_to_fill in zip("ab", range(heaps, 1, -1), strict=False):
        loops.append(For(name, least, apply("+", apply("//", rest, still_to_fill), 1)))
        rest, least = apply("-", rest, Name(name)), Name(name)
    return MoveKind(tuple(loops), (*((Name(loop.name),) for loop in loops), (rest,)))
