//! Any bytes as training data, in each format.

use super::{bullet, pgn, text};
use crate::{
    data::{GameRecord, Reader, Stats, WdlCounts},
    notation::{epd::Rows, pgn::PgnReader},
};

/// A game that is accepted must survive being written.
pub fn data(bytes: &[u8]) {
    let mut reader = Reader::new(bytes, 0);
    while let Ok(Some(game)) = reader.next_game() {
        game.decode().into_iter().for_each(check);
    }
    let bullet_records = bytes.as_chunks().0.iter().map_while(|record| bullet::decode(record).ok());
    bullet_records.filter_map(GameRecord::of_one_position).for_each(check);
    let mut rows = Rows::new(bytes);
    while let Ok(Some((_, row))) = rows.next_row() {
        text::decode(&row).ok().and_then(GameRecord::of_one_position).into_iter().for_each(check);
    }
    let mut reader = PgnReader::new(bytes);
    while let Ok(Some(game)) = reader.next_game() {
        pgn::decode(&game, None).into_iter().flatten().for_each(check);
    }
}

fn check(game: GameRecord) {
    let bytes = game.encode();
    assert_eq!(Reader::new(&bytes[..], 0).next_game().unwrap().unwrap().decode().unwrap().moves, game.moves);
    Stats::default().add(&game);
    WdlCounts::default().add(&game);
    pgn::encode(&game);
    game.replay(|sample| {
        bullet::decode(&bullet::encode(&sample)).unwrap();
        text::encode(&sample);
    });
}
