// Perfect play. Values come from the proved solution, or else from the rules; a sum's is their
// exclusive or. Where no move splits, only whether a value is 0 matters.
const SPARE_PLACES = 24;

// `rows[state]` maps a column of figures, as a number in base `radix`, to the next state.
function automatonOf({ radix, rows, accepting }, numeration) {
  function word(numbers, spare) {
    const numerals = numbers.map(numeration.figures);
    const length = Math.max(...numerals.map((each) => each.length)) + spare;
    return Array.from({ length }, (_, at) =>
      numerals.reduce((letter, each, track) => letter + (each.at(at - length) ?? 0) * radix ** track, 0));
  }

  const accepts = (numbers) =>
    accepting.includes(word(numbers, 0).reduce((state, letter) => rows[state]?.[letter], 0));

  // `count` more numbers that it accepts after these, or null.
  function complete(numbers, count) {
    const columns = radix ** numbers.length;
    let runs = new Map([[0, null]]);
    for (const letter of word(numbers, SPARE_PLACES)) {
      const later = new Map();
      for (const [state, before] of runs) {
        for (let rest = 0; rest < radix ** count; rest++) {
          const next = rows[state][letter + rest * columns];
          if (next !== undefined && !later.has(next)) later.set(next, { rest, before });
        }
      }
      runs = later;
    }
    const end = accepting.find((state) => runs.has(state)), letters = [];
    if (end === undefined) return null;
    for (let run = runs.get(end); run; run = run.before) letters.push(run.rest);
    letters.reverse();
    return Array.from({ length: count }, (_, track) =>
      numeration.value(letters.map((letter) => Math.floor(letter / radix ** track) % radix)));
  }

  return { accepts, complete };
}

// The least value that no option has, with no recursion, since play may be long.
function byRules(optionsOf, valueOf, stuck) {
  const known = new Map(), key = (each) => each.join(";");
  return (start, proved = () => undefined) => {
    const lookUp = (each) => known.get(key(each)) ?? proved(each);
    const waiting = [{ at: start }], open = new Set();
    while (waiting.length) {
      const frame = waiting.at(-1);
      if (lookUp(frame.at) !== undefined) { waiting.pop(); continue; }
      if (!frame.options) {
        if (open.has(key(frame.at))) throw new Refusal("The rules are faulty here: play need not end.");
        open.add(key(frame.at));
        frame.options = optionsOf(frame.at);
        frame.seen = new Set(frame.options.length ? [] : stuck);
      }
      while (frame.options.length) {
        const values = frame.options.at(-1).map(lookUp), missing = values.indexOf(undefined);
        if (missing >= 0) { waiting.push({ at: frame.options.at(-1)[missing] }); break; }
        frame.seen.add(valueOf(values));
        frame.options.pop();
      }
      if (frame.options.length) continue;
      let least = 0n;
      while (frame.seen.has(least)) least++;
      known.set(key(frame.at), least);
    }
    return lookUp(start);
  };
}

const exclusiveOr = (values) => values.reduce((sum, each) => sum ^ each, 0n);
const replaced = (sum, place, option) => [...sum.slice(0, place), ...option, ...sum.slice(place + 1)];

// In misère play a sum is no exclusive or, so whole sums are searched.
function misereSums(moves) {
  const listed = new Map();
  function of(position) {
    if (!listed.has(String(position))) {
      listed.set(String(position), moves.all(position).map((each) => moves.requireMove(position, each)));
    }
    return listed.get(String(position));
  }
  const live = (sum) => sum.filter((each) => of(each).length).sort();
  const after = (sum) => sum.flatMap((position, place) => of(position).map((option) => ({ place, option })));
  const optionsOf = (sum) => after(sum).map(({ place, option }) => (spend(8), [live(replaced(sum, place, option))]));
  const solve = byRules(optionsOf, exclusiveOr, [0n]), value = (sum) => solve(live(sum));
  const winning = (sum) => after(sum).find(({ place, option }) => !value(replaced(sum, place, option))) ?? null;
  return { value, winning };
}

// `value(position)` is undefined where the solution says nothing. `hints` help to find a move.
function solutionOf({ position: names, solution }, build) {
  if (solution?.kind === "period") {
    const values = solution.values.split(","), period = BigInt(solution.period), rise = BigInt(solution.rise);
    const preperiod = BigInt(values.length) - period;
    return {
      value([heap]) {
        const turns = heap < preperiod ? 0n : (heap - preperiod) / period;
        return BigInt(values[Number(heap - turns * period)]) + turns * rise;
      },
    };
  }
  if (solution?.kind === "automaton") {
    const numeration = numerationOf(solution.numeration);
    const [lost, values, answers] = [solution.lost, solution.grundy, solution.winning_moves]
      .map((each) => each && automatonOf(each, numeration));
    return {
      value: (position) => (lost ? truth(!lost.accepts(position)) : values.complete(position, 1)?.[0]),
      answer: (position) => answers?.complete(position, position.length),
    };
  }
  if (solution?.kind === "formula") {
    const [covers, formula, ...terms] = [solution.covers, solution.formula, ...solution.terms].map(build);
    function termAt(position, term) {
      try {
        return [term(named(names, position))];
      } catch (error) {
        if (error instanceof NoValue) return [];
        throw error;
      }
    }
    return {
      value: (position) => (covers(named(names, position)) ? formula(named(names, position)) : undefined),
      hints: (position) => terms.flatMap((term) => termAt(position, term)),
    };
  }
  return { value: () => undefined };
}

// value(sum) is 0 where the mover loses. winning(sum) is a part's place and its option, or null.
function strategyOf(rules, moves, build) {
  if (rules.misere && rules.splits) return misereSums(moves);
  const solution = solutionOf(rules, build), empty = truth(rules.misere);
  const total = (values) => (values.length ? exclusiveOr(values) : empty);
  function optionsOf(position) {
    if (!moves.isPosition(position)) throw new Refusal(`The rules are faulty here: they move to ${position.join(", ")}.`);
    return moves.all(position);
  }
  const solve = byRules(optionsOf, total, rules.misere ? [0n] : []);
  const one = (position) => solution.value(position) ?? solve(position, solution.value);
  const value = (sum) => total(sum.map(one));

  // Where values rise with the heap, the heap that has the wanted value is found by halving.
  function nearest([heap], wanted) {
    let [low, high] = [0n, heap];
    while (high - low > 1n) {
      const middle = (low + high) / 2n;
      if (solution.value([middle]) < wanted) low = middle; else high = middle;
    }
    return high;
  }

  function winning(sum) {
    const whole = value(sum);
    if (!whole) return null;
    const place = sum.findIndex((each) => (one(each) ^ whole) < one(each));
    if (place < 0) return null;
    const position = sum[place], wanted = one(position) ^ whole, answer = solution.answer?.(position);
    if (answer) return { place, option: [answer] };
    const hints = solution.hints?.(position) ?? [];
    if (rules.solution && wanted && position.length === 1) hints.push(nearest(position, wanted));
    const isWanted = (option) => option.every(moves.isPosition) && value(option) === wanted;
    const option = moves.find(position, isWanted, hints);
    return option && { place, option };
  }

  return { value, winning };
}
