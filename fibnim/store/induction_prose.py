"""A proof by induction in words. Every formula is printed from the tree that was checked."""

from collections.abc import Iterator, Mapping, Sequence

from fibnim.integers import decimal
from fibnim.kernel.axioms import definitions
from fibnim.kernel.induction.checker import CheckedProof, Induction, fact_of
from fibnim.kernel.induction.obligations import instance_of, meaning, rule_definition, use_text
from fibnim.kernel.induction.proof import EACH, HYPOTHESIS, THIS_RULE, UNFOLD, Fact, Proof
from fibnim.kernel.induction.unfolding import inlined
from fibnim.kernel.theorem import Theorem
from fibnim.language.definitions import body_at, with_calls
from fibnim.language.game import GameFunction
from fibnim.language.printing import text_of
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Apply,
    Call,
    HasValue,
    Over,
    Tree,
    Truth,
    all_of,
    any_of,
    apply,
    free_names,
    implies,
    with_children,
)
from fibnim.store.markup import code, listing

LEMMA_FILE = "lemmas.md"

_FOLDER_LEMMAS = """\
# Definitions and lemmas

The proofs by induction in [proof.md](proof.md) cite these. Each holds for all integers in its
brackets. `digit(k)` is the digit with index k, from 0; `source(k)` is the index m with
digit(k + 1) = digit(k) + digit(m); and `top(n)` is the index of n's largest term. The definitions
are the axioms. Each lemma's full proof is in `certificate.json`, and is rechecked with the rest.
"""


def explain(theorem: Theorem) -> Iterator[str]:
    certificate, checked = theorem.certificate, theorem.details
    assert isinstance(certificate, Induction)
    assert isinstance(checked, CheckedProof)
    facts = {name: lemma.fact for name, lemma in certificate.library.lemmas.items()}
    facts |= {name: axiom.fact for name, axiom in definitions().items()}
    facts[THIS_RULE] = rule_definition(theorem.goal.rule)
    sources = {THIS_RULE: "the rule", HYPOTHESIS: "the hypothesis"}
    for place, lemma in enumerate(theorem.lemmas, 1):
        earlier = fact_of(lemma, place)
        facts[earlier.name], sources[earlier.name] = earlier, lemma.goal.name
    steps = [step for step in certificate.steps if _values_only(step.fact.holds) != TRUE]
    facts |= {step.fact.name: step.fact for step in certificate.steps}
    for number, step in enumerate(steps, 1):
        yield f"**Step {number}.** For all integers:"
        yield listing(_said(step.fact))
        yield from _argument(step.fact, step.proof, facts, sources)
        sources[step.fact.name] = f"step {number}"
    yield from ["**The statement.**"] * bool(steps)
    yield from _argument(checked.fact, checked.proof, facts, sources)
    cited = {use.name for each in checked.with_lemmas() for use in each.proof.uses}
    if cited & {*definitions(), *certificate.library.lemmas}:
        yield f"The named definitions and lemmas are in [{LEMMA_FILE}]({LEMMA_FILE})."
    example = ", ".join(f"{name} = {decimal(value)}" for name, value in certificate.example.items())
    met = f" The premise is met at `{example}`." if theorem.goal.statement.given != TRUE else ""
    yield (
        f"{' and '.join(theorem.checkers)} both confirmed each step, and that every value is "
        f"defined and every recursion descends.{met}"
    )


def _values_only(tree: Tree) -> Tree:
    """Without its parts that say where a recursion has a value, which it is shown to have."""
    if isinstance(tree, Call) and isinstance(tree.function, HasValue):
        return TRUE
    match changed := with_children(tree, _values_only):
        case Apply("and", parts):
            return FALSE if FALSE in parts else all_of(*parts)
        case Apply("or", parts):
            return TRUE if TRUE in parts else any_of(*(part for part in parts if part != FALSE))
        case Apply("not", (Truth(value),)):
            return Truth(not value)
        case Apply("if", (Truth(value), then, otherwise)):
            return then if value else otherwise
        case Apply("if", (_, then, otherwise)) if then == otherwise:
            return then
        case Over("all", body=Truth(True)):
            return TRUE
    return changed


def _argument(
    goal: Fact, proof: Proof, facts: Mapping[str, Fact], sources: Mapping[str, str]
) -> Iterator[str]:
    if measure := [text_of(part) for part in proof.measure if free_names(part)]:
        order = ", in dictionary order" * (len(measure) > 1)
        yield f"By strong induction on {code(*measure)}{order}."
    lines = []
    for use in proof.uses:
        if use.name == UNFOLD and isinstance(call := use.args[0], Call):
            if isinstance(call.function, GameFunction):
                lines.append(f"the rules of the game, for {text_of(call)}")
            if isinstance(call.function, GameFunction | HasValue):
                continue
            body = with_calls(body_at(call.function, call.args), call.function)
            source = "by definition, with 0 or False for a call that does not descend"
            said: Tree = apply("==", call, inlined(body))
        elif use.name in (UNFOLD, EACH):
            source, said = "by the meaning of the loop", meaning(goal, use)[1]
        else:
            fact = goal if use.name == HYPOTHESIS else facts[use.name]
            source = f"by {sources[use.name]}" if use.name in sources else use_text(use)
            said = instance_of(fact, use)
        if (said := _values_only(said)) != TRUE:
            lines += [f"{source}:", f"    {_in_words(said)}"]
    if proof.computed:
        lines += ["by computation:", *(f"    {text_of(tree)}" for tree in proof.computed)]
    if proof.cases:
        cases = (", ".join(f"{n} = {decimal(v)}" for n, v in case.items()) for case in proof.cases)
        lines += [
            f"by computation, at {'; '.join(cases)}:",
            f"    {_in_words(_values_only(proof.in_each_case))}",
        ]
    if lines:
        yield from ("It follows by arithmetic from these facts:", listing(lines))
    else:
        yield "It follows by arithmetic alone."


def _in_words(tree: Tree) -> str:
    match tree:
        case Apply("or", (Apply("not", (one,)), Apply("or", (Apply("not", (other,)), rest)))):
            return _in_words(implies(all_of(one, other), rest))
        case Apply("or", (Apply("not", (premise,)), conclusion)):
            return f"if {text_of(premise)}: {text_of(conclusion)}"
    return text_of(tree)


def _said(fact: Fact) -> list[str]:
    given, holds = _values_only(fact.given), _values_only(fact.holds)
    return [*[f"given  {text_of(given)}"] * (given != TRUE), f"holds  {text_of(holds)}"]


def _head(fact: Fact) -> str:
    return f"{fact.name}({', '.join(fact.names)})"


def supporting(proofs: Sequence[CheckedProof]) -> list[CheckedProof]:
    """What they rest on, each after the lemmas that it uses."""
    everything = (each for proof in proofs for each in proof.with_lemmas())
    return [each for each in dict.fromkeys(everything) if each not in proofs]


def folder_lemmas(theorems: Sequence[Theorem]) -> str:
    """The library's lemmas that these theorems rest on, and the axioms."""
    lemmas: dict[str, CheckedProof] = {}
    proofs = []
    for theorem in theorems:
        if isinstance(theorem.certificate, Induction) and isinstance(theorem.details, CheckedProof):
            proofs += theorem.details.with_lemmas()
            own = theorem.certificate.library.lemmas
            lemmas |= {p.fact.name: p for p in supporting([theorem.details]) if p.fact.name in own}
    return lemma_text(_FOLDER_LEMMAS, list(lemmas.values()), proofs)


def lemma_text(
    opening: str, lemmas: Sequence[CheckedProof], also: Sequence[CheckedProof] = ()
) -> str:
    """With the axioms that the `lemmas` cite, and `also` those that some other proofs do."""
    cited = {use.name for each in (*lemmas, *also) for use in each.proof.uses}
    lines = [opening, "## Definitions", ""]
    for name, definition in definitions().items():
        if name in cited:
            lines += _stated(definition.fact)
    lines += ["## Lemmas", ""]
    for lemma in lemmas:
        proof = lemma.proof
        measure = ", ".join(map(text_of, proof.measure))
        induction = f"Strong induction on {measure}. " if measure else ""
        named = (use.name for use in proof.uses if use.name not in (HYPOTHESIS, UNFOLD, EACH))
        names = dict.fromkeys(f"`{name}`" for name in named)
        uses = f" It uses {', '.join(names)}." if names else ""
        lines += [*_stated(lemma.fact), f"*Proof.* {induction}{proof.why}{uses}", ""]
    return "\n".join(lines)


def _stated(fact: Fact) -> list[str]:
    return [f"### `{_head(fact)}`", "", fact.about, "", listing(_said(fact)), ""]
