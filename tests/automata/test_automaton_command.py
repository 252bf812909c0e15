from xml.etree import ElementTree

import pytest

from fibnim.api.automaton import automaton
from fibnim.errors import LimitExceeded

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(
    ("expression", "factor", "states"),
    [
        ("x + y == z", 1, 2),
        ("x + y == z", 2, 16),
        ("x + y == z", "5/2", 268),
        ("x + 1 == y", 4, 17),
        ("not wins(n, q)", 2, 4),
        ("not wythoff_wins(a, b)", 2, 7),
        ("n < 0", 2, 1),
    ],
)
def test_known_sizes(expression, factor, states):
    assert automaton(expression, factor=factor).states == states


def test_json(cli):
    document = cli("automaton", "lower(n)", "--define", "lower(a) = is_digit(a)", "--json").json
    assert (document["verdict"], document["variables"], document["states"]) == ("proved", ["n"], 2)
    assert document["transitions"] == [[0, "0", 0], [0, "1", 1], [1, "0", 1]]


def test_walnut_text(cli):
    words = cli("automaton", "is_digit(n)", "--format", "walnut").out.split()
    assert " ".join(words) == "msd_fib 0 0 0 -> 0 1 -> 1 1 1 0 -> 1"


def test_dot_has_each_arrow():
    diagram = automaton("x < y")
    assert diagram.dot().count("->") == len(diagram.arrows()) + 1


@pytest.mark.parametrize("expression", ["x + y == z", "n < 0", "1 < 2", "x < y & 3"])
def test_a_drawing_has_each_state_and_keeps_text_as_text(expression):
    diagram = automaton(expression)
    root = ElementTree.fromstring(diagram.svg())
    assert len(root.findall(f"{SVG}circle")) == diagram.states + len(diagram.accepting)
    assert root.findtext(f"{SVG}title").endswith(diagram.expression)


def test_a_large_automaton_is_not_drawn():
    with pytest.raises(LimitExceeded):
        automaton("x == 9*y").svg()


@pytest.mark.parametrize("name", ["a.svg", "a.dot", "a.txt"])
def test_it_replaces_only_its_own_files(cli, tmp_path, name):
    path = tmp_path / name
    assert [cli("automaton", text, "--out", path).code for text in ("n == 2", "n == 3")] == [0, 0]
    path.write_text("msd_fib\n\n0 1\n")
    assert cli("automaton", "n == 2", "--out", path).code == 2
    assert path.read_text() == "msd_fib\n\n0 1\n"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["x * y == z"], 3),
        (["x + y == z", "--factor", 4, "--max-states", 3000], 3),
        (["xor(x, y) == z", "--factor", 2], 3),
        (["x + y"], 2),
        ([], 2),
        (["x < y", "--format", "png"], 2),
    ],
)
def test_no_automaton_is_given_without_a_proof(cli, arguments, code):
    ran = cli("automaton", *arguments)
    assert (ran.code, ran.out) == (code, "")


def test_an_index_is_read_as_its_digit():
    diagram = automaton("fib(2*k) > n")
    assert (diagram.variables, diagram.tracks) == (("k", "n"), ("digit(2*k)", "n"))
