"""A proof by the solvers alone, which stores only how the claim was put to them."""

from typing import Annotated

import msgspec

from fibnim.kernel.induction.arithmetic import ByArithmetic
from fibnim.language.theory import Theory
from fibnim.store.induction import StoredName, read_case, stored_case
from fibnim.store.schema import Record


class _StoredArithmetic(Record):
    example: dict[str, str]
    together: int
    quotients: Annotated[tuple[StoredName, ...], msgspec.Meta(max_length=2)] = ()


def to_document(proof: ByArithmetic) -> Record:
    return _StoredArithmetic(stored_case(proof.example), proof.together, proof.quotients)


def from_document(document: object, theory: Theory) -> ByArithmetic:
    stored = msgspec.convert(document, _StoredArithmetic)
    return ByArithmetic(read_case(stored.example), stored.together, stored.quotients)
