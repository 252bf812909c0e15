"""Compiling specialised trees to machine-code loops: one that sweeps, and two that fill tables.

A tree goes straight to LLVM, so no source text is generated or run.
"""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache

from fibnim.engines.compiler.assembler import WORD, Assembler, Code, Routine, Stop
from fibnim.engines.compiler.premise import Level
from fibnim.engines.compiler.writer import (
    LEAST_VALUE,
    NO_VALUE,
    PENDING,
    TAKE,
    VALUES,
    Frame,
    TreeWriter,
)
from fibnim.games.caps import Rule
from fibnim.language.kinds import kind_of
from fibnim.language.tree import Apply, Kind, Name, Number, Tree, operations, with_children
from fibnim.language.written_rule import reply_tree

CONSTANTS = "constants"
# The steps that a case's `count()` loops may take. Each unsettled case leaves the next ones less.
WINDOW, LEAST_WINDOW = 1_000_000, 32


@dataclass(frozen=True)
class Program:
    """Its numbers are kept apart, as the table `CONSTANTS`, so one routine serves many factors."""

    routine: Routine
    constants: tuple[int, ...]


class _Numbers:
    def __init__(self) -> None:
        self._names: dict[int, Name] = {}

    def lifted(self, tree: Tree) -> Tree:
        match tree:
            case Number(value) if value not in (0, 1) and abs(value) < 2**63:
                return self._names.setdefault(value, Name(f"#{len(self._names)}"))
            case Apply("//" | "%" | "**" as op, (left, Number() as fixed)):
                # Dividing by a known number is several times faster.
                return Apply(op, (self.lifted(left), fixed))
            case Apply("**", (Number() as base, exponent)):
                return Apply("**", (base, self.lifted(exponent)))
        return with_children(tree, self.lifted)

    def each(self, trees: Iterable[Tree]) -> tuple[Tree, ...]:
        return tuple(map(self.lifted, trees))

    def reply(self, rule: Rule, *trees: Tree) -> Tree:
        used = "reply" in operations(*trees)
        return self.lifted(reply_tree(rule, Name(TAKE))) if used else Number(0)

    @property
    def values(self) -> tuple[int, ...]:
        return tuple(self._names)


def _constants(m: Assembler, count: int) -> dict[Tree, Code]:
    return {Name(f"#{place}"): m.read(CONSTANTS, 64, place) for place in range(count)}


def compile_sweep(levels: Sequence[Level], given: Tree, holds: Tree, rule: Rule) -> Program:
    """Tries the cases of a box in order, and stops at one that it cannot pass.

    Its own state is the counts of cases that met the premise and of those left unsettled. Then each
    variable has its value, its value in the first case that met the premise, its low and its high.
    """
    numbers = _Numbers()
    reply = numbers.reply(rule, given, holds, *(t for level in levels for t in level.guards))
    lifted = tuple(
        Level(level.name, *map(numbers.each, (level.lows, level.highs, level.guards)))
        for level in levels
    )
    given, holds = numbers.each((given, holds))
    return Program(_sweep(lifted, given, holds, reply, len(numbers.values)), numbers.values)


@lru_cache(maxsize=64)
def _sweep(
    levels: tuple[Level, ...], given: Tree, holds: Tree, reply: Tree, constants: int
) -> Routine:
    m = Assembler()
    met, unsettled = m.kept(), m.kept()
    wheels = [[m.kept() for _ in range(4)] for _ in levels]
    frame = Frame(m, reply, deadline=m.cell(0), unsettled=m.block())
    writer = TreeWriter(frame, _constants(m, constants))

    def window() -> Code:
        share = m.code.sdiv(WORD(WINDOW), m.code.add(m.get(unsettled), WORD(1)))
        return m.greatest(share, LEAST_WINDOW)

    def loops(writer: TreeWriter, depth: int) -> None:
        if depth == len(levels):
            return one_case(writer)
        level, (value, _, low, high) = levels[depth], wheels[depth]
        first, last = m.get(low), m.get(high)
        for tree in level.lows:
            first = m.greatest(first, writer.value(tree))
        for tree in level.highs:
            last = m.least(last, writer.value(tree))
        m.set(value, first)
        with m.loop(lambda: m.compare("<=", m.get(value), last)):
            m.step()
            inside = writer.knowing(level.name, m.get(value))
            with ExitStack() as guarded:
                for guard in level.guards:
                    guarded.enter_context(m.code.if_then(inside.value(guard)))
                loops(inside, depth + 1)
            m.add(value, 1)
        # A stop further out must not seem to be past any case of this loop.
        m.set(value, m.get(low))
        return None

    def one_case(writer: TreeWriter) -> None:
        m.set(frame.deadline, m.code.sub(m.get(m.fuel), m.get(allowed)))
        with m.code.if_then(writer.value(given)):
            m.require(writer.value(holds), m.stops[Stop.FALSE])
            with m.code.if_then(m.compare("==", m.get(met), 0), likely=False):
                for value, example, _, _ in wheels:
                    m.set(example, m.get(value))
            m.add(met, 1)
        following = m.block()
        m.code.branch(following)
        m.code.position_at_end(frame.unsettled)
        # The caller is shown the first such case, and counts it.
        m.require(m.compare(">", m.get(unsettled), 0), m.stops[Stop.UNSETTLED])
        m.add(unsettled, 1)
        m.set(allowed, window())
        m.code.branch(following)
        m.code.position_at_end(following)

    allowed = m.cell(window())
    loops(writer, 0)
    return m.finish()


def compile_fill(tree: Tree, names: Sequence[str], rule: Rule) -> Program:
    """Gives each pending cell of `VALUES` the value of `tree` at its case, in order.

    Its own state is the next cell, and then each variable's value, low and high.
    """
    numbers = _Numbers()
    reply, tree = numbers.reply(rule, tree), numbers.lifted(tree)
    return Program(_fill(tree, tuple(names), reply, len(numbers.values)), numbers.values)


@lru_cache(maxsize=64)
def _fill(tree: Tree, names: tuple[str, ...], reply: Tree, constants: int) -> Routine:
    m = Assembler()
    place = m.kept()
    wheels = [[m.kept() for _ in range(3)] for _ in names]
    known = _constants(m, constants)
    sizes = [m.code.add(m.get(high), WORD(1)) for _, _, high in wheels]
    with m.loop(lambda: m.compare("<", m.get(place), m.length(VALUES))):
        m.step()
        with m.code.if_then(is_pending(m, m.read(VALUES, 64, m.get(place)))):
            mark, deadline = m.cell(NO_VALUE), m.cell(m.code.sub(m.get(m.fuel), WORD(WINDOW)))
            m.escape = store = m.block()
            known |= {Name(n): m.get(wheel[0]) for n, wheel in zip(names, wheels, strict=True)}
            value = TreeWriter(Frame(m, reply, deadline, store, sizes, mark), known).value(tree)
            value = m.code.zext(value, WORD) if kind_of(tree) is Kind.TRUTH else value
            m.set(mark, m.pick(m.compare(">=", value, LEAST_VALUE), value, NO_VALUE))
            m.code.branch(store)
            m.code.position_at_end(store)
            m.escape = m.stops[Stop.ESCAPED]
            m.write(VALUES, 64, m.get(place), m.get(mark))
        m.add(place, 1)
        _advance(m, wheels)
    return m.finish()


def is_pending(m: Assembler, value: Code) -> Code:
    return m.code.and_(m.compare(">=", value, PENDING), m.compare("<", value, LEAST_VALUE))


def _advance(m: Assembler, wheels: list[list[Code]]) -> None:
    """Step to the next case like an odometer, the last variable fastest."""
    if wheels:
        value, low, high = wheels[-1]
        m.add(value, 1)
        with m.code.if_then(m.compare(">", m.get(value), m.get(high)), likely=False):
            m.set(value, m.get(low))
            _advance(m, wheels[:-1])


def compile_least_wins(rule: Rule) -> Program:
    """Fills `VALUES` with each heap's least winning take, or 0, while the rule does not fall.

    Its own state is the next heap, and whether play is misère. This is the stack method of
    `LeastWins`, with the table as its own stack: below target m lies m - least[m].
    """
    numbers = _Numbers()
    reply = numbers.lifted(reply_tree(rule, Name(TAKE)))
    return Program(_least_wins(reply, len(numbers.values)), numbers.values)


@lru_cache(maxsize=4)
def _least_wins(reply: Tree, constants: int) -> Routine:
    m = Assembler()
    heap, misere = m.kept(), m.kept()
    writer = TreeWriter(Frame(m, reply, m.cell(0), m.escape), _constants(m, constants))
    with m.loop(lambda: m.compare("<", m.get(heap), m.length(VALUES))):
        m.step()
        take = m.cell(1)

        def answer() -> Code:
            return m.read(VALUES, 32, m.code.sub(m.get(heap), m.get(take)))

        def is_allowed() -> Code:
            return m.compare("<=", answer(), writer.knowing(TAKE, m.get(take)).value(reply))

        def is_answered() -> Code:
            exists = m.compare(">", answer(), 0)
            return m.either(exists, is_allowed, lambda: exists)

        with m.loop(is_answered):
            m.add(take, answer())
        clears = m.compare("==", m.get(take), m.get(heap))
        loses = m.code.and_(clears, m.compare("!=", m.get(misere), 0))
        m.write(VALUES, 32, m.get(heap), m.pick(loses, 0, m.get(take)))
        m.add(heap, 1)
    return m.finish()
