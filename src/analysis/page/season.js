// The summary of one player's games.

function drawSeason(season) {
  const TABLES = { by_colour: "Colour", by_phase: "Phase", by_opening: "Opening", by_kind: "Kind of mistake", by_time_left: "Time left" };
  const row = (cell, texts) => html("tr", {}, ...texts.map((text) => html(cell, {}, text)));
  const figures = ([name, { moves, accuracy, inaccuracies, mistakes, blunders }]) =>
    row("td", [name, moves, accuracy === null ? "" : `${accuracy.toFixed(1)}%`, inaccuracies, mistakes, blunders]);
  const table = (title, rows) =>
    rows.length ? [row("th", [title, "Moves", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"]), ...rows.map(figures)] : [];
  const link = ({ game, ply, move, players, comment }) =>
    html("li", {}, html("a", { href: `#g${game}m${ply}` }, `${players}, ${move}`), ` ${comment}`);
  const tables = Object.entries(TABLES).flatMap(([key, title]) => table(title, Object.entries(season[key])));
  byId("season").append(
    html("h2", {}, `${season.player}: ${season.games} game${season.games === 1 ? "" : "s"}`),
    html("table", {}, ...table("", [["All", season]]), ...tables),
    ...(season.worst_moves.length ? [html("h3", {}, "Worst moves"), html("ol", {}, ...season.worst_moves.map(link))] : []),
  );
  byId("season").hidden = byId("to-season").hidden = false;
}
