// Draws the page that fits the moment, each time anything changes.

import { place, word } from "./board.js";
import { closeDialog, dialog, wayToKey } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { header, message, notices } from "./header.js";
import { hide, keyScreen, pairing, sheet } from "./key.js";
import { layout } from "./layout.js";
import { local, page, start, state, t, tap } from "./connection.js";
import { play } from "./play.js";
import { forgetDraft, restoreWords, setup } from "./setup.js";

const [root, modal, paper] = ["page", "dialog", "paper"].map((id) => document.getElementById(id));
let awake = null;

function content() {
  if (state.setup) return setup();
  if (page === "key" && state.table.game) return keyScreen();
  if (page === "key" && !state.you.paired) return pairing();
  if (state.table.stage === "layout") return layout();
  if (state.table.game) return play(state.key);
  return sheet("waiting", "spy", t("waiting_title"), h("p", {}, t("waiting_help")), wayToKey());
}

function draw() {
  if (!state.table) return;
  const focused = document.activeElement;
  document.documentElement.lang = state.texts.code;
  document.title = t(page === "key" ? "title_key" : "title");
  const look = { tabindex: -1, class: local.settling === "page" ? "settling" : "" };
  fill(root, header(), h("main", look, notices(), content(), !local.dialog && message()));
  fill(modal, local.dialog && dialog(), local.dialog && message());
  if (modal.open !== Boolean(local.dialog)) modal.open ? modal.close() : modal.showModal();
  // Printing shows this alone, so no page can put the key on paper.
  fill(
    paper,
    (state.table.game?.words ?? []).map((text, card) => h("div", {}, h("small", {}, place(card)), word(text))),
  );
  if (!focused.isConnected && !modal.open) {
    (root.querySelector(`[data-card="${local.focus}"]`) ?? root.querySelector("main")).focus({ preventScroll: true });
  }
}

// Forget what belonged to an earlier moment of the game.
function notice(before) {
  const [old, now] = [before.table, state.table];
  if (now.stage !== "setup") forgetDraft();
  if (local.lostSetup && state.setup !== local.lostSetup) restoreWords();
  if (old?.saw[0] !== now.saw[0] || !state.you.trusted) local.open = false;
  if (old?.saw[0] !== now.saw[0]) local.clueDraft = "";
  if (String(old?.saw) !== String(now.saw) || old.stage !== now.stage) {
    Object.assign(local, { chosen: null, checked: null, message: "" });
    if (local.dialog.startsWith("confirm")) local.dialog = "";
  }
  if (now.game && String(old?.marked) !== String(now.marked) && now.marked.some((card) => card !== local.chosen)) {
    local.chosen = null;
  }
}

async function stayAwake() {
  if (document.hidden || (awake && !awake.released)) return;
  awake = await navigator.wakeLock?.request("screen").catch(() => null);
}

modal.addEventListener("close", () => local.dialog && !modal.open && closeDialog());
document.addEventListener("visibilitychange", () => (document.hidden ? hide() : stayAwake()));
document.addEventListener("click", stayAwake);
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || modal.open) return;
  const answers = state.table?.answers ?? [];
  // Escape only calls things off. In a ruling "no" drops the clue, and about the spymasters it unpairs their phones.
  const decides = answers.includes("allow") || (answers.includes("yes") && state.room.asking);
  if (answers.includes("no") && !decides) tap("no");
  else hide();
});
setInterval(() => state.table?.hourglass && draw(), 500);
stayAwake();
start(draw, notice);
