"""Replacing a file or a folder's files so that a kill at any moment leaves the old or the new.

Only `writing` calls this, once it has decided what may be touched.
"""

import glob
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

DRAFT = ".fibnim-draft"
_LOCK_TRIES = 500


def replace_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _locked(path.parent):
        for leftover in _drafts_beside(path):
            with suppress(OSError):
                leftover.unlink()
        draft = _beside(path)
        try:
            draft.write_bytes(content)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def replace_folder(
    folder: Path,
    files: Mapping[str, bytes],
    marker: str,
    leaving: Callable[[], list[str]],
    written: Callable[[Path], Collection[str]],
) -> None:
    """Remove the files that `leaving()` names, and add `files`.

    A twin made of hard links stands in for the folder meanwhile. So the folder keeps its identity,
    its other files never move, and its name never shows a mixture.
    """

    def tidy() -> None:
        with _uninterrupted():
            for draft in _drafts_beside(folder):
                _discard(draft, folder, marker, written)

    folder.parent.mkdir(parents=True, exist_ok=True)
    with _locked(folder.parent):
        tidy()
        going, twin = leaving(), _beside(folder)
        try:
            if not folder.exists():
                _write(twin / DRAFT, files)
                (twin / DRAFT).rename(folder)
                return
            with _standing_in(twin, folder) as real:
                _update(real, files, marker, going)
        finally:
            tidy()


def _update(folder: Path, files: Mapping[str, bytes], marker: str, going: list[str]) -> None:
    """At every step the marker accounts for each file, so even with no twin a rerun works."""
    draft = folder / DRAFT
    new, old = draft / "new", draft / "old"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        _write(new, files)
        _write(old, {marker: (folder / marker).read_bytes()} if marker in going else {})
        moves = [(folder / name, old / name) for name in going if name != marker]
        moves += [(new / name, folder / name) for name in sorted(files, key=marker.__ne__)]
        with _uninterrupted():
            made: list[tuple[Path, Path]] = []
            try:
                for source, target in moves:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    source.replace(target)
                    made.append((source, target))
            except OSError:
                for source, target in reversed(made):
                    target.replace(source)
                    if target == folder / marker and marker in going:
                        (old / marker).replace(target)
                raise
            finally:
                _remove_empty_parents(folder, {*going, *files})
    finally:
        with _uninterrupted():
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _standing_in(twin: Path, folder: Path) -> Iterator[Path]:
    """Where the real folder is for now. Some systems cannot link files or exchange folders."""
    with ExitStack() as stack:
        real = folder
        with suppress(OSError):
            _link_all(folder, twin)
            with _uninterrupted():
                _exchange(twin, folder)
                stack.callback(_exchange, twin, folder)
                real = twin
        yield real


def _link_all(source: Path, target: Path) -> None:
    target.mkdir(mode=0o700)
    for path in source.iterdir():
        if path.is_symlink() or not path.is_dir():
            os.link(path, target / path.name, follow_symlinks=not path.is_symlink())
        elif path.name != DRAFT:
            _link_all(path, target / path.name)
    target.chmod(source.stat().st_mode | 0o700)


def _exchange(one: Path, other: Path) -> None:
    """Swap two names in one step. Python has no call for it."""
    import ctypes

    here, swap = -100, 2
    library = None if sys.platform == "win32" else ctypes.CDLL(None, use_errno=True)
    if library is not None and hasattr(library, "renameat2"):
        failed = library.renameat2(here, bytes(one), here, bytes(other), swap)
    elif library is not None and hasattr(library, "renamex_np"):
        failed = library.renamex_np(bytes(one), bytes(other), swap)
    else:
        raise OSError("this system cannot exchange folders")
    if failed:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _discard(
    twin: Path, folder: Path, marker: str, written: Callable[[Path], Collection[str]]
) -> None:
    """Remove a twin, or what a killed run left, except any file that would be lost with it."""
    if twin.is_symlink() or not twin.is_dir():
        return
    shutil.rmtree(twin / DRAFT, ignore_errors=True)
    ours = written(twin)
    paths = [Path(top, name) for top, folders, files in os.walk(twin) for name in folders + files]
    # The marker goes last, since it shows whose the others are.
    for path in sorted(paths, key=lambda path: (path == twin / marker, -len(path.parts))):
        name = path.relative_to(twin).as_posix()
        with suppress(OSError):
            if path.is_dir() and not path.is_symlink():
                path.rmdir()
            elif name in ours or _has_copy(path, folder / name):
                path.unlink()
    with suppress(OSError):
        twin.rmdir()


def _has_copy(path: Path, other: Path) -> bool:
    if not os.path.islink(path) and path.is_file() and not path.stat().st_size:
        return True
    return os.path.samestat(path.lstat(), other.lstat()) or (
        path.is_file() and other.is_file() and path.read_bytes() == other.read_bytes()
    )


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _remove_empty_parents(folder: Path, names: Collection[str]) -> None:
    for inner in sorted({up for name in names for up in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / inner).rmdir()


def _beside(path: Path) -> Path:
    return path.parent / f".{path.name[:50]}.{os.urandom(4).hex()}{DRAFT}"


def _drafts_beside(path: Path) -> list[Path]:
    return list(path.parent.glob(f".{glob.escape(path.name[:50])}.{'?' * 8}{DRAFT}"))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Let one fibnim write here at a time. The wait ends, since another program may hold it."""
    with ExitStack() as stack:
        with suppress(ImportError, OSError):
            import fcntl

            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
            for _ in range(_LOCK_TRIES):
                with suppress(BlockingIOError):
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                time.sleep(0.01)
        yield


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C and SIGTERM until the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            with suppress(TypeError):
                signal.signal(number, handler)
        for held_number in held:
            signal.raise_signal(held_number)
