"""Compiling a game's moves to one pass over a box of positions, each after all its options.

A Grundy value is read from the set of the options' values. A winner needs less: P-positions are
few, so where a move can be run backwards, each of them marks the positions that can move to it.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, reduce

from fibnim.engines.compiler.assembler import BIT, WORD, Assembler, Code, Routine, Stop
from fibnim.engines.compiler.moves import Reversal, fails_from_then_on, is_good, narrowed, reversal
from fibnim.engines.compiler.premise import Level
from fibnim.engines.compiler.programs import WINDOW, Program, is_pending
from fibnim.engines.compiler.writer import (
    LEAST_VALUE,
    NO_VALUE,
    PENDING,
    TAKE,
    VALUES,
    Frame,
    TreeWriter,
    place_of,
)
from fibnim.engines.specialise import constant_model, specialise
from fibnim.games.caps import Rule
from fibnim.language.definitions import descends
from fibnim.language.game import GameFunction
from fibnim.language.moves import For, MoveKind
from fibnim.language.tree import TRUE, Descent, Kind, Name, Number, Tree, any_of, operations
from fibnim.language.written_rule import reply_tree

SIZES, ORDER, MARKS, SEEN = "sizes", "order", "option marks", "seen"

# What is known of a position's options, in `MARKS`. The greatest that applies is kept.
_HAS_LOST, _HAS_PENDING, _HAS_VALUELESS = 1, 2, 255


@dataclass(frozen=True)
class _Rules:
    """Each move that is `followed` has a flag, true if it is never bad."""

    descent: Descent
    misere: bool
    kind: Kind
    followed: tuple[tuple[MoveKind, bool], ...]
    reversals: tuple[Reversal, ...]
    can_move: Tree
    reply: Tree


@lru_cache(maxsize=32)
def compile_game(function: GameFunction, rule: Rule, *, marking: bool) -> Program:
    """Gives each pending cell of `VALUES`, whose sides are `SIZES`, its value.

    Its own state is the next turn. A turn's cell is in `ORDER`, unless the game's measure is the
    position itself. `MARKS` and `SEEN` start as zeros. It escapes only while `marking`.
    """
    game, model = function.game, constant_model(rule)

    def special(tree: Tree) -> Tree:
        return specialise(tree, model)

    measure, within = tuple(map(special, game.measure)), special(game.descent.within)
    descent = Descent(game.position, within, measure, game.name, game.given)
    moves = [move.changed(special) for move in game.moves]
    marking &= function.kind is Kind.TRUTH
    backwards = {
        move: back for move in moves if marking and (back := reversal(move, descent, rule))
    }
    followed = (
        (narrowed(move, descent, rule), is_good(move, descent, rule))
        for move in moves
        if move not in backwards
    )
    rules = _Rules(
        descent,
        game.misere,
        function.kind,
        tuple(followed),
        tuple(backwards.values()),
        any_of(*(narrowed(move, descent, rule).over("any", TRUE) for move in backwards)),
        special(reply_tree(rule, Name(TAKE))) if "reply" in operations(*game.trees) else Number(0),
    )
    return Program(_routine(rules), ())


@lru_cache(maxsize=32)
def _routine(rules: _Rules) -> Routine:
    return _Pass(rules).routine()


class _Pass:
    def __init__(self, rules: _Rules) -> None:
        self.rules, self.m = rules, Assembler()
        self.here = tuple(map(Name, rules.descent.names))
        self.sizes = [self.m.read(SIZES, 64, side) for side in range(len(self.here))]

    def routine(self) -> Routine:
        m, turn = self.m, self.m.kept()
        with m.loop(lambda: m.compare("<", m.get(turn), m.length(VALUES))):
            m.step()
            in_order = self.rules.descent.measure == self.here
            self._visit(m.get(turn) if in_order else m.read(ORDER, 32, m.get(turn)))
            m.add(turn, 1)
        return m.finish()

    def _visit(self, cell: Code) -> None:
        m, rules = self.m, self.rules
        position, rest = list[Code](), cell
        for size in reversed(self.sizes[1:]):
            position.insert(0, m.code.urem(rest, size))
            rest = m.code.udiv(rest, size)
        position.insert(0, rest)
        value, meant = m.cell(NO_VALUE), m.cell(BIT(1))
        deadline = m.cell(m.code.sub(m.get(m.fuel), WORD(WINDOW)))
        m.escape = store = m.block()
        frame = Frame(m, rules.reply, deadline, store, self.sizes, value)
        writer = TreeWriter(frame, dict(zip(self.here, position, strict=True)))
        m.set(meant, writer.value(rules.descent.within))
        m.require(m.get(meant))
        old = m.read(VALUES, 64, cell)
        solve = self._winner if rules.kind is Kind.TRUTH else self._grundy_value
        m.set(value, m.either(is_pending(m, old), lambda: solve(writer, cell), lambda: old))
        m.code.branch(store)
        m.code.position_at_end(store)
        m.escape = m.stops[Stop.ESCAPED]
        m.write(VALUES, 64, cell, m.get(value))
        if rules.reversals:
            mark = self._mark_for(m.get(value))
            with m.code.if_then(m.code.and_(m.get(meant), m.compare(">", mark, 0)), likely=False):
                for back in rules.reversals:
                    known: dict[Tree, Code] = dict(
                        zip(map(Name, back.target), position, strict=True)
                    )
                    backwards = TreeWriter(Frame(m, rules.reply, deadline, m.escape), known)
                    self._mark_back(backwards, back.levels, back.test, mark)

    def _mark_for(self, value: Code) -> Code:
        m = self.m
        pending = m.code.add(m.code.sub(value, WORD(PENDING)), WORD(_HAS_PENDING))
        unknown = m.pick(m.compare("==", value, NO_VALUE), _HAS_VALUELESS, pending)
        known = m.pick(m.compare("==", value, 0), _HAS_LOST, 0)
        return m.pick(m.compare(">=", value, LEAST_VALUE), known, unknown)

    def _mark_back(
        self, writer: TreeWriter, levels: Sequence[Level], test: Tree, mark: Code
    ) -> None:
        m = self.m
        if not levels:
            cell = place_of(m, [writer.value(name) for name in self.here], self.sizes)
            is_news = m.compare("<", m.read(MARKS, 8, cell), mark)
            with m.code.if_then(is_news), m.code.if_then(writer.value(test)):
                m.write(MARKS, 8, cell, mark)
            return
        level = levels[0]
        with ExitStack() as inside:
            if (name := Name(level.name)) in self.here:
                top = m.code.sub(self.sizes[self.here.index(name)], WORD(1))
                first = reduce(m.greatest, map(writer.value, level.lows), WORD(0))
                last = reduce(m.least, map(writer.value, level.highs), top)
                number = inside.enter_context(m.counting(first, m.code.add(last, WORD(1))))
                writer = writer.knowing(level.name, number)
            for guard in level.guards:
                inside.enter_context(m.code.if_then(writer.value(guard)))
            self._mark_back(writer, levels[1:], test, mark)

    def _winner(self, writer: TreeWriter, cell: Code) -> Code:
        m, rules = self.m, self.rules
        won, moved = m.cell(BIT(0)), m.cell(BIT(0))
        for back in rules.reversals:
            m.require(m.code.not_(writer.value(back.stays)))
        if rules.reversals:
            mark = m.read(MARKS, 8, cell)
            with m.code.if_then(m.compare(">", mark, _HAS_LOST), likely=False):
                pending = m.code.add(mark, WORD(PENDING - _HAS_PENDING))
                valueless = m.compare("==", mark, _HAS_VALUELESS)
                m.set(writer.frame.mark, m.pick(valueless, NO_VALUE, pending))
                m.code.branch(m.escape)
            m.set(won, m.compare("==", mark, _HAS_LOST))

        def note(value: Code) -> None:
            m.set(won, m.code.or_(m.get(won), m.compare("==", value, 0)))
            m.set(moved, BIT(1))

        self._each_option(writer, note)
        if rules.misere:
            with m.code.if_then(m.code.not_(m.code.or_(m.get(won), m.get(moved)))):
                m.set(won, m.code.not_(writer.value(rules.can_move)))
        return m.code.zext(m.get(won), WORD)

    def _grundy_value(self, writer: TreeWriter, cell: Code) -> Code:
        m, stamp = self.m, self.m.code.add(cell, WORD(1))
        least = m.cell(int(self.rules.misere))

        def note(value: Code) -> None:
            m.set(least, 0)
            with m.code.if_then(m.compare("<", value, m.length(SEEN)), likely=True):
                m.write(SEEN, 32, value, stamp)

        self._each_option(writer, note)
        with m.loop(lambda: m.compare("==", m.read(SEEN, 32, m.get(least)), stamp)):
            m.add(least, 1)
        return m.get(least)

    def _each_option(self, writer: TreeWriter, note: Callable[[Code], None]) -> None:
        for move, good in self.rules.followed:
            with ExitStack() as inside:
                at_option = self._enter(move, writer.aside(), inside)
                values = []
                for part in move.parts:
                    numbers = [at_option.value(number) for number in part]
                    if not good:
                        self.m.require(
                            at_option.value(descends(part, self.here, self.rules.descent))
                        )
                    values.append(at_option.own_value(numbers))
                note(reduce(self.m.code.xor, values) if values else WORD(int(self.rules.misere)))

    def _enter(self, move: MoveKind, writer: TreeWriter, inside: ExitStack) -> TreeWriter:
        m, before = self.m, None
        for clause in move.clauses:
            if isinstance(clause, For):
                ends = writer.value(clause.low), writer.value(clause.high)
                done = inside.enter_context(m.exit())
                writer = writer.knowing(clause.name, inside.enter_context(m.counting(*ends)))
            elif isinstance(before, For) and fails_from_then_on(clause.holds, before):
                m.require(writer.value(clause.holds), done)
            else:
                inside.enter_context(m.code.if_then(writer.value(clause.holds)))
            before = clause
        return writer
