// The claim language, as the interpreter reads it. A truth is 1n or 0n.
const MOST_STEPS = 20_000_000, MOST_BITS = 20_000n;
let stepsLeft = 0;

class OutOfSteps extends Refusal {}
// A value that there is not, or that is too large to hold.
class NoValue extends Refusal {}

function spend(steps = 1) {
  if ((stepsLeft -= steps) < 0) throw new OutOfSteps("That is too much work for this page; use smaller numbers.");
}

function need(holds) {
  if (!holds) throw new NoValue("The rules have no value there, or one too large for this page.");
}

const truth = (holds) => (holds ? 1n : 0n);
const absolute = (x) => (x < 0n ? -x : x);
const bits = (x) => BigInt(x.toString(16).length * 4);

function remainder(x, y) {
  need(y !== 0n);
  return ((x % y) + y) % y;
}

const quotient = (x, y) => (x - remainder(x, y)) / y;

function power(base, exponent) {
  need(exponent >= 0n);
  if (absolute(base) <= 1n) return base ** smaller(exponent, 2n + (exponent % 2n));
  need(exponent * BigInt(base.toString(2).length - 1) <= MOST_BITS);
  spend(Number(exponent >> 5n));
  return base ** exponent;
}

function isqrt(x) {
  need(x >= 0n);
  let root = 1n << (bits(x) / 2n);
  while (root * root > x) root = (root + x / root) / 2n;
  return root;
}

function fib(index) {
  need(index >= 0n && index <= MOST_BITS);
  spend(Number(index));
  let [value, next] = [0n, 1n];
  for (; index > 0n; index--) [value, next] = [next, value + next];
  return value;
}

function gcd(x, y) {
  while (y !== 0n) [x, y] = [y, x % y];
  return absolute(x);
}

const floorPhi = (n) => (n >= 0n ? (n + isqrt(5n * n * n)) / 2n : -floorPhi(-n) - 1n);

const OPERATORS = {
  "+": (x, y) => x + y, "-": (x, y) => x - y, "*": (x, y) => x * y, neg: (x) => -x,
  "//": quotient, "%": remainder, "**": power, not: (x) => truth(!x),
  "==": (x, y) => truth(x === y), "!=": (x, y) => truth(x !== y),
  "<": (x, y) => truth(x < y), "<=": (x, y) => truth(x <= y),
  ">": (x, y) => truth(x > y), ">=": (x, y) => truth(x >= y),
  "&": (x, y) => x & y, "|": (x, y) => x | y, xor: (x, y) => x ^ y,
  "<<": (x, y) => x * power(2n, y), ">>": (x, y) => (need(y >= 0n), x >> smaller(y, bits(x))),
  min: smaller, max: (x, y) => (x > y ? x : y), abs: absolute, floor: (x) => x,
  gcd, isqrt, fib, floor_phi: floorPhi,
};

// Greedy numerals in the place values that start with `first` and go on by `recurrence`.
function numerationOf({ first, recurrence }) {
  const places = first.map(BigInt), weights = recurrence.map(BigInt);

  function place(index) {
    need(index >= 0 && index <= MOST_BITS);
    while (places.length <= index) {
      places.push(weights.reduce((sum, weight, back) => sum + weight * places.at(-1 - back), 0n));
    }
    return places[index];
  }

  // Most significant first. That of 0 is empty.
  function figures(number) {
    need(number >= 0n);
    let length = 0;
    while (place(length) <= number) length++;
    spend(length);
    return Array.from({ length }, (_, at) => {
      const figure = number / places[length - 1 - at];
      number %= places[length - 1 - at];
      return Number(figure);
    });
  }

  const value = (word) => word.reduce((sum, each, at) => sum + BigInt(each) * place(word.length - 1 - at), 0n);
  // The index of each term, the smallest first.
  const indices = (n) => figures(n).reverse().flatMap((figure, index) => Array(figure).fill(index));
  const term = (n, at) => place(indices(n).at(Number(at)) ?? -1);
  const tails = (n) => { let sum = 0n; return indices(n).map((index) => (sum += place(index))); };
  const functions = {
    digit: (k) => place(Number(k)),
    is_digit: (n) => truth(n > 0n && indices(n).length === 1),
    index: (n) => (need(functions.is_digit(n)), BigInt(indices(n)[0])),
    smallest: (n) => term(n, 0), largest: (n) => term(n, -1), term: (n, at) => (need(at >= 0n), term(n, at)),
    terms: (n) => BigInt(indices(n).length),
    has_term: (n, d) => truth(indices(n).some((index) => place(index) === d)),
    is_tail: (take, n) => truth([0n, ...tails(n)].includes(take)),
    shift: (n) => value([...figures(n), 0]),
  };
  return { figures, value, functions };
}

// `definitions` are called by their places. It gives a function from a tree to its evaluator.
function interpreter(definitions) {
  const bodies = [], known = definitions.map(() => new Map());

  function call(place, values) {
    const key = values.join(), { parameters, body } = definitions[place];
    if (!known[place].has(key)) {
      spend(10);
      bodies[place] ??= build(body);
      known[place].set(key, bodies[place](named(parameters, values)));
    }
    return known[place].get(key);
  }

  function loop(op, name, low, high, test, body) {
    return (outer) => {
      const inner = { ...outer }, end = high?.(outer);
      let found = { all: 1n, any: 0n, sum: 0n }[op];
      for (inner[name] = low(outer); !high || inner[name] < end; inner[name]++) {
        spend();
        if (!test(inner)) continue;
        const value = body(inner);
        if (op === "all" || op === "any") { if (value !== found) return value; }
        else if (op === "sum") found += value;
        else if (!high) { if (value) return inner[name]; }
        else found = OPERATORS[op](found ?? value, value);
      }
      need(found !== undefined);
      return found;
    };
  }

  function build(tree) {
    if (typeof tree === "string") {
      const constant = BigInt(tree);
      return () => constant;
    }
    const [op, ...rest] = tree, [head, ...tail] = rest;
    if (op === "name") return (values) => values[head];
    if (op === "loop") return loop(head, tail[0], ...tail.slice(1).map((each) => each && build(each)));
    if (op === "call") return applied((...values) => call(head, values), tail.map(build));
    if (op === "numerals") return applied(numerationOf(head).functions[tail[0]], tail.slice(1).map(build));
    if (op === "matches") {
      const { figures } = numerationOf(head), pattern = new RegExp(`^(?:${tail[0]})$`);
      const text = (n) => figures(n).map((figure) => figure.toString(16)).join("");
      return applied((n) => truth(pattern.test(text(n))), [build(tail[1])]);
    }
    const args = rest.map(build);
    if (op === "and") return (values) => truth(args.every((arg) => arg(values)));
    if (op === "or") return (values) => truth(args.some((arg) => arg(values)));
    if (op === "if") return (values) => (args[0](values) ? args[1](values) : args[2](values));
    return applied(OPERATORS[op], args);
  }

  function applied(act, args) {
    const [left, right] = args;
    if (args.length === 2) return (values) => act(left(values), right(values));
    return (values) => act(...args.map((arg) => arg(values)));
  }

  return build;
}

// Names come with a mark in front, so none of them is one that every object has.
const named = (names, values) => Object.fromEntries(names.map((name, at) => [name, values[at]]));
