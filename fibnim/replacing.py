"""Replacing a file, or some of a folder's files, by renaming finished drafts.

Only `writing` calls this, once it has decided what may be touched.
"""

import os
import shutil
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

DRAFT = ".fibnim-draft"
_LOCK_TRIES = 500


def replace_file(path: Path, content: bytes) -> None:
    with _drafting(path.parent) as drafts:
        _write(drafts, {path.name: content})
        if path.exists():
            shutil.copymode(path, drafts / path.name)
        (drafts / path.name).replace(path)


def replace_folder(
    folder: Path, files: Mapping[str, bytes], marker: str, leaving: Callable[[], list[str]]
) -> None:
    """Remove the files that `leaving()` names, and add `files`.

    The old files go, then the marker changes, then the new files come. So even after a kill the
    marker accounts for every file that is there, and old and new are never mixed.
    """
    with _drafting(folder) as drafts:
        going, new, old = leaving(), drafts / "new", drafts / "old"
        _write(new, files)
        _write(old, {marker: (folder / marker).read_bytes()} if marker in going else {})
        moves = [(folder / name, old / name) for name in going if name != marker]
        moves += [(new / name, folder / name) for name in sorted(files, key=marker.__ne__)]
        begun = []
        try:
            for source, target in moves:
                begun.append((source, target))
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
        except BaseException:
            for source, target in reversed(begun):
                if not source.exists():
                    target.replace(source)
                    if target == folder / marker and marker in going:
                        (old / marker).replace(target)
            raise
        finally:
            _remove_empty_parents(folder, {*going, *files})


@contextmanager
def _drafting(folder: Path) -> Iterator[Path]:
    """A hidden place in `folder`, which is not left behind empty if it had to be made."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with _locked(folder):
            for left_by_a_kill in folder.glob(f"{DRAFT}*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
            with TemporaryDirectory(prefix=DRAFT, dir=folder) as drafts:
                yield Path(drafts)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _remove_empty_parents(folder: Path, names: Collection[str]) -> None:
    for inner in sorted({up for name in names for up in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (folder / inner).rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Let one fibnim write here at a time. The wait ends, since another program may hold it."""
    with ExitStack() as stack:
        with suppress(ImportError, OSError):
            import fcntl  # Windows has none.

            handle = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, handle)
            for _ in range(_LOCK_TRIES):
                with suppress(BlockingIOError):
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                time.sleep(0.01)
        yield
