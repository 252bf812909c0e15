"""A strategy as a claim, and the game that beats it where the claim fails."""

from collections.abc import Iterator, Mapping

from fibnim.claims.claim import Claim
from fibnim.errors import InvalidInput
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.definedness import defined
from fibnim.language.functions import Kind
from fibnim.language.interpreter import evaluate
from fibnim.language.model import Model
from fibnim.language.parser import parse
from fibnim.language.printing import text_of
from fibnim.language.statement import Span, read_expression, statement_of
from fibnim.language.theory import Theory
from fibnim.language.tree import TRUE, Tree, all_of, free_names, substitute
from fibnim.reading import did_you_mean, quoted

_WON = "cap <= heap and wins(heap, cap)"
_KEEPS_THE_WIN = "1 <= take <= cap and not wins(heap - take, reply(take))"
_MOVES_SHOWN = 200


def read_strategy(text: str, theory: Theory | None = None) -> Tree:
    return _of_position(text, Kind.INTEGER, theory)


def _of_position(text: str, kind: Kind, theory: Theory | None) -> Tree:
    tree = read_expression(text, kind, theory)
    for name in free_names(tree):
        if name not in ("heap", "cap"):
            hint = did_you_mean(name, ["heap", "cap"]) or ""
            raise InvalidInput(
                f"a strategy is written in terms of heap and cap, not {quoted(name)}{hint}"
            )
    return tree


def strategy_claim(
    take: Tree, given: str | None, theory: Theory, ranges: Mapping[str, Span]
) -> Claim:
    """The strategy sees the cap clamped to the heap, since a larger one allows nothing more.

    Where it has no value it names no move, and that throws the position away.
    """
    premise = TRUE if given is None else _of_position(given, Kind.TRUTH, theory)
    keeps = all_of(defined(take), substitute(parse(_KEEPS_THE_WIN), {"take": take}))
    statement = statement_of(keeps, all_of(premise, parse(_WON)), ranges)
    where = "" if given is None else f" with {text_of(premise)}"
    about = f"From every won position{where}, taking {text_of(take)} is legal and keeps the win."
    return Claim("strategy", statement, about)


def beating_game(take: Tree, rule: Rule, heap: int, cap: int) -> tuple[str, ...]:
    """The strategy moves first, from a position that it throws away, against perfect play."""
    model = Model(rule, reach=100_000 if rule.regular else heap, theorems=True)
    first = (
        f"At heap {brief(heap)} with cap {brief(cap)}, taking {brief(model.least_win(heap))} wins."
    )
    return (first, *_moves(take, model, heap, cap))


def _moves(strategy: Tree, model: Model, heap: int, cap: int) -> Iterator[str]:
    for turn in range(_MOVES_SHOWN):
        at = f"heap {brief(heap)}, cap {brief(cap)}:"
        if turn % 2:
            # Clear the heap when that is allowed, so that the game is short.
            player, take = "the opponent", heap if cap == heap else model.least_win(heap)
        elif cap == 0:
            yield f"{at} the strategy has no move, and loses"
            return
        else:
            try:
                player, take = (
                    "the strategy",
                    int(evaluate(strategy, model, {"heap": heap, "cap": cap})),
                )
            except InvalidInput as error:
                yield f"{at} the strategy names no take ({error}), and forfeits"
                return
            if not 1 <= take <= cap:
                yield f"{at} the strategy names {brief(take)}, an illegal take, and forfeits"
                return
        heap, cap = heap - take, min(model.rule.reply(take), heap - take)
        yield f"{at} {player} takes {brief(take)}" + ("" if heap else ", the last, and wins")
        if heap == 0:
            return
    yield f"... and so on from heap {brief(heap)}: the opponent keeps the win"
