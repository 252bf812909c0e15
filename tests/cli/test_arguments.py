import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import pytest

from fibnim.cli.arguments import Parameter, bind, help_text
from fibnim.cli.main import COMMANDS
from fibnim.errors import InvalidInput


class Group(NamedTuple):
    max_heap: Annotated[str | None, Parameter(metavar="N", help="How far.")] = None


NO_GROUP = Group()


def toy(
    first: str,
    *rest: Annotated[Path, Parameter(name="FILE")],
    source: Annotated[Path | None, Parameter(name="--from")] = None,
    factor: list[str] | None = None,
    shape: Literal["dot", "svg"] = "dot",
    group: Group = NO_GROUP,
    json: bool = False,
):
    """Do a thing."""
    given = {"source": source, "factor": factor, "max_heap": group.max_heap, "json": json}
    return (first, *rest, shape), {name: value for name, value in given.items() if value}


@pytest.mark.parametrize(
    ("words", "places", "options"),
    [
        (["a", "--json", "b"], ("a", Path("b"), "dot"), {"json": True}),
        (["--first", "a", "b", "--json=no"], ("a", Path("b"), "dot"), {}),
        (
            ["-n < 0", "--factor", "-2", "--factor=a=b"],
            ("-n < 0", "dot"),
            {"factor": ["-2", "a=b"]},
        ),
        (["-10^3", "--max_heap", "10.7"], ("-10^3", "dot"), {"max_heap": "10.7"}),
        (
            ["--from", "f", "--shape", "SVG", "--", "--json"],
            ("--json", "svg"),
            {"source": Path("f")},
        ),
    ],
)
def test_words_become_arguments(words, places, options):
    assert bind(toy, words)() == (places, options)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "FIRST is required"),
        (["a", "--facter", "2"], "did you mean '--factor'"),
        (["a", "-x"], "no option '-x'"),
        (["a", "--factor"], "needs a value"),
        (["a", "--factor", "--json"], "needs a value"),
        (["a", "--from", "f", "--from", "g"], "twice"),
        (["a", "--shape", "png"], "dot, svg"),
        (["a", "--json=maybe"], "true, false"),
    ],
)
def test_bad_words_are_explained(words, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        bind(toy, words)


def test_a_spare_word_is_refused(cli):
    ran = cli("prove", 3, 4)
    assert (ran.code, "'4'" in ran.err) == (2, True)


def test_help_names_every_option():
    words = help_text(toy).split()
    assert [word for word in words if word.startswith("--")] == [
        *("--first", "--from", "--factor", "--shape", "--max-heap", "--json")
    ]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_loads_none_of_its_work(command):
    script = f"import sys, fibnim.cli.main as m; m.main([{command!r}, '-h']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1]
    ours = {name.split(".")[1] for name in modules.split() if name.startswith("fibnim.")}
    assert ours <= {"cli", "errors", "limits", "progress"}
    assert not {"rich", "numpy", "cyclopts"} & set(modules.split())


def test_control_characters_in_a_name_never_reach_the_terminal(cli):
    for command in ("check", "identify", "recheck", "report"):
        ran = cli(command, "a\x1b[2Jb.toml")
        assert (ran.code, "\x1b" in ran.err) == (2, False)
