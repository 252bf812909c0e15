"""What a report's results rest on, and the command that makes them again."""

import shlex
from collections.abc import Iterator

from fibnim.integers import counted
from fibnim.report.written.blocks import (
    Block,
    Heading,
    Line,
    Listing,
    Paragraph,
    code,
    listed,
    strong,
)
from fibnim.report.written.claim_results import grouped, is_sweep, size
from fibnim.report.written.document import JSON_FILE, Json


def is_formal(evidence: Json) -> bool:
    """A proof assistant checked it, and listed the axioms that it rests on."""
    return evidence["verdict"] == "proved" and "axioms" in evidence["scope"]


def trusted(document: Json) -> Iterator[Line]:
    settings, budgets = document["settings"], document["budgets"]
    evidence = [each for result in document["results"] for each in result["evidence"]]
    versions = [f"{name} {version}" for name, version in document["versions"].items()]
    yield [strong("Software:"), " ", listed(versions), "."]
    proofs = [each for each in evidence if each["verdict"] == "proved"]
    for engine, group in grouped(proofs, lambda each: str(each["engine"])).items():
        if checkers := _gathered(group, "checkers"):
            yield [strong(f"Proofs by {engine}:"), " accepted by ", listed(checkers), "."]
    if formal := list(filter(is_formal, proofs)):
        axioms = [code(name) for name in sorted(_gathered(formal, "axioms"))]
        yield [
            strong("Lean:"),
            " its kernel, the statements in ",
            code("proofs/Fibnim/Statement/"),
            *([", and the axioms ", listed(axioms)] if axioms else []),
            ".",
        ]
    if any(each["verdict"] == "checked" and is_sweep(each) for each in evidence):
        yield [strong("Sweeps:"), f" the bound asked for was {size(settings['max_heap'])}."]
    if any("seed" in each["scope"] for each in evidence):
        shapes = counted(settings["samples"], "shape")
        yield [
            strong("Search:"),
            f" {shapes} for each result, from seed {settings['seed']}. The seed does not fix the "
            "samples from one installation to another.",
        ]
    resources = sorted(budgets["solver_resources"].items())
    yield [
        strong("Solvers:"),
        " each query had resource units of at most ",
        listed([f"{size(units)} for {name}" for name, units in resources]),
        f", and {budgets['solver_seconds']} seconds. A query that runs out proves nothing.",
    ]


def _gathered(evidence: list[Json], key: str) -> list[str]:
    return list(dict.fromkeys(name for each in evidence for name in each["scope"].get(key, ())))


def reproducing(settings: Json) -> Iterator[Block]:
    yield Heading(2, "Reproducing this report")
    yield Listing(shlex.join(_command(settings)))
    stored = f" Each claim file must be at the path shown; {JSON_FILE} holds a copy of each."
    yield Paragraph(
        [
            code("fibnim report --check"),
            " computes it all again, and fails if a stored verdict, bound, witness or number "
            "differs. Both commands take the report's folder with ",
            code("--out"),
            "." + stored * bool(settings["files"]),
        ]
    )


def _command(settings: Json) -> Iterator[str]:
    yield from ("fibnim", "report")
    for file in settings["files"]:
        path = file["path"] or file["name"]
        yield f"./{path}" if path.startswith("-") else path
    repeated = {
        "--claim": settings["claims"] or [],
        "--factor": settings["factors"] or [],
        "--range": ["=".join(pair) for pair in settings["ranges"]],
        "--engine": [] if settings["default_engines"] else settings["engines"],
        "--max-heap": [settings["max_heap"]],
        "--max-states": [settings["max_states"]] if settings["max_states"] else [],
        "--samples": [str(settings["samples"])],
        "--seed": [settings["seed"]],
        "--require": [settings["require"]] if settings["require"] else [],
    }
    for option, values in repeated.items():
        for value in values:
            yield from [f"{option}={value}"] if value.startswith("-") else [option, value]
    if not settings["catalogue"]:
        yield "--no-catalogue"
    if settings["lean"]:
        yield "--lean"
