"use strict";
// Names and comments reach the page only as text nodes, never as markup.

const GLYPHS = { Inaccuracy: "?!", Mistake: "?", Blunder: "??" };
const [GRAPH_WIDTH, GRAPH_HEIGHT] = [600, 140];
const games = [...document.querySelectorAll("script.game")].map((data) => JSON.parse(data.textContent));
const byId = (id) => document.getElementById(id);
let game = games[0];
let ply = 0;
let isFlipped = false;

function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

const html = (name, attributes, ...children) => fill(document.createElement(name), attributes, children);
const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
const titleOf = ({ players, result }) => `${players[0] || "White"} – ${players[1] || "Black"}  ${result}`;
const nameOf = ({ san, slip }) => san + (GLYPHS[slip] ?? "");
const signed = (score) => (score > 0 ? `+${score}` : score);

/** The top left corner of a square. */
function corner(file, rank) {
  return isFlipped ? { x: 700 - 100 * file, y: 100 * rank } : { x: 100 * file, y: 700 - 100 * rank };
}

/** The corners of the two squares of a move such as "e2e4". */
const ends = (move) => [0, 2].map((at) => corner(move.charCodeAt(at) - 97, move[at + 1] - 1));

function arrow(move) {
  const [from, to] = ends(move);
  const share = 1 - 38 / Math.hypot(to.x - from.x, to.y - from.y);
  const [x1, y1] = [from.x + 50, from.y + 50];
  return svg("line", { class: "arrow", x1, y1, x2: x1 + share * (to.x - from.x), y2: y1 + share * (to.y - from.y) });
}

function drawBoard({ fen, squares, better }) {
  const square = (place, kind) => svg("rect", { ...place, width: 100, height: 100, class: kind });
  const [tiles, labels, pieces] = [[], [], []];
  const rows = fen.split(" ")[0].replace(/\d/g, (gap) => " ".repeat(gap)).split("/").reverse();
  rows.forEach((row, rank) => [...row].forEach((letter, file) => {
    const { x, y } = corner(file, rank);
    tiles.push(square({ x, y }, (file + rank) % 2 ? "light" : "dark"));
    if (x === 0) labels.push(svg("text", { class: "label", x: 4, y: y + 19 }, rank + 1));
    if (y === 700) labels.push(svg("text", { class: "label", x: x + 85, y: 795 }, "abcdefgh"[file]));
    const kind = letter.toLowerCase();
    if (letter !== " ") pieces.push(svg("use", { href: `#${kind}`, x, y, class: kind === letter ? "black" : "white" }));
  }));
  const moved = squares ? ends(squares).map((place) => square(place, "moved")) : [];
  byId("board").replaceChildren(...tiles, ...moved, ...labels, ...pieces, ...(better ? [arrow(better.squares)] : []));
  byId("board").setAttribute("aria-label", fen);
}

function drawGraph() {
  const points = [game.start, ...game.plies].map(({ chances, slip }, index) => ({
    cx: (GRAPH_WIDTH * index) / Math.max(1, game.plies.length),
    cy: GRAPH_HEIGHT * (1 - chances / 100),
    slip,
  }));
  const outline = points.map(({ cx, cy }) => `${cx},${cy}`).join(" ");
  byId("graph").replaceChildren(
    svg("polygon", { points: `0,${GRAPH_HEIGHT} ${outline} ${GRAPH_WIDTH},${GRAPH_HEIGHT}`, fill: "#e4e1d8" }),
    svg("path", { d: `M0 ${GRAPH_HEIGHT / 2}H${GRAPH_WIDTH}`, stroke: "#888" }),
    svg("path", { d: `M${points[ply].cx} 0V${GRAPH_HEIGHT}`, stroke: "#4f8fd9", "stroke-width": 3 }),
    ...points.filter(({ slip }) => slip).map(({ cx, cy, slip }) => svg("circle", { cx, cy, r: 5, class: slip, fill: "currentColor" })),
  );
}

function showPly(wanted) {
  ply = Math.max(0, Math.min(game.plies.length, wanted));
  const now = game.plies[ply - 1] ?? game.start;
  drawBoard(now);
  drawGraph();
  const move = ply ? `${now.number}${now.side ? "..." : "."} ${nameOf(now)}` : "Start";
  byId("verdict").textContent = `${move} ${now.score ? `(${signed(now.score)})` : ""} ${now.slip ?? ""}`;
  byId("verdict").className = now.slip ?? "";
  byId("better").textContent = now.better ? `Better was ${now.better.line}` : "";
  byId("comment").textContent = now.comment?.replace(/\[%[^\]]*\]/g, "") ?? "";

  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = list.querySelectorAll("button")[ply - 1];
  button?.setAttribute("aria-current", "step");
  const top = button?.offsetTop ?? 0;
  list.scrollTop = Math.min(top - 30, Math.max(list.scrollTop, top + 60 - list.clientHeight));
}

function showGame(index) {
  game = games[index];
  document.title = byId("title").textContent = titleOf(game);
  const known = (text) => text && !text.startsWith("?");
  byId("details").textContent = [game.event, game.date.replaceAll(".??", ""), game.engine].filter(known).join(" · ");
  byId("players").replaceChildren(...["White", "Black"].flatMap((side, seat) => [
    html("dt", {}, `${side}: ${game.players[seat] || "?"}`),
    html("dd", {}, game.summaries[seat] ?? "no move"),
  ]));
  byId("moves").replaceChildren(...game.plies.flatMap((move, at) => {
    const button = html("button", {}, html("span", { class: move.slip ?? "" }, nameOf(move)), html("small", {}, signed(move.score)));
    button.onclick = () => showPly(at + 1);
    const number = html("span", {}, `${move.number}.`);
    return move.side === 0 ? [number, button] : at === 0 ? [number, html("span", {}, "…"), button] : [button];
  }));
  showPly(0);
}

const actions = {
  first: () => showPly(0),
  back: () => showPly(ply - 1),
  forward: () => showPly(ply + 1),
  last: () => showPly(Infinity),
  flip: () => {
    isFlipped = !isFlipped;
    showPly(ply);
  },
};
Object.entries(actions).forEach(([id, action]) => (byId(id).onclick = action));

document.onkeydown = (event) => {
  const action = actions[{ Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", f: "flip", F: "flip" }[event.key]];
  if (action && !event.ctrlKey && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};
byId("board").onwheel = (event) => {
  event.preventDefault();
  showPly(ply + Math.sign(event.deltaY));
};
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  showPly(Math.round(((event.clientX - left) / width) * game.plies.length));
};
games.forEach((each, index) => byId("games").append(html("option", {}, `${index + 1}. ${titleOf(each)}`)));
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => showGame(event.target.selectedIndex);
showGame(0);
