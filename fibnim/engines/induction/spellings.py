"""The formula for a game that a claim states, however the claim is spelt."""

from collections.abc import Iterator, Mapping

from fibnim.engines.guessing.formulas import negated
from fibnim.engines.induction.terms import solved
from fibnim.kernel.substitution import ranges
from fibnim.language.game import Game, GameFunction
from fibnim.language.statement import Statement, Variable
from fibnim.language.tree import (
    FALSE,
    TRUE,
    Apply,
    Call,
    Kind,
    Loop,
    Name,
    Number,
    Tree,
    Truth,
    all_of,
    any_of,
    apply,
    conjuncts,
    free_names,
    implies,
    substitute,
    unused_name,
    walk,
    with_children,
)


def parameters(game: Game) -> list[int]:
    """The places in a position of the numbers that no move changes."""
    parts = [part for move in game.moves for part in move.parts]
    names = enumerate(map(Name, game.position))
    return [place for place, name in names if all(part[place] == name for part in parts)]


def solutions_in(statement: Statement, function: GameFunction) -> Iterator[Statement]:
    """Equations `function(position) == formula` that it may be saying. Most are false."""
    given, holds = _written_out(statement.given), _written_out(statement.holds)
    game = function.game
    calls = (n for n in walk(given, holds) if isinstance(n, Call) and n.function in game.functions)
    for call in dict.fromkeys(calls):
        values, matches = _solved_for(call, statement)
        fixed = {game.position[place] for place in parameters(game)}
        premises = conjuncts(all_of(ranges(statement), given))
        premises = [part for part in premises if set(free_names(part)) <= set(values)]
        premises = [part for part in premises if not _asks(part, game)]
        narrow = [*matches, *(substitute(part, values) for part in premises)]
        of_parameters = [part for part in narrow if set(free_names(part)) <= fixed]
        others = (p for p in conjuncts(given) if substitute(p, values) not in of_parameters)
        for formula in _formulas(call, function, all_of(*others), holds):
            if not _asks(formula, game) and set(free_names(formula)) <= set(values):
                for domain in ([], of_parameters, narrow):
                    for mended in _mended(_at_position(formula, call, values), function):
                        yield equation(function, mended, all_of(*domain))


def equation(function: GameFunction, formula: Tree, domain: Tree = TRUE) -> Statement:
    """For all the game's positions that meet `domain`."""
    game = function.game
    here = tuple(map(Name, game.position))
    plain = [apply(">=", name, 0) for name in here]
    given = all_of(game.given, *(part for part in conjuncts(domain) if part not in plain))
    variables = tuple(Variable(name, 0, None, False) for name in game.position)
    return Statement(given, apply("==", Call(function, here), formula), variables)


def _written_out(tree: Tree) -> Tree:
    """With the definitions that call a game put in."""
    tree = with_children(tree, _written_out)
    if not isinstance(tree, Call) or tree.function.body is None or tree.function.recursive:
        return tree
    function = tree.function
    body = _written_out(tree.function.body)
    if not any(isinstance(n, Call) and isinstance(n.function, GameFunction) for n in walk(body)):
        return tree
    return substitute(body, dict(zip(function.parameters, tree.args, strict=True)))


def _asks(tree: Tree, game: Game) -> bool:
    return any(isinstance(node, Call) and node.function in game.functions for node in walk(tree))


def _solved_for(call: Call, statement: Statement) -> tuple[Mapping[str, Tree], list[Tree]]:
    """The claim's variables in terms of the position, and what that asks of the position."""
    position = call.function.parameters
    apart = [Name(unused_name(f"_{name}", call)) for name in position]
    values: dict[str, Tree] = {}
    for arg, number in sorted(
        zip(call.args, apart, strict=True), key=lambda p: len(free_names(p[0]))
    ):
        unknown = [name for name in free_names(arg) if name not in values]
        if len(unknown) != 1 or unknown[0] not in statement.names:
            continue
        if (value := solved(substitute(arg, values), unknown[0], number)) is not None:
            values[unknown[0]] = value
    back = {each.name: Name(name) for each, name in zip(apart, position, strict=True)}
    values = {name: substitute(value, back) for name, value in values.items()}
    matches: list[Tree] = [
        apply("==", Name(name), there)
        for name, arg in zip(position, call.args, strict=True)
        if set(free_names(arg)) <= set(values) and (there := substitute(arg, values)) != Name(name)
    ]
    return values, matches


def _at_position(tree: Tree, call: Call, values: Mapping[str, Tree]) -> Tree:
    if tree in call.args and free_names(tree):
        return Name(call.function.parameters[call.args.index(tree)])
    if isinstance(tree, Name | Loop):
        return substitute(tree, values)
    return with_children(tree, lambda part: _at_position(part, call, values))


def _formulas(call: Call, function: GameFunction, given: Tree, holds: Tree) -> Iterator[Tree]:
    if call.function.kind is Kind.INTEGER:
        stand_in = Name(unused_name("value", given, holds))
        for node in walk(_replaced(holds, call, stand_in)):
            if isinstance(node, Apply) and node.op == "==" and stand_in.name in free_names(node):
                left, right = node.args
                value = right if left == stand_in else left if right == stand_in else None
                if value := value or solved(apply("-", left, right), stand_in.name, Number(0)):
                    yield apply("!=", value, 0) if function.kind is Kind.TRUTH else value
    elif function.kind is Kind.TRUTH:
        for claim in (holds, implies(given, holds)):
            yield _replaced(claim, call, TRUE)
            yield negated(_replaced(claim, call, FALSE))


def _mended(formula: Tree, function: GameFunction) -> Iterator[Tree]:
    """A claim's heaps start at 1 unless it says otherwise, so it may be wrong about heap 0."""
    yield formula
    game = function.game
    heaps = [name for place, name in enumerate(game.position) if place not in parameters(game)]
    if len(heaps) == 1:
        end = Truth(game.misere) if function.kind is Kind.TRUTH else Number(int(game.misere))
        yield apply("if", apply("==", Name(heaps[0]), 0), end, formula)


def _replaced(tree: Tree, call: Call, value: Tree) -> Tree:
    """With constant truths worked out."""
    if tree == call:
        return value
    match tree := with_children(tree, lambda part: _replaced(part, call, value)):
        case Apply("not", (inside,)):
            return negated(inside)
        case Apply("==" | "!=" as op, (Truth(truth), other) | (other, Truth(truth))):
            return other if truth == (op == "==") else negated(other)
        case Apply("and", parts):
            return FALSE if FALSE in parts else all_of(*parts)
        case Apply("or", parts):
            return TRUE if TRUE in parts else any_of(*(part for part in parts if part != FALSE))
        case Apply("if", (Truth(truth), then, otherwise)):
            return then if truth else otherwise
    return tree
