// A board for each of the report's games. What is played is a sum: a list of positions.
const LISTING_STEPS = 30_000, MOST_OPTIONS = 40, SOME_OPTIONS = 8;

function gameOf(board) {
  const rules = JSON.parse(board.dataset.rules), build = interpreter(rules.definitions);
  const moves = movesOf(rules, build), strategy = strategyOf(rules, moves, build);
  const find = (selector) => board.querySelector(selector), width = rules.position.length;
  // Each turn is a sum with the reader to move, or the end, and what led to it.
  let turns;

  function within(steps, work) {
    stepsLeft = steps;
    try {
      return work();
    } catch (error) {
      if (error instanceof RangeError) spend(Infinity);
      throw error;
    }
  }

  function text(sum) {
    const each = (position) => position.map((number) => shown(number, false)).join(", ");
    return sum.map((position) => (width > 1 ? `(${each(position)})` : each(position))).join(" + ") || "nothing";
  }

  const anyOption = (position) => moves.find(position, () => true);
  // An empty heap that a split leaves is not worth showing.
  const tidy = (sum) => sum.filter((each) => !rules.splits || each.some(Boolean) || anyOption(each));
  const after = (sum, { place, option }) => tidy(replaced(sum, place, option));
  const key = (sum) => sum.map(String).sort().join(";");

  function read(typed, what) {
    if (typed.trim().toLowerCase() === "nothing") return [];
    const sum = (rules.splits ? typed.split(/(?<![eE])\+/) : [typed]).map((each) => {
      const numbers = width > 1 ? each.replace(/^\s*\(|\)\s*$/g, "").split(",") : [each];
      if (numbers.length !== width) throw new Refusal(`Write ${what} as ${width} numbers with commas between.`);
      return numbers.map((number) => readNumber(number, width > 1 ? "each number" : what, rules.most_places));
    });
    const other = sum.find((each) => !moves.isPosition(each));
    if (other) throw new Refusal(`${text([other])} is not a position of this game.`);
    return tidy(sum);
  }

  function someMove(sum) {
    for (const [place, position] of sum.entries()) {
      const option = anyOption(position);
      if (option) return { place, option };
    }
    return null;
  }

  const turn = (sum, story) => ({ sum, story, isOver: !someMove(sum), hasWon: rules.misere });

  function answer(sum, story) {
    const some = someMove(sum);
    if (!some) return { sum, story, isOver: true, hasWon: !rules.misere };
    const next = after(sum, strategy.winning(sum) ?? some);
    return turn(next, `${story} The page moved to ${text(next)}.`);
  }

  function start() {
    const sum = read(find(".setup input").value, "the position");
    const sizes = rules.misere && rules.splits ? [sum.flat().reduce((x, y) => x + y, 0n)] : sum.flat();
    if (rules.largest !== null && sizes.some((size) => size > rules.largest)) {
      throw new Refusal(`This page solves the game from its rules only up to ${rules.largest}.`);
    }
    strategy.value(sum);
    const story = `The game starts at ${text(sum)}.`;
    turns = [find("select").value === "you" ? turn(sum, story) : answer(sum, story)];
  }

  const moveTo = (sum) => turns.push(answer(sum, `You moved to ${text(sum)}.`));

  // What is left of `whole` without `some`, or null if it does not have them all.
  function without(whole, some) {
    const rest = [...whole];
    for (const each of some) {
      const place = rest.findIndex((other) => String(other) === String(each));
      if (place < 0) return null;
      rest.splice(place, 1);
    }
    return rest;
  }

  function play(typed) {
    const { sum } = turns.at(-1), target = read(typed, "the position that you move to");
    const leadsThere = (position, place) => {
      const left = without(target, replaced(sum, place, []));
      return left && moves.find(position, (option) => key(tidy(option)) === key(left), left.flat());
    };
    let complaint = "No move goes";
    try {
      if (within(MOST_STEPS / 20, () => sum.some(leadsThere))) complaint = null;
    } catch (error) {
      if (!(error instanceof OutOfSteps)) throw error;
      complaint = "The page finds no move";
    }
    if (complaint) throw new Refusal(`${complaint} from ${text(sum)} to ${text(target)}.`);
    within(MOST_STEPS, () => moveTo(target));
  }

  // Every option if there are few, and otherwise some.
  function listed(sum) {
    const options = new Map();
    let isWhole = true;
    for (const [place, position] of sum.entries()) {
      const add = (option) => {
        const next = after(sum, { place, option });
        if (!options.has(key(next))) options.set(key(next), next);
        return options.size > MOST_OPTIONS;
      };
      try {
        if (within(LISTING_STEPS, () => moves.find(position, add))) isWhole = false;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        isWhole = false;
      }
    }
    const order = (one, other) => {
      const [x, y] = [one.flat(), other.flat()], at = x.findIndex((number, place) => number !== y[place]);
      return x.length - y.length || (x[at] > y[at] ? -1 : 1);
    };
    const all = [...options.values()].sort(order);
    return { options: isWhole ? all : all.slice(0, SOME_OPTIONS), isWhole };
  }

  function hint({ sum, isOver }) {
    if (isOver) return { words: "The game is over." };
    try {
      const move = within(MOST_STEPS, () => strategy.winning(sum)), next = move && after(sum, move);
      return move ? { words: `Moving to ${text(next)} wins.`, next } : { words: "This is a P-position: no move wins." };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { words: error.message };
    }
  }

  function draw(button) {
    const now = turns.at(-1), { options, isWhole } = listed(now.sum);
    const { words, next } = find("details").open ? hint(now) : { words: "" };
    // Nobody could type a long winning move, so the open hint offers it.
    if (next && !options.some((each) => key(each) === key(next))) options.push(next);
    board.dataset.sum = JSON.stringify(now.sum.map((position) => position.map(String)));
    find(".status").textContent = now.story + (now.isOver
      ? ` No move is left. ${now.hasWon ? "You win." : "The page wins."}`
      : isWhole ? " Choose where to move." : " Here are some of your moves; type any other.");
    find(".hint").textContent = words;
    find(".options").replaceChildren(...options.map((sum) =>
      button(text(sum), `Move to ${text(sum)}`, () => within(MOST_STEPS, () => moveTo(sum)))));
    find(".row input").disabled = find(".play").disabled = now.isOver;
    find(".undo").disabled = turns.length === 1;
  }

  return {
    start: () => within(MOST_STEPS, start),
    play: (typed) => within(MOST_STEPS, () => play(typed)),
    undo: () => turns.length > 1 && turns.pop(),
    draw,
  };
}

for (const board of document.querySelectorAll(".game")) connect(board, gameOf(board));
