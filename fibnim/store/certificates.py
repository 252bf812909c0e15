"""A proof's folder: `certificate.json`, the obligations as SMT-LIB, and the proof in prose."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from fibnim.digests import digest
from fibnim.errors import InvalidInput
from fibnim.kernel.induction.checker import CheckedProof
from fibnim.numerals.recurrence import Recurrence
from fibnim.reading import quoted, read_factor, read_text, without_repeats
from fibnim.running.certification import Certification
from fibnim.store.proof_text import factor_proof, lemma_proofs, lemmas_of

FORMAT = 1
CERTIFICATE = "certificate.json"
LEAN_FILE = "Certificate.lean"
GENERATED = (
    "proof.md",
    LEAN_FILE,
    "obligations/*.smt2",
    "general/lemmas.md",
    "general/obligations/*.smt2",
)
SHARED_LEMMAS = "../general/"
_KIND = "fibnim certificate"
_REMEDY = "write it again with `fibnim check --out DIR` or `fibnim prove F --out DIR`"


@dataclass(frozen=True)
class StoredCertificate:
    """What a certificate claims. `files` has a digest of each file that was written with it."""

    recurrence: Recurrence
    files: Mapping[str, object]


def general_files(certification: Certification) -> dict[str, str]:
    """The lemmas, which are the same for every factor."""
    lemmas = lemmas_of(certification)
    return {"lemmas.md": lemma_proofs(lemmas), **_obligations(lemmas)}


def factor_files(
    certification: Certification, *, lean: bool, general: str | None = None
) -> dict[str, str]:
    """A whole folder. With `general`, the lemmas are left out, and are looked for at that path."""
    found = certification.recurrence
    files = {
        "proof.md": factor_proof(found, general=general or "general/"),
        **_obligations(certification.proofs),
    }
    if general is None:
        files |= {f"general/{name}": text for name, text in general_files(certification).items()}
    if lean:
        from fibnim.engines.lean import render_certificate

        files[LEAN_FILE] = render_certificate(
            found.factor, found.lag, found.start, found.low, found.high
        )
    document = {
        "format": FORMAT,
        "kind": _KIND,
        **recurrence_document(found),
        "files": {name: digest(text) for name, text in sorted(files.items())},
    }
    return {**files, CERTIFICATE: json.dumps(document, indent=2) + "\n"}


def recurrence_document(found: Recurrence) -> dict[str, object]:
    return {
        "factor": str(found.factor),
        "lag": found.lag,
        "start": found.start,
        "interval": [str(found.low), str(found.high)],
    }


def _obligations(theorems: Iterable[CheckedProof]) -> dict[str, str]:
    return {
        f"obligations/{name}.smt2": text
        for theorem in theorems
        for name, text in theorem.obligations.items()
    }


def read_certificate(path: Path) -> StoredCertificate:
    """Only the layout is judged here. Whether it is true is the checker's question."""
    try:
        document = json.loads(read_text(path), object_pairs_hook=without_repeats)
    except InvalidInput:
        raise
    except (ValueError, RecursionError) as error:
        cause = str(error)[:100] if isinstance(error, ValueError) else "it nests too deep"
        raise InvalidInput(f"{path} is cut short or is not JSON ({cause}); {_REMEDY}") from None
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise InvalidInput(f"{path} is not a fibnim certificate; {_REMEDY}")
    if str(document.get("format")) != str(FORMAT):
        raise InvalidInput(
            f"{path} has format {quoted(document.get('format'))}, and this fibnim reads format "
            f"{FORMAT}; upgrade fibnim, or {_REMEDY}"
        )
    try:
        interval, files = document["interval"], document.get("files", {})
        if not isinstance(interval, list) or len(interval) != 2 or not isinstance(files, dict):
            raise InvalidInput("`interval` lists two factors, and `files` maps names to digests")
        lag, start = (_whole(document[key], key) for key in ("lag", "start"))
        low, high = (_fraction(end, "an end of the interval") for end in interval)
        factor = _fraction(document["factor"], "the factor")
    except KeyError as error:
        raise InvalidInput(f"{path} has no {error}; {_REMEDY}") from None
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}; {_REMEDY}") from None
    return StoredCertificate(Recurrence(factor, lag, start, low, high), files)


def _whole(value: object, key: str) -> int:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,100}", value):
        return int(value)
    if not isinstance(value, int) or isinstance(value, bool):
        raise InvalidInput(f"`{key}` is {quoted(value)}, not a whole number")
    return value


def _fraction(value: object, what: str) -> Fraction:
    """A value below 1 is well formed. It is the checker that rejects it."""
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,100}(/[1-9][0-9]{0,99})?", value):
        return Fraction(value)
    if isinstance(value, float):
        raise InvalidInput(f'{what} is {value}, and must be exact text such as "5/2"')
    return read_factor(value, what)
