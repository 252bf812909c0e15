"""Reading `certificate.json`, in any format that there has been. Only the layout is judged."""

import json
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from fibnim import limits
from fibnim.digests import digest
from fibnim.errors import InvalidInput, LimitExceeded, located
from fibnim.numerals.recurrence import Recurrence
from fibnim.reading import printable, quoted, read_text, without_repeats
from fibnim.store import schema

_REMEDY = "write it again with `--out DIR`"
_OLD_FACTOR_KIND = "fibnim certificate"

# A value below 1 is well formed. It is the checker that rejects it.
_Fraction = Annotated[str, msgspec.Meta(pattern=r"\A-?[0-9]{1,100}(/[1-9][0-9]{0,99})?\Z")]


class _StoredRecurrence(msgspec.Struct):
    factor: _Fraction
    lag: int
    start: int
    interval: tuple[_Fraction, _Fraction]


class _FactorOfFormat1(_StoredRecurrence):
    """It held no proofs."""

    format: Literal[1]
    files: dict[str, str] = {}


class LaterFormat(InvalidInput):
    """The folder is from a later fibnim."""


@dataclass(frozen=True)
class OpenedFolder:
    """`recurrence` is what a factor's certificate claims."""

    path: Path
    stored: schema.StoredProofs
    recurrence: Recurrence | None
    has_its_sum: bool

    def digests(self) -> dict[str, str]:
        """Of the listed files that are there. The names may be anything."""
        found, room = {}, 4 * limits.PROOF_BYTES
        for name in self.stored.files:
            if not re.fullmatch(r"(\w[\w.-]{0,99}/){0,9}\w[\w.-]{0,99}", name):
                raise InvalidInput(f"it lists {quoted(name)}, which is no file of its folder")
            if name != schema.CLAIM_FILE and (path := self.path / name).is_file():
                if (room := room - path.stat().st_size) < 0:
                    most = 4 * limits.PROOF_BYTES
                    raise LimitExceeded(f"its files pass the limit of {most:,} bytes")
                found[name] = digest(read_text(path, limit=limits.PROOF_BYTES))
        return found


def open_folder(certificate: Path) -> OpenedFolder:
    text = read_text(certificate, limit=limits.PROOF_BYTES)
    with located(printable(certificate)):
        # A bracket costs one byte in the file, and a hundred in memory.
        if text.count("[") + text.count("{") > limits.PROOF_BYTES // 20:
            raise LimitExceeded(f"it has more than {limits.PROOF_BYTES // 20:,} parts; {_REMEDY}")
        try:
            document = json.loads(text, object_pairs_hook=without_repeats, parse_constant=int)
            if not _is_later(document):
                return _opened(certificate.parent, document)
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            cause = "it nests too deep" if isinstance(error, RecursionError) else str(error)[:200]
            raise InvalidInput(
                f"it is cut short, damaged or not fibnim's ({printable(cause)}); {_REMEDY}"
            ) from None
    raise LaterFormat(
        f"{printable(certificate)} has format {quoted(document['format'])}, and this fibnim reads "
        f"up to format {schema.FORMAT}; upgrade fibnim"
    )


def _is_later(document: object) -> bool:
    version = document.get("format") if isinstance(document, dict) else None
    return isinstance(version, int) and version > schema.FORMAT


def _opened(folder: Path, document: Any) -> OpenedFolder:
    if isinstance(document, dict) and document.get("kind") == _OLD_FACTOR_KIND:
        files = msgspec.convert(document, _FactorOfFormat1).files
        stored = schema.StoredProofs(
            format=1, kind=schema.KIND, sum="", files=files, results=[], theorems=[]
        )
        return OpenedFolder(folder, stored, _recurrence(document), True)
    stored = msgspec.convert(document, schema.StoredProofs)
    is_factor = any(key in document for key in _StoredRecurrence.__struct_fields__)
    recurrence = _recurrence(document) if is_factor else None
    return OpenedFolder(folder, stored, recurrence, stored.sum == schema.sum_of(document))


def recurrence_document(found: Recurrence) -> dict[str, object]:
    return {
        "factor": str(found.factor),
        "lag": found.lag,
        "start": found.start,
        "interval": [str(found.low), str(found.high)],
    }


def _recurrence(document: object) -> Recurrence:
    stored = msgspec.convert(document, _StoredRecurrence)
    low, high = map(Fraction, stored.interval)
    return Recurrence(Fraction(stored.factor), stored.lag, stored.start, low, high)
