"""A move, held as trees: `for` and `if` clauses, and the parts that it leaves."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, TypeAlias

from fibnim.language.printing import range_text, text_of
from fibnim.language.tree import TRUE, Name, Over, Tree, all_of, apply, free_names, substitute

Part: TypeAlias = tuple[Tree, ...]


@dataclass(frozen=True)
class For:
    """`for name in range(low, high)`. No position or earlier clause has that name."""

    name: str
    low: Tree
    high: Tree


@dataclass(frozen=True)
class Test:
    __test__ = False

    holds: Tree


@dataclass(frozen=True)
class MoveKind:
    """Each way through the clauses gives one option: the sum of the positions in `parts`."""

    clauses: tuple[For | Test, ...]
    parts: tuple[Part, ...]

    def over(self, op: Literal["all", "any"], body: Tree) -> Tree:
        """That `body`, which may use the clauses' names, holds for all its options or for some."""
        for clause in reversed(self.clauses):
            if isinstance(clause, For):
                body = Over(op, clause.name, clause.low, clause.high, body)
            elif op == "all":
                body = apply("or", apply("not", clause.holds), body)
            else:
                body = all_of(clause.holds, body)
        return body

    @property
    def trees(self) -> Iterator[Tree]:
        for clause in self.clauses:
            yield from (clause.low, clause.high) if isinstance(clause, For) else (clause.holds,)
        for part in self.parts:
            yield from part

    def changed(self, change: Callable[[Tree], Tree]) -> "MoveKind":
        """With `change` applied to each tree. It must bring in no name that a clause binds."""
        clauses = tuple(
            For(c.name, change(c.low), change(c.high))
            if isinstance(c, For)
            else Test(change(c.holds))
            for c in self.clauses
        )
        return MoveKind(clauses, tuple(tuple(map(change, part)) for part in self.parts))

    def substituted(self, values: Mapping[str, Tree], taken: tuple[str, ...]) -> "MoveKind":
        """With `values` for free names, and its loops named apart from those and from `taken`."""
        values, used = dict(values), {*taken, *free_names(*values.values())}
        clauses: list[For | Test] = []
        for clause in self.clauses:
            if isinstance(clause, Test):
                clauses.append(Test(substitute(clause.holds, values)))
                continue
            name = clause.name
            while name in used:
                name += "_"
            clauses.append(For(name, *(substitute(e, values) for e in (clause.low, clause.high))))
            used.add(name)
            values[clause.name] = Name(name)
        parts = tuple(tuple(substitute(entry, values) for entry in part) for part in self.parts)
        return MoveKind(tuple(clauses), parts)

    def __str__(self) -> str:
        """As a user would write it."""
        parts = [", ".join(map(text_of, part)) for part in self.parts]
        parts = [
            f"({text})" if len(self.parts[0]) > 1 or " if " in text else text for text in parts
        ]
        # A test cannot stand before the first `for`.
        early = [*takewhile(lambda clause: isinstance(clause, Test), self.clauses)]
        tests = MoveKind(tuple(early), ()).over("any", TRUE)
        later = self.clauses[len(early) :]
        clauses = (
            f"for {c.name} in {range_text(c.low, c.high)}"
            if isinstance(c, For)
            else f"if {text_of(c.holds)}"
            for c in (*later[:1], *([Test(tests)] if early else []), *later[1:])
        )
        return " ".join([parts[0] if len(parts) == 1 else f"split({', '.join(parts)})", *clauses])
