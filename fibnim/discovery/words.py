"""A formula in words.

>>> from fibnim.language.parser import parse
>>> in_words(parse("x == 0 or x % 2 == 1 and xor(x, y, z) == 0"), {})
'exactly when x is 0, or x is odd and the nim-sum of x, y and z is 0'
"""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from fibnim.language.kinds import kind_of
from fibnim.language.numeral_functions import Matches, NumeralFunction, numeration_of
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    Apply,
    Call,
    Kind,
    Name,
    Number,
    Tree,
    Truth,
    with_children,
)
from fibnim.numerals.numeration import Numeration

_VERBS = {
    "==": "is", "!=": "is not", "<": "is below", "<=": "is at most", ">": "is above",
    ">=": "is at least",
}  # fmt: skip
# By the functions that are applied, from the outside in.
_NOUNS = {
    ("smallest",): "the smallest term of {}",
    ("largest",): "the largest term of {}",
    ("terms",): "the sum of the figures of {}",
    ("shift",): "{} with a 0 appended",
    ("shift", "shift"): "{} with 00 appended",
    ("index", "smallest"): "the number of zeros that end {}",
}


def in_words(formula: Tree, phrases: Mapping[Tree, str]) -> str:
    """When a condition holds, or what a number is. `phrases` has words for any of its parts."""
    if isinstance(formula, Truth):
        return "at every position" if formula.value else "at no position"
    words, numeration = _Wording(phrases).of(formula), numeration_of(formula)
    if kind_of(formula) is Kind.TRUTH:
        words = f"exactly when{':' * words.startswith('if ')} {words}"
    if numeration is None or (numeration.base and re.fullmatch(r"[^,]* a power of \d+", words)):
        return words
    return f"{words}{',' * (not words.endswith('zeros'))} in {numeration.title}"


class _Wording:
    def __init__(self, phrases: Mapping[Tree, str]) -> None:
        self._phrases = phrases

    def of(self, tree: Tree) -> str:
        if tree in self._phrases:
            return self._phrases[tree]
        match tree:
            case Apply("or", parts) if " or " in text_of(tree):
                return ", or ".join(_without_repeated_subject([*map(self._inner, parts)]))
            case Apply("and", parts) if " and " in text_of(tree):
                said = map(self._inner, parts)
                return " and ".join(f"({each})" if ", or " in each else each for each in said)
            case Apply("if", (test, then, otherwise)) if kind_of(tree) is Kind.TRUTH:
                return (
                    f"if {self._inner(test)}, then {self._inner(then)}; else {self.of(otherwise)}"
                )
            case Apply("if", (test, then, otherwise)):
                return f"{self._inner(then)} if {self._inner(test)}; else {self.of(otherwise)}"
            case Apply("not", (Call() as inside,)):
                return f"it is not so that {self.of(inside)}"
            case Apply("==" | "!=" as op, (Apply("%", (term, Number(2))), Number(0 | 1 as r))):
                return f"{self._noun(term)} is {'even' if (r == 0) == (op == '==') else 'odd'}"
            case Apply("==" | "!=" as op, (Apply("%", (term, modulus)), Number(0))):
                return f"{self._noun(term)} {_VERBS[op]} a multiple of {self._noun(modulus)}"
            case Apply(op, (left, right)) if op in _VERBS:
                nouns = self._noun(left), self._noun(right)
                if nouns != (text_of(left), text_of(right)) or (
                    op == "==" and isinstance(left, Name)
                ):
                    return f"{nouns[0]} {_VERBS[op]} {nouns[1]}"
            case Call(Matches(pattern=pattern, numeration=Numeration() as numeration), (term,)):
                return f"{self._noun(term)} {_ending(pattern.text, numeration)}"
            case Call(NumeralFunction(name="is_digit", numeration=numeration), (term,)):
                kind = f"power of {numeration.base}" if numeration.base else "place value"
                return f"{self._noun(term)} is a {kind}"
        return self._noun(tree)

    def _inner(self, tree: Tree) -> str:
        said = self.of(tree)
        return f"({said})" if "; else " in said else said

    def _noun(self, tree: Tree) -> str:
        if tree in self._phrases:
            return self._phrases[tree]
        match tree:
            case Call(
                NumeralFunction(name=name), (Call(NumeralFunction(name=inner), (term,)),)
            ) if (name, inner) in _NOUNS:
                return _NOUNS[name, inner].format(self._noun(term))
            case Call(NumeralFunction(name=name), (term,)) if (name,) in _NOUNS:
                return _NOUNS[name,].format(self._noun(term))
            case Apply("xor"):
                *most, last = map(self._noun, _operands(tree, "xor"))
                return f"the nim-sum of {', '.join(most)} and {last}"
        return text_of(with_children(tree, self._bracketed))

    def _bracketed(self, tree: Tree) -> Tree:
        """Words stand in arithmetic only in brackets."""
        if isinstance(tree, Call) and (noun := self._noun(tree)) != text_of(tree):
            return Name(f"({noun})")
        return with_children(tree, self._bracketed)


def _without_repeated_subject(clauses: Sequence[str]) -> list[str]:
    subject = clauses[0].partition(" is ")[0]
    plain = re.compile(rf"{re.escape(subject)} (?=(is|ends|has) (?!.* and ))")
    # After any other clause, a reader would take that one's subject.
    alike = list(takewhile(plain.match, clauses))[1:]
    return [clauses[0], *(plain.sub("", each, 1) for each in alike), *clauses[1 + len(alike) :]]


def _operands(tree: Tree, op: str) -> list[Tree]:
    if isinstance(tree, Apply) and tree.op == op:
        return [operand for arg in tree.args for operand in _operands(arg, op)]
    return [tree]


def _ending(pattern: str, numeration: Numeration) -> str:
    largest = numeration.largest_figure
    nonzero = "1" if largest == 1 else "[12]" if largest == 2 else f"[1-{largest:x}]"
    if run := re.fullmatch(rf"\.\*{re.escape(nonzero)}(0?)\(00\)\*", pattern):
        return f"ends in an {'odd' if run[1] else 'even'} number of zeros"
    if length := re.fullmatch(r"(\.?)\(\.\.\)\*", pattern):
        return f"has an {'odd' if length[1] else 'even'} number of figures"
    if re.fullmatch(r"[1-9a-f]\*", pattern):
        return f"has no figure but {pattern[0]}"
    if re.fullmatch(r"(\w+|\[[^]]*\])\.\*", pattern):
        return f"starts with {pattern[:-2]}"
    if pattern.startswith(".*") and "|" not in pattern:
        return f"ends in {pattern[2:]}"
    return f"has the form {pattern}"
