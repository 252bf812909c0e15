"""Writing a specialised tree as code. Whatever has no compiled form escapes to the interpreter."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count, filterfalse

from fibnim.engines.compiler.arithmetic import ARITHMETIC
from fibnim.engines.compiler.assembler import BIT, WORD, Assembler, Code
from fibnim.engines.compiler.lookups import Lookups, Peeled
from fibnim.engines.faster_forms import LISTED_REPLY
from fibnim.language.bounds import at_least
from fibnim.language.definedness import requirement
from fibnim.language.kinds import kind_of, sources
from fibnim.language.numeral_functions import Matches, NumeralFunction
from fibnim.language.tree import (
    COMPARISONS,
    Apply,
    Call,
    Endless,
    Extreme,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Recur,
    Tree,
    Truth,
    conjuncts,
    free_names,
    walk,
)

# A table of values keeps its lowest words for cells that have none. `PENDING + n` marks a cell
# that needs another whose argument n is outside the table.
NO_VALUE = -(2**63)
PENDING = NO_VALUE + 1
LEAST_VALUE = NO_VALUE + 1024

VALUES = "values"
WANTED = "wanted"
"""All the arguments of a call that was outside its table, so that the table grows only once."""
TAKE = "#take"


@dataclass(frozen=True)
class Frame:
    """What stays the same throughout one routine.

    `reply` is the cap function as a tree of `TAKE`. A `count()` goes to the block `unsettled` once
    the fuel is down to the variable `deadline`. A `Recur` reads `VALUES`, whose sides are `sizes`;
    if that has no value it leaves the reason in the variable `mark`, and escapes.
    """

    assembler: Assembler
    reply: Tree
    deadline: Code
    unsettled: Code
    sizes: Sequence[Code] = ()
    mark: Code = None


@dataclass(frozen=True)
class TreeWriter:
    """`known` has the trees already computed on every path to here.

    A tree in `remembered` has two variables: whether it has been computed yet, and its value.
    """

    frame: Frame
    known: dict[Tree, Code]
    peeled: dict[Hashable, Peeled] = field(default_factory=dict)
    remembered: dict[Tree, tuple[Code, Code]] = field(default_factory=dict)

    def value(self, tree: Tree) -> Code:
        if tree not in self.known:
            write = self._recall if tree in self.remembered else self._write
            self.known[tree] = write(tree)
        return self.known[tree]

    def remembering(self, name: str, *trees: Tree) -> "TreeWriter":
        """For a loop over `name` that starts here, where the trees' other lookups do not change.

        Each is still made only when a case reaches it, since it may have no value.
        """
        m = self.frame.assembler
        cells = {
            tree: (m.cell(BIT(0)), m.cell(BIT(0) if kind_of(tree) is Kind.TRUTH else 0))
            for tree in dict.fromkeys(_lookups_without(name, trees))
        }
        return replace(self, remembered=cells)

    def _recall(self, tree: Tree) -> Code:
        m, (computed, value) = self.frame.assembler, self.remembered[tree]
        with m.code.if_then(m.code.not_(m.get(computed)), likely=False):
            m.set(value, self.aside()._write(tree))
            m.set(computed, BIT(1))
        return m.get(value)

    def knowing(self, name: str, value: Code) -> "TreeWriter":
        """For the inside of a loop over `name`."""
        kept = {tree: code for tree, code in self.known.items() if name not in free_names(tree)}
        same = {t: cells for t, cells in self.remembered.items() if name not in free_names(t)}
        return replace(self.aside(), known={**kept, Name(name): value}, remembered=same)

    def aside(self) -> "TreeWriter":
        """For code that may be skipped, whose results do not outlive it."""
        return replace(self, known=dict(self.known), peeled=dict(self.peeled))

    def _later(self, tree: Tree) -> Callable[[], Code]:
        return lambda: self.aside().value(tree)

    def _write(self, tree: Tree) -> Code:
        m = self.frame.assembler
        match tree:
            case Number(value) if abs(value) < 2**63:
                return WORD(value)
            case Truth(value):
                return BIT(int(value))
            case Over() | Extreme() | Endless():
                return self._loop(tree)
            case Apply("and" | "or" as op, parts):
                return self._short_circuit(parts, stop_at=BIT(int(op == "or")))
            case Apply("if", (test, then, otherwise)):
                return m.either(self.value(test), self._later(then), self._later(otherwise))
            case Apply(op, (left, right)) if op in COMPARISONS and (
                _first_overflow(left) or _first_overflow(right)
            ):
                return self._lopsided(op, left, right)
            case Apply() | Call() | Recur() if kind_of(tree) is not Kind.RATIO:
                args = [self.value(arg) for arg in tree.args]
                for need in filterfalse(_goes_without_saying, conjuncts(requirement(tree))):
                    m.require(self.value(need))
                if (result := self._operation(tree, args)) is not None:
                    return result
        m.require(BIT(0))
        return BIT(0) if kind_of(tree) is Kind.TRUTH else WORD(0)

    def _lopsided(self, op: str, left: Tree, right: Tree) -> Code:
        """A comparison in which one side may be past any word, and so past the other side."""
        m = self.frame.assembler
        growing, other = (left, right) if _first_overflow(left) else (right, left)
        assert isinstance(growing, Apply)
        small = self.value(other)
        fits = m.compare("<", self.value(growing.args[-1]), _first_overflow(growing))

        def compared(large: Code, small: Code) -> Code:
            return m.compare(op, *((large, small) if growing is left else (small, large)))

        return m.either(
            fits, lambda: compared(self._later(growing)(), small), lambda: compared(1, 0)
        )

    def _short_circuit(self, parts: tuple[Tree, ...], stop_at: Code) -> Code:
        m = self.frame.assembler
        result, decided, later = m.cell(self.value(parts[0])), m.block(), self.aside()
        for part in parts[1:]:
            undecided = m.block()
            m.code.cbranch(m.compare("==", m.get(result), stop_at), decided, undecided)
            m.code.position_at_end(undecided)
            m.set(result, later.value(part))
        m.code.branch(decided)
        m.code.position_at_end(decided)
        return m.get(result)

    def _operation(self, call: Apply | Call | Recur, args: list[Code]) -> Code | None:
        m = self.frame.assembler
        match call:
            case Apply("reply"):
                return self.knowing(TAKE, args[0]).value(self.frame.reply)
            case Apply(op) if op in ARITHMETIC:
                return ARITHMETIC[op](m, *args)
            case Apply(op) if hasattr(Lookups, op):
                return getattr(Lookups(m, self.peeled), op)(*args)
            case Recur():
                value = self.own_value(args)
            case Call(NumeralFunction(name=name, numeration=numeration)):
                return getattr(Lookups(m, self.peeled, numeration), name)(*args)
            case Call(Matches(pattern=pattern, numeration=numeration)):
                return Lookups(m, self.peeled, numeration).matches(args[0], pattern)
            case Call(function) if function == LISTED_REPLY:
                return Lookups(m, self.peeled).listed_reply(*args)
            case Call(function) if function.recursive and args:
                value = self._tabulated(function, args)
            case _:
                return None
        return m.compare("!=", value, 0) if kind_of(call) is Kind.TRUTH else value

    def _tabulated(self, function: Hashable, args: list[Code]) -> Code:
        m = self.frame.assembler
        sizes = [m.read(("sizes", function), 64, side) for side in range(len(args))]
        inside = [m.code.icmp_unsigned("<", *pair) for pair in zip(args, sizes, strict=True)]
        with m.code.if_then(m.code.not_(reduce(m.code.and_, inside)), likely=False):
            for side, arg in enumerate(args):
                m.require(m.compare(">=", arg, 0))
                m.write(WANTED, 64, side, arg)
            for side, arg in enumerate(args):
                m.need(inside[side], (function, side), arg)
        value = m.read((VALUES, function), 64, place_of(m, args, sizes))
        with m.code.if_then(m.compare("<", value, LEAST_VALUE), likely=False):
            for side, size in enumerate(sizes):
                m.need(m.compare("!=", value, PENDING + side), (function, side), size)
            m.code.branch(m.escape)
        return value

    def own_value(self, args: list[Code]) -> Code:
        """The call descends, so its cell was filled earlier, if it is in the table."""
        m, sizes = self.frame.assembler, self.frame.sizes

        def unless(test: Code, mark: Code) -> None:
            with m.code.if_then(m.code.not_(test), likely=False):
                m.set(self.frame.mark, mark)
                m.code.branch(m.escape)

        for side, (arg, size) in enumerate(zip(args, sizes, strict=True)):
            unless(m.compare("<", arg, size), PENDING + side)
        value = m.read(VALUES, 64, place_of(m, args, sizes))
        unless(m.compare(">=", value, LEAST_VALUE), value)
        return value

    def _loop(self, loop: Loop) -> Code:
        m = self.frame.assembler
        counter = m.cell(self.value(loop.low))
        high = None if isinstance(loop, Endless) else self.value(loop.high)
        total, found, after = m.cell(0), m.cell(BIT(0)), m.block()
        with m.loop(lambda: BIT(1) if high is None else m.compare("<", m.get(counter), high)):
            m.step()
            if isinstance(loop, Endless) and not _ends_by_itself(loop):
                in_time = m.compare(">", m.get(m.fuel), m.get(self.frame.deadline))
                m.require(in_time, self.frame.unsettled)
            inside = self.knowing(loop.name, m.get(counter))
            if isinstance(loop, Extreme):
                with m.code.if_then(inside.value(loop.test)):
                    value = inside.value(loop.body)
                    best = ARITHMETIC[loop.op](m, value, m.get(total))
                    m.set(total, m.pick(m.get(found), best, value))
                    m.set(found, BIT(1))
            elif loop.op == "sum":
                value = inside.value(loop.body)
                m.set(total, m.exact("+", m.get(total), value))
            else:
                deciding = BIT(int(loop.op != "all"))
                with m.code.if_then(m.compare("==", inside.value(loop.body), deciding)):
                    m.set(found, BIT(1))
                    m.code.branch(after)
            m.set(counter, m.exact("+", m.get(counter), 1))
        m.code.branch(after)
        m.code.position_at_end(after)
        if isinstance(loop, Extreme):
            m.require(m.get(found))
        elif loop.op == "min":
            return m.get(counter)
        elif loop.op != "sum":
            return m.get(found) if loop.op == "any" else m.code.not_(m.get(found))
        return m.get(total)


def _goes_without_saying(need: Tree) -> bool:
    """It asks no more of an argument than its every value has."""
    match need:
        case Apply(">=", (value, Number(floor))):
            return at_least(value, floor, {})
    return False


def _lookups_without(name: str, trees: Iterable[Tree]) -> Iterator[Tree]:
    """The largest parts that read a table and not `name`. A loop's steps count, so it is left."""
    for tree in (tree for tree in trees if isinstance(tree, Apply | Call)):
        nodes = list(walk(tree))
        if name in free_names(tree) or any(isinstance(node, Loop) for node in nodes):
            yield from _lookups_without(name, tree.args)
        elif sources(tree) or any(isinstance(node, Call) for node in nodes):
            yield tree


def _ends_by_itself(search: Endless) -> bool:
    match search:
        case Endless("min", name, _, Apply("or", (Apply(">", (Name(first), bound)), *_))):
            return first == name and name not in free_names(bound)
    return False


def _first_overflow(tree: Tree) -> int | None:
    """For a tree that grows with its last argument: the least at which it passes every word."""
    match tree:
        case Apply("fib"):
            return 93
        case Apply("**", (Number(base), _)) if base > 1:
            return next(exponent for exponent in count() if base**exponent >= 2**63)
    return None


def place_of(m: Assembler, args: Sequence[Code], sizes: Sequence[Code]) -> Code:
    place = WORD(0)
    for arg, size in zip(args, sizes, strict=True):
        place = m.code.add(m.code.mul(place, size), arg)
    return place
