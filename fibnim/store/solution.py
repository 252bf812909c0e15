"""A game's solution: a proof of each of its parts, and the winning moves in the claim language."""

from typing import Annotated

import msgspec

from fibnim.kernel.solution import SolvedGame
from fibnim.language.expressions import read_expression
from fibnim.language.printing import text_of
from fibnim.language.theory import Theory
from fibnim.language.tree import Kind
from fibnim.store.methods import read_certificate, stored_proof
from fibnim.store.schema import Record, StoredProof

_Few = msgspec.Meta(max_length=8)


class _StoredSolution(Record):
    proofs: Annotated[list[StoredProof], _Few]
    winning: Annotated[tuple[Annotated[list[str], _Few], ...], _Few] = ()


def to_document(certificate: SolvedGame) -> Record:
    winning = tuple(list(map(text_of, part)) for part in certificate.winning)
    return _StoredSolution(list(map(stored_proof, certificate.proofs)), winning)


def from_document(document: object, theory: Theory) -> SolvedGame:
    stored = msgspec.convert(document, _StoredSolution)
    return SolvedGame(
        tuple(read_certificate(proof, theory) for proof in stored.proofs),
        tuple(tuple(read_expression(n, Kind.INTEGER, theory) for n in p) for p in stored.winning),
    )
