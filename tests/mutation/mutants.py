"""Making small faults in a module's source, and planting one in the loaded module."""

import ast
import copy
import inspect
import re
from dataclasses import dataclass

_OPERATORS = {
    ast.Lt: [ast.LtE, ast.GtE], ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE], ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Add], ast.FloorDiv: [ast.Mult],
    ast.Div: [ast.Mult], ast.BitOr: [ast.BitAnd], ast.BitAnd: [ast.BitOr],
    ast.LShift: [ast.RShift], ast.RShift: [ast.LShift],
}  # fmt: skip
# Names in the code, and words in the strings that spell trees and SMT-LIB.
_PAIRS = [
    ("min", "max"), ("all", "any"), ("and", "or"), ("TRUE", "FALSE"), ("sat", "unsat"),
    ("<", "<="), (">", ">="), ("==", "!="), ("=", "distinct"), ("+", "-"), ("//", "%"),
    ("div", "mod"), ("x", "y"), ("bisect_left", "bisect_right"), ("INTEGER", "RATIO"),
    ("Int", "Real"), ("ARITHMETIC", "REGULAR"), ("FACTOR", "THIS_RULE"),
]  # fmt: skip
_SWAPS = {"*": "+"} | dict(_PAIRS) | {second: first for first, second in _PAIRS}
_CALLED_SWAPS = ("min", "max", "all", "any", "TRUE", "FALSE", "bisect_left", "bisect_right")
_NEVER_MUTATED = ("annotation", "returns", "decorator_list", "exc")


class DoesNotLoad(Exception):
    """The fault stops the module from being imported, so every test would fail."""


@dataclass(frozen=True)
class Mutant:
    """`place` is the function, method or constant that changes. `label` has no line number.

    A test can notice it only by running one of `lines`; None is for a constant, which any may read.
    """

    place: str
    label: str
    line: int
    lines: range | None
    source: bytes

    def plant(self, module):
        """Change the loaded module in place, so that all who imported from it see the fault."""
        changed = {"__name__": module.__name__}
        try:
            exec(compile(self.source, module.__file__, "exec"), changed)  # noqa: S102
        except SyntaxError:
            raise
        except Exception:
            raise DoesNotLoad from None
        old, new = (_look_up(names, self.place) for names in (vars(module), changed))
        owner, _, name = self.place.rpartition(".")
        if inspect.isfunction(old) and old.__code__.co_freevars == new.__code__.co_freevars:
            for part in ("__code__", "__defaults__", "__kwdefaults__"):
                setattr(old, part, getattr(new, part))
        else:
            setattr(getattr(module, owner, module), name, new)
        for value in vars(module).values():
            if hasattr(value, "cache_clear"):
                value.cache_clear()


def mutants_of(source: bytes):
    lines = source.splitlines(keepends=True)
    for place, top in _places(ast.parse(source)):
        for node, statement in _nodes(top, None):
            span = statement and range(statement.lineno, statement.end_lineno + 1)
            for new in dict.fromkeys(_replacements(node)):
                before = lines[node.lineno - 1][: node.col_offset]
                after = lines[node.end_lineno - 1][node.end_col_offset :]
                written = new if isinstance(node, ast.stmt) else f"({new})"
                parts = [*lines[: node.lineno - 1], before, written.encode(), after]
                old = ast.unparse(node)[:50]
                label = f"{place}: {before.decode().lstrip()}[{old} => {new}]{after.decode()}"
                changed = b"".join(parts + lines[node.end_lineno :])
                yield Mutant(place, " ".join(label.split()), node.lineno, span, changed)


def _look_up(names, place):
    owner, _, method = place.partition(".")
    found = vars(names[owner])[method] if method else names[owner]
    for wrapped in ("fget", "func", "py_func", "__wrapped__"):
        found = getattr(found, wrapped, found)
    return found


def _places(module):
    for node in module.body:
        match node:
            case ast.FunctionDef(name):
                yield name, node
            # Names such as `Item` are types.
            case ast.Assign([ast.Name(name)]) if not name.lstrip("_").istitle():
                yield name, node.value
            case ast.ClassDef(name):
                methods = (each for each in node.body if isinstance(each, ast.FunctionDef))
                yield from ((f"{name}.{method.name}", method) for method in methods)


def _nodes(node, statement):
    """All but docstrings, types, decorators, patterns, f-strings and the wording of errors."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.pattern | ast.JoinedStr):
        return
    statement = node if isinstance(node, ast.stmt) else statement
    yield node, statement
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _NEVER_MUTATED:
                yield from _nodes(child, statement)


def _replacements(node):
    def changed(**fields):
        other = copy.copy(node)
        vars(other).update(fields)
        return ast.unparse(other)

    def without_each(field):
        parts = getattr(node, field)
        return (changed(**{field: parts[:at] + parts[at + 1 :]}) for at in range(len(parts)))

    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (changed(op=op()) for op in _OPERATORS.get(type(node.op), []))
    match node:
        case ast.Compare(ops=ops):
            for at, old in enumerate(ops):
                for op in _OPERATORS[type(old)]:
                    yield changed(ops=[*ops[:at], op(), *ops[at + 1 :]])
        case ast.BoolOp():
            yield from without_each("values")
        case ast.Call(ast.Name("all_of"), [_, _, *_]):
            yield from without_each("args")
        case ast.List([_, _, *_], ast.Load()) | ast.Set([_, _, *_]):
            yield from without_each("elts")
        case ast.Call(ast.Name("implies"), [premise, conclusion]):
            yield from (ast.unparse(conclusion), changed(args=[conclusion, premise]))
        case ast.UnaryOp(operand=inside) | ast.Call(ast.Name("sorted" | "reversed"), [inside]):
            yield ast.unparse(inside)
        case ast.IfExp(body=then, orelse=otherwise):
            yield from map(ast.unparse, (then, otherwise))
        case ast.Constant(bool(value)):
            yield str(not value)
        case ast.Constant(int(value)):
            yield from (str(value + 1), str(value - 1))
        case ast.Constant(str(text)):
            for word in re.finditer(r"[^\s()]+", text):
                if word[0] in _SWAPS and (word[0] == text or text[0] == "("):
                    yield repr(text[: word.start()] + _SWAPS[word[0]] + text[word.end() :])
        case ast.Name(name) if name in _CALLED_SWAPS:
            yield _SWAPS[name]
        case ast.Attribute(ast.Name("Scope" | "Kind"), name) if name in _SWAPS:
            yield changed(attr=_SWAPS[name])
        case ast.Expr() | ast.Raise() | ast.AugAssign() | ast.Delete() | ast.Return():
            yield "pass"
        case ast.Break() | ast.Continue() | ast.Assign([ast.Attribute() | ast.Subscript()]):
            yield "pass"
