// Real cards: the grid fills as they are read aloud, and any of them can be typed.

import { board, place } from "./board.js";
import { button, form, h } from "./dom.js";
import { change, local, state, t, tap } from "./connection.js";
import { hints, talk } from "./controls.js";

export function layout() {
  const words = state.table.layout;
  const next = words.indexOf("");
  const choose = (card) => {
    change({ chosen: card });
    Object.assign(document.getElementById("mend"), { value: words[card] }).select();
    document.getElementById("mend").focus();
  };
  const count = h("p.clue.long", {}, t("layout_count", { count: words.filter(Boolean).length }));
  const due = h("p.left", {}, t(next < 0 ? "layout_full" : "layout_help"));
  return h(
    "div.play",
    { "data-key": "layout" },
    h("section.banner", { "aria-label": t("state") }, h("div.turn", {}, h("p.who", {}, t("layout_title")), count, due)),
    board((card) => ({ text: words[card] ?? "", next: card === next }), choose),
    talk(next < 0 && button(t("begin"), () => tap("begin"), "main")),
    h("div.side", {}, mender(local.chosen ?? next), hints()),
  );
}

function mender(first) {
  const mend = async ({ text }, element) => {
    if (!(await tap("mend", { card: first, text }))) return;
    element.reset();
    change({ chosen: null });
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const disabled = first < 0;
  return h(
    "section.panel",
    {},
    h("h2", {}, h("label", { for: "mend" }, disabled ? t("mend_any") : t("mend_card", { place: place(first) }))),
    form(
      "line mend",
      mend,
      h("textarea", { id: "mend", name: "text", rows: 2, required: true, maxlength: 500, disabled, onkeydown }),
      h("button", { disabled }, t("mend")),
    ),
    h("p.help", {}, t("mend_help")),
  );
}
