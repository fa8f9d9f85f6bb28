// Under the grid: captions, the open question, and the buttons that stand in for speech.

import { confirmFirst } from "./dialogs.js";
import { button, form, h, icon } from "./dom.js";
import { change, local, page, settle, state, t, tap } from "./connection.js";

// A longer caption is set smaller, so that it does not cover the cards.
const LONG_CAPTION = 90;

export function talk(...offers) {
  const { heard, said, prompt, beat } = state.table;
  // Whether the spymasters are the same is for the table to say.
  const answers = state.room.asking_aloud && !state.you.for_table ? [] : state.table.answers;
  const underWay = answers.length === 1 && answers[0] === "no";
  // A question stays open while the referee answers other things.
  const spoken = said.includes(prompt) ? [said] : [said, prompt].filter(Boolean);
  const captionLook = { "aria-live": "polite", class: spoken.join("").length > LONG_CAPTION ? "long" : "" };
  const lines = spoken.map((text) => h("span", {}, unbroken(text)));
  const actionsLook = { class: local.settling ? "settling" : "", onclick: () => settle("actions") };
  const answer = (name) => {
    const look = underWay ? "stop" : name === "yes" ? "main" : "";
    // Beside "foul" and "allow it", a bare "no" would not say what it refuses.
    const label = underWay ? "call_off" : name === "no" && answers.includes("allow") ? "misheard" : name;
    return button(t(label), () => tap(name, name === "yes" ? { text: prompt } : {}), look);
  };
  return h(
    "section.talk",
    { class: prompt ? "asking" : "", "aria-label": t("referee") },
    h(
      "div.captions",
      {},
      h("p.said", captionLook, icon("speaker"), h("span.lines", {}, lines)),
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

// A tap only marks a card. Touching it takes a second button, away from the grid.
export function choose(card) {
  const { offers, covered } = state.table.game;
  if (covered[card] || !(offers.includes("touch") || offers.includes("cover"))) return;
  local.chosen = card;
  settle("actions");
  // A spymaster's stray finger must not point the table at a card.
  if (page !== "key" && offers.includes("touch")) tap("point", { card });
}

export function moves(key) {
  const { offers, words, team, winner, clue, cover_refused, key_shown } = state.table.game;
  const move = (name, look) => offers.includes(name) && button(t(name), () => tap(name), look);
  if (winner) {
    const final = (name, look) => button(t(name), () => confirmFirst(name), look);
    return [move("undo"), offers.includes("show_key") && !key_shown && final("show_key"), final("new_game", "main")];
  }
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
  // On the key screen it could be taken for the private check.
  const warning = page === "key" && h("p.public", { id: "public" }, icon("speaker"), t("type_is_public"));
  return h(
    "section.panel.hints",
    {},
    h("h2", {}, t("hints")),
    h(
      "ul",
      {},
      state.table.hints.map((hint) => h("li", {}, t("quoted", { text: hint }))),
    ),
    warning,
    form("line typed", send, h("input", { ...field, "aria-describedby": warning && "public" }), h("button", {}, t("send"))),
  );
}
