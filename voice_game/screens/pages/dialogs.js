// The menu of rarer moves, and the dialog in which screens are shared and paired.

import { button, h } from "./dom.js";
import { ask, change, local, page, recall, state, t, tap } from "./link.js";

export async function keyHere(inNewWindow = false) {
  if (!(await ask("key_here", { key: recall("key") }))) return;
  if (inNewWindow) open("/key", "_blank", "popup,noopener,width=1100,height=700");
  else location.assign("/key");
}

export async function pairPhone() {
  change({ dialog: "screens" });
  if (state.room.shared || !state.you.host || (await ask("share"))) await ask("invite");
}

export function closeDialog() {
  if (state.you.invitation) ask("uninvite");
  change({ dialog: "" });
}

export function dialog() {
  const top = h(
    "div.dialog-top",
    {},
    h("h2", { id: "dialog-title" }, t(local.dialog)),
    button(t("close"), closeDialog),
  );
  return [top, local.dialog === "menu" ? menu() : screens()];
}

function menu() {
  const { game, ear, hourglass } = state.table;
  const item = (name, act = () => tap(name)) =>
    button(t(name), () => {
      closeDialog();
      act();
    });
  return h(
    "div.menu",
    {},
    item("repeat"),
    game?.offers.includes("undo") && item("undo"),
    game?.clue && game.offers.includes("foul") && item("not_a_clue"),
    game && !game.winner && item(hourglass ? "stop_hourglass" : "hourglass"),
    item(ear === "paused" ? "wake" : "pause"),
    game && item("new_game"),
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
    const cancel = button(t("cancel"), () => ask("uninvite"));
    const parts = [title, qr(you.invitation, t("qr_key")), code, h("p.help", {}, t("code_help")), cancel];
    return h("section.panel", { "data-key": "invitation" }, ...parts);
  }
  const here = you.host && page !== "key";
  return h(
    "section.panel",
    {},
    title,
    h("p", { role: "status" }, t("key_screens", { count: room.key_screens })),
    h("p.help", {}, t(you.host || you.paired ? "key_help" : "ask_host")),
    here && button(t("key_here"), () => keyHere(), "", "laptop"),
    here && button(t("key_window"), () => keyHere(true), "", "laptop"),
    (you.host || (you.paired && !you.doubted && room.shared)) && button(t("pair_phone"), pairPhone, "", "phone"),
    (you.host || you.paired) && room.key_screens > 0 && button(t("revoke"), () => ask("revoke"), "quiet"),
    !you.host && recall("host") && h("a.button", { href: "/host" }, t("host_page")),
  );
}

function tablePanel() {
  const { you, room } = state;
  const others = room.shared ? you.addresses.filter((address) => address !== new URL(room.shared.url).hostname) : [];
  const move = (address) => ask("unshare").then(() => ask("share", { address }));
  // Two codes side by side would have a camera pick the wrong one.
  const shown = room.shared && !you.invitation;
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
