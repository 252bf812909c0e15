import re

import fibnim


def test_the_cases_that_are_named_start_where_the_premise_does(tmp_path):
    claim = "game_grundy(n + 12) == game_grundy(n)"
    fibnim.check(claim, given="n >= 71", from_file="octal:0.77", max_heap=200, jobs=1, out=tmp_path)
    proof = " ".join((tmp_path / "proof.md").read_text("utf-8").split())
    first, last = map(int, re.search(r"holds for n from (\d+) to (\d+)", proof).groups())
    assert first == 71
    assert f"12 is added to n >= {last - 11}" in proof
