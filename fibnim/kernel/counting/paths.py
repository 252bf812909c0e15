"""Every way in which a statement could fail, as conditions for automata and bounds on counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from fibnim import limits
from fibnim.kernel.counting.graphs import Automata, refusal
from fibnim.kernel.counting.products import (
    Product,
    branches,
    entered,
    inlined,
    times,
    without_roots,
    written_out,
)
from fibnim.language.bounds import always_defined
from fibnim.language.definedness import defined
from fibnim.language.kinds import kind_of
from fibnim.language.normal_form import normal
from fibnim.language.statement import Statement
from fibnim.language.tree import (
    COMPARISONS,
    TRUE,
    Apply,
    Kind,
    Loop,
    Name,
    Number,
    Over,
    Tree,
    all_of,
    apply,
    implies,
    substitute,
    with_children,
)

_OPPOSITE = dict(zip(COMPARISONS, ("!=", "==", ">=", ">", "<=", "<"), strict=True))


@dataclass(frozen=True)
class Path:
    """The naturals that meet `context`'s conditions and make each tree in `positive` at least 1.

    In a case that fails, evaluation follows some path, and all that is on that path has a value.
    """

    context: Product
    positive: tuple[Tree, ...] = ()

    def combined(self, multiples: Sequence[int]) -> Tree:
        """One more tree that is at least 1 on this path."""
        if len(multiples) != len(self.positive) or any(by < 0 for by in multiples):
            raise refusal("a combination takes a natural multiple of each bound")
        combination: Tree = Number(1 - sum(multiples))
        for by, tree in zip(multiples, self.positive, strict=True):
            combination = apply("+", combination, apply("*", by, tree)) if by else combination
        return combination

    def less(self, place: int, value: int, automata: Automata) -> list[Product]:
        """The tree at `place` less `value`, where the conditions are met, and 0 elsewhere."""
        if not 0 <= place < len(self.positive):
            raise refusal("the path has no such bound")
        return times(self.context, apply("-", self.positive[place], value), automata)


def failing_paths(
    statement: Statement,
    scales: Mapping[str, int],
    opens: Callable[[Tree], bool],
    automata: Automata,
    *,
    eager: bool,
) -> list[Path]:
    """`opens` says which tests to look inside; the others go whole to the automata.

    A name k with a scale s is carried by the digit whose index is s * k. Any choices are sound.
    """
    automata.require_numerals_of(statement.given, statement.holds)
    lows = {variable.name: variable.low for variable in statement.variables}
    given, holds = (without_roots(tree, lows) for tree in (statement.given, statement.holds))
    walker = _Walker(opens, automata)
    carriers = Product(tuple(lows), ())
    for name, scale in scales.items():
        if name not in lows or scale < 1:
            raise refusal("only a variable can have a scale, of 1 or more")
        carriers = carriers.where(apply("is_digit", Name(name)))
        if scale > 1:
            carriers = carriers.where(apply("==", apply("%", apply("index", Name(name)), scale), 0))
    ranges = [apply(">=", Name(name), low) for name, low in lows.items()]
    ranges += [apply("<=", Name(v.name), v.high) for v in statement.variables if v.high is not None]
    found = []
    premise, claim = (
        TRUE if always_defined(tree, lows) else defined(tree, eager=eager)
        for tree in (given, holds)
    )
    for needed in (premise, implies(given, claim), implies(given, holds)):
        if needed != TRUE:
            failure = inlined(all_of(*ranges, apply("not", needed)))
            found += walker.paths(over_naturals(failure, lows, scales), True, [Path(carriers)])
    return found


def over_naturals(tree: Tree, lows: Mapping[str, int], scales: Mapping[str, int]) -> Tree:
    """Each name now stands for its value less a negative start, or for the digit carrying that."""
    tree = substitute(tree, {n: apply("+", Name(n), low) for n, low in lows.items() if low < 0})
    for name, scale in scales.items():
        tree = _carried(tree if scale == 1 else normal(tree), name, scale)
    return tree


def _carried(tree: Tree, name: str, scale: int) -> Tree:
    index = apply("index", Name(name))
    value = index if scale == 1 else apply("//", index, scale)
    match tree:
        case Apply("*", (Number(by), Name(other))) if other == name and by % scale == 0:
            return index if by == scale else apply("*", by // scale, index)
    if isinstance(tree, Name | Loop):
        return substitute(tree, {name: value})
    return with_children(tree, lambda child: _carried(child, name, scale))


@dataclass(frozen=True)
class _Walker:
    opens: Callable[[Tree], bool]
    automata: Automata

    def paths(self, tree: Tree, value: bool, before: list[Path]) -> list[Path]:
        """The paths that go on from `before` to give `tree` this value."""
        self.automata.spend(100 * len(before))
        after = self._inside(tree, value, before) if before and self.opens(tree) else None
        if after is None:
            condition = tree if value else apply("not", tree)
            after = [replace(path, context=path.context.where(condition)) for path in before]
        if len(after) > limits.COUNTED_PARTS:
            raise refusal(f"it splits into over {limits.COUNTED_PARTS:,} cases")
        return after

    def _inside(self, tree: Tree, value: bool, before: list[Path]) -> list[Path] | None:
        match written_out(tree) or tree:
            case Apply("not", (inside,)):
                return self.paths(inside, not value, before)
            case Apply("and" | "or" as op, parts):
                deciding, decided = op == "or", []
                for part in parts:
                    decided += self.paths(part, deciding, before) if value == deciding else []
                    before = self.paths(part, not deciding, before)
                return decided if value == deciding else before
            case Apply("if", (test, then, otherwise)):
                return self.paths(then, value, self.paths(test, True, before)) + self.paths(
                    otherwise, value, self.paths(test, False, before)
                )
            case Apply("==" | "!=" as op, (left, right)) if kind_of(left) is Kind.TRUTH:
                alike = apply("if", left, right, apply("not", right))
                return self.paths(alike, value == (op == "=="), before)
            case Apply(op, (left, right)) if op in COMPARISONS:
                return self._compared(op if value else _OPPOSITE[op], left, right, before)
            case Over("all" | "any" as op) as loop if value == (op == "any"):
                found = []
                for path in before:
                    context, body = entered(path.context, loop, self.automata)
                    found += self.paths(body, value, [replace(path, context=context)])
                return found
        return None

    def _compared(self, op: str, left: Tree, right: Tree, before: list[Path]) -> list[Path]:
        if not kind_of(left) is kind_of(right) is Kind.INTEGER:
            raise refusal("it compares whole numbers, not fractions")
        if op == "!=":
            return self._above(left, right, 0, before) + self._above(right, left, 0, before)
        if op == "==":
            return self._above(left, right, 1, self._above(right, left, 1, before))
        larger, smaller = (left, right) if ">" in op else (right, left)
        return self._above(larger, smaller, int("=" in op), before)

    def _above(self, left: Tree, right: Tree, slack: int, before: list[Path]) -> list[Path]:
        """The paths on which left + slack > right."""
        match left, right:
            case Apply("//", (top, Number(by))), _ if by > 0 and kind_of(top) is Kind.INTEGER:
                return self._above(top, apply("*", by, apply("+", right, 1 - slack)), 1, before)
            case _, Apply("//", (top, Number(by))) if by > 0 and kind_of(top) is Kind.INTEGER:
                return self._above(apply("*", by, apply("+", left, slack)), top, 0, before)
        return self._positive(apply("+", apply("-", left, right), slack), before)

    def _positive(self, tree: Tree, before: list[Path]) -> list[Path]:
        if not before or (split := branches(tree)) is None:
            return [replace(path, positive=(*path.positive, tree)) for path in before]
        test, then, otherwise = split
        return self._positive(then, self.paths(test, True, before)) + self._positive(
            otherwise, self.paths(test, False, before)
        )
