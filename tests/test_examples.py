"""Every claim in the gallery gets the verdict that it expects."""

from pathlib import Path

import pytest

import fibnim

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.toml"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_as_it_expects(path):
    results = fibnim.check_file(path, max_heap=200, jobs=1).results
    assert results
    assert [each.claim for each in results if not each.ok] == []
