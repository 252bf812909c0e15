"""The one place that writes for a user. It replaces only what fibnim can show that it wrote.

This file decides what may be touched; `replacing` makes the change whole or not at all.
"""

import errno
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from fibnim.digests import digest
from fibnim.errors import InvalidInput
from fibnim.reading import printable, read_text
from fibnim.replacing import DRAFT, replace_file, replace_folder

Inputs: TypeAlias = Iterable[str | os.PathLike[str] | None]

CERTIFICATE = "certificate.json"
_SEALED = "written by fibnim, with the digest"
_HEAD_BYTES = 4096
_LARGEST_OWN_FILE = 1 << 28


def _in_xml(found: str) -> str:
    return f"<!-- {_SEALED} {found} -->"


def _in_dot(found: str) -> str:
    return f"// {_SEALED} {found}"


def _in_blanks(found: str) -> str:
    """Walnut's format has no comments, but it passes over a blank line."""
    return f"{int(found, 16):064b}".replace("0", " ").replace("1", "\t")


@dataclass(frozen=True)
class FileKind:
    """`seal` makes a last line from the digest of the rest, so that any edit shows.

    A file with no seal is fibnim's if its start matches the regular expression `signature`.
    """

    name: str
    signature: str | None = None
    seal: Callable[[str], str] | None = None

    def sealed(self, text: str) -> str:
        body = text.removesuffix("\n") + "\n"
        return text if self.seal is None else f"{body}{self.seal(digest(body))}\n"

    def recognises(self, path: Path) -> bool:
        if self.seal is not None:
            text = own_text(path.resolve())
            if _SEALED in text or self.signature is None:
                return text == self.sealed(text.removesuffix("\n").rpartition("\n")[0] + "\n")
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace")
        return self.signature is not None and re.match(self.signature, head, re.DOTALL) is not None


@dataclass(frozen=True)
class FolderKind:
    """`listed(folder)` has each file that fibnim wrote there, and whether it is still as it was."""

    name: str
    marker: str
    listed: Callable[[Path], Mapping[str, bool]]


def own_text(path: Path) -> str:
    """The text of a file that may be fibnim's, or nothing if it cannot be."""
    with suppress(InvalidInput):
        if path.is_file() and not path.is_symlink():
            return read_text(path, limit=_LARGEST_OWN_FILE)
    return ""


def listed_in(text: str, folder: Path) -> dict[str, bool]:
    """A marker's `files`. They are read as text, so that one cut short can be written over."""
    table = re.search(r'"files"\s*:\s*\{([^{}]*)', text)
    listed = re.findall(r'"([^"\\\n]{1,300})"\s*:\s*"([0-9a-f]{16})"', table[1] if table else "")
    return {
        name: digest(own_text(folder / name)) == stored
        for name, stored in listed
        if _stays_inside(folder, name)
    }


def _listed_in_certificate(folder: Path) -> dict[str, bool]:
    text = own_text(folder / CERTIFICATE)
    is_ours = re.search(r'"kind"\s*:\s*"fibnim ', text)
    return {CERTIFICATE: True, **listed_in(text, folder)} if is_ours else {}


JUNIT = FileKind(
    "JUnit file", r'<\?xml[^>]*>\s*<testsuites[^>]*>\s*<testsuite name="fibnim"', _in_xml
)
CHECKPOINT = FileKind("checkpoint", r'\{[^\n]*"kind": ?"fibnim checkpoint"')
AUTOMATON_FILES = {
    form: FileKind(f"automaton in the format {form}", seal=seal)
    for form, seal in (("svg", _in_xml), ("dot", _in_dot), ("walnut", _in_blanks))
}
PROOF_FOLDER = FolderKind("proof", CERTIFICATE, _listed_in_certificate)


def require_writable_file(path: Path, kind: FileKind, *, inputs: Inputs = ()) -> None:
    """Refuse now, rather than after the work that would fill `path`.

    `inputs` are the run's other files, whether or not they exist yet.
    """
    with _explained(path):
        if path.is_dir():
            raise InvalidInput(f"{printable(path)} is a folder; name a file")
        if _is_stream(path):
            return
        _require_not_input(path, inputs)
        _require_room(_resolved(path).parent, path)
        if path.exists():
            _require_not_read_only(path)
            if path.stat().st_size and not kind.recognises(path):
                raise InvalidInput(
                    f"{printable(path)} was changed, or is not a fibnim {kind.name}, and is left "
                    "as it is; move it away, or name a new file"
                )


def write_file(path: Path, text: str, kind: FileKind, *, inputs: Inputs = ()) -> None:
    require_writable_file(path, kind, inputs=inputs)
    with _explained(path):
        if _is_stream(path):
            _append(path, text)
        else:
            replace_file(_resolved(path), _encoded(kind.sealed(text)))


def append_to_file(path: Path, text: str, *, keeping: int | None = None) -> None:
    """Add to a file that this run wrote or has read as its own, after its first `keeping` bytes."""
    with _explained(path):
        if keeping is not None:
            os.truncate(path, keeping)
        _append(path, text)


def require_replaceable_folder(folder: Path, kind: FolderKind, *, inputs: Inputs = ()) -> None:
    """Refuse a folder that is neither new, nor empty, nor an unedited output of this kind."""
    inputs = list(inputs)
    with _explained(folder):
        _require_not_input(folder, inputs)
        if folder.exists() and not folder.is_dir():
            raise InvalidInput(f"{printable(folder)} is a file; name a folder")
        _require_room(_resolved(folder), folder)
        if not folder.exists() or all(map(_is_working_file, folder.iterdir())):
            return
        if kind.marker not in (listed := kind.listed(folder)):
            raise InvalidInput(
                f"{printable(folder)} holds other files and no {kind.marker} that fibnim wrote; "
                "name a new or empty folder"
            )
        if (folder / kind.marker).exists():
            _require_not_read_only(folder / kind.marker)
        for name, is_intact in listed.items():
            path = folder / name
            is_edited = not is_intact and path.is_file() and path.stat().st_size
            if is_edited and not _is_input(path, inputs):
                raise _changed(path)


def write_folder(
    folder: Path, files: Mapping[str, str | bytes], kind: FolderKind, *, inputs: Inputs = ()
) -> None:
    """Put `files` in `folder`, in place of the earlier output. Anything else there is kept."""
    inputs = list(inputs)
    contents = {name: _encoded(content) for name, content in files.items()}

    def leaving() -> list[str]:
        require_replaceable_folder(folder, kind, inputs=inputs)
        ours = {name for name, is_intact in kind.listed(folder).items() if is_intact}
        for name, content in contents.items():
            _require_replaceable(folder, name, content, name in ours, inputs)
        return [
            name
            for name in sorted(ours | contents.keys())
            if (path := folder / name).is_file()
            and not (path.is_symlink() or _is_read_only(path) or _is_input(path, inputs))
        ]

    require_replaceable_folder(folder, kind, inputs=inputs)
    with _explained(folder):
        replace_folder(_resolved(folder), contents, kind.marker, leaving)


def _is_working_file(path: Path) -> bool:
    """A run may keep its checkpoint in the folder that it has yet to fill."""
    return path.name.startswith(DRAFT) or (path.is_file() and CHECKPOINT.recognises(path))


def _require_replaceable(folder: Path, name: str, new: bytes, ours: bool, inputs: Inputs) -> None:
    path = folder / name
    if not _stays_inside(folder, name):
        raise InvalidInput(
            f"cannot write {printable(path)}: it is reached by a link, or lies outside the folder; "
            "remove the link, or name another folder"
        )
    _require_not_input(path, inputs)
    _require_room(path.parent, path)
    if not path.exists():
        return
    _require_not_read_only(path)
    size = path.stat().st_size if path.is_file() else None
    if not (ours or size == 0 or (size == len(new) and path.read_bytes() == new)):
        raise _changed(path)


def _changed(path: Path) -> InvalidInput:
    return InvalidInput(
        f"{printable(path)} was changed, or was not written by fibnim, so nothing was "
        "replaced; move it away, or name another folder"
    )


def _stays_inside(folder: Path, name: str) -> bool:
    """Names come from stored files too, so one may be anything."""
    inner = Path(name)
    if inner.anchor or ".." in inner.parts or DRAFT in name or not inner.parts:
        return False
    try:
        return not any((folder / part).is_symlink() for part in (inner, *inner.parents[:-1]))
    except (OSError, ValueError):
        return False


def _is_input(path: Path, inputs: Inputs) -> bool:
    for other in filter(None, inputs):
        with suppress(OSError, ValueError):
            if os.path.realpath(path) == os.path.realpath(other) or path.samefile(other):
                return True
    return False


def _require_not_input(path: Path, inputs: Inputs) -> None:
    if _is_input(path, inputs):
        raise InvalidInput(
            f"{printable(path)} has another use in this run, and is left as it is; "
            "name another place for the output"
        )


def _is_read_only(path: Path) -> bool:
    """The mode is read too, since the system lets its administrator write anywhere."""
    writable = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
    return not (path.stat().st_mode & writable and os.access(path, os.W_OK))


def _require_not_read_only(path: Path) -> None:
    if _is_read_only(path):
        raise InvalidInput(
            f"{printable(path)} is read-only, and is left as it is; "
            "make it writable, or name another place"
        )


def _require_room(folder: Path, wanted: Path) -> None:
    nearest = next(up for up in (folder, *folder.parents) if up.exists())
    if not nearest.is_dir() or _is_read_only(nearest):
        cause = "is read-only" if nearest.is_dir() else "is a file"
        raise InvalidInput(
            f"cannot write {printable(wanted)}: {printable(nearest)} {cause}, not a writable "
            "folder; name another place"
        )


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or the file that the shell has made this process's own output."""
    if not path.exists():
        return False
    for stream in (sys.__stdout__, sys.__stderr__):
        with suppress(OSError, ValueError):
            named = path.parts[1:2] in (("dev",), ("proc",))
            if named and stream and os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                return True
    return not path.is_file()


def _append(path: Path, text: str) -> None:
    with path.open("ab") as file:
        file.write(_encoded(text))


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _resolved(path: Path) -> Path:
    try:
        return path.resolve()
    except RuntimeError:
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP)) from None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = {
            errno.ENOSPC: "free some space, or ",
            errno.EDQUOT: "free some space, or ",
            errno.EACCES: "make it writable, or ",
            errno.ELOOP: "mend its links, or ",
        }.get(error.errno or 0, "")
        raise InvalidInput(
            f"cannot write {printable(path)}: {error.strerror or error}; {remedy}name another place"
        ) from None
