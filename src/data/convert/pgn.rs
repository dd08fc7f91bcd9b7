//! PGN with the mover's score in the comment after each move, as fastchess and Cute Chess write it.

use crate::{
    chess::{Color, GameResult},
    data::{GameRecord, viriformat::MAX_PLIES},
    engine::normalise,
    eval::Score,
    notation::pgn::{GameError, PgnGame, PgnWriter},
    sys::files,
};

/// For a move without a score. The training filter drops it as it does a mate.
const UNSCORED: Score = Score::INFINITE;

pub fn encode(game: &GameRecord) -> String {
    let mut writer = PgnWriter::new(&game.start, &[("Result", game.result.to_pgn())]);
    game.replay(|sample| {
        let score = sample.white_score.flipped_for(sample.position.side_to_move());
        writer.play(
            sample.played,
            &if sample.white_score == UNSCORED { String::new() } else { format!("{}/0", score.to_pgn()) },
        );
    });
    writer.finish(game.result.to_pgn())
}

/// Whether [`encode`] wrote a file that starts so. Games that people have played name somebody, or have no scores.
pub fn is_ours(start: &[u8]) -> bool {
    let tags = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n";
    start.starts_with(tags.as_bytes()) && files::contains(start, "/0}")
}

/// The game from its first scored move on; `None` if it has no such move or no result.
///
/// In play Vaquita scales its scores by material and normalises them, which `unscale` undoes. `None` does so for players of that name.
pub fn decode(game: &PgnGame, unscale: Option<bool>) -> Result<Option<GameRecord>, GameError> {
    let is_vaquita =
        |side: Color| game.tag(&side.to_string()).is_some_and(|name| name.to_ascii_lowercase().starts_with("vaquita"));
    let is_scaled = Color::BOTH.map(|side| unscale.unwrap_or_else(|| is_vaquita(side)));
    let line = game.main_line()?;
    let Some(result) = GameResult::from_pgn(game.result()) else { return Ok(None) };
    let mut position = line.start.clone();
    let mut record = GameRecord { start: line.start.clone(), moves: Vec::new(), result };
    for (mv, ply) in line.real_moves().take(MAX_PLIES) {
        let side = position.side_to_move();
        let score = Score::from_pgn(&String::from_utf8_lossy(&game.comments_in(ply.tokens.clone()))).map(|score| {
            if is_scaled[side] { normalise::for_training(score, &position) } else { score }.flipped_for(side)
        });
        position.play_unchecked(mv);
        match score {
            None if record.moves.is_empty() => record.start = position.clone(),
            _ => record.moves.push((mv, score.unwrap_or(UNSCORED))),
        }
    }
    Ok(Some(record).filter(|record| !record.moves.is_empty()))
}
