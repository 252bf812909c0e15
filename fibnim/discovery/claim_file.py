"""A claim file with a game and what was found of it, to carry on from."""

import json
from collections.abc import Mapping, Sequence

import msgspec

from fibnim.claims.claim import Claim
from fibnim.games.caps import Rule
from fibnim.language.game import Game
from fibnim.language.printing import text_of
from fibnim.language.statement import statement_of
from fibnim.language.tree import TRUE, Call, Number


def claim_file(game: Game, claims: Sequence[Claim], rule: Rule) -> str:
    """Each claim is expected to get the verdict that it has."""
    about_game = statement_of(Call(game.wins, (Number(0),) * len(game.position)))
    definitions = dict(text.split(" = ", 1) for text in about_game.definitions)
    tables = ["format = 1\n", *[_table("[define]", definitions)] * bool(definitions)]
    tables += [_table("[[game]]", msgspec.to_builtins(entry)) for entry in about_game.entries]
    for claim in claims:
        statement = claim.statement
        keys = {
            "name": claim.name,
            "about": claim.about,
            "holds": text_of(statement.holds),
            "given": statement.given != TRUE and text_of(statement.given),
            "range": {variable.name: f"{variable.low}.." for variable in statement.variables},
            "numeration": statement.numeration and statement.numeration.spec,
            "factors": game.needs_rule and rule.factor and [str(rule.factor)],
            "expect": claim.expect.value,
        }
        tables.append(_table("[[claim]]", {key: value for key, value in keys.items() if value}))
    return "\n".join(tables)


def _table(heading: str, keys: Mapping[str, object]) -> str:
    return "".join(f"{line}\n" for line in [heading, *_pairs(keys)])


def _pairs(keys: Mapping[str, object]) -> list[str]:
    is_bare = {key: key.isascii() and key.isidentifier() for key in keys}
    return [f"{key if is_bare[key] else _value(key)} = {_value(keys[key])}" for key in keys]


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value))} }}"
    # JSON's texts, lists and truths are TOML's too, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
