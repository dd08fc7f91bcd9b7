"use strict";
// The board and the graph. Names and comments reach the page only as text nodes, never as markup.

const [GRAPH_WIDTH, GRAPH_HEIGHT] = [600, 100];
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}

const html = (name, attributes, ...children) => fill(document.createElement(name), attributes, children);
const svg = (name, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** The top left corner of a square. */
function corner(file, rank, isFlipped) {
  return isFlipped ? { x: 700 - 100 * file, y: 100 * rank } : { x: 100 * file, y: 700 - 100 * rank };
}

/** The corners of the two squares of a move such as "e2e4". */
const ends = (move, isFlipped) => [0, 2].map((at) => corner(move.charCodeAt(at) - 97, move[at + 1] - 1, isFlipped));

function arrow([from, to]) {
  const share = 1 - 38 / Math.hypot(to.x - from.x, to.y - from.y);
  const [x1, y1] = [from.x + 50, from.y + 50];
  return svg("line", { class: "arrow", x1, y1, x2: x1 + share * (to.x - from.x), y2: y1 + share * (to.y - from.y) });
}

/** `advised` is a move to draw as an arrow. */
function drawBoard({ fen, squares }, advised, isFlipped) {
  const square = (place, kind) => svg("rect", { ...place, width: 100, height: 100, class: kind });
  const [tiles, labels, pieces] = [[], [], []];
  const rows = fen.split(" ")[0].replace(/\d/g, (gap) => " ".repeat(gap)).split("/").reverse();
  rows.forEach((row, rank) => [...row].forEach((letter, file) => {
    const { x, y } = corner(file, rank, isFlipped);
    tiles.push(square({ x, y }, (file + rank) % 2 ? "light" : "dark"));
    if (x === 0) labels.push(svg("text", { class: "label", x: 4, y: y + 19 }, rank + 1));
    if (y === 700) labels.push(svg("text", { class: "label", x: x + 85, y: 795 }, "abcdefgh"[file]));
    const kind = letter.toLowerCase();
    if (letter !== " ") pieces.push(svg("use", { href: `#${kind}`, x, y, class: kind === letter ? "black" : "white" }));
  }));
  const moved = squares ? ends(squares, isFlipped).map((place) => square(place, "moved")) : [];
  byId("board").replaceChildren(...tiles, ...moved, ...labels, ...pieces, ...(advised ? [arrow(ends(advised, isFlipped))] : []));
  byId("board").setAttribute("aria-label", fen);
}

function drawGraph(judgements, ply) {
  byId("graph").toggleAttribute("hidden", judgements.length < 2);
  if (judgements.length < 2) return;
  const points = judgements.map(({ chances, slip }, index) => ({
    cx: (GRAPH_WIDTH * index) / (judgements.length - 1),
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
