//! The `MatchId` tag, by which a match knows its own games in a PGN file.
//!
//! Users' files hold these ids, so the bytes that are hashed must never change. A new setting adds bytes only where it
//! is used.

use super::{Contestant, Match, MoveLimits};
use crate::{
    adjudication::Streak,
    player::Source,
    remote::EngineSpec,
    sys::files::{self, FileError},
};

/// Larger files that an engine's options name, such as books, are known by their name alone.
const MAX_HASHED_BYTES: u64 = 256 << 20;

/// Covers what decides the games, a rebuilt engine or net included, but not how many are played or how many at once.
pub fn of(rules: &Match) -> Result<String, FileError> {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(conditions(rules).as_bytes());
    rules.contestants.iter().for_each(|it| hasher.update(contestant(it).as_bytes()));
    if rules.contestants.len() > 2 {
        hasher.update(format!(" {} pairings", rules.pairings.len()).as_bytes());
    }
    for index in 0..rules.openings.len() {
        hasher.update(&rules.openings.get(index)?.end().key().0.to_le_bytes());
    }
    Ok(format!("{:08x}", hasher.finalize()))
}

fn optional(text: Option<String>) -> String {
    text.map_or("None".to_owned(), |text| format!("Some({text})"))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn conditions(rules: &Match) -> String {
    let streak = |Streak { first_move, plies, centipawns }| {
        format!("Streak {{ first_move: {first_move}, moves: {}, centipawns: {centipawns} }}", plies / 2)
    };
    let [win, draw] = [rules.adjudication.win, rules.adjudication.draw].map(|rule| optional(rule.map(streak)));
    let max_moves = optional(rules.adjudication.max_moves.map(|moves| moves.to_string()));
    let margin = match rules.time_margin.as_millis() {
        0 => "0ns".to_owned(),
        1000 => "1s".to_owned(),
        millis => format!("{millis}ms"),
    };
    let (pieces, sides) = (rules.tables.largest, if rules.adjudication.is_one_sided { " one-sided" } else { "" });
    format!("Adjudication {{ win: {win}, draw: {draw}, max_moves: {max_moves} }} {pieces} {margin}{sides}")
}

fn contestant(Contestant { name, source, limits, .. }: &Contestant) -> String {
    let MoveLimits { time, nodes, depth, move_time } = *limits;
    let limits = [
        time.map(|time| time.to_string()),
        nodes.map(|nodes| format!("{nodes} nodes")),
        depth.map(|depth| format!("{depth} plies")),
        move_time.map(|time| format!("{} ms", time.as_millis())),
    ];
    let process = if let Source::Process(spec) = source { process(spec) } else { String::new() };
    format!(" {name} {}{process}", Vec::from_iter(limits.into_iter().flatten()).join(" "))
}

/// Text is quoted as Rust writes its literals.
fn process(spec: &EngineSpec) -> String {
    let arguments = list(spec.arguments.iter().map(|argument| format!("{argument:?}")));
    let options = list(spec.options.iter().map(|(name, value)| format!("({name:?}, {value:?})")));
    let contents = spec.files().filter_map(|path| files::read_bounded(&path, MAX_HASHED_BYTES).ok());
    let checksums = list(contents.map(|bytes| crc32fast::hash(&bytes).to_string()));
    let folder = spec.folder.as_ref().map_or(String::new(), |folder| format!(" in {}", folder.display()));
    let fields = format!("program: {:?}, arguments: {arguments}, options: {options}, preferences: []", spec.program);
    format!(" EngineSpec {{ {fields} }} {checksums}{folder}")
}
