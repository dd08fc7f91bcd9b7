//! bullet's text format: `FEN | centipawns | 1.0, 0.5 or 0.0`, both from White's view.

use crate::{
    chess::{GameResult, Position},
    data::Sample,
    eval::Score,
    notation::{epd, excerpt},
};

pub fn encode(sample: &Sample<'_>) -> String {
    let result = ["0.0", "0.5", "1.0"][sample.result as usize];
    format!("{} | {} | {result}\n", sample.position, sample.white_score.centipawns())
}

pub fn decode(row: &str) -> Result<(Position, Score, GameResult), String> {
    // Where another separator is in use, a comma is a decimal point.
    let cells =
        row.split(char::from(epd::separator_of(row.as_bytes()))).map(|cell| cell.trim().trim_matches('"').trim());
    let from_fen = cells.filter(|cell| !cell.is_empty()).skip_while(|cell| !epd::looks_like_fen(cell));
    let [fen, score, result, ..] = from_fen.collect::<Vec<_>>()[..] else {
        return Err("expected `FEN | centipawns | result`, in that order".to_owned());
    };
    let number = |cell: &str| cell.replace(',', ".").replace('−', "-").parse::<f64>().ok();
    let centipawns = number(score).filter(|value| value.fract() == 0.0 && value.abs() <= f64::from(i16::MAX));
    let centipawns =
        centipawns.ok_or_else(|| format!("`{}` is not a whole number of centipawns within ±32767", excerpt(score)))?;
    let by_points = || GameResult::ALL.into_iter().find(|&known| number(result) == Some(f64::from(known as u8) / 2.0));
    let known_result = GameResult::from_pgn(result).or_else(by_points);
    let known_result =
        known_result.ok_or_else(|| format!("the result `{}` is not 1.0, 0.5 or 0.0", excerpt(result)))?;
    Ok((epd::parse_position(fen).map_err(|error| error.to_string())?, Score(centipawns as i32), known_result))
}
