"""A proof by evaluation, which has nothing to store."""

import msgspec

from fibnim.kernel.evaluation import Evaluation
from fibnim.language.theory import Theory


def to_document(certificate: Evaluation) -> None:
    return None


def from_document(document: object, theory: Theory) -> Evaluation:
    msgspec.convert(document, None)
    return Evaluation()
