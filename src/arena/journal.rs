//! A match's PGN file, which is also all that is needed to resume it.
//!
//! Each game carries the match's id and its own number. Games of other matches in the same file are left alone.

use std::path::Path;

use super::{
    Crosstable, Match,
    game::{Ending, PlayedGame, Reply},
    match_id,
};
use crate::{
    chess::{Color, GameResult},
    notation::pgn::{self, Detail, PgnGame, PgnReader, PgnWriter},
    remote::Fault,
    sys::{
        append::AppendFile,
        files::{FileError, InFile},
    },
};

const EVENT: &str = "Vaquita match";
/// More than any of our games takes.
const MAX_GAME_BYTES: usize = 1 << 20;

pub struct Journal {
    file: AppendFile,
    id: String,
    pub has_other_matches: bool,
}

impl Journal {
    /// Claims the file, and returns the table after the games of this match that it already holds.
    pub fn open(path: &Path, rules: &Match, inputs: &[&Path]) -> Result<(Self, Crosstable), FileError> {
        let file = AppendFile::claim(path, pgn::GAMES, inputs)?;
        let mut journal = Self { file, id: match_id::of(rules)?, has_other_matches: false };
        let mut table = Crosstable::new(rules);
        let mut reader = PgnReader::with_detail(journal.file.read_from(0)?, Detail::Tags);
        let mut whole_games_end = 0;
        while let Some(game) = reader.next_game().in_file(path)? {
            journal.has_other_matches |= game.tag("MatchId").is_some_and(|id| id != journal.id);
            if game.terminator.is_some() {
                whole_games_end = reader.offset();
                journal.count(&game, rules.games, &mut table);
            }
        }
        journal.drop_torn_game(whole_games_end)?;
        Ok((journal, table))
    }

    fn count(&self, game: &PgnGame, games: u64, table: &mut Crosstable) -> Option<()> {
        game.tag("MatchId").filter(|id| *id == self.id)?;
        let index = game.tag("Round")?.parse::<u64>().ok()?.checked_sub(1).filter(|&index| index < games)?;
        let result = GameResult::from_pgn(game.result())?;
        let loser = if result == GameResult::WhiteWon { Color::Black } else { Color::White };
        let is_forfeit = !["normal", "adjudication"].contains(&game.tag("Termination")?.as_ref());
        table.add(index, result, Some(loser).filter(|_| is_forfeit && result != GameResult::Draw));
        Some(())
    }

    /// Drops a game of ours that a crash cut short.
    fn drop_torn_game(&mut self, whole_games_end: u64) -> Result<(), FileError> {
        let length = (self.file.length() - whole_games_end) as usize;
        let (tail, our_start) = (pgn::tail_of(&self.file, length.min(MAX_GAME_BYTES))?, format!("[Event \"{EVENT}\"]"));
        let text = tail.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&tail).trim_ascii_start();
        let is_ours = text.starts_with(our_start.as_bytes()) || our_start.as_bytes().starts_with(text);
        if is_ours && !text.is_empty() && tail.len() == length { self.file.cut_to(whole_games_end) } else { Ok(()) }
    }

    pub fn add(&mut self, rules: &Match, game: &PlayedGame) -> Result<(), FileError> {
        let [white, black] = rules.seats(game.index).map(|seat| &rules.contestants[seat]);
        let (round, result, date) = ((game.index + 1).to_string(), game.result().to_pgn(), pgn::today());
        let tags = [
            ("Event", EVENT),
            ("Date", &date),
            ("Round", &round),
            ("White", &white.name),
            ("Black", &black.name),
            ("Result", result),
        ];
        let mut writer = PgnWriter::new(&game.opening.start, &tags);
        writer.tag("MatchId", &self.id);
        writer.tag("TimeControl", white.limits.time.map_or("-".to_owned(), |time| time.to_string()));
        let (termination, reason) = describe(&game.ending);
        writer.tag("Termination", termination);
        game.opening.moves.iter().for_each(|&mv| writer.play(mv, "book"));
        game.replies.iter().for_each(|reply| writer.play(reply.mv, &comment(reply)));
        writer.comment(&reason);
        pgn::append(&mut self.file, &writer.finish(result))
    }
}

/// As Cute Chess writes it: the mover's score in pawns or plies to mate, the depth and the time.
fn comment(reply: &Reply) -> String {
    let score = reply.score.map_or(String::new(), |score| format!("{}/{} ", score.to_pgn(), reply.depth));
    format!("{score}{:.3}s", reply.time.as_secs_f64())
}

/// The `Termination` tag, and the closing comment.
fn describe(ending: &Ending) -> (&'static str, String) {
    match ending {
        Ending::Rules(outcome) => ("normal", outcome.describe()),
        Ending::Adjudicated(_) => ("adjudication", "Adjudicated".to_owned()),
        Ending::FlaggedAgainstBareKing(side) => {
            ("time forfeit", format!("{side} is out of time, but a bare king cannot win"))
        }
        Ending::Forfeit(side, fault) => {
            let termination = match fault {
                Fault::Crashed | Fault::Hung => "abandoned",
                Fault::Flagged => "time forfeit",
                Fault::IllegalMove(_) | Fault::NoScore => "rules infraction",
            };
            (termination, format!("{side} {fault}"))
        }
    }
}
