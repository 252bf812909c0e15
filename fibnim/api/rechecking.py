"""Checking a stored proof again. The folder supplies five numbers, and is trusted for nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from fibnim.answers import NotYesOrNo
from fibnim.claims.verdicts import Result
from fibnim.digests import digest
from fibnim.errors import Exit, InvalidInput
from fibnim.kernel.window import WindowRejected
from fibnim.numerals.recurrence import Recurrence, require_provable
from fibnim.progress import Progress, silent
from fibnim.reading import read_text
from fibnim.report.certificates import (
    CERTIFICATE,
    GENERATED,
    LEAN_FILE,
    SHARED_LEMMAS,
    factor_files,
    read_certificate,
)
from fibnim.running.certification import certify

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Recheck(NotYesOrNo):
    """`claimed` is what the certificate says. `reason` says why it was not accepted, if so."""

    claimed: Recurrence
    exit_code: Exit
    reason: str = ""
    results: tuple[Result, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return self.exit_code == Exit.OK


def recheck(folder: str | PathLike[str], *, progress: Progress = silent) -> Recheck:
    """Rebuild every obligation from the certificate's statement, and check it.

    It raises `InvalidInput` for a certificate that is missing, cut short or foreign.
    """
    path = Path(folder)
    path = path if path.is_file() else path / CERTIFICATE
    stored = read_certificate(path)
    claimed = stored.recurrence
    require_provable(claimed.factor)
    present = _present_files(path.parent)
    if altered := [
        name for name in present if stored.files.get(name, present[name]) != present[name]
    ]:
        return Recheck(claimed, Exit.UNEXPECTED, f"{_listed(altered)} changed after it was written")
    try:
        certification = certify(claimed, progress)
    except WindowRejected as error:
        return Recheck(claimed, Exit.UNEXPECTED, str(error))
    if not certification.complete:
        stuck = next(result for result in certification.results if not result.ok)
        return Recheck(claimed, Exit.UNDECIDED, stuck.decisive.summary, certification.results)
    shares_lemmas = not any(name.startswith("general/") for name in stored.files)
    rebuilt = factor_files(
        certification, lean=LEAN_FILE in present, general=SHARED_LEMMAS if shares_lemmas else None
    )
    notes = _notes(present, stored.files, rebuilt)
    return Recheck(claimed, Exit.OK, results=certification.results, notes=notes)


def _present_files(folder: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(path for pattern in GENERATED for path in folder.glob(pattern)):
        try:
            found = digest(read_text(path)) if path.is_file() else "unreadable"
        except InvalidInput:
            found = "unreadable"
        digests[path.relative_to(folder).as_posix()] = found
    return digests


def _notes(
    present: Mapping[str, str], listed: Mapping[str, object], rebuilt: Mapping[str, str]
) -> tuple[str, ...]:
    notes = []
    if other := [name for name in present if present[name] != digest(rebuilt.get(name, "\0"))]:
        notes.append(
            f"Not vouched for, since this version of fibnim builds other text: {_listed(other)}."
        )
    if missing := [name for name in sorted(listed) if name not in present]:
        notes.append(f"Missing, and not needed for the check: {_listed(missing)}.")
    if LEAN_FILE in present:
        notes.append(f"Lean was not run on {LEAN_FILE}; `fibnim prove F --lean` does that.")
    return tuple(notes)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(ascii(name[:100]) for name in names[:_NAMES_SHOWN]) + more
