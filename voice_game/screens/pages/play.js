// A game in play: the score, the clue, the grid and the story so far.

import { board } from "./board.js";
import { wayToKey } from "./dialogs.js";
import { h, icon } from "./dom.js";
import { local, state, t } from "./connection.js";
import { choose, hints, moves, talk } from "./controls.js";

// `key` is null unless this page may show it. `extras` are the key screen's own panels.
export function play(key, quarters = 0, tools = null, extras = []) {
  const { game } = state.table;
  const describe = (card) => ({
    text: game.words[card],
    identity: game.covered[card] ?? key?.identities[card],
    covered: game.covered[card],
    seen: !game.covered[card] && game.seen[card],
  });
  return h(
    "div.play",
    { class: key ? "keyed" : "", "data-key": "play" },
    banner(game),
    board(describe, choose, quarters),
    talk(...moves(key)),
    h("div.side", {}, tools, h("div.below", {}, ...extras, story(game), hints(), wayToKey())),
  );
}

function banner(game) {
  const team = game.winner ?? game.team;
  return h(
    "section.banner",
    { class: `for-${team}`, "aria-label": t("state") },
    score(game, "red"),
    h("div.turn", { "aria-live": "polite", "aria-atomic": "true" }, game.winner ? outcome(game) : turn(game)),
    state.table.hourglass && hourglass(),
    score(game, "blue"),
  );
}

function score(game, team) {
  const count = game.agents_left[team];
  const left = h("span", {}, t(`left_${team}`, { count }));
  return h("p.score", { class: team }, icon(team), h("b", {}, count), left);
}

function clueText({ word, number }) {
  return [h("span", {}, word), " ", h("b", {}, number === "unlimited" ? "∞" : number)];
}

function turn(game) {
  const side = game.mode !== "coop" ? game.team : game.team === game.starter ? "players" : "simulated";
  const who = h("p.who", {}, icon(game.team), t(`turn_${side}`));
  if (!game.clue) {
    const due = game.phase === "cover" ? "cover_due" : game.offers.includes("cover") ? "penalty_due" : "clue_due";
    return [who, h("p.due", {}, t(due))];
  }
  const left = game.guesses_left === null ? t("no_limit") : t("guesses_left", { count: game.guesses_left });
  return [
    who,
    h("p.clue", { class: game.clue.word.length > 12 ? "long" : "" }, clueText(game.clue)),
    h("p.left", {}, left),
  ];
}

function outcome(game) {
  const together = game.mode === "coop" && (game.score ? "coop_won" : "coop_lost");
  const why = game.covered.includes("assassin")
    ? t("by_assassin")
    : game.score && t("coop_score", { score: game.score });
  return [
    h("p.who", {}, icon(game.winner), t("game_over")),
    h("p.clue.long", {}, t(together || `won_${game.winner}`)),
    why && h("p.left", {}, why),
  ];
}

function hourglass() {
  const left = Math.max(0, Math.ceil((local.sandEnds - Date.now()) / 1000));
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  const attributes = { role: "timer", "aria-label": t("time_left"), class: left <= 10 ? "low" : "" };
  return h("p.hourglass", attributes, icon("hourglass"), time);
}

function story(game) {
  const { tally } = state.table;
  const given = (clue) => h("span.given", {}, clueText(clue));
  const step = (move) => {
    if (move.kind === "clue") return given(move);
    // A clue that was fouled before it stood has no move of its own.
    if (!("card" in move)) return [move.clue && given(move.clue), h("span.aside", {}, t(`did_${move.kind}`))];
    const identity = game.covered[move.card];
    const chip = h("span.chip", { class: identity }, icon(identity), game.words[move.card], unseen(t(identity)));
    if (move.kind !== "cover") return chip;
    return h("span.aside", {}, chip, " ", move.at_random ? t("did_cover_any") : t("did_cover"));
  };
  const row = ({ team, moves: steps }) =>
    h("li", { class: `for-${team}` }, icon(team), unseen(t(`turn_${team}`)), h("div", {}, steps.flatMap(step)));
  // During play the latest turn matters most. The recap tells it from the start.
  const turns = game.winner ? game.turns : [...game.turns].reverse();
  const title = t(game.winner ? "recap" : "history");
  return h(
    "section.panel.story",
    { class: game.winner ? "recap" : "" },
    h("h2", {}, title),
    turns.length ? h("ol", { tabindex: 0, "aria-label": title }, turns.map(row)) : h("p.help", {}, t("no_history")),
    // Which colour the players have in a co-operative game is chance, so a tally by colour would mean nothing.
    game.mode !== "coop" && tally.red + tally.blue > 0 && h("p.tally", {}, t("tally", tally)),
  );
}

function unseen(text) {
  return h("span.unseen", {}, ` ${text} `);
}
