// Under the grid: captions, the open question, and the buttons that stand in for speech.

import { button, form, h, icon } from "./dom.js";
import { change, local, page, state, t, tap } from "./link.js";

// For this long after a tap on a card or a move, the second half of a double tap cannot land on a button.
const DOUBLE_TAP_MS = 400;
// A longer caption is set smaller, so that it does not cover the cards.
const LONG_CAPTION = 90;
let settling;

export function talk(...offers) {
  const { heard, said, prompt, answers, beat } = state.table;
  const underWay = answers.length === 1 && answers[0] === "no";
  const caption = said.includes(prompt) ? said : prompt;
  const captionLook = { "aria-live": "polite", class: caption.length > LONG_CAPTION ? "long" : "" };
  const actionsLook = { class: local.justTapped ? "settling" : "", onclick: settle };
  const answer = (name) => {
    const look = underWay ? "stop" : name === "yes" ? "main" : "";
    // Beside "foul" and "allow it", a bare "no" would not say what it refuses.
    const label = underWay ? "call_off" : name === "no" && answers.includes("allow") ? "misheard" : name;
    return button(t(label), () => tap(name, { text: prompt }), look);
  };
  return h(
    "section.talk",
    { class: prompt ? "asking" : "", "aria-label": t("referee") },
    h(
      "div.captions",
      {},
      h("p.said", captionLook, icon("speaker"), h("span", {}, unbroken(caption))),
      heard && h("p.heard", {}, icon("microphone"), h("span", {}, t("heard", { text: heard }))),
    ),
    h("div.actions", actionsLook, answers.length ? answers.map(answer) : offers),
    beat && h("div.beat", { style: `--seconds: ${beat}s`, "data-key": prompt }),
  );
}

// A sign that follows a space must not start a line.
function unbroken(text) {
  return text.replace(/ (?=[?!:;])/g, "\u00a0");
}

function settle() {
  change({ justTapped: true });
  clearTimeout(settling);
  settling = setTimeout(change, DOUBLE_TAP_MS, { justTapped: false });
}

// A tap only marks a card. Touching it takes a second button, away from the grid.
export function choose(card) {
  const { offers, covered } = state.table.game;
  if (covered[card] || !(offers.includes("touch") || offers.includes("cover"))) return;
  local.chosen = card;
  settle();
  // A spymaster's stray finger must not point the table at a card.
  if (page !== "key" && offers.includes("touch")) tap("point", { card });
}

export function moves(key) {
  const { offers, words, team, winner, clue, cover_refused, key_shown } = state.table.game;
  const move = (name, look) => offers.includes(name) && button(t(name), () => tap(name), look);
  if (winner) return [!key_shown && move("show_key"), button(t("new_game"), () => tap("new_game"), "main")];
  const intent = offers.includes("cover") ? "cover" : "touch";
  const card = local.chosen;
  const confirm = () => {
    change({ chosen: null });
    tap(intent, { card });
  };
  // A refused cover tells the table something, so a slip of the finger on the key must not ask for one.
  const mayName = intent === "touch" || (key ? key.identities[card] === team : !cover_refused);
  return [
    card !== null && mayName && button(t(`${intent}_card`, { word: words[card].toUpperCase() }), confirm, "main"),
    move("pass"),
    clue && move("foul", "quiet"),
    intent === "cover" && button(t("cover_any"), () => tap("cover_any")),
    move("no_cover"),
  ];
}

export function hints() {
  const send = async ({ text }, element) => (await tap("say", { text })) && element.reset();
  const field = { name: "text", required: true, maxlength: 200, "aria-label": t("type"), placeholder: t("type") };
  return h(
    "section.panel.hints",
    {},
    h("h2", {}, t("hints")),
    h(
      "ul",
      {},
      state.table.hints.map((hint) => h("li", {}, t("quoted", { text: hint }))),
    ),
    form("line typed", send, h("input", field), h("button", {}, t("send"))),
  );
}
