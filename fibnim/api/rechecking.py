"""Checking a stored proof again. The folder is trusted for nothing."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from fibnim import limits
from fibnim.answers import NotYesOrNo
from fibnim.claims.verdicts import Result
from fibnim.digests import digest
from fibnim.errors import Exit, InvalidInput, LimitExceeded, located
from fibnim.kernel.theorem import NoAnswer, NotProved
from fibnim.numerals.recurrence import Recurrence, require_provable
from fibnim.progress import Progress, silent
from fibnim.reading import printable, quoted, read_path, read_progress, read_text
from fibnim.writing import CERTIFICATE

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Recheck(NotYesOrNo):
    """`reason` says why it was not accepted, if so. `claimed` is what a factor's certificate says.

    It is None for a folder of claims.
    """

    claimed: Recurrence | None
    exit_code: Exit
    reason: str = ""
    results: tuple[Result, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return self.exit_code == Exit.OK


def recheck(folder: str | PathLike[str], *, progress: Progress = silent) -> Recheck:
    """Rebuild every obligation from the certificate's statements, and check it.

    It raises `InvalidInput` for a certificate that is missing, cut short or foreign.
    """
    path, progress = read_path(folder, "the folder"), read_progress(progress)
    path = path if path.is_file() else path / CERTIFICATE
    if path.exists() and not path.is_file():
        raise InvalidInput(f"{printable(path)} is not a file; name a folder that fibnim wrote")
    text = read_text(path, limit=limits.PROOF_BYTES)
    if re.search(r'"kind"\s*:\s*"fibnim proofs"', text):
        return _recheck_claims(path, text, progress)
    return _recheck_factor(path, progress)


def _recheck_claims(path: Path, text: str, progress: Progress) -> Recheck:
    from fibnim.store.replaying import read_proofs, replayed

    with located(printable(path)):
        stored = read_proofs(text)
        present = _digests(path.parent, stored.files)
        altered = [name for name in present if present[name] != stored.files[name]]
        if altered := [CERTIFICATE] * (stored.sum != stored.fresh_sum()) + altered:
            return Recheck(
                None, Exit.UNEXPECTED, f"{_listed(altered)} changed after it was written"
            )
        try:
            results = tuple(replayed(stored, progress))
        except NotProved as failure:
            code = Exit.UNDECIDED if isinstance(failure, NoAnswer) else Exit.UNEXPECTED
            return Recheck(None, code, str(failure))
    notes = ["The statements listed here were checked. proof.md was only compared with its digest."]
    if missing := [name for name in stored.files if name not in present]:
        notes.append(f"Missing, and not needed for the check: {_listed(missing)}.")
    if any(name.endswith(".lean") for name in present):
        notes.append("Lean was not run on the folder's files; `lake build` there does that.")
    return Recheck(None, Exit.OK, results=results, notes=tuple(notes))


def _digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Of those that are there. The names come from the folder, so they may be anything."""
    found, room = {}, 4 * limits.PROOF_BYTES
    for name in names:
        if not re.fullmatch(r"(\w[\w.-]{0,99}/){0,9}\w[\w.-]{0,99}", name):
            raise InvalidInput(f"it lists {quoted(name)}, which is no file of its folder")
        if (path := folder / name).is_file():
            if (room := room - path.stat().st_size) < 0:
                raise LimitExceeded(f"its files pass the limit of {4 * limits.PROOF_BYTES:,} bytes")
            found[name] = digest(read_text(path, limit=limits.PROOF_BYTES))
    return found


def _recheck_factor(path: Path, progress: Progress) -> Recheck:
    """The folder supplies five numbers."""
    from fibnim.kernel.window import WindowRejected
    from fibnim.running.certification import certify
    from fibnim.store.certificates import LEAN_FILE, SHARED_LEMMAS, factor_files, read_certificate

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
    from fibnim.store.certificates import GENERATED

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
    from fibnim.store.certificates import LEAN_FILE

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
