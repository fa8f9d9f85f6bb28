// The set-up screen. Every choice starts at its last value, so one press of Start skips it all.

import { button, form, h, icon } from "./dom.js";
import { ask, change, local, state, t } from "./connection.js";

const HOUSE_RULES = ["compounds", "names", "acronyms", "substrings", "random_penalty"];
// What the host has changed since the screen opened. The referee has it too, since a game can be started by voice.
let draft = {};
// The text of each box, by the choice of cards, if it was typed on this page.
let typed = {};
// Goes up when the referee rewrites the box.
let edition = 0;
let lastRequest = Promise.resolve();
let unsent = null;
let uploaded = {};

const value = (name) => draft[name] ?? state.setup.choices[name];
const ownList = () => Boolean(draft.words ?? state.setup.own.wanted);

// One request at a time, so that fast typing sends only its latest text.
function send(request) {
  unsent = null;
  return (lastRequest = lastRequest.then(() => ask("setup", request)));
}

async function set(name, choice) {
  draft[name] = choice;
  change();
  const refused = !(await send({ action: "try", choices: chosen([name]) }));
  if (refused && draft[name] === choice) delete draft[name];
  change();
}

// An empty language is the user's own pack, which stays as it is.
function chosen(names = Object.keys(state.setup.choices)) {
  return Object.fromEntries(
    names.filter((name) => name !== "language" || value(name)).map((name) => [name, value(name)]),
  );
}

function tooLarge(blob) {
  const over = blob.size > state.setup.max_words_bytes;
  if (over) change({ message: t("words_too_large") });
  return over;
}

function type({ target }) {
  const words = (typed[value("cards")] = target.value);
  if (tooLarge(new Blob([words]))) return;
  if (unsent) return void (unsent.words = words);
  const request = { action: "give", words };
  lastRequest.then(() => unsent === request && (unsent = null));
  send(request);
  unsent = request;
}

async function rewrite(request) {
  delete typed[value("cards")];
  await send(request);
  edition++;
  change();
}

function upload({ target }) {
  const [file] = target.files;
  if (file && !tooLarge(file)) {
    const reader = new FileReader();
    reader.onload = () => {
      uploaded = { file: file.name, content: reader.result.split("base64,")[1] ?? "" };
      rewrite({ action: "give", ...uploaded });
    };
    reader.onerror = () => change({ message: t("failed") });
    reader.readAsDataURL(file);
  }
  target.value = "";
}

// It can wait minutes for the models, so it must not hold up later requests.
async function leave(request) {
  change({ starting: true });
  await lastRequest;
  await ask("setup", request);
  change({ starting: false });
}

function startGame() {
  // The referee may have been restarted since the words were typed.
  const words = (value("cards") === "real" || ownList() ? typed[value("cards")] : "") ?? "";
  if (!tooLarge(new Blob([words]))) leave({ action: "start", choices: { ...chosen(), words: draft.words }, words });
}

// A referee that has been restarted has lost the host's words. Any other ignores this.
export function restoreWords() {
  const { own, choices } = local.lostSetup;
  local.lostSetup = null;
  if (!state.setup || (own.text === "" && !own.file && !("words" in draft))) return;
  const given = own.file && own.file === uploaded.file ? uploaded : { words: typed[choices.cards] ?? own.text ?? "" };
  send({ action: "restore", choices: { cards: choices.cards, words: own.wanted ? "own" : "" }, ...given });
}

// The game has begun, from this page or any other way.
export function forgetDraft() {
  [draft, typed] = [{}, {}];
}

function option(input, title, help) {
  return h("label.option", {}, input, h("span", {}, h("b", {}, title), help && h("small", {}, help)));
}

function radios(name, options, current = value(name), pick = (choice) => set(name, choice)) {
  const radio = ([choice, title]) => {
    const input = h("input", {
      type: "radio",
      name,
      value: choice,
      checked: choice === current,
      onchange: () => pick(choice),
    });
    return option(input, title, t(`${name}_${choice}_help`));
  };
  return h("fieldset", { class: name }, h("legend", {}, t(`setup_${name}`)), h("div", {}, options.map(radio)));
}

function named(name, ...choices) {
  return choices.map((choice) => [choice, t(`${name}_${choice}`)]);
}

function checkbox(name) {
  const input = h("input", {
    type: "checkbox",
    name,
    checked: value(name),
    onchange: (e) => set(name, e.target.checked),
  });
  return option(input, t(name), t(`${name}_help`));
}

function removable(text, request) {
  return h(
    "p.line",
    {},
    h("b", {}, text),
    button(t("remove"), () => rewrite(request), "quiet"),
  );
}

function box(label) {
  const { text, file } = state.setup.own;
  const cards = value("cards");
  // Until the referee has the new choice of cards, what it sent is for the other box.
  const shown = typed[cards] ?? (cards === state.setup.choices.cards ? text : "");
  if (file || shown === null) return removable(file || t("list_pasted"), { action: "give" });
  return h("label.field", { "data-key": cards + edition }, label, h("textarea", { rows: 3, oninput: type }, shown));
}

// The cards as the referee read them. Each can be changed or emptied.
function preview() {
  const { cards, count, notes, problem } = state.setup.own;
  const field = (card, index) => {
    const onchange = ({ target }) => rewrite({ action: "mend", which: card, words: target.value });
    const onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      event.target.blur();
    };
    const label = t("preview_card", { number: index + 1 });
    return h("input", { value: card, "data-key": card, "aria-label": label, onchange, onkeydown });
  };
  return h(
    "div.stack.preview",
    {},
    problem && h("p.problem", { role: "status" }, problem),
    count > 0 && h("p", {}, h("b", {}, t("preview_count", { count })), " ", t("preview_help")),
    count > 0 && h("div.cards-read", {}, cards.map(field)),
    count > cards.length && h("p.help", {}, t("preview_more", { count: count - cards.length })),
    notes.map((note) => h("p.help", {}, note)),
  );
}

function ownWords() {
  const { word_list, own } = state.setup;
  return h(
    "div.stack",
    {},
    word_list && own.text === "" && !own.file && h("p.help", {}, t("words_kept", { name: word_list })),
    box(t("words_pasted")),
    h("label.button", {}, t("words_upload"), h("input.unseen", { type: "file", onchange: upload })),
    preview(),
    checkbox("mix_words"),
  );
}

function realCards() {
  const { entered, count } = state.setup.own;
  const before = t("cards_entered", { count: entered.length, words: entered.slice(0, 3).join(", ") });
  return h(
    "div.stack",
    {},
    entered.length > 0 && !count && removable(before, { action: "clear" }),
    box(t("words_cards")),
    preview(),
  );
}

function words() {
  const pick = (choice) => set("words", choice === "own" ? "own" : "");
  const dealt = value("cards") === "dealt";
  return h(
    "div.panel",
    {},
    radios("cards", named("cards", "dealt", "real")),
    dealt ? radios("source", named("source", "deck", "own"), ownList() ? "own" : "deck", pick) : realCards(),
    dealt && ownList() && ownWords(),
  );
}

function savedGames() {
  const dates = new Intl.DateTimeFormat(state.texts.code, { dateStyle: "medium", timeStyle: "short" });
  const game = ({ id, time, words, left, stage }) =>
    h(
      "button",
      { type: "button", "data-key": id, onclick: () => leave({ action: "resume", which: id }) },
      h("b", {}, `${words.join(", ")}…`),
      h("small", {}, dates.format(time * 1000)),
      h("small", {}, t(`saved_${stage}`, left)),
    );
  const { games } = state.setup;
  const toggle = () => change({ savedGames: !local.savedGames });
  return h(
    "div.saved",
    {},
    h(
      "button.quiet",
      { type: "button", "aria-expanded": String(Boolean(local.savedGames)), onclick: toggle },
      t("saved_games", { count: games.length }),
    ),
    local.savedGames && h("div", {}, games.map(game)),
  );
}

function microphone() {
  const { microphones, level } = state.setup;
  const current = value("microphone");
  const names = [...new Set(["", ...microphones, current])];
  const options = names.map((name) =>
    h("option", { value: name, selected: name === current }, name || t("system_microphone")),
  );
  const { heard } = state.table;
  return h(
    "div.panel",
    {},
    h("h3", {}, h("label", { for: "microphone" }, t("setup_microphone"))),
    h("select", { id: "microphone", onchange: (event) => set("microphone", event.target.value) }, options),
    h("p.line", {}, icon("microphone"), h("meter", { value: level, "aria-label": t("level") })),
    h("p.test", { role: "status", class: heard ? "" : "help" }, heard ? t("heard", { text: heard }) : t("test_phrase")),
  );
}

function hourglass() {
  const [min, max] = state.setup.hourglass_range;
  const oninput = ({ target }) => target.validity.valid && set("hourglass_seconds", target.valueAsNumber);
  const seconds = h("input", { type: "number", required: true, min, max, value: value("hourglass_seconds"), oninput });
  const fields = [
    h("label.line", {}, seconds, t("hourglass_seconds")),
    ["hourglass_every_turn", "hourglass_enforced"].map(checkbox),
  ];
  return h("div.panel", {}, h("fieldset", {}, h("legend", {}, t("setup_hourglass")), h("div", {}, ...fields)));
}

export function setup() {
  const { languages, resumable } = state.setup;
  const start = h("button.main.large", { disabled: local.starting }, t(local.starting ? "starting" : "start"));
  return form(
    "setup",
    startGame,
    h(
      "div.hero",
      {},
      h("div", {}, h("h2", {}, t("setup_title")), h("p", {}, t("setup_help"))),
      h("div.actions", {}, start, resumable && button(t("resume"), () => leave({ action: "resume" }), "large")),
    ),
    state.setup.games.length > 0 && savedGames(),
    h(
      "div.columns",
      {},
      h(
        "div.stack",
        {},
        h(
          "div.panel",
          {},
          radios("language", Object.entries(languages)),
          radios("mode", named("mode", "teams", "coop", "three")),
        ),
        microphone(),
      ),
      h("div.stack", {}, words(), h("div.panel", {}, radios("touch", named("touch", "confirm", "word", "phrase")))),
      h(
        "div.stack",
        {},
        h(
          "div.panel",
          {},
          h("fieldset", {}, h("legend", {}, t("setup_rules")), h("div", {}, HOUSE_RULES.map(checkbox))),
        ),
        hourglass(),
      ),
    ),
  );
}
