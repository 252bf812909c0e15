"""The audit: every gate that the Lean project must pass before a theorem counts.

No one gate is enough. The build accepts a declared axiom, the list of axioms says nothing of a
theorem that skipped the kernel, and the kernel does not care what a theorem is called.
"""

import re
from collections.abc import Mapping
from dataclasses import InitVar, dataclass, field
from pathlib import Path

from fibnim.errors import Refused, ToolMissing
from fibnim.kernel.lean.toolchain import HOW_TO_INSTALL, VERSION, Lake, require_lean
from fibnim.kernel.lean.workspace import INSPECT, Sources, bundled_project, read_sources, workspace

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})

_PASSED = object()
_UNCHECKED_BUILD = b"""
[[lean_lib]]
name = "Fibnim.Claims"
leanOptions = { debug.skipKernelTC = true }
"""


class LeanRefused(Refused):
    """A gate refused: "build", "statement", "native_decide", "axioms" or "leanchecker"."""

    def __init__(self, gate: str, cause: str, output: str = "") -> None:
        super().__init__(gate, cause)
        self.gate, self.cause, self.output = gate, cause, output

    def __str__(self) -> str:
        return f"Lean's {self.gate} gate refused: {self.cause}"


@dataclass(frozen=True)
class Generated:
    """A module to audit with the project, which proves `Statement.x` for each x of `theorems`.

    It states them too, unless `statement` gives the name and text of the module that does.
    """

    theorems: tuple[str, ...]
    text: str
    module: str = "Fibnim.Generated"
    statement: tuple[str, str] | None = None

    @property
    def stated_in(self) -> str:
        return self.statement[0] if self.statement else self.module

    @property
    def files(self) -> dict[str, str]:
        modules = [(self.module, self.text), *([self.statement] if self.statement else [])]
        return {f"{module.replace('.', '/')}.lean": text for module, text in modules}


@dataclass(frozen=True)
class Audit:
    """These files passed every gate, just now. `axioms` has each theorem that was audited."""

    version: str
    axioms: Mapping[str, frozenset[str]]
    sources: Sources = field(repr=False)
    generated: tuple[Generated, ...] = field(repr=False)
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _PASSED:
            raise TypeError("only the gates make an audit")


def audit(project: Path | None = None) -> Audit:
    """Build the project (by default fibnim's own) and put it through every gate."""
    return run_gates(project or bundled_project())


def run_gates(project: Path, *generated: Generated, kernel_once: bool = False) -> Audit:
    """A library is saved only once it has passed, so the very same bytes are not replayed again.

    With `kernel_once` the build leaves the claims' proofs to the replay. That halves the work, but
    a refusal then names no line.
    """
    require_lean()
    with workspace(project) as space:
        lake = Lake(space.folder, sum(len(each.theorems) for each in generated))
        version = lake.version()
        space.restore(version)
        if kernel_once:
            space.write("lakefile.toml", space.sources["lakefile.toml"] + _UNCHECKED_BUILD)
        _build_project(lake, version)
        for path, text in (file for each in generated for file in each.files.items()):
            if (space.folder / path).exists():
                raise LeanRefused("statement", f"{path} is given twice")
            space.write(path, text.encode())
        # A module of statements comes before that of their proofs.
        added = [
            *dict.fromkeys(name for each in generated for name in (each.stated_in, each.module))
        ]
        if added:
            _pass(lake, "build", "build", "--wfail", *added)
        space.write("Run.lean", f"import {INSPECT}\n".encode())
        passed = ["--passed"] * space.is_as_saved(version)
        report = _pass(lake, "statement", "env", "lean", "--run", "Run.lean", *added, *passed)
        lines = [line.split() for line in report.splitlines() if line.strip()]
        stated_in = _library_statements(read_sources(bundled_project()))
        stated_in |= {name: each.stated_in for each in generated for name in each.theorems}
        axioms = _proved_statements(lines, stated_in)
        _require_standard_axioms(axioms, lines)
        if lines[-1] != ["replayed"]:
            raise LeanRefused("leanchecker", cause_in(" ".join(lines[-1][1:])))
        if not passed:
            library = {line[1] for line in lines if line[0] == "module"} - {*added}
            # leanchecker takes a name as a prefix, so the roots cover every module that was read.
            roots = {module.partition(".")[0] for module in library}
            _pass(lake, "leanchecker", "env", "leanchecker", *sorted(roots))
        space.save(version)
    return Audit(version, axioms, space.sources, generated, _PASSED)


def _library_statements(sources: Sources) -> dict[str, str]:
    """The module that states each theorem of fibnim's own."""
    stated_in: dict[str, str] = {}
    for path, content in sources.items():
        if path.startswith("Fibnim/Statement/"):
            text = content.decode()
            names = re.findall(r"^def Fibnim\.Statement\.(\w+)", text, re.M)
            names += re.findall(r"^def (\w+)", text.partition("namespace Statement")[2], re.M)
            stated_in |= dict.fromkeys(names, path.removesuffix(".lean").replace("/", "."))
    return stated_in


def _build_project(lake: Lake, version: str) -> None:
    try:
        _pass(lake, "build", "build", "--wfail", "Fibnim", INSPECT)
    except LeanRefused as refusal:
        if version == VERSION:
            raise
        raise ToolMissing(
            f"the proofs are written for Lean {VERSION} and do not build with {version}; "
            + HOW_TO_INSTALL
        ) from refusal


def _pass(lake: Lake, gate: str, *arguments: str) -> str:
    reply = lake.run(*arguments)
    if not reply.ok:
        raise LeanRefused(gate, cause_in(reply.output), reply.output)
    return reply.output


def cause_in(output: str) -> str:
    """The start of the first complaint, on one line."""
    lines = output.strip().splitlines()
    complaints = (i for i, line in enumerate(lines) if line.startswith(("error:", "warning:")))
    first = next(complaints, 0)
    kept = lines[first : first + 1]
    for line in lines[first + 1 :]:
        if line.startswith(("error:", "warning:", "Some required", "✔", "✖", "⚠")):
            break
        kept.append(line)
    return " ".join(" ".join(kept).split())[:400] or "it failed without a message"


def _proved_statements(
    lines: list[list[str]], stated_in: Mapping[str, str]
) -> dict[str, frozenset[str]]:
    proved = {}
    for _, name, module, outcome, *axioms in (line for line in lines if line[0] == "statement"):
        if module != (home := stated_in.get(name, "Fibnim.Statement")):
            raise LeanRefused("statement", f"{name} is stated in {module}, not in {home}")
        if outcome == "missing":
            raise LeanRefused("statement", f"no theorem proves Statement.{name}")
        if outcome != "proved":
            raise LeanRefused("statement", f"the type of theorem {name} is not Statement.{name}")
        proved[name] = frozenset(axioms)
    if absent := sorted(stated_in.keys() - proved.keys()):
        raise LeanRefused("statement", f"there is no statement of {', '.join(absent)}")
    return proved


def _require_standard_axioms(used: Mapping[str, frozenset[str]], lines: list[list[str]]) -> None:
    others = [(f"{name} rests on", axiom) for name in used for axiom in sorted(used[name])]
    others += [("the project declares", line[1]) for line in lines if line[0] == "axiom"]
    others += [(f"{line[1]} rests on", line[-1]) for line in lines if line[0] == "lemma"]
    for who, axiom in others:
        if "._native." in axiom or axiom in {"Lean.ofReduceBool", "Lean.trustCompiler"}:
            raise LeanRefused("native_decide", f"{who} {axiom}, which trusts compiled code")
        if axiom not in STANDARD_AXIOMS:
            raise LeanRefused("axioms", f"{who} {axiom}, which is not a standard axiom")
