// The top of the page: who is listening, who can see the key, and what is wrong.

import { button, h, icon } from "./dom.js";
import { ask, change, local, page, recall, settle, state, t, tap } from "./connection.js";
import { keyHere, pairPhone } from "./dialogs.js";

// This many letters fit on one line of a laptop, which then has nothing to unfold.
const SHORT_NOTICE = 85;
// The notices that were closed on this screen.
let closed = [];

export function header() {
  const { table, room } = state;
  const ear = local.online ? table.ear : "off";
  const open = room.open ? ` · ${t("key_screens_open", { count: room.open })}` : "";
  return h(
    "header",
    {},
    h("h1", {}, icon("spy"), h("span", {}, t(page === "key" ? "title_key" : "title"))),
    table.recording && h("p.pill.recording", {}, t("recording")),
    h("p.pill.ear", { class: ear }, icon(ear === "speaking" ? "speaker" : "microphone"), t(`ear_${ear}`)),
    h("p.pill.key-screens", {}, icon("key"), t("key_screens", { count: room.key_screens }) + open),
    button(t("screens"), () => change({ dialog: "screens" }), "quiet tool", "phone"),
    table.stage !== "setup" && button(t("menu"), () => change({ dialog: "menu" }), "quiet tool", "menu"),
  );
}

export function message() {
  const close = button(t("close"), () => change({ message: "" }), "quiet");
  return h("div.message", { role: "alert" }, local.message && h("div", {}, h("p", {}, local.message), close));
}

export function notices() {
  const standing = local.online ? state.table.notices : [t("offline")];
  // A fault that has passed shows again if it comes back.
  closed = closed.filter((text) => standing.includes(text));
  const faults = standing.filter((text) => !closed.includes(text));
  return h("div.notices", { role: "status" }, invitation(), faults.length > 0 && strip(faults));
}

// However many there are, they take one line until someone asks for the rest.
function strip(faults) {
  const close = () => {
    closed = [...closed, ...faults];
    change({ unfolded: false });
  };
  const more = faults.length > 1 ? t("more_notices", { count: faults.length - 1 }) : t("whole_notice");
  const fits = faults.length === 1 && faults[0].length <= SHORT_NOTICE;
  const fold = { type: "button", "aria-expanded": String(Boolean(local.unfolded)) };
  fold.onclick = () => change({ unfolded: !local.unfolded });
  const texts = faults.map((text) => h("p", {}, text));
  return h(
    "div.notice.faults",
    { class: local.unfolded ? "" : fits ? "folded short" : "folded", "data-key": "faults" },
    h("div", {}, texts),
    h("button.quiet", fold, local.unfolded ? t("fewer_notices") : more),
    h("button.quiet", { type: "button", "aria-label": t("close_notices"), onclick: close }, "×"),
  );
}

function invitation() {
  const { table, room, you } = state;
  const offer = (text, ...buttons) => h("div.notice.offer", {}, h("p", {}, text), buttons);
  if (!local.online) return null;
  // A key screen in doubt shows the question in place of the key.
  const inPlaceOfKey = page === "key" && you.paired && !you.trusted && !you.host;
  if (room.asking && !inPlaceOfKey) {
    if (!you.for_table) return offer(`${t("same_question")} ${t("same_aloud")}`);
    const answer = (intent) => () => {
      settle("page");
      tap(intent);
    };
    return offer(
      t("same_question"),
      button(t("same_yes"), answer("same_spymasters")),
      button(t("same_no"), answer("new_spymasters")),
    );
  }
  if (page === "key") return null;
  if (you.host) {
    const settled = room.key_screens && (room.connected || table.game?.turns.length);
    if (settled || table.stage === "setup") return null;
    const phones = button(t("pair_phone"), pairPhone, "main", "phone");
    return offer(
      t("no_key_screen"),
      button(t("key_here"), () => keyHere(), "main", "laptop"),
      phones,
    );
  }
  if (page === "host") {
    return you.may_claim
      ? offer(
          t("no_host"),
          button(t("claim"), () => ask("claim"), "main"),
        )
      : offer(t("not_host"));
  }
  const needed = table.stage === "setup" || !room.key_screens;
  if (!needed || !(you.may_claim || recall("host"))) return null;
  return offer(t("host_needed"), h("a.button", { href: "/host" }, t("host_page")));
}
