"""Writing one LLVM function over 64-bit integers, where nothing wraps or reads out of bounds.

Each operation that could go wrong branches to `escape`, which hands the case back to Python. A
table that is too short is asked for by `need`, and every turn of a loop costs one step of fuel.
"""

import ctypes
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Any, TypeAlias

from llvmlite import binding, ir

from fibnim.engines.estimate import MACHINE_RANGE

Code: TypeAlias = Any
"""An LLVM value: a 64-bit integer, or one bit for a truth."""

WORD, BIT = ir.IntType(64), ir.IntType(1)

REFUSED = "refused"
"""The table that holds, for each need, the least value that is not worth asking for again."""

HEAD = 3
"""Every state starts with the fuel, and the number and value of what was needed."""


class Stop(IntEnum):
    FINISHED = 0
    FALSE = 1
    ESCAPED = 2
    NEEDS_TABLE = 3
    NO_FUEL = 4
    UNSETTLED = 5


@dataclass(frozen=True)
class Routine:
    """Assembler code. `run` takes the address of its state, and that of its list of `tables`."""

    run: Callable[[int, int], int]
    tables: tuple[Hashable, ...]
    needs: tuple[Hashable, ...]


class Assembler:
    """Builds `sweep(state, tables)`. `tables` holds an address and a length for each table read."""

    def __init__(self) -> None:
        self._module = ir.Module()
        signature = ir.FunctionType(WORD, [WORD.as_pointer(), WORD.as_pointer()])
        self._function = ir.Function(self._module, signature, "sweep")
        self._entry = ir.IRBuilder(self.block())
        self._body = self.block()
        self.code = ir.IRBuilder(self._body)
        self.stops = {stop: self.block() for stop in Stop}
        self.escape = self.stops[Stop.ESCAPED]
        self._tables: dict[Hashable, tuple[Code, Code]] = {}
        self._needs: dict[Hashable, int] = {}
        self._words = count()
        self._kept: list[tuple[Code, Code]] = []
        self.fuel = self.kept()
        self._needed, self._needed_value = self.state_word(), self.state_word()

    def block(self) -> Code:
        return self._function.append_basic_block()

    def word(self, value: Code) -> Code:
        return WORD(value) if isinstance(value, int) else value

    def kept(self) -> Code:
        """A variable that starts as the state's next word, and is written back at every stop."""
        cell, word = self._entry.alloca(WORD), self.state_word()
        self._entry.store(self._entry.load(word), cell)
        self._kept.append((cell, word))
        return cell

    def state_word(self) -> Code:
        """The state's next word itself, for a variable too seldom set to need a register."""
        return self._entry.gep(self._function.args[0], [WORD(next(self._words))])

    def cell(self, initial: Code) -> Code:
        """A variable."""
        initial = self.word(initial)
        cell = self._entry.alloca(initial.type)
        self.code.store(initial, cell)
        return cell

    def lasting(self, initial: int) -> Code:
        """A variable that is set once in each call, however often its code runs."""
        cell = self._entry.alloca(WORD)
        self._entry.store(WORD(initial), cell)
        return cell

    def get(self, cell: Code) -> Code:
        return self.code.load(cell)

    def set(self, cell: Code, value: Code) -> None:
        self.code.store(self.word(value), cell)

    def natural(self, value: Code) -> Code:
        """For a value from 0 to below `MACHINE_RANGE`. LLVM then drops tests of sign and size."""
        return self.code.and_(value, WORD(MACHINE_RANGE - 1))

    def compare(self, op: str, left: Code, right: Code) -> Code:
        return self.code.icmp_signed(op, self.word(left), self.word(right))

    def pick(self, test: Code, then: Code, otherwise: Code) -> Code:
        return self.code.select(test, self.word(then), self.word(otherwise))

    def least(self, left: Code, right: Code) -> Code:
        return self.pick(self.compare("<", left, right), left, right)

    def greatest(self, left: Code, right: Code) -> Code:
        return self.pick(self.compare(">", left, right), left, right)

    def add(self, cell: Code, amount: Code) -> None:
        """For counters, which stay far from the ends of a word."""
        self.set(cell, self.code.add(self.get(cell), self.word(amount)))

    def require(self, test: Code, otherwise: Code = None) -> None:
        fine = self.block()
        self.code.cbranch(test, fine, otherwise or self.escape).set_weights([1000, 1])
        self.code.position_at_end(fine)

    def need(self, test: Code, what: Hashable, value: Code) -> None:
        """Unless `test` holds, stop and ask that the table `what` be grown to cover `value`."""
        number = self._needs.setdefault(what, len(self._needs))
        with self.code.if_then(self.code.not_(test), likely=False):
            self.require(self.compare("<", value, self.read(REFUSED, 64, number)))
            self.set(self._needed, number)
            self.set(self._needed_value, value)
            self.code.branch(self.stops[Stop.NEEDS_TABLE])

    def step(self) -> None:
        self.add(self.fuel, -1)
        self.require(self.compare(">=", self.get(self.fuel), 0), self.stops[Stop.NO_FUEL])

    def exact(self, op: str, left: Code, right: Code) -> Code:
        """`+`, `-` or `*`."""
        name = {"+": "sadd", "-": "ssub", "*": "smul"}[op] + "_with_overflow"
        both = getattr(self.code, name)(self.word(left), self.word(right))
        self.require(self.code.not_(self.code.extract_value(both, 1)))
        return self.code.extract_value(both, 0)

    def divide(self, top: Code, bottom: Code) -> tuple[Code, Code]:
        """Quotient and remainder as in Python, which rounds down where the processor truncates."""
        code = self.code
        self.require(self.compare("!=", bottom, 0))
        self.require(self.compare("!=", top, -(2**63)))
        quotient, rest = code.sdiv(top, bottom), code.srem(top, bottom)
        over = code.and_(self.compare("!=", rest, 0), self.compare("<", code.xor(rest, bottom), 0))
        return (
            self.pick(over, code.sub(quotient, WORD(1)), quotient),
            self.pick(over, code.add(rest, bottom), rest),
        )

    def rough_square_root(self, number: Code) -> Code:
        root = self._module.declare_intrinsic("llvm.sqrt", [ir.DoubleType()])
        rough = self.code.call(root, [self.code.sitofp(number, ir.DoubleType())])
        return self.code.fptosi(rough, WORD)

    @contextmanager
    def loop(self, test: Callable[[], Code]) -> Iterator[None]:
        head, body, after = self.block(), self.block(), self.block()
        self.code.branch(head)
        self.code.position_at_end(head)
        self.code.cbranch(test(), body, after)
        self.code.position_at_end(body)
        yield
        self.code.branch(head)
        self.code.position_at_end(after)

    @contextmanager
    def counting(self, low: Code, high: Code) -> Iterator[Code]:
        """A loop over range(low, high), at one step a turn."""
        counter = self.cell(low)
        with self.loop(lambda: self.compare("<", self.get(counter), high)):
            self.step()
            yield self.get(counter)
            self.add(counter, 1)

    @contextmanager
    def exit(self) -> Iterator[Code]:
        """A block that the code inside may branch to, and so skip the rest of itself."""
        after = self.block()
        yield after
        self.code.branch(after)
        self.code.position_at_end(after)

    def either(
        self,
        test: Code,
        then: Callable[[], Code],
        otherwise: Callable[[], Code],
        likely: bool | None = None,
    ) -> Code:
        """The value of one branch. The other is not run."""
        arms = []
        with self.code.if_else(test, likely) as blocks:
            for block, arm in zip(blocks, (then, otherwise), strict=True):
                with block:
                    arms.append((self.word(arm()), self.code.block))
        merged = self.code.phi(arms[0][0].type)
        for value, block in arms:
            merged.add_incoming(value, block)
        return merged

    def length(self, table: Hashable) -> Code:
        return self._table(table)[1]

    def read(self, table: Hashable, bits: int, index: Code) -> Code:
        value = self.code.load(self._entry_of(table, bits, index))
        return value if bits == 64 else self.code.zext(value, WORD)

    def write(self, table: Hashable, bits: int, index: Code, value: Code) -> None:
        narrow = value if bits == 64 else self.code.trunc(value, ir.IntType(bits))
        self.code.store(narrow, self._entry_of(table, bits, index))

    def _entry_of(self, table: Hashable, bits: int, index: Code) -> Code:
        address, length = self._table(table)
        self.require(self.code.icmp_unsigned("<", self.word(index), length))
        start = self.code.inttoptr(address, ir.IntType(bits).as_pointer())
        return self.code.gep(start, [self.word(index)])

    def _table(self, name: Hashable) -> tuple[Code, Code]:
        if name not in self._tables:
            entry, place = self._entry, 2 * len(self._tables)
            address, length = (
                entry.load(entry.gep(self._function.args[1], [WORD(place + n)])) for n in (0, 1)
            )
            self._tables[name] = address, length
        return self._tables[name]

    def finish(self) -> Routine:
        self.code.branch(self.stops[Stop.FINISHED])
        for stop, block in self.stops.items():
            self.code.position_at_end(block)
            for cell, word in self._kept:
                self.set(word, self.get(cell))
            self.code.ret(WORD(int(stop)))
        self._entry.branch(self._body)
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        target = binding.Target.from_default_triple().create_target_machine(opt=1, jit=True)
        module = binding.parse_assembly(str(self._module))
        module.verify()
        # LLVM's own pipeline takes longer than most sweeps do, and makes no faster code of these.
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_jump_threading_pass()
        passes.add_simplify_cfg_pass()
        passes.add_loop_rotate_pass()
        tuning = binding.create_pipeline_tuning_options(1)
        passes.run(module, binding.create_pass_builder(target, tuning))
        engine = binding.create_mcjit_compiler(module, target)
        engine.finalize_object()
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
        function: Any = signature(engine.get_function_address("sweep"))
        # The code lives only as long as the engine does.
        function.engine = engine
        return Routine(function, tuple(self._tables), tuple(self._needs))
