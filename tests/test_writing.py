import errno
import json
import os
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

from fibnim.digests import digest
from fibnim.errors import InvalidInput
from fibnim.writing import (
    AUTOMATON_FILES,
    JUNIT,
    PROOF_FOLDER,
    FileKind,
    require_replaceable_folder,
    require_writable_file,
    write_file,
    write_folder,
)

MARKER = PROOF_FOLDER.marker
NOTE = FileKind("note", "old|new|mis")


def listed(files):
    document = {"kind": "fibnim test", "files": {name: digest(files[name]) for name in files}}
    return {**files, MARKER: json.dumps(document)}


OLD = listed({"parts/a.part": "old", "parts/gone.part": "old"})
NEW = listed({"parts/a.part": "new", "more/deep/b": "new"})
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
    write_folder(root / "out", NEW, PROOF_FOLDER)


@pytest.fixture
def root(tmp_path):
    write_folder(tmp_path / "out", OLD, PROOF_FOLDER)
    (tmp_path / "out" / "notes").write_text("mine")
    return tmp_path


REPLACED = {
    **dict.fromkeys(["out", "out/parts", "out/more", "out/more/deep"]),
    **{f"out/{name}": text for name, text in NEW.items()},
    "out/notes": "mine",
}


def test_a_folder_loses_its_stale_files_and_keeps_any_others(root):
    write_new(root)
    assert contents(root) == REPLACED


@pytest.mark.parametrize(
    ("method", "turn", "trouble"),
    [
        *(("write_bytes", turn, why) for turn in range(3) for why in (FULL_DISK, None)),
        *(("replace", turn, why) for turn in range(5) for why in (FULL_DISK, None)),
    ],
)
def test_a_folder_stays_as_it_was_when_writing_stops(root, monkeypatch, method, turn, trouble):
    before = contents(root)
    fail_at(monkeypatch, method, turn, trouble)
    with pytest.raises(InvalidInput if trouble else KeyboardInterrupt):
        write_new(root)
    assert contents(root) == before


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
    write_file(tmp_path / "file", "old", NOTE)
    fail_at(monkeypatch, method, 0, trouble)
    with pytest.raises(InvalidInput if trouble else KeyboardInterrupt):
        write_file(tmp_path / "file", "new", NOTE)
    assert contents(tmp_path) == {"file": "old"}


def test_a_file_is_written_through_a_link_and_into_new_folders(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "a" / "file")
    write_file(tmp_path / "link", "misère", NOTE)
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "a" / "file").read_bytes() == "misère".encode()


def test_places_that_cannot_be_written_are_refused_before_the_work(root):
    (root / "loop").symlink_to(root / "loop")
    shared = [("out/notes/x", "not a writable folder"), ("x" * 300, "cannot write")]
    for name, cause in [("out", "is a folder"), *shared]:
        with pytest.raises(InvalidInput, match=cause):
            require_writable_file(root / name, NOTE)
    for name, cause in [("out/notes", "is a file"), ("out/parts", "holds other files"), *shared]:
        with pytest.raises(InvalidInput, match=cause):
            require_replaceable_folder(root / name, PROOF_FOLDER)
    with pytest.raises(InvalidInput, match="cannot write"):
        write_file(root / "loop" / "file", "text", NOTE)


def killed_at(step, action):
    """Run `action` in a child that is killed at its `step`th call on the file system."""
    if not (child := os.fork()):
        steps = count()

        def hook(event, _):
            if event.split(".")[0] in ("os", "open", "ctypes", "shutil") and next(steps) == step:
                os._exit(9)

        try:
            sys.addaudithook(hook)
            action()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("is_new", [False, True])
def test_a_kill_at_any_step_never_mixes_old_and_new_and_the_rerun_works(tmp_path, is_new):
    seen = set()
    for step in count():
        root, wanted = tmp_path / str(step), dict(REPLACED)
        root.mkdir()
        if is_new:
            del wanted["out/notes"]
        else:
            write_folder(root / "out", OLD, PROOF_FOLDER)
            (root / "out/notes").write_text("mine")
        if not killed_at(step, lambda root=root: write_new(root)):
            break
        left = {name: text for name, text in contents(root / "out").items() if name in OLD | NEW}
        assert left.items() <= OLD.items() or left.items() <= NEW.items()
        assert is_new or MARKER in left
        seen.add(left.get(MARKER))
        write_new(root)
        assert {name: text for name, text in contents(root).items() if text} == {
            name: text for name, text in wanted.items() if text
        }
    assert seen == {None if is_new else OLD[MARKER], NEW[MARKER]}


def test_a_folder_keeps_its_identity_so_that_a_shell_can_stand_in_it(root, monkeypatch):
    monkeypatch.chdir(root / "out")
    write_folder(Path(), NEW, PROOF_FOLDER)
    assert Path("parts/a.part").read_text() == "new"
    assert contents(root) == REPLACED


def link_out(root):
    (root / "out/parts").rename(root / "elsewhere")
    (root / "out/parts").symlink_to(root / "elsewhere")


def link_one_file(root):
    (root / "out/parts/a.part").rename(root / "elsewhere")
    (root / "out/parts/a.part").symlink_to(root / "elsewhere")


def put(name, text):
    def change(root):
        (root / "out" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "out" / name).write_text(text)

    return change


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (put("parts/a.part", "edited"), "was changed"),
        (put("parts/gone.part", "edited"), "was changed"),
        (put("more/deep/b", "mine"), "not written by fibnim"),
        (put("more/deep/b/c", "mine"), "not written by fibnim"),
        (put("more", "mine"), "is a file"),
        (put(MARKER, '{"kind": "TLS"}'), "holds other files"),
        (link_out, "by a link"),
        (link_one_file, "by a link"),
        (lambda root: (root / "out/parts/a.part").chmod(0o444), "read-only"),
        (lambda root: (root / "out").chmod(0o555), "read-only"),
    ],
)
def test_a_folder_is_refused_whole_rather_than_lose_a_file(root, change, cause):
    change(root)
    before = contents(root)
    with pytest.raises(InvalidInput, match=cause):
        write_new(root)
    assert contents(root) == before


def test_an_outdated_file_that_was_made_read_only_is_kept(root):
    (root / "out/parts/gone.part").chmod(0o444)
    write_new(root)
    assert (root / "out/parts/gone.part").exists()


def test_a_marker_cannot_give_away_files_outside_its_folder(root):
    (root / "other").write_text("mine")
    (root / "out/link").symlink_to(root)
    names = ["../other", str(root / "other"), "link/other"]
    put(MARKER, listed({"parts/a.part": "old"} | dict.fromkeys(names, "mine"))[MARKER])(root)
    write_new(root)
    assert (root / "other").read_text() == "mine"


def test_a_marker_that_was_cut_short_can_be_written_over(root):
    put(MARKER, OLD[MARKER][:-2])(root)
    write_new(root)
    assert contents(root) == REPLACED


def test_an_input_is_never_replaced_under_any_of_its_names(root):
    with pytest.raises(InvalidInput, match="another use"):
        write_folder(root / "out", NEW, PROOF_FOLDER, inputs=[root / "out/parts/a.part"])
    os.link(root / "out/parts/a.part", root / "hard")
    (root / "soft").symlink_to(root / "hard")
    for name in ("hard", "soft", "out/../hard"):
        with pytest.raises(InvalidInput, match="another use"):
            write_file(root / name, "new", NOTE, inputs=[None, root / "out/parts/a.part"])
    assert (root / "hard").read_text() == "old"


def test_a_file_is_replaced_only_if_it_is_empty_or_of_its_kind(root):
    with pytest.raises(InvalidInput, match="not a fibnim note"):
        write_file(root / "out/notes", "new", NOTE)
    (root / "private").touch(0o600)
    for text in ("old", "new"):
        write_file(root / "private", text, NOTE)
    assert ((root / "private").read_text(), (root / "private").stat().st_mode) == ("new", 0o100600)


@pytest.mark.parametrize("kind", [JUNIT, *AUTOMATON_FILES.values()], ids=lambda kind: kind.name)
@pytest.mark.parametrize("edit", ["{}mine\n", "{}\n\nmine", "mine\n{}", None])
def test_a_file_is_replaced_until_it_is_edited(tmp_path, kind, edit):
    path, start = tmp_path / "file", '<?xml?><testsuites><testsuite name="fibnim"'
    write_file(path, f"{start} first", kind)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write_file(path, f"{start} second", kind)
    text = path.read_text()
    assert text.startswith(f"{start} second\n")
    path.write_text(edited := edit.format(text) if edit else text.replace("second", "2nd"))
    with pytest.raises(InvalidInput, match="was changed"):
        write_file(path, f"{start} third", kind)
    assert path.read_text() == edited


def test_a_junit_file_of_an_earlier_release_is_replaced(tmp_path):
    (tmp_path / "file").write_text('<?xml?>\n<testsuites>\n<testsuite name="fibnim" />')
    write_file(tmp_path / "file", "new", JUNIT)
    assert (tmp_path / "file").read_text().startswith("new\n")
