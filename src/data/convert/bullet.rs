//! bulletformat: 32 bytes a position, turned so that the side to move is White. It has no rights or counters.

use crate::{
    chess::{Color, GameResult, Piece, Position, Setup},
    data::{
        Sample,
        viriformat::{self, Damage},
    },
    eval::Score,
};

pub const RECORD_BYTES: usize = 32;

pub fn encode(sample: &Sample<'_>) -> [u8; RECORD_BYTES] {
    let us = sample.position.side_to_move();
    let mut turned = Setup::empty();
    for (piece, square) in sample.position.placements() {
        let color = if piece.color() == us { Color::White } else { Color::Black };
        turned.board[square.relative_to(us)] = Some(Piece::new(color, piece.kind()));
    }
    let mut bytes = [0; RECORD_BYTES];
    bytes[..24].copy_from_slice(&viriformat::encode_board(&turned));
    bytes[24..26].copy_from_slice(&(sample.white_score.flipped_for(us).0 as i16).to_le_bytes());
    bytes[26] = sample.result.half_points(us);
    bytes[27..29].copy_from_slice(&[us, !us].map(|side| sample.position.king(side).relative_to(side) as u8));
    bytes
}

pub fn decode(bytes: &[u8; RECORD_BYTES]) -> Result<(Position, Score, GameResult), Damage> {
    let position = Position::from_setup(&viriformat::decode_board(bytes)?)?;
    if bytes[27..29] != Color::BOTH.map(|side| position.king(side).relative_to(side) as u8) {
        return Err(Damage::Field("king square"));
    }
    let result = *GameResult::ALL.get(usize::from(bytes[26])).ok_or(Damage::Field("result"))?;
    Ok((position, Score(i16::from_le_bytes([bytes[24], bytes[25]]).into()), result))
}
