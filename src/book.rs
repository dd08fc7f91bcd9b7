//! Polyglot opening books.
//!
//! A book is a sorted list of 16-byte entries. It is searched on disk, so its size costs no memory.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use polyglot_book_rs::{BoardPosition, hash::polyglot_hash, types};

use crate::{
    chess::{Color, Move, Position, Square},
    sys::files::{FileError, InFile},
};

const ENTRY_BYTES: u64 = 16;
/// Enough entries in order to tell a book from any other file.
const ORDER_SAMPLES: u64 = 64;
/// No position has more moves.
const MAX_ENTRIES_A_POSITION: u64 = 512;

struct Entry {
    key: u64,
    route: u16,
    weight: u16,
}

pub struct Book {
    file: File,
    path: PathBuf,
    entries: u64,
}

impl Book {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        if path.exists() && !path.is_file() {
            return Err(FileError::new(path, "is not a regular file"));
        }
        let file = File::open(path).in_file(path)?;
        let bytes = file.metadata().in_file(path)?.len();
        if bytes == 0 || bytes % ENTRY_BYTES != 0 {
            return Err(FileError::new(
                path,
                format!("is not a Polyglot book: it has {bytes} bytes, and an entry has {ENTRY_BYTES}"),
            ));
        }
        let book = Self { file, path: path.to_owned(), entries: bytes / ENTRY_BYTES };
        let samples = (0..ORDER_SAMPLES).map(|sample| Ok(book.entry(sample * book.entries / ORDER_SAMPLES)?.key));
        if !samples.collect::<io::Result<Vec<u64>>>().in_file(path)?.is_sorted() {
            return Err(FileError::new(path, "is not a Polyglot book: its keys are not in order"));
        }
        Ok(book)
    }

    /// One of the position's legal book moves, drawn by weight. A weight of zero is never played.
    pub fn choose(&self, position: &Position, random: &mut fastrand::Rng) -> Result<Option<Move>, FileError> {
        let (mut chosen, mut total) = (None, 0);
        for (mv, weight) in self.moves(position).in_file(&self.path)? {
            total += u32::from(weight);
            if weight > 0 && random.u32(..total) < u32::from(weight) {
                chosen = Some(mv);
            }
        }
        Ok(chosen)
    }

    fn moves(&self, position: &Position) -> io::Result<Vec<(Move, u16)>> {
        let key = polyglot_hash(&Keyed(position));
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key { first = middle + 1 } else { end = middle }
        }
        let (legal, mut moves) = (position.move_list(), Vec::new());
        for index in first..self.entries.min(first + MAX_ENTRIES_A_POSITION) {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            moves.extend(legal.iter().find(|&&mv| route(mv) == entry.route).map(|&mv| (mv, entry.weight)));
        }
        Ok(moves)
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let mut bytes = [0; ENTRY_BYTES as usize];
        (&self.file).seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        (&self.file).read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(Entry { key: (bits >> 64) as u64, route: (bits >> 48) as u16, weight: (bits >> 32) as u16 })
    }
}

/// Polyglot also castles by taking the rook, so no move needs translating.
fn route(mv: Move) -> u16 {
    mv.to() as u16 | (mv.from() as u16) << 6 | mv.promotion().map_or(0, |piece| piece as u16) << 12
}

struct Keyed<'a>(&'a Position);

impl BoardPosition for Keyed<'_> {
    fn piece_at(&self, square: u8) -> types::Piece {
        self.0
            .piece_on(Square::from_index(square))
            .map_or(types::Piece::Empty, |piece| types::Piece::from_char(piece.letter()))
    }

    fn is_white_to_move(&self) -> bool {
        self.0.side_to_move() == Color::White
    }

    fn castling_rights(&self) -> u8 {
        let corners = [Square::H1, Square::A1, Square::H8, Square::A8];
        corners.into_iter().zip(0..).map(|(rook, bit)| u8::from(self.0.castling_rooks().contains(rook)) << bit).sum()
    }

    /// Polyglot also counts a capture by a pinned pawn, which a position does not keep. Such a one is out of book.
    fn en_passant_file(&self) -> Option<u8> {
        self.0.en_passant().map(Square::file)
    }
}
