"""What a proof by induction is made of. None of it is trusted but the `Definition`s."""

from collections.abc import Mapping
from dataclasses import dataclass

from fibnim.kernel.theorem import Scope
from fibnim.language.tree import TRUE, Tree

# What a `Use` may name, besides definitions and lemmas. `unfolding` has the last two.
HYPOTHESIS, THIS_RULE, UNFOLD, EACH = "hypothesis", "this_rule", "unfold", "each"


@dataclass(frozen=True)
class Fact:
    """For all integers `names`: if `given`, then `holds`. `on` guides the automatic search."""

    name: str
    names: tuple[str, ...]
    given: Tree
    holds: Tree
    about: str = ""
    on: tuple[tuple[Tree, ...], ...] = ()


@dataclass(frozen=True)
class Definition:
    """An axiom. `needs` names the lemma which shows that what it defines exists."""

    fact: Fact
    scope: Scope
    needs: str | None = None


@dataclass(frozen=True)
class Use:
    """An instance of a definition, a lemma, or the induction hypothesis, used only `when`."""

    name: str
    args: tuple[Tree, ...]
    when: Tree = TRUE


@dataclass(frozen=True)
class Proof:
    """Strong induction on `measure`, ordered as in a dictionary, if there is one.

    The checker evaluates what is `computed`, and `in_each_case` at each of `cases`. With
    `of_descent`, the goal is that a recursion has a value, and this proves its `descent_goal`.
    """

    uses: tuple[Use, ...]
    measure: tuple[Tree, ...] = ()
    computed: tuple[Tree, ...] = ()
    cases: tuple[Mapping[str, int], ...] = ()
    in_each_case: Tree = TRUE
    why: str = ""
    of_descent: bool = False


@dataclass(frozen=True)
class Lemma:
    fact: Fact
    proof: Proof
