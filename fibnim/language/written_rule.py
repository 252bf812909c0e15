"""Cap functions as trees: a rule that someone wrote, and any rule's `reply` spelt out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from fibnim import limits
from fibnim.errors import InternalError, InvalidInput, LimitExceeded, Undefined
from fibnim.games.caps import Rule
from fibnim.integers import brief
from fibnim.language.expressions import read_expression
from fibnim.language.functions import Kind
from fibnim.language.interpreter import evaluator
from fibnim.language.kinds import sources
from fibnim.language.printing import text_of
from fibnim.language.tree import Tree, apply, free_names, has_loop, substitute
from fibnim.reading import quoted

_REMEMBERED = 10_000


@dataclass(frozen=True)
class WrittenRule(Rule):
    """The cap is `tree` at the take `t`, or 0 where that is negative."""

    tree: Tree
    proved_regular: bool = False

    @cached_property
    def _value(self) -> Callable[[int], int]:
        run = evaluator(self.tree, None, steps=limits.RULE_STEPS)

        def value(take: int) -> int:
            return run({"t": take})  # type: ignore[no-any-return]

        # Solvers ask for the same few replies again and again.
        return lru_cache(_REMEMBERED)(value) if has_loop(self.tree) else value

    def reply(self, take: int) -> int:
        try:
            cap = self._value(take)
        except (Undefined, LimitExceeded) as error:
            kind = LimitExceeded if isinstance(error, LimitExceeded) else InvalidInput
            raise kind(
                f"{self.title} has no value at t = {brief(take)}: {error}; change the rule"
            ) from None
        return cap if cap > 0 else 0

    @property
    def regular(self) -> bool:
        return self.proved_regular

    def __str__(self) -> str:
        return text_of(self.tree)

    def __reduce__(self) -> tuple[object, ...]:
        return WrittenRule, (self.tree, self.proved_regular)


def read_written_rule(text: str) -> WrittenRule:
    tree = read_expression(text, Kind.INTEGER)
    if sources(tree) or set(free_names(tree)) - {"t"}:
        raise InvalidInput(
            f"the rule {quoted(text)} may use only arithmetic and the take t, as in 2*t + 1"
        )
    return WrittenRule(tree)


def reply_tree(rule: Rule, take: Tree) -> Tree:
    """`reply(take)` under this rule, in arithmetic alone."""
    if isinstance(rule, WrittenRule):
        return apply("max", substitute(rule.tree, {"t": take}), 0)
    if rule.factor is None:
        raise InternalError(f"{rule.title} has no formula")
    scaled = apply("*", rule.factor.numerator, take)
    return scaled if rule.factor.denominator == 1 else apply("//", scaled, rule.factor.denominator)
