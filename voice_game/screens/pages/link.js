// The live connection, and everything that the page knows.

const RETRY_MS = 700;
const PULSE_MS = 4000;

// "table", "key" or "host". It only decides which passes the page shows: the server decides what they are worth.
export const page = location.pathname.slice(1) || "table";
// What the server sent, part by part.
export const state = {};
// What this page alone knows.
export const local = { online: false, message: "", chosen: null, open: false, dialog: "", sandEnds: 0 };

let socket;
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
  // Sending is how a page that slept finds out that its connection is dead.
  const pulse = () => socket.readyState === WebSocket.OPEN && socket.send('{"do":"pulse"}');
  setInterval(pulse, PULSE_MS);
  document.addEventListener("visibilitychange", pulse);
  addEventListener("hashchange", () => location.hash && socket.readyState === WebSocket.OPEN && enter());
}

function connect(notice) {
  socket = new WebSocket(`ws://${location.host}/live`);
  socket.onopen = enter;
  socket.onmessage = ({ data }) => {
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
  socket.onclose = () => {
    state.key = null;
    change({ online: false, open: false });
    waiting.forEach((resolve) => resolve({ refused: "offline" }));
    waiting.clear();
    setTimeout(connect, RETRY_MS, notice);
  };
}

async function enter() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (location.hash) history.replaceState(null, "", location.pathname);
  const host = page === "table" ? {} : { host: recall("host"), ticket: given.get("ticket") ?? "" };
  await ask("enter", page === "key" ? { ...host, key: recall("key") } : host);
  if (page === "key" && given.has("code") && !state.you?.paired) ask("pair", { code: given.get("code") });
}
