// The grid of 25 cards.

import { h, icon } from "./dom.js";
import { change, local, state, t } from "./connection.js";

const SIDE = 5;
const LINE = [...Array(SIDE).keys()];
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const widths = new Map();

// The letter is the row and the number the card in it, as the operatives see the grid.
export function place(card) {
  return String.fromCharCode(65 + Math.floor(card / SIDE)) + ((card % SIDE) + 1);
}

// In ems, so that the style sheet can fit the word to a card of any size.
function width(text) {
  if (!widths.has(text)) {
    const ruler = document.getElementById("ruler");
    ruler.textContent = text;
    widths.set(text, ruler.offsetWidth / parseFloat(getComputedStyle(ruler).fontSize));
    ruler.textContent = "";
  }
  return widths.get(text);
}

export function word(text) {
  const widest = Math.max(1, width(text) / 1.7, ...text.split(/(?<=-)|\s/).map(width));
  return h("span.word", { style: `--width: ${Math.min(widest, 14).toFixed(2)}` }, text);
}

function cardAt(row, column, quarters) {
  return quarters ? cardAt(SIDE - 1 - column, row, quarters - 1) : row * SIDE + column;
}

// `describe(card)` gives { text, identity, covered, seen, next }.
export function board(describe, choose, quarters = 0) {
  const cell = (row, column) => {
    const card = cardAt(row, column, quarters);
    const onkeydown = (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      const [down, across] = STEPS[event.key];
      const [r, c] = [row + down, column + across].map((n) => Math.max(0, Math.min(SIDE - 1, n)));
      const focus = cardAt(r, c, quarters);
      change({ focus });
      document.querySelector(`[data-card="${focus}"]`).focus();
    };
    return h("div", { role: "gridcell" }, face(card, describe(card), choose, onkeydown));
  };
  const rows = LINE.map((row) =>
    h(
      "div",
      { role: "row" },
      LINE.map((column) => cell(row, column)),
    ),
  );
  return h("div.board", { role: "grid", "aria-label": t("board"), "data-key": "board" }, rows);
}

function face(card, { text, identity, covered, seen, next }, choose, onkeydown) {
  const marked = local.chosen === card || state.table.marked.includes(card);
  const label = [
    place(card),
    text || t("empty"),
    identity && t(identity),
    covered && t("covered"),
    seen && t("seen_as", { identity: t(seen) }),
    marked && t("marked"),
  ];
  const looks = { [identity]: identity, covered, marked, next, empty: !text };
  return h(
    "button.card",
    {
      type: "button",
      class: Object.keys(looks)
        .filter((look) => looks[look])
        .join(" "),
      "aria-label": label.filter(Boolean).join(", "),
      "data-card": card,
      tabindex: card === (local.focus ?? 0) ? 0 : -1,
      onclick: () => {
        change({ focus: card });
        choose(card);
      },
      onkeydown,
    },
    h("span.place", {}, place(card)),
    identity && !seen && icon(identity),
    seen && h("span.seen", { class: seen }, icon("eye"), icon(seen)),
    word(text),
  );
}
