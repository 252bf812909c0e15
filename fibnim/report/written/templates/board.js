// Fibonacci Nim at each of the report's factors. The digits come from the report's recurrences.
const RECURRENCES = JSON.parse(part("board").dataset.recurrences);
const MOST_PLACES = Number(part("board").dataset.mostPlaces);
const MOST_WORK = 1e10, MOST_COUNTERS = 100n, MOST_BUTTONS = 20n, MOST_TERMS = 8;

function rulesOf({ factor, lag, start, digits }, misere) {
  const [p, q = 1n] = factor.split("/").map(BigInt);
  const reply = (take) => (p * take) / q;
  // A very large factor starts later than the report lists, and the definition bridges that.
  const opening = digits.map(BigInt);
  for (let source = 0; opening.length < start; ) {
    while (reply(opening[source]) < opening.at(-1)) source++;
    opening.push(opening.at(-1) + opening[source]);
  }

  // Largest term first. The recurrence runs both ways, so only the last `lag` digits are held.
  function numeral(heap) {
    const early = opening.length, late = new Array(lag);
    const digit = (k) => (k < early ? opening[k] : late[k % lag]);
    const last = early + MOST_WORK / (String(heap).length + 1000);
    let k = 0;
    while (digit(k) <= heap) {
      if (++k > last) throw new Refusal(`That heap is too large to play here at factor ${factor}.`);
      if (k >= early) late[k % lag] = digit(k - 1) + digit(k - lag);
    }
    const terms = [];
    for (; heap > 0n; k--) {
      const term = digit(k);
      if (term <= heap) { terms.push(term); heap -= term; }
      if (k - lag >= early) late[k % lag] = lag === 1 ? term / 2n : term - digit(k - 1);
    }
    return terms;
  }

  // A take wins if it is the sum of the smallest few terms, and its reply is below the next term.
  // Misère play is normal play with one counter fewer.
  function position(heap, cap) {
    const terms = numeral(misere && heap > 0n ? heap - 1n : heap), winning = [];
    for (let place = terms.length - 1, take = 0n; place >= 0; place--) {
      take += terms[place];
      if (take > cap) break;
      if (place === 0 || reply(take) < terms[place - 1]) winning.push(take);
    }
    return { heap, cap: smaller(cap, heap), terms, winning };
  }

  return { misere, position, after: (from, take) => position(from.heap - take, reply(take)) };
}

// Each turn is a position with the reader to move, or the end, and what led to it.
let rules, turns;

function answer(from, story) {
  if (from.heap === 0n) return { ...from, story, won: !rules.misere };
  const take = from.winning.at(-1) ?? 1n;
  const next = rules.after(from, take);
  return { ...next, story: `${story} The page took ${shown(take)}.`, won: rules.misere };
}

function newGame() {
  const heap = readNumber(part("heap").value, "the heap", MOST_PLACES);
  if (heap < 2n) throw new Refusal("The opener may not take everything, so start from 2 or more.");
  const recurrence = RECURRENCES[part("factor").selectedIndex];
  const chosen = rulesOf(recurrence, part("ending").value === "misere");
  const opening = chosen.position(heap, heap - 1n);
  const story = `${chosen.misere ? "Misère" : "Normal"} play at factor ${recurrence.factor}.`;
  const times = recurrence.factor === "1" ? "" : `${recurrence.factor} times `;
  part("rule").textContent = "The opener may take any number but all. After that, take at most "
    + `${times}what was just taken. Whoever takes the last counter ${chosen.misere ? "loses" : "wins"}.`;
  rules = chosen;
  turns = [part("opener").value === "you" ? { ...opening, story } : answer(opening, story)];
}

function play(take) {
  const now = turns.at(-1);
  if (now.heap === 0n) throw new Refusal("The game is over.");
  if (take < 1n || take > now.cap) throw new Refusal(`Take ${span(now.cap)}.`);
  turns.push(answer(rules.after(now, take), `You took ${shown(take)}.`));
}

const span = (cap) => (cap === 1n ? "1" : `from 1 to ${shown(cap)}`);

function hint({ heap, terms, winning }) {
  if (heap === 0n) return "The game is over.";
  if (!terms.length) return "Only the last counter is left, and you must take it.";
  const last = terms.slice(-MOST_TERMS).map(shown), least = last.at(-1);
  const sum = `${terms.length > MOST_TERMS ? "… + " : ""}${last.join(" + ")}`;
  const numeral = rules.misere
    ? `Leave one counter aside: the numeral of ${shown(heap - 1n)} is ${sum}.`
    : `The numeral of ${shown(heap)} is ${sum}.`;
  return winning.length
    ? `${numeral} Taking its smallest term, ${least}, wins.`
    : `${numeral} Its smallest term, ${least}, is more than you may take, so no move wins.`;
}

function draw(button) {
  const now = turns.at(-1), over = now.heap === 0n;
  const upTo = (count) => Array.from({ length: Number(count) }, (_, at) => BigInt(at + 1));
  Object.assign(part("board").dataset, { heap: now.heap, cap: now.cap });
  part("status").textContent = over
    ? `${now.story} ${now.won ? "You win." : "The page wins."}`
    : `${now.story} The heap is ${shown(now.heap)}, and you may take ${span(now.cap)}.`;
  part("hint").textContent = hint(now);
  part("counters").replaceChildren(
    ...upTo(now.heap <= MOST_COUNTERS ? now.heap : 0).map((at) =>
      element("i", { className: at <= now.cap ? "within" : "" })),
  );
  const takes = upTo(smaller(now.cap, MOST_BUTTONS));
  // Nobody could type a long winning take, so the open hint offers it.
  if (part("hints").open && now.winning[0] > MOST_BUTTONS) takes.push(now.winning[0]);
  part("takes").replaceChildren(
    ...takes.map((take) => button(shown(take), `Take ${shown(take)}`, () => play(take))),
  );
  part("take").disabled = part("play").disabled = over;
  part("undo").disabled = turns.length === 1;
}

connect(part("board"), {
  start: newGame,
  play: (text) => play(readNumber(text, "your take", MOST_PLACES)),
  undo: () => turns.length > 1 && turns.pop(),
  draw,
});
