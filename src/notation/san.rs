//! Standard Algebraic Notation: `Nf3`, `exd8=Q+`, `O-O`.

use super::MoveError;
use crate::chess::{Color, Move, MoveKind, PieceKind, Position};

impl Position {
    /// A legal move in SAN.
    pub(crate) fn to_san(&self, mv: Move) -> String {
        let child = self.after(mv);
        let suffix = if child.is_checkmate() {
            "#"
        } else if child.in_check() {
            "+"
        } else {
            ""
        };
        if mv.kind() == MoveKind::Castling {
            return format!("{}{suffix}", if mv.to() > mv.from() { "O-O" } else { "O-O-O" });
        }
        let captures = self.victim(mv).is_some();
        let mover = match self.mover(mv).kind() {
            PieceKind::Pawn if captures => mv.from().file_letter().to_string(),
            PieceKind::Pawn => String::new(),
            kind => format!("{}{}", kind.letter().to_ascii_uppercase(), self.disambiguation(mv)),
        };
        let promotion = mv.promotion().map_or(String::new(), |kind| format!("={}", kind.letter().to_ascii_uppercase()));
        format!("{mover}{}{}{promotion}{suffix}", if captures { "x" } else { "" }, mv.to())
    }

    fn disambiguation(&self, mv: Move) -> String {
        let mut rivals = self.move_list();
        rivals.retain(|&mut other| other != mv && other.to() == mv.to() && self.mover(other) == self.mover(mv));
        let (from, name) = (mv.from(), mv.from().to_string());
        if rivals.is_empty() {
            String::new()
        } else if rivals.iter().all(|rival| rival.from().file() != from.file()) {
            name[..1].to_owned()
        } else if rivals.iter().all(|rival| rival.from().rank() != from.rank()) {
            name[1..].to_owned()
        } else {
            name
        }
    }

    /// A legal line, as `12... Nf6 13. e5 Nd5`.
    pub(crate) fn to_numbered_san(&self, moves: &[Move]) -> String {
        let mut position = self.clone();
        let words = moves.iter().enumerate().map(|(index, &mv)| {
            let (number, san) = (position.fullmove_number(), position.to_san(mv));
            position.play_unchecked(mv);
            match !position.side_to_move() {
                Color::White => format!("{number}. {san}"),
                Color::Black if index == 0 => format!("{number}... {san}"),
                Color::Black => san,
            }
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Reads a legal move in SAN as people write it: `0-0`, `Ng1-f3`, `e8Q`, `nf3!?`, figurines and coordinates also pass.
    pub(crate) fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        match self.moves_named(text)[..] {
            [mv] => Ok(mv),
            [] => Err(MoveError::new(text, format!("a legal move in {self}"))),
            _ => Err(MoveError::new(text, format!("one move but several in {self}"))),
        }
    }

    /// Every legal move that the text could mean.
    pub(crate) fn moves_named(&self, text: &str) -> Vec<Move> {
        let bare = text.trim_end_matches("e.p.").trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let letters: String =
            bare.chars().filter(|letter| !"xX×:-–—=()♙♟".contains(*letter)).map(without_figurine).collect();
        let mut moves = self.moves_described_by(&letters);
        if moves.is_empty() {
            moves.extend(self.parse_uci_move(&letters.to_ascii_lowercase()));
        }
        if moves.is_empty()
            && let Some((first, rest)) = letters.split_at_checked(1)
        {
            // In mixed case, `B` is surely a bishop.
            let may_be_pawn = first != "B" || !rest.contains(|letter: char| letter.is_ascii_lowercase());
            let firsts =
                [first.to_ascii_uppercase()].into_iter().chain(may_be_pawn.then(|| first.to_ascii_lowercase()));
            moves.extend(firsts.flat_map(|first| self.moves_described_by(&(first + &rest.to_ascii_lowercase()))));
            moves.dedup();
        }
        moves
    }

    fn moves_described_by(&self, letters: &str) -> Vec<Move> {
        let mut moves = self.legal_moves();
        match letters.to_ascii_uppercase().replace('0', "O").as_str() {
            wing @ ("OO" | "OOO") => {
                moves.retain(|mv| mv.kind() == MoveKind::Castling && (mv.to() > mv.from()) == (wing == "OO"));
            }
            _ => moves.retain(|&mv| self.is_described_by(mv, letters)),
        }
        moves
    }

    /// `letters` is the piece, any part of the origin, the target and the promotion.
    fn is_described_by(&self, mv: Move, letters: &str) -> bool {
        let describes = || {
            let mut rest = letters.as_bytes();
            if let Some(kind) = mv.promotion() {
                rest.split_off_last().filter(|letter| char::from(letter.to_ascii_lowercase()) == kind.letter())?;
            }
            rest = rest.strip_suffix(&mv.to().name())?;
            let kind = self.mover(mv).kind();
            match rest.strip_prefix(&[kind.letter().to_ascii_uppercase() as u8]) {
                Some(origin) => rest = origin,
                None if kind != PieceKind::Pawn => return None,
                None => {}
            }
            let origin = mv.from().name();
            let names_no_file = kind == PieceKind::Pawn && rest.is_empty() && mv.from().file() != mv.to().file();
            Some(!names_no_file && (origin.starts_with(rest) || origin.ends_with(rest)))
        };
        mv.kind() != MoveKind::Castling && describes() == Some(true)
    }
}

fn without_figurine(letter: char) -> char {
    "♔♕♖♗♘♚♛♜♝♞"
        .chars()
        .zip("KQRBN".chars().cycle())
        .find(|&(figurine, _)| figurine == letter)
        .map_or(letter, |(_, plain)| plain)
}
