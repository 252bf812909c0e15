"""A command's argparse parser, declared by its function's signature.

Every value stays text, or becomes a Path, so that `fibnim.reading` can read numbers exactly.
"""

import argparse
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, NoReturn, get_args, get_origin

from fibnim.errors import InvalidInput
from fibnim.reading import did_you_mean, quoted, read_path

_WIDTH = 80
_OPTION = re.compile(r"--[A-Za-z][\w-]*(=.*)?|-[A-Za-z][A-Za-z-]*", re.DOTALL)
# argparse would take a value such as -10^3 or -n<0 for an option. No real argument holds this mark.
_VALUE_MARK = "\0"


class Parameter(NamedTuple):
    """What an `Annotated` parameter adds. `name` replaces the flag made from its own name."""

    help: str = ""
    metavar: str = ""
    name: str = ""


class CommandParser(argparse.ArgumentParser):
    """A keyword-only parameter is an option, a `list` is repeatable, and a named tuple a group."""

    def __init__(self, command: Callable[..., Any]) -> None:
        super().__init__(
            prog=f"fibnim {command.__name__}",
            usage=argparse.SUPPRESS,
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=_WIDTH),
            argument_default=argparse.SUPPRESS,
            add_help=False,
            allow_abbrev=False,
        )
        self._command, self._flags, self._usage = command, list[str](), [self.prog, "[OPTIONS]"]
        self._by_place, self._by_flag = map(self.add_argument_group, ("Arguments", "Options"))
        for parameter in _flattened(command):
            self._declare(parameter)
        paragraphs = map(_paragraph, (inspect.getdoc(command) or "").split("\n\n"))
        self.description = "\n\n".join([f"Usage: {' '.join(self._usage)}", *paragraphs])

    def _declare(self, parameter: inspect.Parameter) -> None:
        about, kind, _ = _described(parameter)
        text, settings = about.help.replace("%", "%%"), dict[str, Any](metavar=about.metavar)
        if parameter.default not in (parameter.empty, None, False):
            text += f" It is {parameter.default} unless given."
        if parameter.kind is not parameter.KEYWORD_ONLY:
            many = parameter.kind is parameter.VAR_POSITIONAL
            count, action = ("*", "extend") if many else ("?", "append")
            self._by_place.add_argument(
                parameter.name, nargs=count, action=action, help=text, **settings
            )
            word = about.metavar + "..." * many
            self._usage.append(word if _is_required(parameter) else f"[{word}]")
            if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
                return
            text = f"The same as {about.metavar}."
        if kind is bool:
            settings = {"action": "append_const", "const": True}
        elif get_origin(kind) is Literal:
            settings = {"choices": get_args(kind), "type": lambda word: _unmarked(word).lower()}
        self._flags.append(about.name)
        self._by_flag.add_argument(
            about.name, dest=parameter.name, help=text, **{"action": "append", **settings}
        )

    def error(self, message: str) -> NoReturn:
        raise InvalidInput(message + f"; see `{self.prog} --help`" * (not message.endswith("?")))

    def call(self, words: Sequence[str]) -> Any:
        """Run the command with the arguments in `words`."""
        given, spare = self.parse_known_intermixed_args(list(_marked(words)))
        if unknown := [word.partition("=")[0] for word in spare if word.startswith("-")]:
            hint = did_you_mean(unknown[0], self._flags)
            self.error(f"there is no option {quoted(unknown[0])}{hint}")
        if spare:
            self.error(
                f"there is no place for {quoted(_unmarked(spare[0]))}; put an expression in "
                "quotes, and give an option once for each of its values"
            )
        return self._applied(self._command, vars(given))

    def _applied(self, function: Callable[..., Any], given: dict[str, list[Any]]) -> Any:
        signature = inspect.signature(function)
        bound = signature.bind_partial()
        for name, parameter in signature.parameters.items():
            if _is_group(parameter):
                bound.arguments[name] = self._applied(parameter.annotation, given)
            elif name in given:
                bound.arguments[name] = self._value(parameter, given[name])
            elif _is_required(parameter):
                about = _described(parameter)[0]
                is_option = parameter.kind is parameter.KEYWORD_ONLY
                self.error(f"{about.name if is_option else about.metavar} is required")
        bound.apply_defaults()
        return function(*bound.args, **bound.kwargs)

    def _value(self, parameter: inspect.Parameter, words: list[Any]) -> object:
        about, kind, many = _described(parameter)
        if len(words) > 1 and not many:
            self.error(f"{about.name} is given twice; keep one")
        values: list[Any] = words if kind is bool else [_unmarked(word) for word in words]
        if kind is Path:
            values = [read_path(value, about.metavar) for value in values]
        return values if many else values[0]


def asks_for_help(words: Sequence[str]) -> bool:
    return not {"--help", "-h"}.isdisjoint(_marked(words))


def _marked(words: Sequence[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            yield from (_VALUE_MARK + each for each in remaining)
        else:
            yield word if _OPTION.fullmatch(word) else _VALUE_MARK + word


def _unmarked(word: str) -> str:
    return word.removeprefix(_VALUE_MARK)


def _flattened(command: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(command).parameters.values():
        if _is_group(parameter):
            members = inspect.signature(parameter.annotation).parameters.values()
            yield from (member.replace(kind=member.KEYWORD_ONLY) for member in members)
        else:
            yield parameter


def _is_group(parameter: inspect.Parameter) -> bool:
    return hasattr(parameter.annotation, "_fields")


def _is_required(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL


def _described(parameter: inspect.Parameter) -> tuple[Parameter, Any, bool]:
    """Its words, the type of one value, and whether there may be several."""
    kind, about = get_args(parameter.annotation)
    is_rest = parameter.kind is parameter.VAR_POSITIONAL
    about = about._replace(
        metavar=about.metavar or (about.name if is_rest else "") or parameter.name.upper(),
        name=about.name or "--" + parameter.name.replace("_", "-"),
    )
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    return (about, get_args(kind)[0], True) if get_origin(kind) is list else (about, kind, is_rest)


def _paragraph(text: str) -> str:
    """Examples keep their lines, so that they can be copied."""
    if text.startswith("For example"):
        return text
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False)
