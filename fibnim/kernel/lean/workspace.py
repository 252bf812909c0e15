"""Where the Lean sources are found, and where they are built.

Each run builds in a folder of its own, so runs never disturb each other. What they share is an
archive of Lake's build products, replaced atomically, which Lake then brings up to date.
"""

import os
import secrets
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from fibnim.digests import digest
from fibnim.errors import InternalError, InvalidInput

Sources = Mapping[str, bytes]

INSPECT = "Fibnim.Inspect"
"""The gates' own program. It is built and saved with a project, and never taken from one."""

_INSPECT_SOURCE = Path(__file__).resolve().with_name("Inspect.lean")
_ROOT_FILES = ("lakefile.toml", "lake-manifest.json", "lean-toolchain", "Fibnim.lean")
_BUILD = Path(".lake", "build")


def bundled_project() -> Path:
    """The sources inside an installed wheel, or beside the package in a checkout."""
    package = Path(__file__).resolve().parents[2]
    for folder in (package / "_lean", package.parent / "proofs"):
        if (folder / "lakefile.toml").is_file():
            return folder
    raise InternalError("this copy of fibnim has no Lean sources; reinstall it")


def read_sources(project: Path) -> Sources:
    paths = [project / name for name in _ROOT_FILES] + sorted(project.glob("Fibnim/**/*.lean"))
    try:
        return {path.relative_to(project).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        raise InvalidInput(f"{project} is not a copy of fibnim's Lean project: {error}") from error


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME", "")
    return (Path(base) if os.path.isabs(base) else Path.home() / ".cache") / "fibnim" / "lean"


class Workspace:
    """A private copy of the sources. Without a cache, nothing is restored or saved."""

    def __init__(self, folder: Path, sources: Sources, cache: Path | None) -> None:
        self.folder = folder
        self.sources = sources
        self._cache = cache
        self._saved: Path | None = None
        self._files = {**sources, "Fibnim/Inspect.lean": _INSPECT_SOURCE.read_bytes()}
        for name, content in self._files.items():
            self.write(name, content)

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def restore(self, version: str) -> None:
        """Start from the build of these sources, or else from one of the same files edited."""
        if self._cache is None:
            return
        exact = self._cache / self._archive_name(version)
        for archive in (exact, *self._cache.glob(f"{self._layout(version)}-*.zip")):
            try:
                with zipfile.ZipFile(archive) as products:
                    products.extractall(self.folder / _BUILD)
            except (OSError, EOFError, zipfile.BadZipFile, zlib.error):
                shutil.rmtree(self.folder / _BUILD, ignore_errors=True)
            else:
                self._saved = archive
                return

    def is_as_saved(self, version: str) -> bool:
        """The compiled sources are, byte for byte, those that were saved for these very sources."""
        if self._saved is None or self._saved.name != self._archive_name(version):
            return False
        paths = (f"lib/lean/{name.removesuffix('lean')}olean" for name in self._files)
        built = (path for path in paths if (self.folder / _BUILD / path).exists())
        try:
            with zipfile.ZipFile(self._saved) as saved:
                return all(saved.read(p) == (self.folder / _BUILD / p).read_bytes() for p in built)
        except (OSError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            return False

    def save(self, version: str) -> None:
        """Keep the sources' build products. A failure only costs the next run time."""
        if self._cache is None:
            return
        archive = self._cache / self._archive_name(version)
        if archive == self._saved:
            return
        build, draft = self.folder / _BUILD, self.folder / "build.zip"
        modules = tuple(f"/{name.removesuffix('lean')}" for name in self._files)
        with suppress(OSError):
            with zipfile.ZipFile(draft, "w", strict_timestamps=False) as products:
                for path in build.rglob("*"):
                    inside = path.relative_to(build).as_posix()
                    if path.is_file() and any(module in inside for module in modules):
                        products.write(path, inside)
            draft.replace(archive)
            for older in self._cache.glob(f"{self._layout(version)}-*.zip"):
                if older != archive:
                    older.unlink()

    def _layout(self, version: str) -> str:
        return _digest((version, sorted(self._files)))

    def _archive_name(self, version: str) -> str:
        return f"{self._layout(version)}-{_digest(sorted(self._files.items()))}.zip"


@contextmanager
def workspace(project: Path) -> Iterator[Workspace]:
    sources = read_sources(project)
    with ExitStack() as stack:
        cache: Path | None
        try:
            cache = cache_folder()
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            for other in cache.glob("run-*/"):
                with suppress(sqlite3.Error), _held(other):
                    pass
            folder = stack.enter_context(_held(cache / f"run-{secrets.token_hex(8)}"))
            folder.mkdir()
        except (OSError, RuntimeError, sqlite3.Error):  # RuntimeError: this user has no home folder
            temporary = tempfile.TemporaryDirectory(
                prefix="fibnim-lean-", ignore_cleanup_errors=True
            )
            cache, folder = None, Path(stack.enter_context(temporary))
        yield Workspace(folder, sources, cache)


@contextmanager
def _held(folder: Path) -> Iterator[Path]:
    """Lock a run's folder, and then delete it. One whose run was killed is free to be locked.

    SQLite has the one lock of the standard library that works on every system.
    """
    lock = folder.with_suffix(".lock")
    with closing(sqlite3.connect(lock, timeout=0)) as connection:
        connection.executescript("pragma journal_mode = off; begin exclusive")
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            connection.close()
            lock.unlink(missing_ok=True)


def _digest(value: object) -> str:
    return digest(repr(value))
