//! Standard Algebraic Notation: `Nf3`, `exd8=Q+`, `O-O`.

use super::MoveError;
use crate::chess::{Color, Move, MoveKind, PieceKind, Position};

/// What annotators write against a move: en passant, a novelty, check and mate.
const ATTACHED_MARKS: [&str; 6] = ["ep", "EP", "TN", "N", "ch", "mate"];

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
            [] => Err(match self.foreign_language(text) {
                Some(language) => {
                    MoveError::new(text, format!("in English: {language} piece letters need to be K, Q, R, B and N"))
                }
                None => MoveError::new(text, format!("a legal move in {self}")),
            }),
            _ => Err(MoveError::new(text, format!("one move but several in {self}"))),
        }
    }

    /// Every legal move that the text could mean.
    pub(crate) fn moves_named(&self, text: &str) -> Vec<Move> {
        let letters = essential_letters(text);
        let mut moves = self.moves_described_by(&letters);
        // `Cxd4` may be a French knight, and must not pass for the c-pawn.
        if moves.is_empty() && self.foreign_language(text).is_some() {
            return moves;
        }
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
        let unmarked = || ATTACHED_MARKS.iter().find_map(|mark| letters.strip_suffix(mark));
        unmarked().filter(|_| moves.is_empty()).map_or(moves, |letters| self.moves_described_by(letters))
    }

    /// The language in whose piece letters the text would be a legal move.
    pub(crate) fn foreign_language(&self, text: &str) -> Option<&'static str> {
        let letters =
            Some(essential_letters(text)).filter(|it| it.contains(|letter: char| letter.is_ascii_lowercase()))?;
        let is_legal_in = |pieces: &str| {
            let in_english = |letter| pieces.find(letter).map_or(letter, |kind| char::from(b"KQRBN"[kind]));
            let translated: String = letters.chars().map(in_english).collect();
            translated != letters && !self.moves_described_by(&translated).is_empty()
        };
        // A bare `R` is no clue: it is the rook far more often than the French king.
        match ["KDTLS", "KDTFC"].map(is_legal_in) {
            [true, true] => Some("German or French"),
            [true, false] => Some("German"),
            [false, true] => Some("French"),
            [false, false] => None,
        }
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

fn essential_letters(text: &str) -> String {
    let bare = text.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
    let is_filler = |letter: char| "xX×:-–—=()/♙♟+#!?".contains(letter);
    let letters = bare.replace("e.p", "ep").replace("E.P", "ep");
    letters.chars().filter(|&letter| !is_filler(letter)).map(without_figurine).collect()
}

fn without_figurine(letter: char) -> char {
    "♔♕♖♗♘♚♛♜♝♞"
        .chars()
        .zip("KQRBN".chars().cycle())
        .find(|&(figurine, _)| figurine == letter)
        .map_or(letter, |(_, plain)| plain)
}
