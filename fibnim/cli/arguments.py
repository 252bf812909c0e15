"""A command's arguments and its help, both read from its function's signature.

The libraries that do this take longer to load than most commands take to run. Every value stays
text, or becomes a Path, so that `fibnim.reading` can read numbers exactly.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args, get_origin

from fibnim.errors import InvalidInput

_WIDTH = 80
_REQUIRED = object()
_VARIADIC = 0x04
# A word such as -3 or '-n < 0' is a value, whose own reader has more to say about it.
_OPTION = re.compile(r"--[A-Za-z][\w-]*(=.*)?|-[A-Za-z][A-Za-z-]*", re.DOTALL)
_FLAG_VALUES = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}


class Parameter(NamedTuple):
    """What an `Annotated` parameter adds. `name` replaces the flag made from its own name."""

    help: str = ""
    metavar: str = ""
    name: str = ""


class _Slot(NamedTuple):
    key: str
    group: str | None
    flag: str | None
    by_place: bool
    many: bool
    kind: Any
    default: object
    help: str
    metavar: str


def bind(command: Callable[..., Any], words: Sequence[str]) -> Callable[[], Any]:
    """`command` with the arguments in `words`. A named tuple is a group of options."""
    slots = list(_slots(command))
    try:
        given = _assign(slots, words)
    except InvalidInput as error:
        ending = "" if str(error).endswith("?") else f"; see `fibnim {command.__name__} --help`"
        raise InvalidInput(f"{error}{ending}") from None
    places: list[object] = []
    options: dict[str | None, dict[str, object]] = {None: {}}
    for slot in slots:
        values = given.get(slot)
        if slot.by_place:
            places += values or ([] if slot.many else [slot.default])
        elif values:
            options.setdefault(slot.group, {})[slot.key] = values if slot.many else values[0]
    named = options.pop(None)
    for group, values_by_key in options.items():
        named[str(group)] = command.__annotations__[str(group)](**values_by_key)
    return lambda: command(*places, **named)


def asks_for_help(words: Sequence[str]) -> bool:
    before = words[: words.index("--")] if "--" in words else words
    return "--help" in before or "-h" in before


def help_text(command: Callable[..., Any]) -> str:
    slots = list(_slots(command))
    usage = [f"Usage: fibnim {command.__name__} [OPTIONS]"]
    sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
    for slot in slots:
        text = slot.help
        if slot.default not in (_REQUIRED, None, False):
            text += f" It is {slot.default} unless given."
        if slot.by_place:
            word = slot.metavar + "..." * slot.many
            usage.append(word if slot.default is _REQUIRED else f"[{word}]")
            sections["Arguments"].append((", ".join(filter(None, (slot.metavar, slot.flag))), text))
        else:
            value = "" if slot.kind is bool else f" {slot.metavar}"
            sections["Options"].append((f"{slot.flag}{value}", text))
    blocks = [" ".join(usage), *map(_paragraph, re.split(r"\n\s*\n", command.__doc__ or ""))]
    for title, rows in sections.items():
        if rows:
            blocks.append("\n".join([f"{title}:", *(_row(*row) for row in rows)]))
    return "\n\n".join(blocks)


def _paragraph(text: str) -> str:
    """Examples keep their lines, so that they can be copied."""
    first, *rest = text.strip().splitlines() or [""]
    if first.startswith("For example"):
        return "\n".join([first, *(f"  {line.strip()}" for line in rest)])
    return _filled(text, "")


def _row(label: str, text: str) -> str:
    indent = " " * 23
    head = f"  {label}  ".ljust(len(indent))
    if len(head) > len(indent):
        head = f"  {label}\n{indent}"
    return head + _filled(text, indent).lstrip()


def _filled(text: str, indent: str) -> str:
    room = _WIDTH - len(indent)
    lines = re.findall(rf"(\S.{{0,{room - 1}}}|\S+)(?: |$)", " ".join(text.split()))
    return "\n".join(indent + line for line in lines)


def _slots(function: Callable[..., Any], group: str | None = None) -> Iterator[_Slot]:
    """This reads the code object, since `inspect` is slow to load too."""
    code, annotations = function.__code__, function.__annotations__
    places, names = code.co_argcount, code.co_varnames
    after = places + code.co_kwonlyargcount
    defaults = dict(zip(names[:places][::-1], (function.__defaults__ or ())[::-1], strict=False))
    defaults |= function.__kwdefaults__ or {}
    rest = [names[after]] if code.co_flags & _VARIADIC else []
    for key in (*names[:places], *rest, *names[places:after]):
        if hasattr(kind := annotations.get(key), "_fields"):
            yield from _slots(kind.__new__, key)
        elif kind is not None:
            about = next(iter(getattr(kind, "__metadata__", ())), Parameter())
            name = "".join(about.name or ())
            kind, many = _element(get_args(kind)[0] if hasattr(kind, "__metadata__") else kind)
            flagless = key in rest or key in names[: code.co_posonlyargcount]
            yield _Slot(
                key,
                group,
                flag=None if flagless else name or "--" + key.replace("_", "-"),
                by_place=not group and (key in rest or key in names[:places]),
                many=many or key in rest,
                kind=kind,
                default=None if key in rest else defaults.get(key, _REQUIRED),
                help=about.help or "",
                metavar=about.metavar or (name if flagless else "") or key.upper(),
            )


def _element(kind: Any) -> tuple[Any, bool]:
    """The type of one value, and whether there may be several."""
    if type(None) in get_args(kind):
        kind = get_args(kind)[0]
    return (get_args(kind)[0], True) if get_origin(kind) is list else (kind, False)


def _assign(slots: Sequence[_Slot], words: Sequence[str]) -> dict[_Slot, list[object]]:
    from fibnim.reading import did_you_mean, quoted

    flags = {slot.flag: slot for slot in slots if slot.flag}
    given: dict[_Slot, list[object]] = {}
    loose: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            loose += remaining
        elif not _OPTION.fullmatch(word):
            loose.append(word)
        else:
            flag, equals, text = word.partition("=")
            if (slot := flags.get(flag.replace("_", "-"))) is None:
                raise InvalidInput(f"there is no option {quoted(flag)}{did_you_mean(flag, flags)}")
            if slot in given and not slot.many:
                raise InvalidInput(f"{slot.flag} is given twice; keep one")
            if not equals:
                text = "true" if slot.kind is bool else next(remaining, "--")
                if text.startswith("--") and (text == "--" or _OPTION.fullmatch(text)):
                    raise InvalidInput(f"{slot.flag} needs a value: {slot.flag} {slot.metavar}")
            given.setdefault(slot, []).append(_value(slot, text))
    for slot in slots:
        if slot.by_place and slot not in given and loose:
            count = len(loose) if slot.many else 1
            given[slot], loose = [_value(slot, text) for text in loose[:count]], loose[count:]
        if slot.default is _REQUIRED and slot not in given:
            raise InvalidInput(f"{slot.metavar if slot.by_place else slot.flag} is required")
    if loose:
        raise InvalidInput(
            f"there is no place for {quoted(loose[0])}; put an expression in quotes, and give an "
            "option once for each of its values"
        )
    return given


def _value(slot: _Slot, text: str) -> object:
    from fibnim.reading import quoted, read_integer, read_path

    what = slot.flag or slot.metavar
    if slot.kind is bool or get_origin(slot.kind) is Literal:
        choices = _FLAG_VALUES if slot.kind is bool else {c: c for c in get_args(slot.kind)}
        if text.lower() not in choices:
            listed = "true, false" if slot.kind is bool else ", ".join(choices)
            raise InvalidInput(f"{what} is {quoted(text)}, and must be one of {listed}")
        return choices[text.lower()]
    if slot.kind is str:
        return text
    return read_integer(text, what) if slot.kind is int else read_path(text, what)
