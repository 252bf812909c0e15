import errno
import signal
from itertools import count
from pathlib import Path

import pytest

from fibnim.errors import InvalidInput
from fibnim.writing import (
    require_replaceable_folder,
    require_writable_file,
    write_file,
    write_folder,
)

OLD = {"mark": "old", "parts/a.part": "old", "parts/gone.part": "old"}
NEW = {"mark": "new", "parts/a.part": "new", "more/deep/b": b"new"}
FULL_DISK = OSError(errno.ENOSPC, "No space left on device")


def contents(root):
    """Every file and folder, hidden drafts included."""
    return {
        path.relative_to(root).as_posix(): path.read_text() if path.is_file() else None
        for path in root.rglob("*")
    }


def fail_at(monkeypatch, method, turn, trouble):
    real, calls = getattr(Path, method), count()

    def faulty(path, *args):
        if next(calls) == turn:
            if method == "write_bytes":
                real(path, b"n")
            if trouble is not None:
                raise trouble
            signal.raise_signal(signal.SIGINT)
        return real(path, *args)

    monkeypatch.setattr(Path, method, faulty)


def write_new(root):
    write_folder(root / "out", NEW, marker="mark", stale=("parts/*.part",))


@pytest.fixture
def root(tmp_path):
    write_folder(tmp_path / "out", OLD, marker="mark")
    (tmp_path / "out" / "notes").write_text("mine")
    return tmp_path


REPLACED = {
    **dict.fromkeys(["out", "out/parts", "out/more", "out/more/deep"]),
    **{f"out/{name}": "new" for name in NEW},
    "out/notes": "mine",
}


def test_a_folder_loses_its_stale_files_and_keeps_any_others(root):
    write_new(root)
    assert contents(root) == REPLACED


@pytest.mark.parametrize(
    ("method", "turn", "trouble"),
    [
        *(("write_bytes", turn, why) for turn in range(3) for why in (FULL_DISK, None)),
        *(("replace", turn, FULL_DISK) for turn in range(5)),
    ],
)
def test_a_folder_stays_as_it_was_when_writing_stops(root, monkeypatch, method, turn, trouble):
    before = contents(root)
    fail_at(monkeypatch, method, turn, trouble)
    with pytest.raises(InvalidInput if trouble else KeyboardInterrupt):
        write_new(root)
    assert contents(root) == before


@pytest.mark.parametrize("turn", range(5))
def test_an_interrupt_waits_for_the_swap_to_end(root, monkeypatch, turn):
    fail_at(monkeypatch, "replace", turn, None)
    with pytest.raises(KeyboardInterrupt):
        write_new(root)
    assert contents(root) == REPLACED


@pytest.mark.parametrize("trouble", [FULL_DISK, None])
def test_a_new_folder_is_not_left_half_made(tmp_path, monkeypatch, trouble):
    fail_at(monkeypatch, "write_bytes", 1, trouble)
    with pytest.raises(InvalidInput if trouble else KeyboardInterrupt):
        write_new(tmp_path)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("method", "trouble"),
    [("write_bytes", FULL_DISK), ("write_bytes", None), ("replace", FULL_DISK)],
)
def test_a_file_stays_as_it_was_when_writing_stops(tmp_path, monkeypatch, method, trouble):
    write_file(tmp_path / "file", "old")
    fail_at(monkeypatch, method, 0, trouble)
    with pytest.raises(InvalidInput if trouble else KeyboardInterrupt):
        write_file(tmp_path / "file", "new")
    assert contents(tmp_path) == {"file": "old"}


def test_a_file_is_written_through_a_link_and_into_new_folders(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "a" / "file")
    write_file(tmp_path / "link", "misère")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "a" / "file").read_bytes() == "misère".encode()


def test_places_that_cannot_be_written_are_refused_before_the_work(root):
    (root / "loop").symlink_to(root / "loop")
    shared = [("out/notes/x", "not a writable folder"), ("x" * 300, "cannot write")]
    for name, cause in [("out", "is a folder"), *shared]:
        with pytest.raises(InvalidInput, match=cause):
            require_writable_file(root / name)
    for name, cause in [("out/notes", "is a file"), ("out/parts", "holds other files"), *shared]:
        with pytest.raises(InvalidInput, match=cause):
            require_replaceable_folder(root / name, "mark")
    with pytest.raises(InvalidInput, match="cannot write"):
        write_file(root / "loop" / "file", "text")
