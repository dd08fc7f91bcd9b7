//! Any bytes as text about chess.

use super::{CastlingStyle, epd};
use crate::chess::Position;

/// A position that is accepted must survive being written, and so must each of its moves.
pub fn fen(bytes: &[u8]) {
    let mut rows = epd::Rows::new(bytes);
    while let Ok(Some((_, row))) = rows.next_row() {
        let Ok(position) = row.parse().or_else(|_| epd::parse_position(&row)) else { continue };
        assert_eq!(position.to_string().parse::<Position>().as_ref(), Ok(&position));
        for mv in position.legal_moves() {
            assert!(position.is_legal(mv));
            assert_eq!(position.parse_san(&position.to_san(mv)), Ok(mv));
            assert_eq!(position.parse_uci_move(&mv.to_uci(CastlingStyle::Chess960)), Ok(mv));
            assert_eq!(position.after(mv).to_string().parse(), Ok(position.after(mv)));
        }
    }
}
