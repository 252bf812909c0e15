"""The build cache saves time, and can neither block a run nor mix two runs up."""

import shutil
import subprocess
import sys

import pytest

from fibnim.kernel.lean.workspace import bundled_project, cache_folder, workspace

PRODUCT = ".lake/build/lib/lean/Fibnim/Statement.olean"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def build(product=b"built", project=None):
    with workspace(project or bundled_project()) as space:
        space.restore("4")
        space.write(PRODUCT, product)
        space.write(PRODUCT.replace("Statement", "Generated"), b"one factor's")
        space.save("4")
    return space.folder


def restored(version="4"):
    with workspace(bundled_project()) as space:
        space.restore(version)
        return {path.name: path.read_bytes() for path in space.folder.rglob("*.olean")}


def test_only_the_projects_products_are_kept_and_only_for_their_version():
    assert not build().exists()
    assert restored() == {"Statement.olean": b"built"}
    assert restored("5") == {}


def test_the_build_of_edited_sources_replaces_the_older_one(tmp_path):
    build()
    (before,) = cache_folder().iterdir()
    edited = shutil.copytree(
        bundled_project(), tmp_path / "edited", ignore=shutil.ignore_patterns(".lake")
    )
    (edited / "Fibnim.lean").write_text("")
    build(b"rebuilt", edited)
    (after,) = cache_folder().iterdir()
    assert after != before


@pytest.mark.parametrize(
    "damage", [lambda data: data[:20], lambda data: data.replace(b"bui", b"B  ")]
)
def test_a_damaged_archive_is_ignored_and_replaced(damage):
    build()
    (archive,) = cache_folder().iterdir()
    archive.write_bytes(damage(archive.read_bytes()))
    assert restored() == {}
    build()
    assert restored() == {"Statement.olean": b"built"}


def test_two_runs_at_once_do_not_share_a_folder():
    with workspace(bundled_project()) as first:
        first.write(PRODUCT, b"first")
        build(b"second")
        assert (first.folder / PRODUCT).read_bytes() == b"first"
        first.save("4")
    assert restored() == {"Statement.olean": b"first"}


HOLDING = """
from fibnim.kernel.lean.workspace import bundled_project, workspace
with workspace(bundled_project()) as space:
    print(space.folder.name, flush=True)
    input()
"""


def test_a_later_run_clears_the_folder_of_a_killed_run_and_of_no_live_one():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDING], **pipes) as other:
        theirs = cache_folder() / other.stdout.readline().strip()
        restored()
        assert (theirs / "lakefile.toml").is_file()
        other.kill()
    (cache_folder() / "run-of_the_last_release").mkdir()
    restored()
    assert list(cache_folder().iterdir()) == []


def test_an_unwritable_cache_falls_back_to_a_temporary_folder(tmp_path):
    (tmp_path / "cache").write_text("a file, where a folder is needed")
    folder = build()
    assert tmp_path not in folder.parents
    assert not folder.exists()
    assert restored() == {}


def test_only_the_saved_bytes_of_these_very_sources_count_as_replayed(tmp_path):
    project = shutil.copytree(
        bundled_project(), tmp_path / "project", ignore=shutil.ignore_patterns(".lake")
    )
    with workspace(project) as space:
        assert not space.is_as_saved("4")
        space.write(".lake/build/lib/lean/Fibnim.olean", b"passed")
        space.save("4")
    with workspace(project) as space:
        space.restore("4")
        assert space.is_as_saved("4")
    for module in ("Fibnim", "Fibnim/Gap"):
        with workspace(project) as space:
            space.restore("4")
            space.write(f".lake/build/lib/lean/{module}.olean", b"rebuilt")
            assert not space.is_as_saved("4")
    (project / "Fibnim.lean").write_text("-- edited")
    with workspace(project) as space:
        space.restore("4")
        assert not space.is_as_saved("4")
