"""A written rule is slow to interpret, so compiled code lists a large heap's replies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fibnim import limits
from fibnim.errors import LimitExceeded
from fibnim.games.caps import Rule
from fibnim.games.least_win import LeastWins
from fibnim.integers import brief
from fibnim.language.tree import has_loop
from fibnim.language.written_rule import WrittenRule

# Up to these takes the interpreter is quicker than loading a compiler: with a loop, and without.
_LOOPED_TAKES, _PLAIN_TAKES = 2_000, 50_000
_UNLISTED = -1


def takes_by_the_rules(rule: Rule, heap: int, cap: int, misere: bool) -> list[int]:
    """Every take that wins, ascending, under a rule that has no numerals."""
    if heap > limits.IRREGULAR_HEAP:
        raise LimitExceeded(
            f"the {rule.title} is not proved regular, and such a rule is solved up to heap "
            f"{brief(limits.IRREGULAR_HEAP)}, not {brief(heap)}; use a smaller heap"
        )
    rule = quick_to(heap, rule)
    table = _least_wins(rule, misere=misere)
    # Asking for the top heap first refuses a falling rule before any long work.
    table.least(heap)
    takes = range(1, min(heap, cap) + 1)
    return [take for take in takes if not table.wins(heap - take, rule.reply(take))]


_least_wins = lru_cache(maxsize=4)(LeastWins)


@dataclass(frozen=True, eq=False)
class _Listed(Rule):
    rule: Rule
    replies: Sequence[int]

    def reply(self, take: int) -> int:
        cap = self.replies[take] if take < len(self.replies) else _UNLISTED
        return self.rule.reply(take) if cap == _UNLISTED else cap

    @property
    def regular(self) -> bool:
        return self.rule.regular

    def __str__(self) -> str:
        return str(self.rule)


def quick_to(heap: int, rule: Rule) -> Rule:
    """The same rule, for a solver that asks for the reply to every take up to `heap`."""
    if not isinstance(rule, WrittenRule):
        return rule
    if not (_LOOPED_TAKES if has_loop(rule.tree) else _PLAIN_TAKES) < heap <= limits.IRREGULAR_HEAP:
        return rule
    # The heaps of one game then share a list.
    return _listed(rule, min(1 << heap.bit_length(), limits.IRREGULAR_HEAP))


@lru_cache(maxsize=2)
def _listed(rule: WrittenRule, last: int) -> Rule:
    from fibnim.engines.compiler.tabulate import Tabulator

    try:
        caps, known = Tabulator(rule.tree, ["t"], rule, steps=limits.REPLY_STEPS).values(
            {"t": (0, last)}
        )
    except LimitExceeded:
        raise LimitExceeded(
            f"{rule.title} needs more than {brief(limits.REPLY_STEPS)} steps for the takes of "
            "this heap; use a smaller heap, or a rule with shorter loops"
        ) from None
    caps = caps.clip(min=0)
    caps[~known] = _UNLISTED
    return _Listed(rule, caps.tolist())
