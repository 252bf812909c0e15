"""A proof by evaluation, which has nothing to store."""

from fibnim.errors import InvalidInput
from fibnim.kernel.evaluation import Evaluation
from fibnim.kernel.theorem import Theorem
from fibnim.language.theory import Theory


def to_document(certificate: Evaluation) -> None:
    return None


def from_document(document: object, theory: Theory) -> Evaluation:
    if document is not None:
        raise InvalidInput("a proof by evaluation has no certificate")
    return Evaluation()


def explain(theorem: Theorem) -> str:
    return (
        "The statement has no variables. Evaluated in exact integers, with winners found from the "
        "rules of the game, it is true."
    )
