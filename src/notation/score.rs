//! Scores in PGN comments.

use crate::eval::Score;

impl Score {
    /// As Cute Chess and fastchess write it: `+0.35`, or `-M6` for mated in six plies.
    pub(crate) fn to_pgn(self) -> String {
        let sign = ["-", "", "+"][(self.0.signum() + 1) as usize];
        match self.plies_to_mate() {
            Some(plies) => format!("{sign}M{plies}"),
            None => format!("{sign}{}.{:02}", self.0.abs() / 100, self.0.abs() % 100),
        }
    }

    /// As in `[%eval]`: `0.35`, or `#-3` for mated in three moves.
    pub(crate) fn to_eval(self) -> String {
        match self.moves_to_mate() {
            Some(moves) => format!("#{moves}"),
            None => format!("{:.2}", f64::from(self.shown_centipawns()) / 100.0),
        }
    }

    /// For people: `+0.35`, `#-3`, or `mate` once it is on the board.
    pub(crate) fn to_signed_eval(self) -> String {
        match self.moves_to_mate() {
            Some(0) => "mate".to_owned(),
            None if self > Self::DRAW => format!("+{}", self.to_eval()),
            _ => self.to_eval(),
        }
    }

    /// Reads the score that a comment such as `+0.35/12 0.1s` starts with. OpenBench has a space for the slash.
    pub(crate) fn from_pgn(comment: &str) -> Option<Self> {
        let word = comment.trim_start().split(['/', ' ', ',', '\r', '\n']).next()?;
        let magnitude = word.trim_start_matches(['+', '-']);
        let score = match magnitude.strip_prefix(['M', '#']) {
            Some(plies) => Self::mate_at(plies.parse::<usize>().ok()?.min(crate::eval::MAX_PLY)),
            None if magnitude.contains('.') => match (magnitude.parse::<f64>().ok()? * 100.0).round() as i32 {
                estimate @ ..=Self::MAX_SHOWN => Self::estimate(estimate),
                shown => Self::shown_table_win(shown),
            },
            None => return None,
        };
        Some(if word.starts_with('-') { -score } else { score })
    }
}
