"""Every command that fibnim prints for a counterexample shows that counterexample again."""

import re
import shlex
from pathlib import Path
from random import Random

import pytest
from expressions import FACTORS, RULES, Writer

QUICK = ["--max-heap", 40, "--samples", 20, "--jobs", 1]
FILE = """\
format = 1

[define]
"G(n)" = "0 if n == 0 else n - G(G(n - 1))"
"twice(n)" = "G(n) + G(n)"

[[game]]
name = "near"
position = ["heap", "last"]
moves = ["(heap - t, t) for t in range(max(1, last - 1), min(heap, last + 1) + 1)"]

[[claim]]
name = "defined"
holds = "twice(n) != 10"

[[claim]]
name = "played"
holds = "near_wins(n, 2)"
"""


def replayed(cli, *arguments):
    """How many counterexamples there were. Each command is run just as it is printed."""
    first = cli(*arguments, *QUICK, "--json")
    assert first.code in (0, 1, 2, 3), first.err
    refuted = [r for r in first.json["results"] if r["counterexample"]] if first.out else []
    for result in refuted:
        program, *words = shlex.split(result["counterexample"]["command"])
        again = cli(*words, "--json")
        assert (program, again.code) == ("fibnim", 1), (words, again.err)
        assert again.json["results"][0]["witness"] == result["witness"], words
    return len(refuted)


@pytest.mark.parametrize("seed", range(3))
def test_random_claims(cli, seed):
    random, refuted = Random(seed), 0
    for _ in range(15):
        by_rule = random.random() < 0.3
        writer = Writer(random, factor=not by_rule)
        game = ["--rule", random.choice(RULES)] if by_rule else ["--factor", random.choice(FACTORS)]
        given = ["--given", writer.truth(1)] * (random.random() < 0.4)
        refuted += replayed(cli, "check", writer.truth(2), *given, *game, "--engine", "exhaustive")
    assert refuted >= 3


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "digit(k) < 10**60"],
        ["check", "digit(k) < 10**60", "--range", "k=62943..62943"],
        ["check", "fib(k) < 10**3000", "--range", "k=20000.."],
        ["check", "-n > -10**30", "--rule", "-1 + 3*t"],
        ["check", "n > -7", "--range", "n=-9..9"],
        ["check", "n < 1" + "0" * 5000, "--range", "n=10^5000.."],
        ["check", "wins(n, 1)", "--given", "n > 10**40", "--factor", "5/2"],
        ["check", "“n² ≥ 3·n ⇒ n > 3”"],
        ["check", "1 == 2"],
        ["check", "terms(n) < 3", "--factors-up-to", 3],
        ["check", "--strategy", "1"],
        ["check", "--strategy", "min(cap, 2)", "--given", "heap > 10"],
        ["check", "any(m > n and is_digit(m) and m < 50 for m in count())"],
        ["check", "f(n) < 9", "--define", "g(x) = x + 1", "--define", "f(x) = g(g(x))"],
        ["check", "mine.toml"],
        ["check", "near_grundy(n, 1) < 2", "--from", "mine.toml"],
        ["verify", "--claim", "gap-equals-lag", "--factor", 3],
    ],
    ids=lambda arguments: " ".join(map(str, arguments))[:50],
)
def test_claims_of_every_kind(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(FILE)
    assert replayed(cli, *arguments) >= 1


def test_the_terminal_never_shortens_a_command(cli):
    ran = cli("check", "n < 3**200", "--range", "n=3^200..", *QUICK)
    (command,) = re.findall(r"fibnim (check .*)", ran.out)
    assert cli(*shlex.split(command), "--json").json["results"][0]["witness"] == {"n": str(3**200)}
