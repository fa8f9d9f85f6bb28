// The set-up screen. Every choice starts at its last value, so one press of Start skips it all.

import { button, form, h, icon } from "./dom.js";
import { ask, change, local, state, t } from "./link.js";

const HOUSE_RULES = ["compounds", "names", "acronyms", "substrings", "random_penalty"];
// What the host has changed since the screen opened.
let draft = {};
let own = { pasted: "", cards: "" };

const value = (name) => draft[name] ?? state.setup.choices[name];
const source = () => own.source ?? (state.setup.word_list ? "own" : "deck");

async function set(name, choice) {
  draft[name] = choice;
  change();
  // The referee needs each choice at once, since the game can also be started by voice.
  const refused = !(await ask("setup", { action: "try", choices: chosen([name]) }));
  if (refused && draft[name] === choice) delete draft[name];
  change();
}

// An empty language is the user's own pack, which stays as it is.
function chosen(names = Object.keys(state.setup.choices)) {
  return Object.fromEntries(
    names.filter((name) => name !== "language" || value(name)).map((name) => [name, value(name)]),
  );
}

async function submit(action) {
  const choices = chosen();
  let words = own.cards;
  if (value("cards") === "dealt") {
    words = source() === "own" ? (own.file?.text ?? own.pasted) : "";
    if (source() === "deck" && state.setup.word_list) choices.words = "";
    const missing = action === "start" && source() === "own" && !words.trim() && !state.setup.word_list;
    if (missing) return change({ message: t("words_missing") });
  }
  if (new Blob([words]).size > state.setup.max_words_bytes) return change({ message: t("words_too_large") });
  change({ starting: true });
  await ask("setup", { action, choices, words });
  change({ starting: false });
}

// The game has begun, from this page or any other way.
export function forgetDraft() {
  [draft, own] = [{}, { pasted: "", cards: "" }];
}

async function upload({ target }) {
  const [file] = target.files;
  let message = file?.size > state.setup.max_words_bytes ? t("words_too_large") : "";
  own.file = null;
  try {
    if (file && !message) {
      own.file = { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()) };
    }
  } catch {
    message = t("words_not_utf8");
  }
  target.value = "";
  change({ message });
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

function textarea(name) {
  const oninput = (event) => (own[name] = event.target.value);
  return h("label.field", { "data-key": name }, t(`words_${name}`), h("textarea", { rows: 3, oninput }, own[name]));
}

function ownWords() {
  const { word_list } = state.setup;
  const drop = () => {
    own.file = null;
    change();
  };
  return h(
    "div.stack",
    {},
    word_list && !own.file && h("p.help", {}, t("words_kept", { name: word_list })),
    own.file ? h("p.line", {}, h("b", {}, own.file.name), button(t("remove"), drop, "quiet")) : textarea("pasted"),
    h("label.button", {}, t("words_upload"), h("input.unseen", { type: "file", onchange: upload })),
    checkbox("mix_words"),
  );
}

function words() {
  const pick = (choice) => {
    own.source = choice;
    change();
  };
  const dealt = value("cards") === "dealt";
  return h(
    "div.panel",
    {},
    radios("cards", named("cards", "dealt", "real")),
    dealt ? radios("source", named("source", "deck", "own"), source(), pick) : textarea("cards"),
    dealt && source() === "own" && ownWords(),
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
    () => submit("start"),
    h(
      "div.hero",
      {},
      h("div", {}, h("h2", {}, t("setup_title")), h("p", {}, t("setup_help"))),
      h("div.actions", {}, start, resumable && button(t("resume"), () => submit("resume"), "large")),
    ),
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
