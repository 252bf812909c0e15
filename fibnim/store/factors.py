"""A factor's certificate: a folder of proofs, with its recurrence and SMT-LIB obligations."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from fibnim.engines.lean.certificate import render_certificate
from fibnim.kernel.induction.checker import CheckedProof
from fibnim.kernel.theorem import Theorem
from fibnim.numerals.recurrence import Recurrence
from fibnim.running.certification import Certification
from fibnim.store.contents import Contents
from fibnim.store.factor_prose import factor_proof, lemma_proofs
from fibnim.store.induction_prose import supporting
from fibnim.store.opening import recurrence_document

SHARED_LEMMAS = "../general/"
_GENERAL = "general/"


def factor_files(
    certification: Certification, *, lean: bool, general: str | None = None
) -> dict[str, str]:
    """A whole folder. With `general`, the lemmas' files are left out, and linked to there."""
    found, contents = certification.recurrence, Contents()
    for result in certification.results:
        # Lean's evidence is stored as the one file that it checked.
        contents.add(replace(result, evidence=result.evidence[:1]))
    files = {
        "proof.md": factor_proof(found, general=general or _GENERAL),
        **obligation_files(certification.theorems),
        **(general_files(certification.theorems) if general is None else {}),
        **(lean_file(found) if lean else {}),
    }
    return contents.with_certificate(files, **recurrence_document(found))


def obligation_files(theorems: Sequence[Theorem]) -> dict[str, str]:
    return _obligations(_proofs(theorems), "")


def general_files(theorems: Sequence[Theorem]) -> dict[str, str]:
    """The lemmas, which are the same for every factor."""
    lemmas = supporting(_proofs(theorems))
    return {f"{_GENERAL}lemmas.md": lemma_proofs(lemmas), **_obligations(lemmas, _GENERAL)}


def lean_file(found: Recurrence) -> dict[str, str]:
    text = render_certificate(found.factor, found.lag, found.start, found.low, found.high)
    return {"Certificate.lean": text}


def _proofs(theorems: Sequence[Theorem]) -> list[CheckedProof]:
    return [each.details for each in theorems if isinstance(each.details, CheckedProof)]


def _obligations(proofs: Iterable[CheckedProof], folder: str) -> dict[str, str]:
    return {
        f"{folder}obligations/{name}.smt2": text
        for proof in proofs
        for name, text in proof.obligations.items()
    }
