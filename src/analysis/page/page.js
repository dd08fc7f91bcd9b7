// Stepping through a game. Its nodes are the start, the main line, the author's side lines, and then the engine's.

const SIGNS = { $1: "!", $2: "?", $3: "!!", $4: "??", $6: "?!" };
const SLIPS = { inaccuracies: "Inaccuracy", mistakes: "Mistake", blunders: "Blunder" };
/** The scrolling that makes one step: less than a wheel's notch, and more than a light swipe. */
const WHEEL_STEP = 50;
const WHEEL_REST_MS = 120;
const NO_GAME = { nodes: [{ parent: 0, fen: "8/8/8/8/8/8/8/8", comment: "" }], judgements: [], summaries: [], authorsNodes: 1 };

const dataOf = (kind) => [...document.querySelectorAll(`script.${kind}`)].map((data) => JSON.parse(data.textContent));
const games = dataOf("game").map((data) => ({ ...NO_GAME, ...data }));
let game = null;
let current = 0;
let isFlipped = false;

const isKnown = (text) => text && !text.startsWith("?");
const lastPly = () => Math.max(0, game.judgements.length - 1);
const startsSideLine = (node) => game.nodes[game.nodes[node].parent].next !== node;
const toneOf = ({ slip, glyph } = {}) => slip ?? (glyph ? "Good" : "");

function titleOf({ players, chapter, event, result, problem }) {
  const name = players.some(isKnown) ? null : [chapter, event].find(isKnown);
  const title = name ?? `${players[0] || "White"} – ${players[1] || "Black"}`;
  return `${title}  ${result === "*" ? "" : result}${problem ? " (not analysed)" : ""}`.trim();
}

/** The author's own judgement comes before the engine's. */
function nameOf(node, isNumbered) {
  const { san, marks, number, side } = game.nodes[node];
  const sign = /[!?]/.test(marks) ? "" : (SIGNS[game.judgements[node]?.glyph] ?? "");
  return `${isNumbered ? `${number}${side ? "..." : "."} ` : ""}${san}${sign}${marks}`;
}

/** The move of the game that a node's line hangs on. */
function gameMoveOf(node) {
  while (node > lastPly()) {
    const { parent } = game.nodes[node];
    if (parent <= lastPly()) return game.judgements[parent]?.refutation === node ? parent : Math.min(parent + 1, lastPly());
    node = parent;
  }
  return node;
}

function moveButton(node, ...children) {
  const button = html("button", { "data-node": node }, ...children);
  button.onclick = () => show(node);
  return button;
}

/** Adds a line's moves to a paragraph, with the side lines within it in brackets. */
function writeLine(paragraph, first) {
  for (let node = first, needsNumber = true; node; node = game.nodes[node].next) {
    const { side, comment, sideLines = [] } = game.nodes[node];
    paragraph.append(moveButton(node, nameOf(node, needsNumber || side === 0)), comment ? ` ${comment} ` : " ");
    for (const other of sideLines) {
      paragraph.append("(");
      writeLine(paragraph, other).append(") ");
    }
    needsNumber = comment !== "" || sideLines.length > 0;
  }
  return paragraph;
}

function drawNote() {
  const isEnginesLine = current >= game.authorsNodes;
  const { score, words, slip, glyph } = game.judgements[current] ?? {};
  const lines = game.judgements[isEnginesLine ? gameMoveOf(current) : current] ?? {};
  byId("verdict").textContent = `${current ? nameOf(current, true) : "Start"}${score ? ` (${score})` : ""}`;
  byId("verdict").className = toneOf({ slip, glyph });
  byId("words").textContent = game.problem ? `This game was not analysed: ${game.problem}.` : (words ?? "");
  for (const [id, label] of [["better", "Better: "], ["refutation", "Refutation: "]]) {
    byId(id).replaceChildren(...(lines[id] ? [label] : []));
    writeLine(byId(id), lines[id]);
  }
  byId("comment").textContent = game.nodes[current].comment;
  byId("leave").hidden = current <= lastPly();
  byId("note").scrollTop = 0;
}

/** The arrow is always a move of the position on the board: the better one before a slip, and its refutation after. */
function advice() {
  const { next } = game.nodes[current];
  const node = current >= game.authorsNodes ? next : (game.judgements[current]?.refutation ?? game.judgements[next]?.better);
  return game.nodes[node]?.squares;
}

function draw() {
  drawBoard(game.nodes[current], advice(), isFlipped);
  drawGraph(game.judgements, gameMoveOf(current));
  drawNote();
  document.querySelectorAll("[aria-current]").forEach((button) => button.removeAttribute("aria-current"));
  document.querySelectorAll(`[data-node="${current}"]`).forEach((button) => button.setAttribute("aria-current", "step"));
  const list = byId("moves");
  const top = list.querySelector(`[data-node="${current < game.authorsNodes ? current : gameMoveOf(current)}"]`)?.offsetTop ?? 0;
  list.scrollTop = Math.min(top - 30, Math.max(list.scrollTop, top + 60 - list.clientHeight));
}

/** The address always names the game and the move, but only another game is a step in the browser's history. */
function show(node) {
  current = node;
  draw();
  try {
    history.replaceState(null, "", `#g${games.indexOf(game) + 1}m${node}`);
  } catch {
    // Safari refuses this when a key is held down, and the next step makes up for it.
  }
}

/** The next one in this direction that `isWanted`, going round at the end of the game. */
function showSlip(direction, isWanted = ({ slip }) => slip) {
  const count = game.judgements.length;
  const plies = game.judgements.map((_, steps) => (gameMoveOf(current) + direction * (steps + 1) + count) % count);
  show(plies.find((ply) => isWanted(game.judgements[ply], game.nodes[ply])) ?? current);
}

function summaryOf(seat) {
  return (game.summaries[seat] ?? "no move").split(/((?:inaccuracies|mistakes|blunders) [1-9]\d*)/).map((part) => {
    const wanted = SLIPS[part.split(" ")[0]];
    if (!wanted) return part;
    const button = html("button", { class: wanted }, part);
    button.onclick = () => showSlip(1, ({ slip }, { side }) => slip === wanted && side === seat);
    return button;
  });
}

function drawMoves() {
  const list = byId("moves");
  const addSideLines = (lines) => lines.forEach((first) => list.append(writeLine(html("p", { class: "side" }), first)));
  list.replaceChildren();
  for (let ply = 1; ply <= lastPly(); ply++) {
    const [{ number, side, sideLines = [] }, judgement] = [game.nodes[ply], game.judgements[ply]];
    const startsRow = side === 0 || ply === 1 || game.nodes[ply - 1].sideLines;
    if (startsRow) list.append(html("span", {}, `${number}.`), ...(side ? [html("span", {}, "…")] : []));
    list.append(moveButton(ply, html("span", { class: toneOf(judgement) }, nameOf(ply)), html("small", {}, judgement.score)));
    addSideLines(sideLines);
  }
}

function openGame(index) {
  game = games[index];
  // Each side line is listed with the move that it is an alternative to.
  game.nodes.forEach((node) => delete node.sideLines);
  for (let node = lastPly() + 1; node < game.authorsNodes; node++) {
    const { parent } = game.nodes[node];
    if (startsSideLine(node)) (game.nodes[game.nodes[parent].next ?? parent].sideLines ??= []).push(node);
  }
  document.title = byId("title").textContent = titleOf(game);
  byId("games").selectedIndex = index;
  byId("details").textContent = [game.opening, game.event, game.date.replaceAll(".??", ""), game.engine].filter(isKnown).join(" · ");
  byId("players").replaceChildren(...["White", "Black"].flatMap((side, seat) => [
    html("dt", {}, isKnown(game.players[seat]) ? `${side}: ${game.players[seat]}` : side),
    html("dd", {}, ...summaryOf(seat)),
  ]));
  drawMoves();
}

function followAddress() {
  if (game && location.hash === "#season") return;
  const [, number = 1, node = 0] = location.hash.match(/^#g(\d+)m(\d+)$/) ?? [];
  openGame(games[number - 1] ? number - 1 : 0);
  current = game.nodes[node] ? Number(node) : 0;
  draw();
  scrollTo(0, 0);
}

const actions = {
  first: () => show(0),
  back: () => show(game.nodes[current].parent),
  forward: () => show(game.nodes[current].next ?? current),
  last: () => show(lastPly()),
  slip: () => showSlip(1),
  leave: () => show(gameMoveOf(current)),
  flip: () => {
    isFlipped = !isFlipped;
    draw();
  },
};
Object.entries(actions).forEach(([id, action]) => (byId(id).onclick = action));

const KEYS = {
  home: actions.first, arrowleft: actions.back, arrowright: actions.forward, end: actions.last,
  f: actions.flip, n: actions.slip, p: () => showSlip(-1), escape: actions.leave,
};
document.onkeydown = (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (action && !event.ctrlKey && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
};

const wheel = { distance: 0, lastStep: -Infinity };
byId("board").onwheel = (event) => {
  event.preventDefault();
  if (event.timeStamp - wheel.lastStep < WHEEL_REST_MS && Math.abs(event.deltaY) < WHEEL_STEP) return;
  wheel.distance += event.deltaY * (event.deltaMode ? WHEEL_STEP : 1);
  if (Math.abs(wheel.distance) < WHEEL_STEP) return;
  (wheel.distance > 0 ? actions.forward : actions.back)();
  Object.assign(wheel, { distance: 0, lastStep: event.timeStamp });
};
byId("graph").onclick = (event) => {
  const { left, width } = byId("graph").getBoundingClientRect();
  show(Math.round(((event.clientX - left) / width) * lastPly()));
};

games.forEach((each, index) => byId("games").append(html("option", {}, `${index + 1}. ${titleOf(each)}`)));
byId("games").hidden = games.length < 2;
byId("games").onchange = (event) => (location.hash = `#g${event.target.selectedIndex + 1}m0`);
dataOf("season").forEach(drawSeason);
window.onhashchange = followAddress;
followAddress();
