//! One player's games summed up. Its size does not grow with the games.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    Annotated, Players,
    summary::{Summary, plies_of},
    verdict::Verdict,
};
use crate::chess::{Color, Position};

const WORST_MOVES: usize = 10;
/// Each with its key in JSON, and its title.
const TABLES: [(&str, &str); 5] = [
    ("by_colour", "Colour"),
    ("by_phase", "Phase"),
    ("by_opening", "Opening"),
    ("by_kind", "Kind of mistake"),
    ("by_time_left", "Time left"),
];
/// The seconds below which each applies.
const CLOCKS: [(u64, &str); 4] =
    [(30, "under 30 s"), (120, "30 s to 2 min"), (600, "2 to 10 min"), (u64::MAX, "over 10 min")];

#[derive(Clone, Copy, Default)]
struct Figures {
    moves: u64,
    slips: [u64; 3],
    /// Each game gives one accuracy, for those of its moves that belong here.
    accuracy_sum: f64,
    accuracies: u64,
}

#[derive(Serialize)]
struct WorstMove {
    /// From 1, in the file's order.
    game: u64,
    ply: usize,
    r#move: String,
    players: String,
    /// In points of winning chances.
    lost: f64,
    comment: String,
}

pub struct Season<'a> {
    players: &'a Players,
    pub games: u64,
    all: Figures,
    /// By a row's place and name.
    tables: [BTreeMap<(usize, String), Figures>; TABLES.len()],
    worst: Vec<WorstMove>,
}

impl Figures {
    fn add(&mut self, moves: usize, summary: &Summary, has_accuracy: bool) {
        self.moves += moves as u64;
        self.slips = std::array::from_fn(|slip| self.slips[slip] + summary.slips[slip] as u64);
        if has_accuracy {
            (self.accuracy_sum, self.accuracies) = (self.accuracy_sum + summary.accuracy, self.accuracies + 1);
        }
    }

    fn accuracy(self) -> Option<f64> {
        (self.accuracies > 0).then(|| (10.0 * self.accuracy_sum / self.accuracies as f64).round() / 10.0)
    }

    fn to_json(self) -> Value {
        let [inaccuracies, mistakes, blunders] = self.slips;
        json!({ "moves": self.moves, "accuracy": self.accuracy(), "inaccuracies": inaccuracies, "mistakes": mistakes, "blunders": blunders })
    }
}

/// The ending begins with six pieces besides kings and pawns, as on Lichess.
fn phase(position: &Position) -> (usize, &'static str) {
    let pieces: i32 = Color::BOTH.iter().map(|&side| position.non_pawn_material(side).count()).sum();
    let place = if pieces <= 6 { 2 } else { usize::from(pieces <= 10 || position.fullmove_number() > 12) };
    (place, ["opening", "middlegame", "endgame"][place])
}

/// The place and name of a move's row in each of the tables that it counts in.
fn rows_of(game: &Annotated, ply: usize) -> [Option<(usize, String)>; TABLES.len()] {
    let (verdict, owned) = (&game.verdicts[ply], |(place, name): (usize, &str)| (place, name.to_owned()));
    let side = verdict.before.side_to_move();
    let clock = game.clock(ply).map(|left| CLOCKS.partition_point(|&(below, _)| below <= left.as_secs()));
    [
        Some((side as usize, side.to_string())),
        Some(owned(phase(&verdict.before))),
        Some(owned(game.opening.map_or((1, "(unnamed)"), |(opening, _)| (0, opening.family())))),
        verdict.slip.map(|_| verdict.remark.map_or(owned((1, "other")), |remark| (0, remark.kind()))),
        clock.map(|place| owned((place, CLOCKS[place].1))),
    ]
}

impl<'a> Season<'a> {
    pub fn new(players: &'a Players) -> Self {
        Self { players, games: 0, all: Figures::default(), tables: Default::default(), worst: Vec::new() }
    }

    /// `number` is the game's place in its file, from 1.
    pub fn add(&mut self, number: u64, game: &Annotated) {
        let sides = self.players.sides_in(game);
        self.games += u64::from(!sides.is_empty());
        for side in sides {
            let (own, mut rows) = (plies_of(side, &game.verdicts), BTreeMap::<_, Vec<usize>>::new());
            for &ply in &own {
                for (table, row) in rows_of(game, ply).into_iter().enumerate() {
                    row.into_iter().for_each(|row| rows.entry((table, row)).or_default().push(ply));
                }
                self.worst.extend(game.verdicts[ply].slip.map(|_| WorstMove::new(number, ply, game, self.players)));
            }
            Summary::of_plies(&own, &game.verdicts).inspect(|summary| self.all.add(own.len(), summary, true));
            for ((table, row), plies) in rows {
                let (figures, has_accuracy) =
                    (self.tables[table].entry(row).or_default(), TABLES[table].0 != "by_kind");
                Summary::of_plies(&plies, &game.verdicts).inspect(|it| figures.add(plies.len(), it, has_accuracy));
            }
        }
        self.worst.sort_by(|left, right| right.lost.total_cmp(&left.lost));
        self.worst.truncate(WORST_MOVES);
    }

    fn title(&self) -> String {
        if self.players.names.is_empty() { "All players".to_owned() } else { self.players.names.join(" / ") }
    }

    pub fn to_json(&self) -> Value {
        let mut object = json!({ "player": self.title(), "games": self.games });
        self.all.to_json().as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
        for ((key, _), table) in TABLES.iter().zip(&self.tables) {
            object[key] =
                Map::from_iter(table.iter().map(|((_, name), figures)| (name.clone(), figures.to_json()))).into();
        }
        object["worst_moves"] = json!(self.worst);
        object
    }

    /// `page` is the file that the worst moves link to.
    pub fn describe(&self, page: Option<&str>) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            let width =
                self.tables.iter().flat_map(BTreeMap::keys).map(|(_, name)| name.chars().count()).fold(13, usize::max);
            let line = |name: &str, figures: &Figures| {
                let accuracy = figures.accuracy().map_or(String::new(), |accuracy| format!("{accuracy:.1}%"));
                let Figures { moves, slips: [inaccuracies, mistakes, blunders], .. } = figures;
                format!("  {name:<width$} {moves:>6} {accuracy:>9} {inaccuracies:>13} {mistakes:>9} {blunders:>9}")
            };
            writeln!(out, "{}: {} game{}", self.title(), self.games, if self.games == 1 { "" } else { "s" })?;
            write!(
                out,
                "  {:<width$}  Moves  Accuracy  Inaccuracies  Mistakes  Blunders\n{}",
                "",
                line("All", &self.all)
            )?;
            for ((_, title), table) in TABLES.iter().zip(&self.tables).filter(|(_, table)| !table.is_empty()) {
                write!(out, "\n{title}")?;
                table.iter().try_for_each(|((_, name), figures)| write!(out, "\n{}", line(name, figures)))?;
            }
            out.write_str(if self.worst.is_empty() { "" } else { "\nWorst moves" })?;
            self.worst.iter().try_for_each(|WorstMove { game, ply, r#move, players, comment, .. }| {
                write!(out, "\n  Game {game}, {players}, {move}: {comment}")?;
                page.map_or(Ok(()), |page| write!(out, " {page}#g{game}m{ply}"))
            })
        })
    }
}

impl WorstMove {
    fn new(number: u64, ply: usize, game: &Annotated, players: &Players) -> Self {
        let verdict: &Verdict = &game.verdicts[ply];
        Self {
            game: number,
            ply: ply + 1,
            r#move: verdict.numbered_move(),
            players: ["White", "Black"].map(|side| game.tag(side, players.encoding)).join(" - "),
            lost: (10.0 * verdict.lost_chances()).round() / 10.0,
            comment: verdict.sentences().join(" "),
        }
    }
}
