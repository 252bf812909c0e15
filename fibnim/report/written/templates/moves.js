// A game's options, from its moves. An option is a list of positions, to be played side by side.
const WIDEST = 1n << 22n, DIVISORS = [2n, 3n, 4n, 5n, 6n];

function movesOf(rules, build) {
  const names = rules.position, within = build(rules.within), measure = rules.measure.map(build);
  const moves = rules.moves.map(({ clauses, parts }) => ({
    clauses: clauses.map(([name, ...trees]) => [name, ...trees.map(build)]),
    parts: parts.map((each) => each.map(build)),
  }));
  const isPosition = (position) => within(named(names, position)) === 1n;
  const sizeOf = (position) => measure.map((each) => each(named(names, position)));

  // Calls `visit` until it is true. `choose(low, high)` gives the values of a loop to try.
  function walk(position, choose, visit, isLenient = false) {
    const values = named(names, position);
    function from(move, at) {
      spend();
      if (at === move.clauses.length) return visit(move.parts.map((each) => each.map((x) => x(values))));
      const [name, first, second] = move.clauses[at];
      if (name === null) return first(values) && from(move, at + 1);
      for (values[name] of choose(first(values), second(values))) {
        try {
          if (from(move, at + 1)) return true;
        } catch (error) {
          if (!(isLenient && error instanceof NoValue)) throw error;
        }
      }
      return false;
    }
    return moves.some((move) => from(move, 0));
  }

  function* span(low, high) {
    for (; low < high; low++) yield low;
  }

  function requireMove(position, option) {
    const before = sizeOf(position);
    for (const each of option) {
      const after = isPosition(each) ? sizeOf(each) : before;
      const at = after.findIndex((size, place) => size !== before[place]);
      if (!(after[at] < before[at])) {
        throw new Refusal(`The rules are faulty here: they move from ${position.join(", ")} to ${each.join(", ")}.`);
      }
    }
    return option;
  }

  function all(position) {
    const options = [];
    walk(position, span, (option) => void options.push(option));
    return options;
  }

  // The first option that is `wanted`, or null if there is none. A loop may be vast, so its ends are
  // tried first, with the values that would lead to `hints`, and then ever more around those.
  function find(position, wanted, hints = [], widest = WIDEST) {
    const near = [...new Set([...hints, ...hints.flatMap((hint) => position.map((x) => x - hint))])];
    const divisors = [...DIVISORS, ...position.filter(Boolean)];
    const further = [...near, ...[...near, ...position].flatMap((each) => divisors.map((x) => each / x))];
    const rounds = hints.length ? [[hints, 0n], [near, 0n]] : [];
    for (let width = 1n; width <= widest; width *= 4n) rounds.push([hints.length ? further : [], width]);
    for (const [centres, width] of rounds) {
      let found = null, isWhole = true;
      function* choose(low, high) {
        if (high - low <= 2n * width) return yield* span(low, high);
        isWhole = false;
        yield* span(low, low + width);
        const reach = smaller(width, 64n), around = centres.flatMap((x) => [...span(x - reach, x + reach + 1n)]);
        spend(around.length);
        yield* new Set(around.filter((x) => low + width <= x && x < high - width));
        yield* span(high - width, high);
      }
      walk(position, choose, (option) => wanted(option) && (found = option), true);
      if (found) return requireMove(position, found);
      if (isWhole) return null;
    }
    return spend(Infinity);
  }

  return { isPosition, all, find, requireMove };
}
