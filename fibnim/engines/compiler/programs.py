"""Compiling specialised trees to machine-code loops: one that sweeps, and two that fill tables.

A tree goes straight to LLVM, so no source text is generated or run.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache

from fibnim.engines.compiler.assembler import BIT, WORD, Assembler, Code, Routine, Stop
from fibnim.engines.compiler.constants import Constants, read_constants
from fibnim.engines.compiler.lookups import is_within
from fibnim.engines.compiler.premise import Level, as_implication, split_premise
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
from fibnim.language.tree import (
    TRUE,
    Kind,
    Name,
    Tree,
    apply,
)

# The steps that a case's `count()` loops may take. Each unsettled case leaves the next ones less.
WINDOW, LEAST_WINDOW = 1_000_000, 32


@dataclass(frozen=True)
class Program:
    """Its numbers are kept apart, as the table `CONSTANTS`, so one routine serves many factors."""

    routine: Routine
    constants: tuple[int, ...]


def compile_sweep(given: Tree, holds: Tree, lows: Mapping[str, int], rule: Rule) -> Program:
    """Tries the cases of a box in order, and stops at one that it cannot pass.

    No range of the box starts below its entry in `lows`, and none passes `MACHINE_RANGE`.
    Its own state is the counts of cases that met the premise, if there is one, and of those left
    unsettled. Then each variable has its value, its value in the first case that met the premise,
    its low and its high.
    """
    numbers, counting = Constants(), given != TRUE
    given, holds = as_implication(given, holds)
    levels, given = split_premise(given, lows, rule)
    reply = numbers.reply_for(rule, given, holds, *(t for level in levels for t in level.guards))
    each = numbers.each
    lifted = tuple(
        replace(level, lows=each(level.lows), highs=each(level.highs), guards=each(level.guards))
        for level in levels
    )
    given, holds = each((given, holds))
    routine = _sweep(lifted, given, holds, reply, len(numbers.values), counting)
    return Program(routine, numbers.values)


@lru_cache(maxsize=64)
def _sweep(
    levels: tuple[Level, ...], given: Tree, holds: Tree, reply: Tree, constants: int, counting: bool
) -> Routine:
    m = Assembler()
    met, unsettled = m.kept(), m.state_word()
    wheels = [[m.kept(), *(m.state_word() for _ in range(3))] for _ in levels]
    frame = Frame(m, reply, deadline=m.cell(0), unsettled=m.block())
    writer = TreeWriter(frame, read_constants(m, constants))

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
        if 0 < depth == len(levels) - 1:
            writer = writer.remembering(level.name, given, holds)
        with m.loop(lambda: m.compare("<=", m.get(value), last)):
            m.step()
            here = m.get(value) if level.floor is None else m.natural(m.get(value))
            inside = writer.knowing(level.name, here)
            if level.floor == 1:
                inside.known[apply(">=", Name(level.name), 1)] = BIT(1)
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
            if counting:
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
    numbers = Constants()
    reply, tree = numbers.reply_for(rule, tree), numbers.lifted(tree)
    return Program(_fill(tree, tuple(names), reply, len(numbers.values)), numbers.values)


@lru_cache(maxsize=64)
def _fill(tree: Tree, names: tuple[str, ...], reply: Tree, constants: int) -> Routine:
    m = Assembler()
    place = m.kept()
    wheels = [[m.kept() for _ in range(3)] for _ in names]
    known = read_constants(m, constants)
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

    Its own state is the next heap, and whether play is misère. The method is that of `LeastWins`.
    """
    numbers = Constants()
    reply = numbers.reply(rule)
    return Program(_least_wins(reply, len(numbers.values)), numbers.values)


@lru_cache(maxsize=4)
def _least_wins(reply: Tree, constants: int) -> Routine:
    m = Assembler()
    heap, misere = m.kept(), m.kept()
    writer = TreeWriter(Frame(m, reply, m.cell(0), m.escape), read_constants(m, constants))
    take = m.cell(1)

    def after_take() -> Code:
        return m.read(VALUES, 32, m.code.sub(m.get(heap), m.get(take)))

    def cap() -> Code:
        return writer.knowing(TAKE, m.get(take)).value(reply)

    def is_answered_within(cap: Code) -> Code:
        return is_within(m, m.get(answer), cap)

    answer, first_cap = m.cell(after_take()), cap()
    with m.loop(lambda: m.compare("<", m.get(heap), m.length(VALUES))):
        m.step()
        m.set(take, 1)
        answered = m.cell(is_answered_within(first_cap))
        with m.loop(lambda: m.get(answered)):
            m.add(take, m.get(answer))
            m.set(answer, after_take())
            m.set(answered, is_answered_within(cap()))
        clears = m.compare("==", m.get(take), m.get(heap))
        loses = m.code.and_(clears, m.compare("!=", m.get(misere), 0))
        m.set(answer, m.pick(loses, 0, m.get(take)))
        m.write(VALUES, 32, m.get(heap), m.get(answer))
        m.add(heap, 1)
    return m.finish()
