import shutil
from pathlib import Path

import pytest

import fibnim

STORED = Path(__file__).parents[1] / "stored"


def test_a_checkpoint_that_knows_a_game_by_its_recursion_still_opens(tmp_path):
    path = Path(shutil.copy(STORED / "checkpoint-with-game-1.jsonl", tmp_path))
    before = path.read_text()

    def resumed(max_heap):
        claims = STORED / "claims-for-checkpoint-1.toml"
        return fibnim.check_file(
            claims, engines=["exhaustive"], max_heap=max_heap, jobs=1, checkpoint=path
        )

    for units in (1, 3):
        run = resumed(300)
        assert [result.verdict for result in run.results] == ["checked", "checked"]
        assert f"{units} finished unit" in " ".join(run.notes)
    assert path.read_text().startswith(before)
    with pytest.raises(fibnim.InvalidInput, match="other bounds"):
        resumed(400)
