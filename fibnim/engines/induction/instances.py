"""Guessing which instances of the library a proof needs, from the terms in its goal."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from fibnim.kernel.induction.checker import instance_of
from fibnim.kernel.induction.proof import Fact, Use
from fibnim.language.functions import FUNCTIONS
from fibnim.language.tree import Apply, Name, Number, Tree, children, walk

_TERMS_PER_PATTERN = 24
_LARGEST_TERM = 40


def instances(seeds: Iterable[Tree], facts: list[Fact], quotas: Iterable[int]) -> dict[Use, Tree]:
    """Each round adds its quota of the simplest new instances, whose terms feed the next round."""
    terms: dict[str, dict[Apply, int]] = {}
    found: dict[Use, Tree] = {}
    fresh = list(seeds)
    for quota in quotas:
        for node in walk(*fresh):
            if isinstance(node, Apply) and (node.op in FUNCTIONS or _is_open_power(node)):
                terms.setdefault(node.op, {}).setdefault(node, _size(node))
        offers = {
            use: (cost, fact)
            for fact in facts
            for use, cost in _matches(fact, terms)
            if use not in found
        }
        fresh = []
        for use in sorted(offers, key=lambda use: offers[use][0])[:quota]:
            found[use] = instance_of(offers[use][1], use)
            fresh.append(found[use])
    return found


def _matches(fact: Fact, terms: dict[str, dict[Apply, int]]) -> Iterator[tuple[Use, int]]:
    for patterns in fact.on:
        pools = []
        for pattern in patterns:
            assert isinstance(pattern, Apply)
            sizes = terms.get(pattern.op, {})
            small = (
                term
                for term in sorted(sizes, key=sizes.__getitem__)
                if sizes[term] <= _LARGEST_TERM
            )
            pools.append(list(islice(small, _TERMS_PER_PATTERN)))
        for picked in product(*pools):
            if len(set(picked)) < len(picked):
                continue
            values = {
                parameter.name: arg
                for pattern, term in zip(patterns, picked, strict=True)
                for parameter, arg in zip(children(pattern), term.args, strict=True)
                if isinstance(parameter, Name)
            }
            args = tuple(values[name] for name in fact.names)
            yield Use(fact.name, args), sum(map(_size, args)) + 2 * (len(patterns) - 1)


def _size(tree: Tree) -> int:
    return sum(1 for _ in walk(tree))


def _is_open_power(call: Apply) -> bool:
    return call.op == "**" and not isinstance(call.args[1], Number)
