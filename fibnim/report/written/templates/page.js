"use strict";
// What every board needs. Every number is a BigInt.
const part = (id) => document.getElementById(id);
const smaller = (a, b) => (a < b ? a : b);
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹", DOUBLE_TAP_MS = 350;

class Refusal extends Error {}

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function shown(value, grouped = true) {
  const text = String(value);
  if (text.length <= 40) return grouped ? value.toLocaleString("en-GB") : text;
  return `${text.slice(0, 10)}…${text.slice(-10)} (${text.length.toLocaleString("en-GB")} places)`;
}

// A comma, space or underscore may only group thousands, so "1 2" is no number.
function readNumber(typed, what, mostPlaces) {
  const text = typed.trim()
    .replace(/[⁰¹²³⁴-⁹]+$/, (raised) => `^${[...raised].map((each) => RAISED.indexOf(each)).join("")}`)
    .normalize("NFKC");
  const found = /^(\d{1,3}(?:[,_ ]\d{3})+|\d+)(?: *(?:\^|\*\*) *(\d+)|(?:\.(\d+))?[eE]\+?(\d+))?$/.exec(text);
  const [, whole, power = "1", decimals = "", tens = "0"] = found ?? [];
  if (!found || decimals.length > Number(tens)) {
    throw new Refusal(`Write ${what} as a whole number, such as 7 or 10^30.`);
  }
  const base = whole.replace(/\D/g, "") + decimals, zeros = Number(tens) - decimals.length;
  const lead = base.replace(/^0+/, "") || "1";
  const places = (Math.log10(Number(`0.${lead.slice(0, 15)}`)) + lead.length) * Number(power) + zeros;
  if (!(places <= mostPlaces + 0.5) || !Number.isSafeInteger(Number(power))) {
    throw new Refusal(`Keep ${what} within ${shown(BigInt(mostPlaces))} places.`);
  }
  return BigInt(base) ** BigInt(power) * 10n ** BigInt(zeros);
}

// Some phones count every tap as a first one, so the time between taps is looked at too.
let lastTap = -Infinity;
function isSecondTap(event) {
  const isSoon = event.timeStamp - lastTap < DOUBLE_TAP_MS;
  if (event.detail === 0) return false;
  lastTap = event.timeStamp;
  return event.detail > 1 || (isSoon && matchMedia("(pointer: coarse)").matches);
}

// `game` has start(), which reads the set-up form; play(text); undo(); and draw(button), where
// button(label, name, action) makes a button for a move. The board always plays what the form shows.
function connect(board, game) {
  const [setup, move] = board.querySelectorAll("form");
  const [box, ...menus] = setup.querySelectorAll("input, select");
  const typed = move.querySelector("input"), undo = move.querySelector(".undo");
  const choices = () => JSON.stringify([box, ...menus].map((each) => each.value));
  let playing, lastStart = box.value;

  function start() {
    game.start();
    [playing, lastStart] = [choices(), box.value];
  }

  function attempt(form, action, isQuiet = false) {
    try {
      action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!isQuiet) complain(form, error.message);
      return false;
    }
    complain(form, "");
    return true;
  }

  function complain(form, message) {
    for (const each of [setup, move]) {
      each.querySelector(".problem").textContent = each === form ? message : "";
      each.querySelector("input").ariaInvalid = each === form && message !== "";
    }
    if (message) form.querySelector(".problem").scrollIntoView({ block: "nearest" });
  }

  function draw() {
    const focused = document.activeElement;
    game.draw((label, name, action) => element("button", {
      type: "button", textContent: label, ariaLabel: name,
      onclick: (event) => {
        if (playing !== choices()) follow();
        else if (!isSecondTap(event)) inPlay(action);
      },
    }));
    // The keyboard must not lose its place when the control that it was on goes away.
    if (!focused.isConnected || focused.disabled) {
      const next = focused === undo ? typed : move.querySelector(".options").firstChild;
      (next ?? setup.querySelector(".new")).focus({ preventScroll: true });
    }
  }

  function follow(isQuiet = false) {
    if (playing !== choices() && attempt(setup, start, isQuiet)) draw();
    return playing === choices();
  }

  function inPlay(action) {
    if (follow() && attempt(move, action)) {
      typed.value = "";
      draw();
    }
  }

  // A menu takes effect even if the box cannot be read, which then gets its last number back.
  function followMenus() {
    if (!follow(true)) {
      box.value = lastStart;
      follow();
    }
  }

  const newGame = () => attempt(setup, start) && draw();
  setup.onsubmit = (event) => { event.preventDefault(); newGame(); };
  move.onsubmit = (event) => { event.preventDefault(); inPlay(() => game.play(typed.value)); };
  move.querySelector(".play").onclick = (event) => { if (isSecondTap(event)) event.preventDefault(); };
  box.oninput = () => follow(true);
  box.onchange = () => { follow(); };
  for (const menu of menus) menu.onchange = followMenus;
  for (const button of setup.querySelectorAll("[data-heap]")) {
    button.onclick = () => { box.value = button.dataset.heap; newGame(); };
  }
  undo.onclick = () => inPlay(game.undo);
  board.querySelector("details").ontoggle = () => playing && draw();
  // Going Back, a browser fills in the form after this script has run.
  addEventListener("pageshow", () => setTimeout(followMenus));
  newGame();
  board.hidden = false;
  const notice = board.previousElementSibling;
  notice.classList.add("on-paper");
  notice.textContent = "The web page of this report has a game here.";
}
