//! viriformat: a 32-byte start record, four bytes a ply, then four zero bytes. Files have no header.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use bytemuck::Zeroable;

use super::{GameRecord, Sample};
use crate::{
    chess::{Bitboard, Color, GameResult, Move, Piece, PieceKind, Position, Setup, SetupError, Square},
    eval::Score,
    sys::{
        files::{self, FileError, InFile},
        packing,
    },
};

const START_BYTES: usize = 32;
const PLY_BYTES: usize = 4;
/// No legal game is longer, even if nobody claims a draw before 75 moves.
pub const MAX_PLIES: usize = 20_000;
const CASTLING_ROOK: u8 = 6;
const NO_EN_PASSANT: u8 = 64;

const CONVERT_HINT: &str = " (`data convert` reads other formats)";

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("is not valid viriformat training data at byte {offset}: {damage}{}", if *offset == 0 { CONVERT_HINT } else { "" })]
    Damaged { offset: u64, damage: Damage },
    /// All that is there of the last game is sound, as after a crash in the middle of a write.
    #[error("ends in the middle of the game that starts at byte {offset}")]
    Torn { offset: u64 },
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("the position is cut short")]
    ShortRecord,
    #[error("the position has {0} pieces")]
    PieceCount(i32),
    #[error("the position has an invalid {0}")]
    Field(&'static str),
    #[error("{0}")]
    Setup(#[from] SetupError),
    #[error("{0:?} is not a legal move")]
    IllegalMove(Move),
    #[error("a score has no move")]
    EmptyMove,
    #[error("the game is longer than {MAX_PLIES} plies")]
    TooLong,
}

/// The occupied squares, then a nibble for each. bulletformat starts in the same way.
pub fn encode_board(setup: &Setup) -> [u8; 24] {
    let mut bytes = [0; 24];
    let pieces = Bitboard::FULL.into_iter().filter_map(|square| Some((setup.board[square]?, square)));
    for (index, (piece, square)) in pieces.enumerate() {
        let kind = if setup.castling_rooks.contains(square) { CASTLING_ROOK } else { piece.kind() as u8 };
        bytes[usize::from(square.rank())] |= 1 << square.file();
        bytes[8 + index / 2] |= (kind | (piece.color() as u8) << 3) << (index % 2 * 4);
    }
    bytes
}

fn encode_start(position: &Position, result: GameResult) -> [u8; START_BYTES] {
    let mut bytes = [0; START_BYTES];
    bytes[..24].copy_from_slice(&encode_board(&position.to_setup()));
    bytes[24] =
        (position.side_to_move() as u8) << 7 | position.en_passant().map_or(NO_EN_PASSANT, |square| square as u8);
    bytes[25] = position.halfmove_clock().try_into().unwrap_or(u8::MAX);
    bytes[26..28].copy_from_slice(&position.fullmove_number().to_le_bytes());
    bytes[30] = result as u8;
    bytes
}

pub fn decode_board(bytes: &[u8; START_BYTES]) -> Result<Setup, Damage> {
    let occupied = Bitboard(u64::from_le_bytes(bytes.as_chunks().0[0]));
    if !(2..=32).contains(&occupied.count()) {
        return Err(Damage::PieceCount(occupied.count()));
    }
    let mut setup = Setup::empty();
    for (index, square) in occupied.into_iter().enumerate() {
        let code = bytes[8 + index / 2] >> (index % 2 * 4) & 15;
        let kind = if code & 7 == CASTLING_ROOK {
            setup.castling_rooks |= square;
            PieceKind::Rook
        } else {
            *PieceKind::ALL.get(usize::from(code & 7)).ok_or(Damage::Field("piece"))?
        };
        setup.board[square] = Some(Piece::new(Color::BOTH[usize::from(code >> 3)], kind));
    }
    Ok(setup)
}

fn decode_start(bytes: &[u8; START_BYTES]) -> Result<(Position, GameResult), Damage> {
    let mut setup = decode_board(bytes)?;
    setup.side_to_move = Color::BOTH[usize::from(bytes[24] >> 7)];
    setup.en_passant = match bytes[24] & 127 {
        NO_EN_PASSANT => None,
        index @ ..NO_EN_PASSANT => Some(Square::from_index(index)),
        _ => return Err(Damage::Field("en-passant square")),
    };
    setup.halfmove_clock = bytes[25].into();
    setup.fullmove_number = u16::from_le_bytes([bytes[26], bytes[27]]);
    let result = *GameResult::ALL.get(usize::from(bytes[30])).ok_or(Damage::Field("result"))?;
    Ok((Position::from_setup(&setup)?, result))
}

/// A position as a start record holds it, up to the move number.
#[derive(Clone, Copy, Debug, Zeroable)]
pub struct PackedPosition([u8; PackedPosition::BYTES]);

impl PackedPosition {
    const BYTES: usize = 26;

    pub fn new(position: &Position) -> Self {
        let start = encode_start(position, GameResult::Draw);
        Self(std::array::from_fn(|index| start[index]))
    }

    pub fn unpack(&self) -> Option<Position> {
        let mut start = [0; START_BYTES];
        start[..Self::BYTES].copy_from_slice(&self.0);
        decode_start(&start).ok().map(|(position, _)| position)
    }
}

impl GameRecord {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = encode_start(&self.start, self.result).to_vec();
        for (mv, score) in &self.moves {
            bytes.extend(mv.bits().to_le_bytes());
            bytes.extend((score.0 as i16).to_le_bytes());
        }
        bytes.extend([0; PLY_BYTES]);
        bytes
    }
}

/// One game's bytes, of which only the start record has been checked.
pub struct RawGame<'a> {
    pub offset: u64,
    /// The whole game as the file has it.
    pub bytes: &'a [u8],
    start: Position,
    pub result: GameResult,
}

#[inline(always)]
fn decode_ply(ply: &[u8; PLY_BYTES]) -> Option<(Move, Score)> {
    Some((Move::from_bits(u16::from_le_bytes([ply[0], ply[1]]))?, Score(i16::from_le_bytes([ply[2], ply[3]]).into())))
}

impl RawGame<'_> {
    /// The moves, which are not checked, each with White's score before it.
    #[inline(always)]
    fn plies(&self) -> impl Iterator<Item = (Move, Score)> {
        self.bytes[START_BYTES..].as_chunks().0.iter().map_while(decode_ply)
    }

    pub fn white_scores(&self) -> impl Iterator<Item = Score> {
        self.plies().map(|(_, score)| score)
    }

    /// Plays through the game, checking each move.
    #[inline(always)]
    pub fn replay(&self, mut visit: impl FnMut(Sample<'_>)) -> Result<(), ReadError> {
        let (mut position, stands_alone) = (self.start.clone(), self.bytes.len() == START_BYTES + 2 * PLY_BYTES);
        for (index, (played, white_score)) in self.plies().enumerate() {
            if !position.is_legal(played) {
                let offset = self.offset + (START_BYTES + index * PLY_BYTES) as u64;
                return Err(ReadError::Damaged { offset, damage: Damage::IllegalMove(played) });
            }
            visit(Sample { position: &position, played, white_score, result: self.result, stands_alone });
            position.play_unchecked(played);
        }
        Ok(())
    }

    pub fn decode(&self) -> Result<GameRecord, ReadError> {
        let mut moves = Vec::with_capacity(self.bytes.len() / PLY_BYTES);
        self.replay(|sample| moves.push((sample.played, sample.white_score)))?;
        Ok(GameRecord { start: self.start.clone(), moves, result: self.result })
    }
}

/// Streams the games of a file.
pub struct Reader<R> {
    source: R,
    offset: u64,
    buffer: Vec<u8>,
}

impl Reader<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut source = BufReader::with_capacity(1 << 16, File::open(path).in_file(path)?);
        // Any bytes can start a game, so a packed file is known by its name as well.
        match packing::format_of(source.fill_buf().in_file(path)?).filter(|format| files::has_extension(path, format)) {
            Some(format) => Err(FileError::new(path, format!("is a file of the type {format}, and not viriformat"))),
            None => Ok(Self::new(source, 0)),
        }
    }
}

impl<R: BufRead> Reader<R> {
    /// `offset` is where in its file the source starts, for error messages.
    pub fn new(source: R, offset: u64) -> Self {
        Self { source, offset, buffer: Vec::new() }
    }

    /// Where the next game starts.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn next_game(&mut self) -> Result<Option<RawGame<'_>>, ReadError> {
        let offset = self.offset;
        let damaged = |damage| ReadError::Damaged { offset, damage };
        self.buffer.clear();
        self.source.by_ref().take(START_BYTES as u64).read_to_end(&mut self.buffer)?;
        let (start, result) = match self.buffer.first_chunk() {
            Some(bytes) => decode_start(bytes).map_err(damaged)?,
            None if self.buffer.is_empty() => return Ok(None),
            // So few bytes alone could be anything, but after a whole game they are the start of the next.
            None if offset == 0 => return Err(damaged(Damage::ShortRecord)),
            None => return Err(ReadError::Torn { offset }),
        };

        let is_whole = self.read_plies()?;
        let game = RawGame { offset, bytes: &self.buffer, start, result };
        if !is_whole {
            game.replay(|_| {})?;
            let is_too_long = self.buffer.len() > START_BYTES + MAX_PLIES * PLY_BYTES;
            return Err(if is_too_long { damaged(Damage::TooLong) } else { ReadError::Torn { offset } });
        }
        self.offset += self.buffer.len() as u64;
        Ok(Some(game))
    }

    /// Returns whether the game's end was found.
    fn read_plies(&mut self) -> Result<bool, ReadError> {
        for _ in 0..=MAX_PLIES {
            let mut ply = [0; PLY_BYTES];
            match self.source.read_exact(&mut ply) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                other => other?,
            }
            if ply[..2] == [0, 0] && ply[2..] != [0, 0] {
                let offset = self.offset + self.buffer.len() as u64;
                return Err(ReadError::Damaged { offset, damage: Damage::EmptyMove });
            }
            self.buffer.extend(ply);
            if ply == [0; PLY_BYTES] {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
