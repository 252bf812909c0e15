"""A program that follows the last release's manual keeps working."""

import json
from pathlib import Path

import pytest
from surface import facts

import fibnim

RELEASED = json.loads((Path(__file__).parent / "stored/surface.json").read_text("utf-8"))


def lost(part):
    return sorted(set(RELEASED[part]) - set(facts(part)))


@pytest.mark.parametrize("part", RELEASED)
def test_nothing_that_was_released_is_lost(part):
    assert lost(part) == []


def test_a_renamed_argument_is_noticed_and_a_new_option_is_not(monkeypatch):
    monkeypatch.setattr(fibnim, "numeral", lambda heap, *, factor=None, rule=None, new=None: [])
    assert lost("library") == []
    monkeypatch.setattr(fibnim, "numeral", lambda heap, *, factor=None, cap_rule=None: [])
    assert lost("library") == ["numeral takes rule="]
