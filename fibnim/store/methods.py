"""Each method of proof has a module here, with `to_document` and `from_document`."""

from importlib import import_module
from types import ModuleType

from fibnim.errors import InvalidInput
from fibnim.kernel.check import CHECKERS
from fibnim.kernel.theorem import Certificate
from fibnim.language.theory import Theory
from fibnim.reading import quoted
from fibnim.store.schema import StoredProof


def storage_of(method: str) -> ModuleType:
    if method not in CHECKERS:
        raise InvalidInput(f"there is no method of proof {quoted(method)}; upgrade fibnim")
    return import_module(f"fibnim.store.{method}")


def stored_proof(certificate: Certificate) -> StoredProof:
    method = certificate.method
    return StoredProof(method=method, certificate=storage_of(method).to_document(certificate))


def read_certificate(proof: StoredProof, theory: Theory, *more: object) -> Certificate:
    found: Certificate = storage_of(proof.method).from_document(proof.certificate, theory, *more)
    return found
