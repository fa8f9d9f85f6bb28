// The live connection, and everything that the page knows.

const RETRY_MS = 700;
const PULSE_MS = 1000;
// A network can go silent without closing the connection. Fewer would cover the key at every hiccup of the Wi-Fi.
const SILENT_PULSES = 4;
// For this long after a tap, the second half of a double tap cannot land on what the first one brought up.
const DOUBLE_TAP_MS = 400;

// "table", "key" or "host". It only decides which tokens the page shows: the server decides what they are worth.
export const page = location.pathname.slice(1) || "table";
// What the server sent, part by part.
export const state = {};
// What this page alone knows.
export const local = { online: false, message: "", chosen: null, open: false, dialog: "", sandEnds: 0 };

let socket;
let silentPulses = 0;
let settling;
let nextId = 0;
let draw = () => {};
const waiting = new Map();
const unsaved = new Map();

// Some private windows refuse storage. The page then remembers until it is closed.
export function recall(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(name, value);
  } catch {
    unsaved.set(name, String(value));
  }
}

export function change(fields = {}) {
  Object.assign(local, fields);
  draw();
}

// `part` takes no tap for a moment: "actions" for the buttons under the grid, or "page".
export function settle(part) {
  change({ settling: part });
  clearTimeout(settling);
  settling = setTimeout(change, DOUBLE_TAP_MS, { settling: "" });
}

// A text from the language pack. With a `count`, the plural form that fits it.
export function t(name, fields = {}) {
  const { texts } = state;
  const plural = "count" in fields && texts[`${name}_${new Intl.PluralRules(texts.code).select(fields.count)}`];
  return (plural || texts[name] || "").replace(/\{(\w+)\}/g, (_, field) => fields[field]);
}

// Resolves to the reply, or to null once the reason for a refusal is on the page.
export async function ask(request, fields = {}) {
  if (local.message) change({ message: "" });
  const reply = await new Promise((resolve) => {
    if (socket.readyState !== WebSocket.OPEN) return resolve({ refused: "offline" });
    waiting.set(++nextId, resolve);
    socket.send(JSON.stringify({ ...fields, do: request, id: nextId }));
  });
  for (const name of ["host", "key"]) if (reply[name]) remember(name, reply[name]);
  if (!reply.refused && !reply.message) return reply;
  if (local.online) change({ message: reply.message || t(reply.refused) });
  return null;
}

export function tap(intent, fields = {}) {
  return ask("tap", { intent, saw: state.table.saw, ...fields });
}

export function start(drawPage, notice) {
  draw = drawPage;
  connect(notice);
  setInterval(() => {
    if (++silentPulses === SILENT_PULSES) reconnect(notice);
    else if (socket.readyState === WebSocket.OPEN) socket.send('{"do":"pulse"}');
  }, PULSE_MS);
  addEventListener("hashchange", () => location.hash && enter());
  // Another tab of this browser has been paired.
  addEventListener("storage", ({ key }) => key === "key" && enter());
}

function connect(notice) {
  silentPulses = 0;
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = enter;
  socket.onmessage = ({ data }) => {
    silentPulses = 0;
    if (data === "{}") return;
    const { replies = [], ...parts } = JSON.parse(data);
    const before = { ...state };
    Object.assign(state, parts);
    if ("sand" in parts) local.sandEnds = Date.now() + parts.sand * 1000;
    if (state.table) notice(before);
    change({ online: true });
    for (const reply of replies) {
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    }
  };
  socket.onclose = () => reconnect(notice);
}

function reconnect(notice) {
  // Closing takes a minute on a silent network, so nothing waits for it.
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  silentPulses = SILENT_PULSES;
  state.key = null;
  change({ online: false, open: false, lostSetup: state.setup });
  waiting.forEach((resolve) => resolve({ refused: "offline" }));
  waiting.clear();
  setTimeout(connect, RETRY_MS, notice);
}

export async function enter() {
  if (socket.readyState !== WebSocket.OPEN) return;
  const given = new URLSearchParams(location.hash.slice(1));
  if (location.hash) history.replaceState(null, "", location.pathname);
  const host = page === "table" ? {} : { host: recall("host"), ticket: given.get("ticket") ?? "" };
  // A key screen's other tabs cannot vouch for it, unless they are the host's.
  const stored = recall("host") ? "" : recall("key");
  await ask("enter", page === "key" ? { ...host, key: recall("key") } : { ...host, stored });
  if (page === "key" && given.has("code")) ask("pair", { code: given.get("code") });
}
