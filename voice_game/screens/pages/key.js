// The key screen: pairing, its cover, and what only the spymasters see.

import { button, form, h, icon } from "./dom.js";
import { ask, change, enter, local, recall, remember, settle, state, t, tap } from "./connection.js";
import { play } from "./play.js";
import { keyHere } from "./dialogs.js";
import { talk } from "./controls.js";

const NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];

export function sheet(name, picture, title, ...parts) {
  const seal = h("div.seal", {}, icon(picture));
  return h("section.sheet", { "data-key": name }, seal, h("h2", {}, title), ...parts);
}

export function pairing() {
  return sheet("pairing", "key", t("pair_title"), ...codeEntry(t("pair_help")));
}

function codeEntry(help) {
  const field = { name: "code", id: "code", inputmode: "numeric", maxlength: 7, required: true };
  const pair = async ({ code }) => {
    settle("page");
    // The button that uncovers the key comes up under the same finger.
    if (await ask("pair", { code })) settle("page");
  };
  return [
    h("p", {}, h("label", { for: "code" }, help)),
    form("line pair", pair, h("input.code", field), h("button.main", {}, t("pair"))),
    state.you.host && button(t("key_here"), () => keyHere(), "", "laptop"),
    h("a", { href: state.you.host ? "/host" : "/" }, t("to_table")),
  ];
}

export function hide() {
  if (!local.open) return;
  change({ open: false, checked: null });
  ask("hide");
}

export function keyScreen() {
  const { game } = state.table;
  if (state.key && (local.open || game.key_shown)) return uncovered(game, state.key);
  // The menu works here too, so its questions must show.
  return h("div.keyless", { "data-key": "keyless" }, inPlaceOfKey(), talk());
}

function inPlaceOfKey() {
  const { paired, trusted, host } = state.you;
  if (!local.online) return sheet("offline", "hide", t("offline_title"), h("p", {}, t("offline_help")));
  if (!paired) return pairing();
  if (trusted || host) return cover();
  return sheet("doubted", "spy", t("same_question"), h("p", {}, t("same_waiting")), ...codeEntry(t("pair_again")));
}

function cover() {
  const open = async () => {
    const [deal] = state.table.saw;
    // The host can pair this laptop at any time, so it need not wait for the table.
    if (!state.you.trusted && (await ask("key_here", { key: recall("key") }))) await enter();
    if (await ask("open", { deal })) change({ open: true });
  };
  const stamp = h("p.stamp", {}, t("stamp"));
  return sheet(
    "cover",
    "spy",
    t("cover_title"),
    stamp,
    h("p", {}, t("cover_help")),
    button(t("uncover"), open, "main", "eye"),
  );
}

function uncovered(game, key) {
  const quarters = Number(recall("quarters")) % 4 || 0;
  const rotate = () => {
    remember("quarters", (quarters + 1) % 4);
    change();
  };
  const tools = h(
    "div.tools",
    {},
    !game.key_shown && button(t("hide"), hide, "main", "hide"),
    button(t("rotate"), rotate, "", "rotate"),
    h("p.note", { role: "status" }, key.note && t("doubtful_note", { note: key.note })),
  );
  return play(key, quarters, tools, game.winner ? [] : [remaining(game, key), checker(game)]);
}

function remaining(game, key) {
  const group = (identity) => {
    const words = game.words.filter((_, card) => key.identities[card] === identity && !game.covered[card]);
    const chips = words.map((word) => h("li.chip", { class: identity }, word));
    const title = h("h3", {}, icon(identity), t(`list_${identity}`));
    return h("div", { class: `for-${identity}` }, title, h("ul", {}, chips));
  };
  return h("section.panel.remaining", {}, h("h2.unseen", {}, t("remaining")), ["red", "blue", "assassin"].map(group));
}

// Both spymasters prepare clues at any time, so the draft outlives moves, and the covering of the key.
function checker(game) {
  const { checked } = local;
  const check = async ({ text }) => {
    const reply = await ask("check", { text });
    if (text === local.clueDraft) change({ checked: reply && { ...reply, text } });
  };
  const give = async ({ number }) => {
    const text = t("clue_line", { word: checked.text, number });
    change({ checked: null });
    if (!(await tap("say", { text }))) return;
    change({ clueDraft: "" });
    document.querySelector("form.check")?.reset();
  };
  const oninput = ({ target }) => change({ clueDraft: target.value, checked: null });
  const field = { name: "text", required: true, maxlength: 60, "aria-label": t("check_title"), autocapitalize: "none" };
  const numbers = [...NUMBERS, t("unlimited")].map((number) => h("option", {}, number));
  return h(
    "section.panel.checker",
    {},
    h("h2", {}, t("check_title")),
    form(
      "line check",
      check,
      h("input", { ...field, value: local.clueDraft, oninput }),
      h("button", {}, t("check")),
    ),
    h(
      "p.verdict",
      { role: "status", class: checked?.verdict },
      checked && [h("b", {}, t(`verdict_${checked.verdict}`)), " ", checked.explanation],
    ),
    checked &&
      game.phase === "clue" &&
      checked.verdict !== "illegal" &&
      form(
        "line give",
        give,
        h("select", { name: "number", "aria-label": t("number") }, numbers),
        h("button", {}, t("give")),
      ),
  );
}
