"""The public surface as a set of short facts, so that an addition never hides a loss.

`python tests/surface.py CHECKOUT` prints those that the manual in CHECKOUT shows, for whichever
fibnim is importable. The stored list is made that way from each release.
"""

import contextlib
import dataclasses
import enum
import functools
import inspect
import io
import json
import re
import shlex
import sys
import tempfile
import typing
from pathlib import Path

import fibnim
from fibnim.cli.main import COMMANDS, main

SMALL = "--max-heap 60 --jobs 1 --json"
CLAIMS = 'format = 1\n[[claim]]\nname = "mine"\nholds = "n >= 1"\n'
REPORT = f"report --claim pair-rule --factor 2 --engine exhaustive --out r {SMALL}"
# Each list runs in order, in an empty folder that holds mine.toml.
SESSIONS = {
    "claims": [
        f"check 'smallest(n) <= n' --engine exhaustive {SMALL}",
        f"check 'smallest(n) <= n' --engine search --samples 5 {SMALL}",
        f"check 'smallest(n) <= n' --engine induction {SMALL}",
        f"check 'n < 5' --engine exhaustive {SMALL}",
        f"check 'n < 1000' --engine search {SMALL}",
        f"check '10 // (n - 3) < 50' --engine exhaustive {SMALL}",
        f"check 'n >= 1' --engine exhaustive --require proved {SMALL}",
        f"check 'terms(n) < 3' --rule '2*t + 1' --engine exhaustive {SMALL}",
        f"check 'terms(n) < 3' --factors-up-to 3 --engine search {SMALL}",
        f"check --strategy 1 --engine exhaustive {SMALL}",
        f"check mine.toml --engine exhaustive --junit j.xml --checkpoint c {SMALL}",
        f"verify --claim pair-rule --factor 3 --engine exhaustive --engine bounded-step {SMALL}",
        "check 'n +' --json",
    ],
    "proofs": ["prove 3 --out p --json", "recheck p --json", "recheck absent --json"],
    "numerals": [
        "digits --count 5 --json",
        "digits --rule '3 - t' --count 1 --json",
        "identify 1 2 3 5 8 --json",
        "identify 1 2 3 5 9 --json",
        "identify 2 3 5 8 --json",
        "census --factor 2 --max-heap 100 --json",
        "cutoffs --up-to 3 --json",
        "grundy 10 --json",
        "grundy 10 --cap 2 --json",
    ],
    "games": [
        "solve 100 --json",
        "solve 13 --json",
        "solve 20 --cap 1 --misere --json",
        "solve 20 --rule '2*t + 1' --json",
        "solve --game nim 3 4 5 --json",
        "solve --game wythoff 4 9 --json",
        "solve -3 --json",
    ],
    "report": [REPORT, "report --check --out r --jobs 1 --json"],
}


def library_facts():
    for name in fibnim.__all__:
        value = getattr(fibnim, name)
        yield name
        yield from _class(name, value) if inspect.isclass(value) else _function(name, value)


def _class(name, kind):
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:] if _is_public(base))
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in kind)
    if issubclass(kind, Exception):
        yield f"{name} exits {int(kind.exit_code)}"
    if dataclasses.is_dataclass(kind):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(kind))
    for base in kind.__mro__:
        for member, value in vars(base).items():
            if base.__module__.startswith("fibnim") and not member.startswith("_"):
                yield f"{name}.{member}"
                if inspect.isfunction(value):
                    yield from _function(f"{name}.{member}", value)


def _is_public(kind):
    return kind.__name__ in fibnim.__all__ or kind in (ValueError, Exception, str, tuple)


def _function(name, function):
    parameters = inspect.signature(function).parameters.values()
    variadic = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in variadic]
    yield f"{name} needs only ({', '.join(needed)})"
    for place, p in enumerate(parameters):
        if p.kind is p.VAR_POSITIONAL:
            yield f"{name} takes any number of arguments from place {place}"
        elif p.kind is p.VAR_KEYWORD:
            (options,) = typing.get_args(p.annotation)
            yield from (f"{name} takes {key}=" for key in options.__annotations__)
        else:
            yield f"{name} takes {p.name}="
            if p.kind is not p.KEYWORD_ONLY:
                yield f"{name} takes {p.name} at place {place}"
            if isinstance(p.default, bool | int | str):
                yield f"{name} has {p.name}={p.default!r} unless given"


def flag_facts():
    for command in COMMANDS:
        code, text = _run([command, "--help"])
        yield f"fibnim {command} --help exits {code}"
        for flag in re.findall(r"^\W{1,6}(?:[A-Z-]+,? +)?(--[a-z-]+)", text, re.MULTILINE):
            yield f"fibnim {command} takes {flag}"


def session_facts(name):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("mine.toml").write_text(CLAIMS)
        for command in SESSIONS[name]:
            code, text = _run(shlex.split(command))
            yield f"{command}: exits {code}"
            yield from (f"{command}: {key}" for key in _keys(json.loads(text or "null"), ""))


def _keys(value, path):
    """Every key's path and type. Tables keyed by data, such as file names, are not entered."""
    if value is None:
        return
    yield from [f"{path} is {type(value).__name__}"] if path else ()
    if isinstance(value, list):
        for item in value:
            engine = item.get("engine", "") if isinstance(item, dict) else ""
            yield from _keys(item, f"{path}[{engine}]")
    elif isinstance(value, dict) and path != ".files":
        for key, item in value.items():
            if not key[:1].isdigit():
                yield from _keys(item, f"{path}.{key}")


def _run(arguments):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
        code = main(arguments)
    return int(code), out.getvalue()


def facts(part):
    finders = {"library": library_facts, "flags": flag_facts}
    return sorted(set(finders[part]() if part in finders else session_facts(part)))


def is_shown(fact, checkout):
    """Each name in the fact stands in the manual's code."""
    pages = [checkout / "README.md", *checkout.glob("docs/*.md")]
    shown = _code_words(*(page.read_text("utf-8") for page in pages))
    names = re.findall(r"(?:^|\.|takes |has )(-*[A-Za-z][\w-]*)", fact.rpartition(": ")[2])
    return all(name in shown or name in ("exits", "any") for name in names)


@functools.cache
def _code_words(*pages):
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", "\n".join(pages), re.DOTALL))
    flags = set(re.findall(r"--[a-z-]+", code))
    # An option of a function is named after the command line's.
    return {*re.findall(r"\w+", code), *flags, *(flag[2:].replace("-", "_") for flag in flags)}


if __name__ == "__main__":
    parts = ("library", "flags", *SESSIONS)
    record = {part: [f for f in facts(part) if is_shown(f, Path(sys.argv[1]))] for part in parts}
    json.dump(record, sys.stdout, indent=0)
