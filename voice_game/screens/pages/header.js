// The top of the page: who is listening, who can see the key, and what is wrong.

import { button, h, icon } from "./dom.js";
import { ask, change, local, page, recall, state, t } from "./link.js";
import { keyHere, pairPhone } from "./dialogs.js";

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
  const faults = local.online ? state.table.notices : [t("offline")];
  return h("div.notices", { role: "status" }, invitation(), ...faults.map((text) => h("p.notice", {}, text)));
}

function invitation() {
  const { table, room, you } = state;
  const offer = (text, ...buttons) => h("div.notice.offer", {}, h("p", {}, text), buttons);
  if (page === "key" || !local.online) return null;
  if (room.asking) {
    return offer(
      t("same_question"),
      button(t("same_yes"), () => ask("same")),
      button(t("same_no"), () => ask("revoke")),
    );
  }
  if (you.host) {
    const settled = room.key_screens && (room.open || table.game?.turns.length);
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
