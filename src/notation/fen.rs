//! Forsyth-Edwards Notation, with the castling fields of X-FEN and Shredder-FEN.

use std::{fmt, str::FromStr};

use super::excerpt;
use crate::chess::{Bitboard, Color, Piece, Position, Setup, SetupError, Square};

/// The text is not the FEN of a playable position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN: {0}")]
pub struct FenError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("the {0} is missing")]
    Missing(&'static str),
    #[error("`{1}` is no {0}")]
    Field(&'static str, String),
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    #[error("rank {0} has {1} squares, not 8")]
    RankLength(u8, usize),
    #[error("`{0}` follows the last field")]
    Trailing(String),
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl FromStr for Position {
    type Err = FenError;

    /// The fields after the side to move may be left out.
    fn from_str(fen: &str) -> Result<Self, FenError> {
        parse(fen).map_err(FenError)
    }
}

fn parse(fen: &str) -> Result<Position, Cause> {
    let mut fields = fen.split_whitespace();
    let mut setup = parse_board(fields.next().ok_or(Cause::Missing("board"))?)?;
    setup.side_to_move = match fields.next().ok_or(Cause::Missing("side to move"))? {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        other => return Err(Cause::Field("side to move (w or b)", excerpt(other))),
    };
    setup.castling_rooks = parse_castling(&setup, fields.next().unwrap_or("-"))?;
    if let Some(name) = fields.next().filter(|&name| name != "-") {
        let square = Square::from_name(name.as_bytes());
        setup.en_passant = Some(square.ok_or_else(|| Cause::Field("en-passant square", excerpt(name)))?);
    }
    setup.halfmove_clock = parse_counter("halfmove clock", fields.next().unwrap_or("0"))?;
    setup.fullmove_number = parse_counter("move number", fields.next().unwrap_or("1"))?;
    match fields.next() {
        Some(extra) => Err(Cause::Trailing(excerpt(extra))),
        None => Ok(Position::from_setup(&setup)?),
    }
}

fn parse_board(field: &str) -> Result<Setup, Cause> {
    let rows = field.trim_end_matches('/').split('/');
    if rows.clone().count() != 8 {
        return Err(Cause::RankCount(rows.count()));
    }
    let mut setup = Setup::empty();
    for (rank, row) in (0..8).rev().zip(rows) {
        let mut file = 0;
        for letter in row.chars() {
            if let Some(gap) = letter.to_digit(10) {
                file += gap as usize;
                continue;
            }
            let piece =
                Piece::from_letter(letter).ok_or_else(|| Cause::Field("piece", excerpt(&letter.to_string())))?;
            if file < 8 {
                setup.board[Square::new(file as u8, rank)] = Some(piece);
            }
            file += 1;
        }
        if file != 8 {
            return Err(Cause::RankLength(rank + 1, file));
        }
    }
    Ok(setup)
}

fn parse_castling(setup: &Setup, field: &str) -> Result<Bitboard, Cause> {
    let mut rooks = Bitboard::EMPTY;
    for letter in field.bytes() {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        // All rooks of a wing are claimed, and the position keeps the outermost.
        rooks |= match letter.to_ascii_lowercase() {
            b'-' => Bitboard::EMPTY,
            b'q' => setup.rooks_beside_king(color)[0],
            b'k' => setup.rooks_beside_king(color)[1],
            file @ b'a'..=b'h' => Square::new(file - b'a', 0).relative_to(color).into(),
            _ => return Err(Cause::Field("castling field", excerpt(field))),
        };
    }
    Ok(rooks)
}

fn parse_counter(name: &'static str, field: &str) -> Result<u16, Cause> {
    let count: u64 = field.parse().map_err(|_| Cause::Field(name, excerpt(field)))?;
    Ok(count.try_into().unwrap_or(u16::MAX))
}

/// Writes X-FEN: a castling rook is named by its file only when it is not the outermost.
impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let setup = self.to_setup();
        let rows: Vec<String> = setup.board.chunks(8).rev().map(format_row).collect();
        let side = ['w', 'b'][setup.side_to_move];
        let en_passant = setup.en_passant.map_or("-".to_owned(), |square| square.to_string());
        write!(out, "{} {side} {} {en_passant} ", rows.join("/"), format_castling(&setup))?;
        write!(out, "{} {}", setup.halfmove_clock, setup.fullmove_number)
    }
}

fn format_row(row: &[Option<Piece>]) -> String {
    row.chunk_by(|left, right| left.is_none() && right.is_none())
        .map(|run| run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter))
        .collect()
}

fn format_castling(setup: &Setup) -> String {
    let mut field = String::new();
    for color in Color::BOTH {
        let [queen_side, king_side] = setup.rooks_beside_king(color);
        let wings =
            [(king_side, 'k', Bitboard::highest as fn(Bitboard) -> Square), (queen_side, 'q', Bitboard::lowest)];
        for (rooks, wing_letter, outermost) in wings {
            for rook in rooks & setup.castling_rooks {
                let letter = if rook == outermost(rooks) { wing_letter } else { rook.file_letter() };
                field.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
    }
    if field.is_empty() { "-".to_owned() } else { field }
}
