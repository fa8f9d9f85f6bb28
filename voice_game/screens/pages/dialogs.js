// The menu of rarer moves, the confirmation of final ones, and the dialog in which screens are shared and paired.

import { button, h } from "./dom.js";
import { ask, change, local, page, recall, settle, state, t, tap } from "./connection.js";

// A confirmation cannot be given sooner, so not even a slow double tap passes through it.
const CONFIRM_MS = 1000;
let confirming;

export async function keyHere(inNewWindow = false) {
  if (!(await ask("key_here", { key: recall("key") }))) return;
  if (inNewWindow) open("/key", "_blank", "popup,noopener,width=1100,height=700");
  else location.assign("/key");
}

// The table's QR code leads to a page without the key.
export function wayToKey() {
  return page === "table" && h("a.button.to-key", { href: "/key" }, t("to_key"));
}

export async function pairPhone() {
  change({ dialog: "screens", invitation: "asking" });
  const given = (state.room.shared || !state.you.host || (await ask("share"))) && (await ask("invite"));
  change({ invitation: given && local.dialog ? "given" : "" });
}

function endInvitation() {
  if (state.you.invitation) ask("uninvite");
  change({ invitation: "" });
}

export function closeDialog() {
  endInvitation();
  change({ dialog: "" });
}

// Showing the key and dealing again both end undo.
export function confirmFirst(intent) {
  change({ dialog: `confirm_${intent}`, mayConfirm: false });
  clearTimeout(confirming);
  confirming = setTimeout(change, CONFIRM_MS, { mayConfirm: true });
}

export function dialog() {
  const top = h(
    "div.dialog-top",
    {},
    h("h2", { id: "dialog-title" }, t(local.dialog)),
    button(t("close"), closeDialog),
  );
  return [top, local.dialog === "menu" ? menu() : local.dialog === "screens" ? screens() : confirmation()];
}

function choice(label, act, look = "") {
  const choose = () => {
    closeDialog();
    settle("page");
    act();
  };
  return button(label, choose, look);
}

function confirmation() {
  const intent = local.dialog.replace("confirm_", "");
  const mayUndo = state.table.game.offers.includes("undo");
  const yes = choice(t(`yes_${intent}`), () => tap(intent), "main");
  yes.disabled = !local.mayConfirm;
  return h(
    "div.menu",
    { "data-key": "confirmation" },
    mayUndo && h("p", {}, t("ends_undo")),
    mayUndo && choice(t("undo"), () => tap("undo")),
    yes,
  );
}

function menu() {
  const { game, paused, hourglass } = state.table;
  const item = (name, act = () => tap(name)) => choice(t(name), act);
  return h(
    "div.menu",
    {},
    item("repeat"),
    game?.offers.includes("undo") && item("undo"),
    game?.clue && game.offers.includes("foul") && item("not_a_clue"),
    game && !game.winner && item(hourglass ? "stop_hourglass" : "hourglass"),
    item(paused ? "wake" : "pause"),
    // During a game the referee asks for itself.
    game && (game.winner ? item("new_game", () => confirmFirst("new_game")) : item("new_game")),
    game && state.you.host && item("print", () => print()),
    state.you.host && item("open_setup", () => ask("setup", { action: "open" })),
    document.fullscreenEnabled && item("full_screen", toggleFullScreen),
  );
}

function toggleFullScreen() {
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}

function qr({ qr: src, url }, label) {
  return [h("img.qr", { src, alt: label }), h("p.address", {}, url.split("#")[0])];
}

function screens() {
  return h("div.panels", {}, keyPanel(), tablePanel());
}

function keyPanel() {
  const { you, room } = state;
  const title = h("h3", {}, t("for_spymasters"));
  if (you.invitation) {
    const code = h("p.code", {}, you.invitation.code.replace(/(...)/, "$1 "));
    const cancel = button(t("cancel"), endInvitation);
    const parts = [title, qr(you.invitation, t("qr_key")), code, h("p.help", {}, t("code_help")), cancel];
    return h("section.panel", { "data-key": "invitation" }, ...parts);
  }
  if (local.invitation === "given") {
    return h(
      "section.panel",
      { "data-key": "invited" },
      title,
      h("p.outcome", { role: "status" }, you.code_used ? t("code_used") : t("code_expired")),
      (you.host || you.trusted) && button(you.code_used ? t("pair_another") : t("new_code"), pairPhone, "", "phone"),
      button(t("done"), closeDialog, "main"),
    );
  }
  const here = you.host && page !== "key";
  return h(
    "section.panel",
    {},
    title,
    h("p", { role: "status" }, t("key_screens", { count: room.key_screens })),
    h("p.help", {}, t(you.host || you.trusted ? "key_help" : "ask_host")),
    here && button(t("key_here"), () => keyHere(), "", "laptop"),
    here && button(t("key_window"), () => keyHere(true), "", "laptop"),
    (you.host || (you.trusted && room.shared)) && button(t("pair_phone"), pairPhone, "", "phone"),
    (you.host || you.trusted) && room.key_screens > 0 && button(t("revoke"), () => ask("revoke"), "quiet"),
    wayToKey(),
    !you.host && recall("host") && h("a.button", { href: "/host" }, t("host_page")),
  );
}

function tablePanel() {
  const { you, room } = state;
  const others = room.shared ? you.addresses.filter((address) => address !== new URL(room.shared.url).hostname) : [];
  const move = (address) => ask("unshare").then(() => ask("share", { address }));
  // A spymaster who came to scan the pairing code would scan this one, beside it or after it.
  const shown = room.shared && !local.invitation && !you.invitation;
  return h(
    "section.panel",
    {},
    h("h3", {}, t("for_table")),
    shown && h("div", {}, qr(room.shared, t("qr_table"))),
    h("p.help", {}, t(room.shared ? "shared_help" : "unshared_help")),
    you.host && !room.shared && button(t("share"), () => ask("share"), "", "phone"),
    you.host && h("a.button", { href: "/", target: "_blank" }, t("table_window")),
    you.host && room.shared && button(t("unshare"), () => ask("unshare"), "quiet"),
    ...others.map((address) => button(t("other_address", { address }), () => move(address), "quiet")),
  );
}
