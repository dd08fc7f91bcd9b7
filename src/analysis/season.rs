//! One player's games summed up. Its size does not grow with the games.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Annotated, Players, summary::Summary, verdict::Verdict};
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
    /// Of games for a group of whole games, and otherwise of moves.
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
    fn add<'a>(&mut self, verdicts: impl IntoIterator<Item = &'a Verdict>, accuracy: Option<f64>) {
        for verdict in verdicts {
            self.moves += 1;
            verdict.slip.into_iter().for_each(|slip| self.slips[slip as usize] += 1);
        }
        self.accuracy_sum += accuracy.unwrap_or(0.0);
        self.accuracies += u64::from(accuracy.is_some());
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

impl<'a> Season<'a> {
    pub fn new(players: &'a Players) -> Self {
        Self { players, games: 0, all: Figures::default(), tables: Default::default(), worst: Vec::new() }
    }

    /// `number` is the game's place in its file, from 1.
    pub fn add(&mut self, number: u64, game: &Annotated) {
        let sides = self.players.sides_in(game);
        self.games += u64::from(!sides.is_empty());
        let row = |(place, name): (usize, &str)| (place, name.to_owned());
        for side in sides {
            let Some(Summary { accuracy, .. }) = Summary::of(side, &game.verdicts) else { continue };
            let is_own =
                |(_, verdict): &(usize, &Verdict)| verdict.played.is_some() && verdict.before.side_to_move() == side;
            let own = Vec::from_iter(game.verdicts.iter().enumerate().filter(is_own));
            let [colours, phases, openings, kinds, clocks] = &mut self.tables;
            let opening = game.opening.map_or((1, "(unnamed)"), |(opening, _)| (0, opening.family()));
            let colour = colours.entry((side as usize, side.to_string())).or_default();
            for figures in [&mut self.all, colour, openings.entry(row(opening)).or_default()] {
                figures.add(own.iter().map(|&(_, verdict)| verdict), Some(accuracy));
            }
            for &(ply, verdict) in &own {
                phases.entry(row(phase(&verdict.before))).or_default().add([verdict], Some(verdict.accuracy()));
                if let Some(place) = game.clock(ply).map(|left| CLOCKS.partition_point(|it| it.0 <= left.as_secs())) {
                    clocks.entry(row((place, CLOCKS[place].1))).or_default().add([verdict], Some(verdict.accuracy()));
                }
                if verdict.slip.is_some() {
                    let kind = verdict.remark.map_or((1, "other".to_owned()), |remark| (0, remark.kind()));
                    kinds.entry(kind).or_default().add([verdict], None);
                    self.worst.push(WorstMove::new(number, ply, game, self.players));
                }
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
