//! Results from the tags of PGN games.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io::BufRead,
};

use super::Results;
use crate::{
    chess::GameResult,
    notation::pgn::{Detail, PgnError, PgnGame, PgnReader},
};

/// Returns the number of games without a result or without two different players. `watch` gets the bytes read.
pub fn read_pgn(source: impl BufRead, results: &mut Results, mut watch: impl FnMut(u64)) -> Result<u64, PgnError> {
    let (mut reader, mut left_out) = (PgnReader::with_detail(source, Detail::Tags), 0);
    while let Some(game) = reader.next_game()? {
        let name = |tag| game.tag_bytes(tag).map(<[u8]>::trim_ascii).filter(|name| !matches!(name, [] | [b'?']));
        match (name("White"), name("Black"), GameResult::from_pgn(game.result())) {
            (Some(white), Some(black), Some(result)) if white != black => {
                results.add([white, black], result, pair_of(&game))
            }
            _ => left_out += 1,
        }
        watch(reader.offset());
    }
    Ok(left_out)
}

/// Our rounds count games, and those of Cute Chess and fastchess count pairs.
fn pair_of(game: &PgnGame) -> Option<u64> {
    let (round, id) = (game.tag("Round")?.parse::<u64>().ok()?, game.tag_bytes("MatchId"));
    let pair = if id.is_some() { round.div_ceil(2) } else { round };
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one((id, game.tag_bytes("Event"), pair)))
}
