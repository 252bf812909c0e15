"""Running Walnut and MONA, where they are installed. Neither is part of the project."""

import re
import resource
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from fibnim.kernel.automata.automaton import Automaton, reordered

_WALNUT_FOLDERS = ("bin", "Custom Bases", "Word Automata Library")


def _children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def walnut(home: Path, commands: list[str]) -> tuple[list[bool], float, float]:
    """The verdicts, the JVM's CPU seconds, and the seconds that Walnut itself reports."""
    with tempfile.TemporaryDirectory() as folder:
        # Walnut writes beside its own classes, so it runs from a copy.
        for name in _WALNUT_FOLDERS:
            shutil.copytree(home / name, Path(folder, name))
        for name in ("Result", "Automata Library"):
            Path(folder, name).mkdir()
        before = _children_cpu()
        printed = subprocess.run(
            ["java", "Main.Prover"],
            input="".join(f"{command}:\n" for command in commands) + "exit;\n",
            cwd=Path(folder, "bin"),
            capture_output=True,
            text=True,
            check=True,
        ).stdout
    verdicts = [word == "TRUE" for word in re.findall(r"^(TRUE|FALSE)$", printed, re.MULTILINE)]
    reported = sum(map(int, re.findall(r"Total computation time: (\d+)ms", printed))) / 1000
    return verdicts, _children_cpu() - before, reported


def mona_projection(automaton: Automaton, kept: tuple[int, ...]) -> tuple[float, int]:
    """MONA's seconds to project and minimise, and how many subsets it made."""
    names = [f"T{track}" for track in range(automaton.width)]
    # MONA orders a bound variable after the free ones.
    automaton = reordered(automaton, (*kept, *sorted(set(range(len(names))) - set(kept))))
    dropped = ", ".join(names[len(kept) :])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "table.dfa").write_text(_mona_text(automaton, names))
        renamed = ", ".join(f"{name} -> {name}" for name in names)
        Path(folder, "job.mona").write_text(
            f"var2 {', '.join(names[: len(kept)])};\n"
            f'ex2 {dropped}: import("table.dfa", {renamed});\n'
        )
        command = ["mona", "-n", "-s", "-t", "job.mona"]
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    times = re.findall(
        r"^(?:Project|Minimize): +(\d+):(\d+):([\d.]+)", printed.stdout, re.MULTILINE
    )
    seconds = sum(3600 * int(h) + 60 * int(m) + float(s) for h, m, s in times)
    sizes = re.findall(r"Minimizing \((\d+),", printed.stdout)
    return seconds, int(sizes[-1])


def _mona_text(automaton: Automaton, names: list[str]) -> str:
    """MONA reads one letter before the word, and has a dead state. They are the last two here."""
    dead = len(automaton.moves)
    nodes: list[str] = []

    @cache
    def node(track: int, low: int, high: int) -> int:
        nodes.append(f" {track} {low} {high}")
        return len(nodes) - 1

    def diagram(row: dict[int, int], track: int = 0, letter: int = 0) -> int:
        if track == automaton.width:
            return node(-1, row.get(letter, dead), 0)
        low, high = (diagram(row, track + 1, letter | bit << track) for bit in (0, 1))
        return low if low == high else node(track, low, high)

    roots = [*map(diagram, automaton.moves), diagram({}), node(-1, 0, 0)]
    final = [1 if state in automaton.accepting else -1 for state in range(dead + 1)] + [0]
    return "\n".join(
        [
            "MONA DFA",
            f"number of variables: {len(names)}",
            f"variables: {' '.join(names)}",
            f"orders: {' '.join('2' * len(names))}",
            f"states: {dead + 2}",
            f"initial: {dead + 1}",
            f"bdd nodes: {len(nodes)}",
            f"final: {' '.join(map(str, final))}",
            f"behaviour: {' '.join(map(str, roots))}",
            "bdd:",
            *nodes,
            "end\n",
        ]
    )
