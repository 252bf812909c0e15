"""The claim language: Python's expression syntax, read against an allow-list.

>>> parse("0 < n <= 3") == parse("0 < n and n <= 3")
True
"""

import ast
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache, reduce
from itertools import islice, pairwise

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language.functions import FUNCTIONS, Function, Kind
from fibnim.language.kinds import KEEP_FRACTIONS, kind_of
from fibnim.language.syntax import pointing, read_syntax, too_deep
from fibnim.language.tree import (
    Apply,
    Name,
    Number,
    Over,
    Tree,
    Truth,
    apply,
    substitute,
    walk,
)
from fibnim.reading import did_you_mean, read_integer

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "neg",
}  # fmt: skip
_QUANTIFIERS = ("all", "any", "sum")
_REFUSALS: dict[type, str] = {
    ast.BitXor: "^ is ambiguous; write a**b for a power, or xor(a, b)",
    ast.Div: "/ is not in the language; write // to round down, or multiply both sides",
    ast.BitAnd: "& is not in the language; write `and`",
    ast.BitOr: "| is not in the language; write `or`",
    ast.In: "`in` is not in the language; write n == 1 or n == 2",
    ast.NotIn: "`not in` is not in the language; write n != 1 and n != 2",
    ast.Attribute: "attribute access is not in the language; use its functions",
    ast.Tuple: "a comma stands only between arguments; write a large number as 1_000_000",
}
_OTHER = "this is not in the language, which has integers, arithmetic, comparisons and functions"


@lru_cache(maxsize=1024)
def parse(text: str, kind: Kind | None = None, *, helpers: bool = False) -> Tree:
    """The tree of `text`, which must be of `kind` if one is given."""
    line, syntax = read_syntax(text)
    return _Reader(line, helpers).read(syntax, kind)


@dataclass
class _Reader:
    line: str
    helpers: bool
    depth: int = 0

    def read(self, node: ast.expr, kind: Kind | None = None) -> Tree:
        """Truth counts as 0 or 1 where a number is wanted, and an integer serves as a fraction."""
        self.depth += 1
        if self.depth > limits.EXPRESSION_DEPTH:
            raise too_deep(self.line, node.col_offset)
        tree = self._small(node, self._read(node))
        self.depth -= 1
        found = kind_of(tree)
        if kind is Kind.TRUTH and found is not Kind.TRUTH:
            raise self._refuse(node, "this is a number, not true or false; compare it with one")
        if kind is Kind.INTEGER and found is Kind.RATIO:
            raise self._refuse(node, "this may be a fraction; put floor(...) around it")
        return tree if kind in (None, Kind.TRUTH) else _as_number(tree)

    def _read(self, node: ast.expr) -> Tree:
        match node:
            case ast.Constant(bool(value)):
                return Truth(value)
            case ast.Constant(int(value)):
                return Number(value)
            case ast.Constant(float()):
                return self._exponent_form(node)
            case ast.Name(name):
                return self._name(node, name)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.read(operand, Kind.RATIO)
            case ast.UnaryOp(ast.Not(), operand):
                return apply("not", self.read(operand, Kind.TRUTH))
            case ast.UnaryOp(ast.USub(), operand):
                tree = self.read(operand, Kind.RATIO)
                return Number(-tree.value) if isinstance(tree, Number) else apply("neg", tree)
            case ast.BinOp(left, op, right):
                symbol = self._symbol(node, op)
                kind = Kind.INTEGER if symbol == "**" else Kind.RATIO
                return apply(symbol, self.read(left, kind), self.read(right, kind))
            case ast.BoolOp(op, values):
                return apply(self._symbol(node, op), *(self.read(v, Kind.TRUTH) for v in values))
            case ast.Compare(left, ops, others):
                symbols = [self._symbol(node, op) for op in ops]
                sides = pairwise([self.read(side) for side in (left, *others)])
                links = [_compare(op, *pair) for op, pair in zip(symbols, sides, strict=True)]
                return links[0] if len(links) == 1 else apply("and", *links)
            case ast.IfExp(test, then, otherwise):
                branches = _alike(self.read(then), self.read(otherwise))
                return apply("if", self.read(test, Kind.TRUTH), *branches)
            case ast.Call(ast.Name(name), args, []):
                if name in _QUANTIFIERS:
                    return self._quantifier(node, name, args)
                return self._call(node, self._function(node, name), args)
            case ast.Call(ast.Attribute() as attribute):
                return self._read(attribute)
        raise self._refuse(node, _REFUSALS.get(type(node), _OTHER))

    def _exponent_form(self, node: ast.expr) -> Tree:
        written = self.line[node.col_offset : node.end_col_offset]
        if "e" not in written.lower():
            raise self._refuse(node, "numbers are whole; for x >= 2.5 write 2*x >= 5")
        try:
            return Number(read_integer(written, "the number"))
        except InvalidInput as error:
            raise self._refuse(node, str(error)) from None

    def _name(self, node: ast.expr, name: str) -> Tree:
        if name in self._functions() and not FUNCTIONS[name].parameters:
            return Apply(name)
        if name in self._functions() or name in (*_QUANTIFIERS, "range"):
            raise self._refuse(node, f"{name} is a function; call it, or choose another name")
        # Any other name is a variable, so a slip would quietly change the claim.
        if close := get_close_matches(name.lower(), ["factor", "true", "false"], cutoff=0.82):
            meant = close[0] if close[0] == "factor" else close[0].title()
            raise self._refuse(node, f"{name} would be a variable; did you mean '{meant}'?")
        if name.lower() in ("lag", "start"):
            raise self._refuse(node, f"{name} would be a variable; did you mean '{name.lower()}'?")
        if name.startswith("_") or len(name) > 40:
            raise self._refuse(node, "a name starts with a letter and has at most 40 characters")
        return Name(name)

    def _functions(self) -> list[str]:
        return [name for name, known in FUNCTIONS.items() if self.helpers or not known.helper]

    def _function(self, node: ast.expr, name: str) -> Function:
        if name not in self._functions():
            hint = did_you_mean(name, [*self._functions(), *_QUANTIFIERS])
            hint = hint or "; docs/claims.md lists them"
            raise self._refuse(node, f"there is no function {name[:40]}{hint}")
        if not FUNCTIONS[name].parameters:
            raise self._refuse(node, f"{name} is a constant; write it without brackets")
        return FUNCTIONS[name]

    def _call(self, node: ast.expr, function: Function, args: list[ast.expr]) -> Tree:
        name, wanted = function.name, len(function.parameters)
        folds, spreads = name in ("min", "max", "xor"), function.parameters[0].startswith("*")
        most = limits.CLAIM_VARIABLES if folds or spreads else wanted
        if not wanted <= len(args) <= most:
            count = f"{wanted} to {most}" if most > wanted else str(wanted)
            usage = f"{name}({', '.join(function.parameters)})"
            raise self._refuse(node, f"{usage} takes {count} argument(s), not {len(args)}")
        kind = Kind.RATIO if name == "floor" or name in KEEP_FRACTIONS else Kind.INTEGER
        trees = [self.read(arg, kind) for arg in args]
        return reduce(lambda a, b: apply(name, a, b), trees) if folds else apply(name, *trees)

    def _quantifier(self, node: ast.expr, op: str, args: list[ast.expr]) -> Tree:
        if len(args) != 1 or not isinstance(args[0], ast.GeneratorExp | ast.ListComp):
            raise self._refuse(node, f"write {op}(... for t in range(low, high))")
        tree = self.read(args[0].elt, Kind.INTEGER if op == "sum" else Kind.TRUTH)
        for loop in reversed(args[0].generators):
            for written in reversed(loop.ifs):
                test = self.read(written, Kind.TRUTH)
                kept = {
                    "all": apply("or", apply("not", test), tree),
                    "any": apply("and", test, tree),
                }
                tree = self._small(node, kept.get(op, apply("if", test, tree, 0)))
            tree = self._small(node, self._loop(op, loop, tree))
        return tree

    def _loop(self, op: str, loop: ast.comprehension, body: Tree) -> Tree:
        variable = self.read(loop.target)
        match loop.iter:
            case ast.Call(ast.Name("range"), args, []) if 1 <= len(args) <= 3:
                ends = [self.read(arg, Kind.INTEGER) for arg in args]
            case _:
                raise self._refuse(loop.iter, "loop over range(high) or range(low, high)")
        if not isinstance(variable, Name) or loop.is_async:
            raise self._refuse(loop.target, "loop with a plain name of your own")
        low, high = ends[:2] if len(ends) > 1 else (Number(0), ends[0])
        if len(ends) < 3:
            return Over(op, variable.name, low, high, body)
        if not isinstance(ends[2], Number) or ends[2].value == 0:
            raise self._refuse(loop.iter, "a range's step is a number other than 0")
        count = apply("neg", apply("//", apply("-", low, high), ends[2]))
        value = apply("+", Name("_low"), apply("*", ends[2], variable))
        stepped = Over(
            op, variable.name, Number(0), Name("_count"), substitute(body, {variable.name: value})
        )
        return substitute(stepped, {"_low": low, "_count": count})

    def _small(self, node: ast.expr, tree: Tree) -> Tree:
        """Chains, filters and folds make a tree larger and deeper than its text."""
        if next(islice(walk(tree), limits.EXPRESSION_PARTS, None), None) is not None:
            problem = f"an expression has at most {limits.EXPRESSION_PARTS:,} parts; shorten it"
            raise LimitExceeded(pointing(self.line, node.col_offset, problem))
        if _depth(tree) > limits.EXPRESSION_DEPTH:
            raise too_deep(self.line, node.col_offset)
        return tree

    def _symbol(self, node: ast.expr, op: ast.AST) -> str:
        if type(op) not in _OPERATORS:
            left = getattr(node, "left", node)
            column = min(left.end_col_offset or 0, len(self.line) - 1)
            column += len(self.line[column:]) - len(self.line[column:].lstrip(" )"))
            raise InvalidInput(pointing(self.line, column, _REFUSALS.get(type(op), _OTHER)))
        return _OPERATORS[type(op)]

    def _refuse(self, node: ast.expr, problem: str) -> InvalidInput:
        return InvalidInput(pointing(self.line, node.col_offset, problem))


def _depth(tree: Tree) -> int:
    if isinstance(tree, Over):
        return 1 + max(map(_depth, (tree.low, tree.high, tree.body)))
    return 1 + max(map(_depth, tree.args), default=0) if isinstance(tree, Apply) else 1


def _as_number(tree: Tree) -> Tree:
    return apply("if", tree, 1, 0) if kind_of(tree) is Kind.TRUTH else tree


def _alike(left: Tree, right: Tree) -> tuple[Tree, Tree]:
    if kind_of(left) is kind_of(right):
        return left, right
    return _as_number(left), _as_number(right)


def _compare(op: str, left: Tree, right: Tree) -> Tree:
    if op in ("==", "!="):
        return apply(op, *_alike(left, right))
    return apply(op, _as_number(left), _as_number(right))
