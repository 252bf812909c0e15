"""A folder's Lean files. `lake build` runs what they say, so they must be fibnim's own."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from fibnim import limits
from fibnim.errors import InvalidInput, Undecided
from fibnim.kernel.theorem import Goal, Scope
from fibnim.language.theory import PRELUDE
from fibnim.reading import printable, read_text
from fibnim.store.methods import storage_of
from fibnim.store.schema import StoredProof, StoredResult

_LAKE_READS = re.compile(r"lakefile\..*|lake-manifest\.json|lean-toolchain", re.IGNORECASE)
_FOR_CLAIMS = re.compile(r"Fibnim\.lean|Fibnim/Claims/\w+/(Statement|Proof)\.lean")
_LIBRARY_OF_FORMAT_1 = "7dc132688b80cc529386e4fd7a79ea3aa8e9cd3ba1e7d799949cb36a90fc371b"


def is_for_lean(name: str) -> bool:
    return name.lower().endswith(".lean") or _LAKE_READS.fullmatch(name) is not None


def lean_project(results: Iterable[StoredResult]) -> dict[str, str]:
    """It is made from the stored form alone, so that `recheck` can make the very same."""
    if not (proofs := [_read(result.lean) for result in results if result.lean is not None]):
        return {}
    files: dict[str, str] = storage_of("lean").project_files(proofs)
    return files


def is_about(proof: StoredProof, goal: Goal) -> bool:
    """What Lean is given would prove the goal: in its ranges, and under its rules."""
    from fibnim.kernel.lean.checker import scope_for

    try:
        scope = scope_for(goal, _read(proof))
    except Undecided:
        return False
    return not (goal.every_factor and scope is Scope.THIS_RULE)


def _read(proof: StoredProof) -> Any:
    try:
        return storage_of("lean").from_document(msgspec.to_builtins(proof.certificate), PRELUDE)
    except msgspec.ValidationError as error:
        raise InvalidInput(f"a Lean proof is damaged ({printable(str(error)[:200])})") from None


def lean_files(folder: Path) -> list[str]:
    """Those that are there, listed or not, apart from what `lake build` makes."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    return sorted(name for name in names if is_for_lean(name) and not name.startswith(".lake/"))


def has_project(folder: Path) -> bool:
    return any(_LAKE_READS.fullmatch(path.name) for path in folder.iterdir())


def foreign_files(folder: Path, own: Mapping[str, str]) -> list[str]:
    """Whole texts are compared, since a sender can mend a digest."""
    return [name for name in lean_files(folder) if _text(folder / name) != own.get(name, "\0")]


def foreign_files_of_format_1(folder: Path) -> list[str]:
    """Its claims' modules cannot be written again, so only its library can be told."""
    library = [name for name in lean_files(folder) if not _FOR_CLAIMS.fullmatch(name)]
    whole = "\0".join(f"{name}\0{_text(folder / name)}" for name in library)
    is_same = hashlib.sha256(whole.encode(errors="replace")).hexdigest() == _LIBRARY_OF_FORMAT_1
    return [] if is_same else library


def _text(path: Path) -> str | None:
    try:
        return read_text(path, limit=limits.PROOF_BYTES) if path.is_file() else None
    except InvalidInput:
        return None
