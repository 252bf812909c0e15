"""The claim language: Python's expression syntax, read against an allow-list.

>>> parse("0 < n <= 3") == parse("0 < n and n <= 3")
True
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache, partial, reduce
from itertools import islice, pairwise
from keyword import iskeyword
from typing import Protocol

from fibnim import limits
from fibnim.errors import InvalidInput, LimitExceeded
from fibnim.language import remedies
from fibnim.language.constant_tables import constant_table
from fibnim.language.functions import FUNCTIONS
from fibnim.language.kinds import KEEP_FRACTIONS, kind_of
from fibnim.language.loops import Clause, nested
from fibnim.language.numeral_functions import matching
from fibnim.language.syntax import pointing, read_syntax, too_deep
from fibnim.language.tree import (
    Apply,
    Call,
    Function,
    Kind,
    Name,
    Number,
    Recur,
    Tree,
    Truth,
    any_of,
    apply,
    children,
    substitute,
    walk,
)
from fibnim.numerals.patterns import read_pattern
from fibnim.reading import did_you_mean, read_integer

_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "neg",
    ast.BitAnd: "&", ast.BitOr: "|", ast.LShift: "<<", ast.RShift: ">>",
}  # fmt: skip
_QUANTIFIERS = ("all", "any", "sum")
_FOLDS = ("min", "max", "xor", "gcd")


class Vocabulary(Protocol):
    @property
    def functions(self) -> Mapping[str, Function]: ...

    def __hash__(self) -> int: ...


@lru_cache(maxsize=1024)
def parse(
    text: str, kind: Kind | None = None, *, helpers: bool = False, theory: Vocabulary | None = None
) -> Tree:
    """The tree of `text`, which must be of `kind` if one is given."""
    line, syntax = read_syntax(text)
    return Reader(line, visible(theory, helpers)).read(syntax, kind)


def parse_body(text: str, theory: Vocabulary, head: Function, kind: Kind | None) -> Tree:
    """The body of the function `head`, which it may call."""
    line, syntax = read_syntax(text)
    functions = {**visible(theory), head.name: head}
    body = Reader(line, functions, head.parameters, head).read(syntax, kind)
    callers = {f"_caller_{name}": Name(name) for name in head.parameters}
    return substitute(body, callers) if any(isinstance(n, Recur) for n in walk(body)) else body


def visible(theory: Vocabulary | None, helpers: bool = False) -> dict[str, Function]:
    functions = FUNCTIONS if theory is None else theory.functions
    return {name: known for name, known in functions.items() if helpers or not known.helper}


@dataclass
class Reader:
    """A name in `variables` is a variable, even if a constant is called so too."""

    line: str
    functions: Mapping[str, Function]
    variables: tuple[str, ...] = ()
    defining: Function | None = None
    depth: int = 0
    deepest: int = limits.EXPRESSION_DEPTH
    most_parts: int = limits.EXPRESSION_PARTS

    def read(self, node: ast.expr, kind: Kind | None = None) -> Tree:
        """Truth counts as 0 or 1 where a number is wanted, and an integer serves as a fraction."""
        self.depth += 1
        if self.depth > self.deepest:
            raise too_deep(self.line, node.col_offset)
        tree = self._small(node, self._read(node))
        self.depth -= 1
        found = kind_of(tree)
        if kind is Kind.TRUTH and found is not Kind.TRUTH:
            divides = isinstance(tree, Apply) and tree.op == "|"
            remedy = "for 3 divides n write n % 3 == 0" if divides else "compare it with one"
            raise self._refuse(node, f"this is a number, not true or false; {remedy}")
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
                if symbol in ("&", "|"):
                    return self._on_bits(node, symbol)
                kind = Kind.INTEGER if symbol in ("**", "<<", ">>") else Kind.RATIO
                return apply(symbol, self.read(left, kind), self.read(right, kind))
            case ast.BoolOp(op, values):
                return apply(self._symbol(node, op), *(self.read(v, Kind.TRUTH) for v in values))
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [choices]):
                among = self._among(self.read(left, Kind.RATIO), choices)
                return among if isinstance(op, ast.In) else apply("not", among)
            case ast.Compare(left, ops, others):
                for middle in others[:-1]:
                    self._require_brackets(middle)
                symbols = [self._symbol(node, op) for op in ops]
                sides = list(pairwise([self.read(side) for side in (left, *others)]))
                if len(sides) > 1 and any(map(_equates_truth_and_number, symbols, sides)):
                    raise self._refuse(node, remedies.MIXED_CHAIN)
                links = [_compare(op, *pair) for op, pair in zip(symbols, sides, strict=True)]
                return links[0] if len(links) == 1 else apply("and", *links)
            case ast.IfExp(test, then, otherwise):
                branches = _alike(self.read(then), self.read(otherwise))
                return apply("if", self.read(test, Kind.TRUTH), *branches)
            case ast.Call(ast.Name(name), args, []):
                plain = name in _QUANTIFIERS and name not in self.functions
                if plain or (name in (*_QUANTIFIERS, "min", "max") and _generator_in(args)):
                    return self._quantifier(node, name, args)
                if name == "matches" and name not in self.functions:
                    return self._matches(node, args)
                if name == "implies" and name not in self.functions:
                    return self._implication(node, args)
                return self._call(node, self._function(node, name), args)
            case ast.Subscript(ast.Tuple(entries) | ast.List(entries), index) if entries:
                return self._entry(entries, index)
            case ast.Call(ast.Attribute() as attribute):
                return self._read(attribute)
        raise self._refuse(node, remedies.BY_SYNTAX.get(type(node), remedies.OTHER_SYNTAX))

    def _exponent_form(self, node: ast.expr) -> Tree:
        written = self.line[node.col_offset : node.end_col_offset]
        if "e" not in written.lower():
            raise self._refuse(node, "numbers are whole; for x >= 2.5 write 2*x >= 5")
        try:
            return Number(read_integer(written, "the number"))
        except InvalidInput as error:
            raise self._refuse(node, str(error)) from None

    def _name(self, node: ast.expr, name: str) -> Tree:
        if name in self.variables:
            return Name(name)
        if name in self.functions and not self.functions[name].parameters:
            return self._applied(node, self.functions[name], [])
        # Any other name is a variable, so a slip would quietly change the claim.
        if close := get_close_matches(name.lower(), ["factor", "true", "false"], cutoff=0.82):
            meant = close[0] if close[0] == "factor" else close[0].title()
            raise self._refuse(node, f"{name} would be a variable; did you mean '{meant}'?")
        if name.lower() in ("lag", "start"):
            raise self._refuse(node, f"{name} would be a variable; did you mean '{name.lower()}'?")
        if not is_name(name):
            raise self._refuse(node, "a name starts with a letter and has at most 40 characters")
        return Name(name)

    def _on_bits(self, node: ast.BinOp, symbol: str) -> Tree:
        sides = self.read(node.left), self.read(node.right)
        if Kind.TRUTH in map(kind_of, sides):
            raise self._refuse(node, _for_bits(symbol))
        if Kind.RATIO in map(kind_of, sides):
            raise self._refuse(node, "this may be a fraction; put floor(...) around it")
        return apply(symbol, *sides)

    def _require_brackets(self, middle: ast.expr) -> None:
        """Python reads `n > 1 & n < 5` as a chain, which nobody means."""
        bare = not self.line[: middle.col_offset].rstrip().endswith("(")
        if bare and isinstance(middle, ast.BinOp) and isinstance(middle.op, ast.BitAnd | ast.BitOr):
            raise self._refuse(middle, _for_bits(_OPERATORS[type(middle.op)]))

    def _among(self, value: Tree, choices: ast.expr) -> Tree:
        match choices:
            case ast.Tuple(listed) | ast.List(listed) | ast.Set(listed) if listed:
                options = (self._listed(each, Kind.RATIO) for each in listed)
                return any_of(*(apply("==", value, option) for option in options))
            case ast.Call(ast.Name("range"), [*low, high], []) if len(low) <= 1:
                if kind_of(value) is Kind.INTEGER:
                    least = self.read(low[0], Kind.INTEGER) if low else Number(0)
                    below = apply("<", value, self.read(high, Kind.INTEGER))
                    return apply("and", apply("<=", least, value), below)
        raise self._refuse(choices, "list the values, as in n in (1, 2, 5)")

    def _listed(self, node: ast.expr, kind: Kind) -> Tree:
        """Nobody lists -4 as 1-5."""
        match tree := self.read(node, kind):
            case Apply("-", (Number(low), Number(high))) if 0 <= low < high:
                remedy = "write range(a, b + 1) for all from a to b, or else the one number"
                raise self._refuse(node, f"this dash may be a range or a minus; {remedy}")
        return tree

    def _entry(self, entries: list[ast.expr], index: ast.expr) -> Tree:
        values = []
        for entry in entries:
            if not isinstance(value := self.read(entry), Number | Truth):
                raise self._refuse(entry, "a table lists plain numbers, as in (0, 1, 0, 2)[i]")
            values.append(int(value.value))
        return Call(constant_table(tuple(values)), (self.read(index, Kind.INTEGER),))

    def _matches(self, node: ast.expr, args: list[ast.expr]) -> Tree:
        match args:
            case [number, ast.Constant(str(pattern))]:
                return Call(matching(read_pattern(pattern)), (self.read(number, Kind.INTEGER),))
        raise self._refuse(node, 'write matches(n, "PATTERN"), with the pattern in quotes')

    def _implication(self, node: ast.expr, args: list[ast.expr]) -> Tree:
        if len(args) != 2:
            raise self._refuse(node, f"implies(p, q) takes 2 argument(s), not {len(args)}")
        premise, conclusion = (self.read(arg, Kind.TRUTH) for arg in args)
        return apply("or", apply("not", premise), conclusion)

    def _function(self, node: ast.expr, name: str) -> Function:
        if name in remedies.BY_FUNCTION and name not in self.functions:
            raise self._refuse(node, f"there is no function {name}; {remedies.BY_FUNCTION[name]}")
        if name not in self.functions:
            hint = did_you_mean(name, [*self.functions, *_QUANTIFIERS, "implies", "matches"])
            hint = hint or f"; define it, as in --define '{name[:40]}(n) = ...'"
            if len(name) == 1:
                hint = f"; write {name}*(...) to multiply, or define it with --define"
            raise self._refuse(node, f"there is no function {name[:40]}{hint}")
        if self.functions[name] is FUNCTIONS.get(name) and not FUNCTIONS[name].parameters:
            raise self._refuse(node, f"{name} is a constant; write it without brackets")
        return self.functions[name]

    def _call(self, node: ast.expr, function: Function, args: list[ast.expr]) -> Tree:
        name, wanted = function.name, len(function.parameters)
        built_in = function is FUNCTIONS.get(name)
        folds = built_in and name in _FOLDS
        spreads = any(parameter.startswith("*") for parameter in function.parameters)
        most = limits.CLAIM_VARIABLES if folds or spreads else wanted
        if not wanted <= len(args) <= most:
            count = f"{wanted} to {most}" if most > wanted else str(wanted)
            usage = f"{name}({', '.join(function.parameters)})"
            raise self._refuse(node, f"{usage} takes {count} argument(s), not {len(args)}")
        fractions = built_in and (name == "floor" or name in KEEP_FRACTIONS)
        trees = [self.read(arg, Kind.RATIO if fractions else Kind.INTEGER) for arg in args]
        if folds:
            return reduce(lambda a, b: apply(name, a, b), trees)
        return self._applied(node, function, trees)

    def _applied(self, node: ast.expr, function: Function, args: list[Tree]) -> Tree:
        if function is FUNCTIONS.get(function.name):
            return Apply(function.name, tuple(args))
        if function is not self.defining:
            return Call(function.called_with(len(args)), tuple(args))
        if not args:
            raise self._refuse(node, f"{function.name} is defined by itself; give it an argument")
        # A loop may reuse an argument's name, so the caller's are put in afterwards.
        caller = tuple(Name(f"_caller_{name}") for name in function.parameters)
        return Recur(function.kind, tuple(args), caller, function.name)

    def _quantifier(self, node: ast.expr, op: str, args: list[ast.expr]) -> Tree:
        if (generator := _generator_in(args)) is None:
            raise self._refuse(node, f"write {op}(... for t in range(low, high))")
        outer, clauses = self.variables, list(map(self.clause, generator.generators))
        body = self.read(generator.elt, Kind.TRUTH if op in ("all", "any") else Kind.INTEGER)
        self.variables = outer
        least = op == "min" and len(clauses) == 1 and body == Name(clauses[0].name)
        if any(c.high is None for c in clauses) and op not in ("all", "any") and not least:
            problem = "count() goes with all, any and min(i for i in count() if ...); use a range"
            raise self._refuse(node, problem)
        return nested(op, body, clauses, partial(self._small, node))

    def clause(self, loop: ast.comprehension) -> Clause:
        """Its name is among the `variables` from here on."""
        listed: tuple[Tree, ...] = ()
        ends: list[Tree | None]
        match loop.iter:
            case ast.Tuple(values) | ast.List(values) if values:
                listed = tuple(self._listed(value, Kind.INTEGER) for value in values)
                ends = [Number(len(listed))]
            case ast.Call(ast.Name("range"), args, []) if 1 <= len(args) <= 3:
                ends = [self.read(arg, Kind.INTEGER) for arg in args]
            case ast.Call(ast.Name("count"), args, []) if len(args) <= 1:
                ends = [*(self.read(arg, Kind.INTEGER) for arg in args), None]
            case _:
                problem = "loop over range(high), range(low, high), count(low) or a list"
                raise self._refuse(loop.iter, problem)
        name = loop.target.id if isinstance(loop.target, ast.Name) else ""
        if not is_name(name) or loop.is_async:
            raise self._refuse(loop.target, "loop with a plain name of your own")
        self.variables += (name,)
        tests = tuple(self.read(test, Kind.TRUTH) for test in loop.ifs)
        low, high = ends[:2] if len(ends) > 1 else (None, ends[0])
        step = ends[2] if len(ends) > 2 else None
        if step is not None and (not isinstance(step, Number) or step.value == 0):
            raise self._refuse(loop.iter, "a range's step is a number other than 0")
        stride = None if step is None else step.value
        return Clause(name, low or Number(0), high, stride, tests, listed)

    def _small(self, node: ast.expr, tree: Tree) -> Tree:
        """Chains, filters and folds make a tree larger and deeper than its text."""
        if next(islice(walk(tree), self.most_parts, None), None) is not None:
            problem = f"an expression has at most {self.most_parts:,} parts; shorten it"
            raise LimitExceeded(pointing(self.line, node.col_offset, problem))
        if depth_of(tree) > self.deepest:
            raise too_deep(self.line, node.col_offset)
        return tree

    def _symbol(self, node: ast.expr, op: ast.AST) -> str:
        if type(op) not in _OPERATORS:
            left = getattr(node, "left", node)
            column = min(left.end_col_offset or 0, len(self.line) - 1)
            column += len(self.line[column:]) - len(self.line[column:].lstrip(" )"))
            raise InvalidInput(
                pointing(self.line, column, remedies.BY_SYNTAX.get(type(op), remedies.OTHER_SYNTAX))
            )
        return _OPERATORS[type(op)]

    def _refuse(self, node: ast.expr, problem: str) -> InvalidInput:
        return InvalidInput(pointing(self.line, node.col_offset, problem))


def is_name(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", text) is not None and not iskeyword(text)


def _generator_in(args: list[ast.expr]) -> ast.GeneratorExp | ast.ListComp | None:
    only = args[0] if len(args) == 1 else None
    return only if isinstance(only, ast.GeneratorExp | ast.ListComp) else None


def _for_bits(symbol: str) -> str:
    word = "and" if symbol == "&" else "or"
    return f"{symbol} works on the bits of integers; write `{word}`, or put brackets around it"


def depth_of(tree: Tree) -> int:
    return 1 + max(map(depth_of, children(tree)), default=0)


def _as_number(tree: Tree) -> Tree:
    return apply("if", tree, 1, 0) if kind_of(tree) is Kind.TRUTH else tree


def _alike(left: Tree, right: Tree) -> tuple[Tree, Tree]:
    if kind_of(left) is kind_of(right):
        return left, right
    return _as_number(left), _as_number(right)


def _equates_truth_and_number(op: str, sides: tuple[Tree, Tree]) -> bool:
    return op in ("==", "!=") and [kind_of(side) for side in sides].count(Kind.TRUTH) == 1


def _compare(op: str, left: Tree, right: Tree) -> Tree:
    if op in ("==", "!="):
        return apply(op, *_alike(left, right))
    return apply(op, _as_number(left), _as_number(right))
