"""Compiling a specialised statement to a machine-code loop over its cases.

The tree goes straight to LLVM, so no source text is generated or run.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from fibnim.engines.exhaustive.lookups import Lookups
from fibnim.engines.exhaustive.machine import BIT, WORD, Code, Machine
from fibnim.language.definedness import requirement
from fibnim.language.tree import (
    COMPARISONS,
    TRUE,
    Apply,
    Name,
    Number,
    Over,
    Tree,
    Truth,
    free_names,
    with_children,
)

CONSTANTS = "constants"
# Compiled code does not hear Ctrl-C, so one call does no more work than this.
CALL_STEPS = 2_000_000


class Stop(IntEnum):
    FINISHED = 0
    FALSE = 1
    ESCAPED = 2


@dataclass(frozen=True)
class Kernel:
    """`run(state, tables)` tries cases in order and returns a `Stop`.

    The state is the number of cases left, the number that met the premise, the number that were
    left when one first did, and then each variable's value, low and high.
    """

    run: Callable[[int, int], int]
    tables: tuple[str, ...]


def compile_sweep(
    given: Tree, holds: Tree, names: tuple[str, ...], reply: Tree | None
) -> tuple[Kernel, list[int]]:
    """`reply` is the cap function as a tree of `take`, if the statement calls it.

    The numbers come back apart, as the table `CONSTANTS`, so that one kernel serves many factors.
    """
    constants: dict[int, Name] = {}

    def lifted(tree: Tree) -> Tree:
        match tree:
            case Number(value) if value not in (0, 1):
                return constants.setdefault(value, Name(f"#{len(constants)}"))
            case Apply("//" | "%" | "**" as op, (left, Number() as fixed)):
                # Dividing by a known number is several times faster.
                return Apply(op, (lifted(left), fixed))
        return with_children(tree, lifted)

    given, holds, reply = lifted(given), lifted(holds), None if reply is None else lifted(reply)
    return _compile_sweep(given, holds, names, reply, tuple(constants.values())), list(constants)


@lru_cache(maxsize=64)
def _compile_sweep(
    given: Tree,
    holds: Tree,
    names: tuple[str, ...],
    reply: Tree | None,
    constants: tuple[Name, ...],
) -> Kernel:
    m = Machine()
    places = [0, 1, 2, *range(3, 3 + 3 * len(names), 3)]
    cells = left, met, example, *variables = [m.cell(m.get(m.state(place))) for place in places]
    ends = [(m.get(m.state(place + 1)), m.get(m.state(place + 2))) for place in places[3:]]
    fixed: dict[Tree, Code] = {name: m.read(CONSTANTS, 64, n) for n, name in enumerate(constants)}
    false = m.block()
    with m.loop(lambda: m.compare(">", m.get(left), 0)):
        case: dict[Tree, Code] = {
            Name(name): m.get(cell) for name, cell in zip(names, variables, strict=True)
        }
        writer = _Writer(m, reply, {**fixed, **case})
        with m.code.if_then(writer.value(given)):
            with m.code.if_then(m.code.not_(writer.value(holds)), likely=False):
                m.code.branch(false)
            m.set(example, m.pick(m.compare("==", m.get(met), 0), m.get(left), m.get(example)))
            m.set(met, m.code.add(m.get(met), WORD(1)))
        m.set(left, m.code.sub(m.get(left), WORD(1)))
        _advance(m, list(zip(variables, ends, strict=True)))
    for stop, block in zip(Stop, (m.code.block, false, m.escape), strict=True):
        m.code.position_at_end(block)
        for place, cell in zip(places, cells, strict=True):
            m.set(m.state(place), m.get(cell))
        m.code.ret(WORD(int(stop)))
    return Kernel(m.finish(), tuple(m.tables))


@lru_cache(maxsize=4)
def compile_replies(reply: Tree) -> Kernel:
    """Fills its one table with `reply` at each take from the state's first word to its second."""
    m = Machine()
    take, end = m.cell(m.get(m.state(0))), m.get(m.state(1))
    with m.loop(lambda: m.compare("<", m.get(take), end)):
        m.write("replies", m.get(take), _Writer(m, None, {Name("take"): m.get(take)}).value(reply))
        m.set(take, m.code.add(m.get(take), WORD(1)))
    m.code.ret(WORD(int(Stop.FINISHED)))
    m.code.position_at_end(m.escape)
    m.code.ret(WORD(int(Stop.ESCAPED)))
    return Kernel(m.finish(), tuple(m.tables))


def _advance(m: Machine, wheels: list[tuple[Code, tuple[Code, Code]]]) -> None:
    """Step to the next case like an odometer, the last variable fastest."""
    if wheels:
        cell, (low, high) = wheels[-1]
        m.set(cell, m.code.add(m.get(cell), WORD(1)))
        with m.code.if_then(m.compare(">", m.get(cell), high), likely=False):
            m.set(cell, low)
            _advance(m, wheels[:-1])


class _Writer:
    """Writes trees as code. `known` has the trees already computed on every path to here."""

    def __init__(self, machine: Machine, reply: Tree | None, known: dict[Tree, Code]) -> None:
        self.m, self.reply, self.known = machine, reply, known

    def value(self, tree: Tree) -> Code:
        if tree not in self.known:
            self.known[tree] = self._write(tree)
        return self.known[tree]

    def _aside(self, tree: Tree) -> Callable[[], Code]:
        """For a branch, whose results do not outlive it."""
        return lambda: _Writer(self.m, self.reply, dict(self.known)).value(tree)

    def _write(self, tree: Tree) -> Code:
        m = self.m
        match tree:
            case Number(value):
                return WORD(value)
            case Truth(value):
                return BIT(int(value))
            case Over():
                return self._loop(tree)
            case Apply("and" | "or" as op, parts):
                return self._short_circuit(parts, stop_at=BIT(int(op == "or")))
            case Apply("if", (test, then, otherwise)):
                return m.either(self.value(test), self._aside(then), self._aside(otherwise))
        assert isinstance(tree, Apply)
        args = [self.value(arg) for arg in tree.args]
        if (needs := requirement(tree)) != TRUE:
            m.require(self.value(needs))
        return self._operation(tree.op, *args)

    def _short_circuit(self, parts: tuple[Tree, ...], stop_at: Code) -> Code:
        m = self.m
        result, decided = m.cell(self.value(parts[0])), m.block()
        later = _Writer(m, self.reply, dict(self.known))
        for part in parts[1:]:
            undecided = m.block()
            m.code.cbranch(m.compare("==", m.get(result), stop_at), decided, undecided)
            m.code.position_at_end(undecided)
            m.set(result, later.value(part))
        m.code.branch(decided)
        m.code.position_at_end(decided)
        return m.get(result)

    def _operation(self, op: str, *args: Code) -> Code:
        m = self.m
        match op:
            case "+" | "-" | "*":
                return m.exact(op, *args)
            case "//" | "%":
                return m.divide(*args)[op == "%"]
            case "**":
                return _power(m, *args)
            case "neg":
                return m.exact("-", 0, *args)
            case "not":
                return m.code.not_(*args)
            case "abs":
                return m.pick(m.compare("<", args[0], 0), m.exact("-", 0, args[0]), args[0])
            case "min" | "max":
                return m.pick(m.compare("<" if op == "min" else ">", *args), *args)
            case "floor":
                return args[0]
            case "xor":
                return m.code.xor(*args)
            case "isqrt":
                return _square_root(m, *args)
            case "reply" if self.reply is not None:
                fixed: dict[Tree, Code] = {
                    Name(n): self.known[Name(n)] for n in free_names(self.reply) if n != "take"
                }
                return _Writer(m, None, {**fixed, Name("take"): args[0]}).value(self.reply)
        return m.compare(op, *args) if op in COMPARISONS else getattr(Lookups(m), op)(*args)

    def _loop(self, loop: Over) -> Code:
        m = self.m
        counter, high = m.cell(self.value(loop.low)), self.value(loop.high)
        result = m.cell(0 if loop.op == "sum" else BIT(int(loop.op == "all")))

        def going() -> Code:
            more = m.compare("<", m.get(counter), high)
            if loop.op == "sum":
                return more
            return m.code.and_(more, m.compare("==", m.get(result), BIT(int(loop.op == "all"))))

        with m.loop(going):
            known = {t: code for t, code in self.known.items() if loop.name not in free_names(t)}
            inside = _Writer(m, self.reply, {**known, Name(loop.name): m.get(counter)})
            value = inside.value(loop.body)
            m.set(result, m.exact("+", m.get(result), value) if loop.op == "sum" else value)
            m.set(counter, m.code.add(m.get(counter), WORD(1)))
        return m.get(result)


def _power(m: Machine, base: Code, exponent: Code) -> Code:
    result, square, left = m.cell(1), m.cell(base), m.cell(exponent)
    with m.loop(lambda: m.compare(">", m.get(left), 0)):
        with m.code.if_then(m.code.trunc(m.get(left), BIT)):
            m.set(result, m.exact("*", m.get(result), m.get(square)))
        m.set(left, m.code.lshr(m.get(left), WORD(1)))
        with m.code.if_then(m.compare(">", m.get(left), 0)):
            m.set(square, m.exact("*", m.get(square), m.get(square)))
    return m.get(result)


def _square_root(m: Machine, number: Code) -> Code:
    root, bit = m.cell(0), m.cell(2**31)
    with m.loop(lambda: m.compare(">", m.get(bit), 0)):
        trial = m.code.or_(m.get(root), m.get(bit))
        # Below 2^32 a square fits an unsigned word.
        within = m.code.icmp_unsigned("<=", m.code.mul(trial, trial), number)
        m.set(root, m.pick(within, trial, m.get(root)))
        m.set(bit, m.code.lshr(m.get(bit), WORD(1)))
    return m.get(root)
