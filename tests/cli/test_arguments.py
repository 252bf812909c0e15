import subprocess
import sys

import pytest

from fibnim.cli.main import COMMANDS


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (["eval", "-10**3 + 1"], "-999"),
        (["eval", "-2**3"], "-8"),
        (["eval", "--range", "heap=2..2", "-heap*3"], "2 -6"),
        (["eval", "n", "--given", "-1<n", "--range=n=-2..0"], "0 0"),
        (["eval", "--factor", "3", "--", "--digit(4)"], "6"),
        (["identify", "1", "2", "--json", "4", "8"], '"term_count": 4'),
        (["automaton", "n == 1", "--format", "DOT"], "digraph"),
    ],
)
def test_words_become_arguments(cli, words, printed):
    ran = cli(*words)
    assert ran.code == 0
    assert printed in " ".join(ran.out.split())


def test_a_factor_to_prove_is_given_by_place_or_by_flag(cli):
    assert "below 1" in cli("prove", "--factor", "0").err
    assert "below 1" in cli("prove", "0").err


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["eval"], "EXPR is required"),
        (["eval", "1", "--facter", "2"], "did you mean '--factor'"),
        (["eval", "1", "--fact", "2"], "did you mean '--factor'"),
        (["eval", "1", "-x"], "no option '-x'"),
        (["eval", "1", "--factor"], "--factor: expected one argument"),
        (["eval", "1", "--factor", "--json"], "--factor: expected one argument"),
        (["eval", "1", "--from", "f", "--from", "g"], "--from is given twice"),
        (["check", "1", "--seed", "1", "--seed", "2"], "--seed is given twice"),
        (["automaton", "n > 1", "--format", "png"], "invalid choice: 'png'"),
        (["prove", "3", "4"], "no place for '4'"),
        (["prove", "3", "--factor", "4"], "twice"),
    ],
)
def test_bad_words_are_explained(cli, words, complaint):
    ran = cli(*words)
    assert ran.code == 2
    assert complaint in ran.err


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_loads_none_of_its_work(command):
    script = f"import sys, fibnim.cli.main as m; m.main([{command!r}, '-h']); print(*sys.modules)"
    *text, modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert text[0].startswith(f"Usage: fibnim {command} ")
    assert any(line.startswith("For example") for line in text)
    ours = {name.split(".")[1] for name in modules.split() if name.startswith("fibnim.")}
    assert not ours & {"api", "engines", "kernel", "language", "store"}
    assert not {"rich", "numpy"} & set(modules.split())


def test_control_characters_in_a_name_never_reach_the_terminal(cli):
    for command in ("check", "identify", "recheck", "report"):
        ran = cli(command, "a\x1b[2Jb.toml")
        assert (ran.code, "\x1b" in ran.err) == (2, False)
