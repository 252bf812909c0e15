"""Lean proofs in a proof folder: a project that `lake build` checks with nothing else installed.

A stored proof has a statement and numbers. All its Lean text is written again from those, so a
sender chooses none of it.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Literal

import msgspec

from fibnim.engines.lean.batch import named_apart
from fibnim.engines.lean.hints import Hint, Hints, OctalPeriod, PackedAutomaton, ResidueFormula
from fibnim.engines.lean.script import BUDGET, written
from fibnim.errors import InvalidInput, Undecided
from fibnim.integers import decimal
from fibnim.kernel.lean.checker import NAME, PROOFS, LeanProof, modules_of
from fibnim.kernel.lean.printing import Rules
from fibnim.kernel.lean.workspace import bundled_project, read_sources
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.theory import Theory
from fibnim.numerals.numeration import read_numeration
from fibnim.reading import read_integer
from fibnim.store.schema import Record, StoredStatement
from fibnim.store.statements import read_stored_statement, stored_statement

_Factor = Annotated[str, msgspec.Meta(pattern=r"\A[1-9][0-9]{0,8}(/[1-9][0-9]{0,8})?\Z")]
_Row = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]+\Z")]
_Small = Annotated[int, msgspec.Meta(ge=0, le=BUDGET)]


class _StoredRows(Record, tag="automaton"):
    rows: Annotated[list[_Row], msgspec.Meta(min_length=3)]
    modulus: _Small = 0


class _StoredPeriod(Record, tag="period"):
    rules: tuple[tuple[_Small, Annotated[int, msgspec.Meta(ge=0, le=2)]], ...]
    values: Annotated[tuple[_Small, ...], msgspec.Meta(min_length=1, max_length=BUDGET)]
    period: _Small


class _StoredFormula(Record, tag="formula"):
    formula: str


_StoredHint = _StoredRows | _StoredPeriod | _StoredFormula


class _StoredLeanProof(Record, kw_only=True):
    """The statement is the one that Lean is given. With no numeration, the library has it."""

    name: Annotated[str, msgspec.Meta(pattern=rf"\A{NAME.pattern}\Z")]
    statement: StoredStatement
    every: Literal["regular", "factor"] | None = None
    factor: _Factor | None = None
    eager: bool = True
    example: dict[str, str] | None = None
    numeration: str | None = None
    guesses: dict[str, _StoredHint] = msgspec.field(default_factory=dict)


def to_document(certificate: LeanProof) -> _StoredLeanProof:
    rules, example, hints = certificate.rules, certificate.example, certificate.hints
    stored = _StoredLeanProof(
        name=certificate.name,
        statement=stored_statement(certificate.statement),
        every=rules if isinstance(rules, str) else None,
        factor=str(rules) if isinstance(rules, Fraction) else None,
        eager=certificate.eager,
        example=None if example is None else {name: decimal(v) for name, v in example.items()},
    )
    if isinstance(hints, Hints):
        stored.numeration = hints.numeration.spec
        stored.guesses = {name: _stored(each) for name, each in hints.guesses.items()}
    return stored


def from_document(document: object, theory: Theory) -> LeanProof:
    stored = msgspec.convert(document, _StoredLeanProof)
    statement, _ = read_stored_statement(stored.statement)
    rules: Rules = stored.every if stored.factor is None else Fraction(stored.factor)
    example = (
        None
        if stored.example is None
        else {
            name: read_integer(value, "a number in a Lean proof")
            for name, value in stored.example.items()
        }
    )
    proof = LeanProof(stored.name, statement, rules, None, stored.eager, example)
    if stored.numeration is None:
        return proof
    guesses = {name: _read(each) for name, each in stored.guesses.items()}
    try:
        return written(proof, Hints(read_numeration(stored.numeration), guesses))
    except Undecided as error:
        raise InvalidInput(f"its Lean proof is damaged: {error}") from None


def _stored(hint: Hint) -> _StoredHint:
    if isinstance(hint, PackedAutomaton):
        return _StoredRows([f"{row:x}" for row in hint.rows], hint.modulus)
    if isinstance(hint, OctalPeriod):
        return _StoredPeriod(hint.rules, hint.values, hint.period)
    return _StoredFormula(text_of(hint.formula))


def _read(hint: _StoredHint) -> Hint:
    if isinstance(hint, _StoredRows):
        return PackedAutomaton(tuple(int(row, 16) for row in hint.rows), hint.modulus)
    if isinstance(hint, _StoredPeriod):
        return OctalPeriod(hint.rules, hint.values, hint.period)
    return ResidueFormula(parse(hint.formula))


def project_files(certificates: Sequence[LeanProof]) -> dict[str, str]:
    """The library, and a module each for the claims' statements and their proofs."""
    files = {path: text.decode() for path, text in read_sources(bundled_project()).items()}
    taken: set[str] = set()
    own = {(each.stated, each.script): each for each in certificates if each.script is not None}
    proofs = [named_apart(each, taken) for each in own.values()]
    for generated in modules_of(proofs):
        files |= generated.files
        files["Fibnim.lean"] += f"import {PROOFS}\n\n"
        files["Fibnim.lean"] += "".join(f"#print axioms Fibnim.{each.name}\n" for each in proofs)
    return {path: text.replace("\r\n", "\n") for path, text in files.items()}
