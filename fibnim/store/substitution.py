"""A proof with formulas put in: the proof of the claim that results."""

import msgspec

from fibnim.kernel.substitution import Substitution
from fibnim.language.theory import Theory
from fibnim.store.methods import read_certificate, stored_proof
from fibnim.store.schema import StoredProof


def to_document(certificate: Substitution) -> StoredProof:
    return stored_proof(certificate.inner)


def from_document(document: object, theory: Theory) -> Substitution:
    return Substitution(read_certificate(msgspec.convert(document, StoredProof), theory))
