//! A player's slips as puzzles, in Lichess's CSV.

use super::{Annotated, Players, motifs, rows::csv_line, verdict::Verdict};
use crate::{
    notation::CastlingStyle,
    sys::{
        files::{self, FileError, InFile},
        output::{Kind, Output},
    },
};

const HEADER: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n";

/// Lichess's own file has the same header, but other ids.
pub const MISTAKES: Kind = Kind {
    misleading: &["pgn"],
    ..Kind::new("mistakes as puzzles", |start| {
        start == HEADER.as_bytes() || files::contains(start, "PuzzleId") && files::contains(start, "\nown-g")
    })
};

pub struct Mistakes<'a> {
    pub file: Output,
    players: &'a Players,
    pub count: u64,
}

impl<'a> Mistakes<'a> {
    pub fn begin(mut file: Output, players: &'a Players) -> Result<Self, FileError> {
        file.write(HEADER.as_bytes()).map(|()| Self { file, players, count: 0 })
    }

    /// A puzzle starts with the opponent's move, so a slip at a game's first ply makes none.
    pub fn add(&mut self, number: u64, game: &Annotated) -> Result<(), FileError> {
        let sides = self.players.sides_in(game);
        for ([previous, verdict], ply) in game.verdicts.array_windows().zip(2..) {
            let Verdict { before, best, slip: Some(slip), has_clear_answer: true, .. } = verdict else { continue };
            let Some(first) = previous.played.filter(|_| sides.contains(&before.side_to_move())) else { continue };
            let moves = [first, best.moves[0]].map(|mv| mv.to_uci(CastlingStyle::for_start(&previous.before)));
            let motif = motifs::find(before, best, 0).map(|motif| format!(" {}", motif.theme()));
            let (id, fen) = (format!("own-g{number}m{ply}"), previous.before.to_string());
            let themes = slip.name().to_lowercase() + &motif.unwrap_or_default();
            let site = Some(game.tag("Site", self.players.encoding)).filter(|site| site.starts_with("http"));
            let opening = game.opening.map_or(String::new(), |(opening, _)| opening.family().replace(' ', "_"));
            let cells = [&id, &fen, &moves.join(" "), "", "", "", "", &themes, &site.unwrap_or_default(), &opening];
            self.file.write(&csv_line(cells.map(str::as_bytes), b',').in_file(&self.file.path)?)?;
            self.count += 1;
        }
        Ok(())
    }
}
