"""Checking a stored proof again. The folder is trusted for nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from fibnim.answers import NotYesOrNo
from fibnim.claims.verdicts import Result
from fibnim.digests import digest
from fibnim.errors import Exit, InvalidInput, Refused, located
from fibnim.kernel.theorem import NoAnswer, NotProved
from fibnim.kernel.window import check_window
from fibnim.numerals.recurrence import Recurrence, require_provable
from fibnim.progress import Progress, silent
from fibnim.reading import printable, read_path, read_progress
from fibnim.store import projects, schema
from fibnim.store.contents import theorems_of
from fibnim.store.opening import OpenedFolder, open_folder
from fibnim.store.replaying import replayed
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
    opened = open_folder(path)
    try:
        with located(printable(path)):
            results, notes = _checked(opened, progress)
    except (NotProved, Refused) as failure:
        code = Exit.UNDECIDED if isinstance(failure, NoAnswer) else Exit.UNEXPECTED
        return Recheck(opened.recurrence, code, str(failure))
    if not results:
        left = _listed(opened.stored.unsettled) or "its claims"
        return Recheck(None, Exit.UNDECIDED, f"it holds no proof, since nothing settled {left}")
    return Recheck(opened.recurrence, Exit.OK, results=tuple(results), notes=tuple(notes))


def _checked(opened: OpenedFolder, progress: Progress) -> tuple[Sequence[Result], list[str]]:
    stored, present = opened.stored, opened.digests()
    altered = [name for name in present if present[name] != stored.files[name]]
    if altered := [CERTIFICATE] * (not opened.has_its_sum) + altered:
        raise Refused(f"{_listed(altered)} changed after it was written")
    if opened.recurrence is not None:
        results, notes = _checked_factor(opened, opened.recurrence, present, progress)
    elif stored.results or stored.unsettled or schema.CLAIM_FILE in stored.files:
        notes = list(_notes_on_claims(opened))
        results = replayed(stored, progress)
    else:
        raise InvalidInput("it holds no result; write it again with `--out DIR`")
    if missing := [n for n in stored.files if n not in present and n != schema.CLAIM_FILE]:
        notes.append(f"Missing, and not needed for the check: {_listed(missing)}.")
    return results, notes


def _notes_on_claims(opened: OpenedFolder) -> Iterator[str]:
    """Raises `Refused` for a Lean project that is not fibnim's own."""
    stored = opened.stored
    yield "The statements listed here were checked. proof.md was only compared with its digest."
    if stored.unsettled:
        yield f"Not settled, so not in this folder: {_listed(stored.unsettled)}."
    if stored.format == 1:
        yield "The folder has format 1, so its statements were proved again."
    if not (projects.has_project(opened.path) or any(map(projects.is_for_lean, stored.files))):
        return
    if stored.format == 1:
        _require_own(projects.foreign_files_of_format_1(opened.path))
        yield (
            "Its Lean files are from an earlier fibnim, and cannot be vouched for. Build them "
            "only if you trust the sender, or write them again with --lean."
        )
        return
    own = projects.lean_project(stored.results)
    _require_own(projects.foreign_files(opened.path, own))
    if own and own.keys() <= set(projects.lean_files(opened.path)):
        built = " Remove .lake first, unless you built it." * (opened.path / ".lake").exists()
        yield f"Its Lean project is as fibnim writes it; `lake build` there checks it.{built}"


def _checked_factor(
    opened: OpenedFolder, claimed: Recurrence, present: Mapping[str, str], progress: Progress
) -> tuple[Sequence[Result], list[str]]:
    # These load the library of written proofs.
    from fibnim.running.certification import certify, require_its_theorems
    from fibnim.store.factors import general_files, lean_file, obligation_files

    require_provable(claimed.factor)
    check_window(claimed)
    if opened.stored.format == 1:
        results: Sequence[Result] = certify(claimed, progress).results
    else:
        results = replayed(opened.stored, progress)
    if stuck := [result for result in results if not theorems_of(result)]:
        raise NoAnswer(stuck[0].claim, stuck[0].decisive.summary)
    theorems = [theorems_of(result)[0] for result in results]
    require_its_theorems(claimed, theorems)
    notes, rebuilt = [], obligation_files(theorems) | general_files(theorems)
    queries = [name for name in present if name.endswith(".smt2")]
    if other := [name for name in queries if present[name] != digest(rebuilt.get(name, "\0"))]:
        notes.append(
            f"Not vouched for, since this version of fibnim builds other text: {_listed(other)}."
        )
    if projects.has_project(opened.path) or any(map(projects.is_for_lean, present)):
        _require_own(projects.foreign_files(opened.path, lean_file(claimed)))
        notes.append("Lean was not run on Certificate.lean; `fibnim prove F --lean` does that.")
    return results, notes


def _require_own(foreign: Sequence[str]) -> None:
    if foreign:
        raise Refused(
            f"its Lean project is not the one that fibnim would write, so do not build it; look "
            f"at {_listed(foreign)}"
        )


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(ascii(name[:100]) for name in names[:_NAMES_SHOWN]) + more
