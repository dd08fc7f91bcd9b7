//! The calls into Fathom, whose tables are global to the process.

use std::{
    ffi::CStr,
    sync::{Mutex, PoisonError, RwLock, RwLockReadGuard},
};

use fathom_syzygy_sys as ffi;

use super::Wdl;
use crate::chess::{Color, FIFTY_MOVE_PLIES, Move, PieceKind, Position};

// The crate has these two masks swapped, and only this one is needed.
const PROMOTION_MASK: u32 = 0x7_0000;
/// More than Fathom's list of moves and its end marker.
const MAX_RESULTS: usize = 256;

/// The most pieces that the tables cover. Probes hold it for reading, so that none runs during a reload.
static LARGEST: RwLock<u32> = RwLock::new(0);
static ROOT_PROBE: Mutex<()> = Mutex::new(());

/// Replaces all tables, and returns the most pieces that they cover. `tb_free` is never called: a later load would crash.
pub fn init(folders: &CStr) -> u32 {
    let mut largest = LARGEST.write().unwrap_or_else(PoisonError::into_inner);
    // Fathom prints an `info string` through C's buffer, which must not land inside one of our lines.
    let _stdout = std::io::stdout().lock();
    // SAFETY: the string is terminated, and the lock keeps every other call out.
    *largest = unsafe {
        ffi::tb_init(folders.as_ptr().cast());
        libc::fflush(std::ptr::null_mut());
        // After an empty path Fathom has freed its tables, but keeps the old count.
        if folders.is_empty() { 0 } else { std::ptr::read_volatile(&raw const ffi::TB_LARGEST) }
    };
    *largest
}

/// Keeps the tables in place, if they can hold the position.
fn hold_tables_for(position: &Position) -> Option<RwLockReadGuard<'static, u32>> {
    let largest = LARGEST.read().ok()?;
    (position.occupied().count() as u32 <= *largest && position.castling_rooks().is_empty()).then_some(largest)
}

/// Calls a probe with the position as Fathom wants it.
macro_rules! probe {
    ($function:path, $position:expr, $halfmove_clock:expr $(, $results:expr)?) => {{
        let [white, black] = Color::BOTH.map(|side| $position.side(side).0);
        let [pawns, knights, bishops, rooks, queens, kings] = PieceKind::ALL.map(|kind| $position.all(kind).0);
        let en_passant = $position.en_passant().map_or(0, |square| square as u32);
        let turn = u8::from($position.side_to_move() == Color::White);
        $function(white, black, kings, queens, rooks, bishops, knights, pawns, $halfmove_clock, 0, en_passant, turn $(, $results)?)
    }};
}

/// As if the halfmove clock were zero.
pub fn wdl(position: &Position) -> Option<Wdl> {
    let _tables = hold_tables_for(position)?;
    // SAFETY: the position is playable and within the tables, and this probe is thread-safe.
    Wdl::ALL.get(unsafe { probe!(ffi::tb_probe_wdl, position, 0) } as usize).copied()
}

/// Each legal move with its result under `halfmove_clock`, and the plies to the next capture, pawn move or mate.
pub fn root(position: &Position, halfmove_clock: u16) -> Option<Vec<(Move, Wdl, i32)>> {
    let (_tables, _alone) = (hold_tables_for(position)?, ROOT_PROBE.lock());
    let mut results = [ffi::TB_RESULT_FAILED; MAX_RESULTS];
    let clock = halfmove_clock.min(FIFTY_MOVE_PLIES).into();
    // SAFETY: as above, with no other root probe running and with room for every move.
    let best = unsafe { probe!(ffi::tb_probe_root, position, clock, results.as_mut_ptr()) };
    let rate = |mv: Move| {
        let promotion = mv.promotion().map_or(0, |piece| PieceKind::King as u32 - piece as u32);
        let route = (mv.to() as u32) << ffi::TB_RESULT_TO_SHIFT
            | (mv.from() as u32) << ffi::TB_RESULT_FROM_SHIFT
            | promotion << ffi::TB_RESULT_PROMOTES_SHIFT;
        let result = results
            .iter()
            .find(|&result| result & (ffi::TB_RESULT_TO_MASK | ffi::TB_RESULT_FROM_MASK | PROMOTION_MASK) == route)?;
        Some((
            mv,
            *Wdl::ALL.get((result & ffi::TB_RESULT_WDL_MASK) as usize)?,
            (result >> ffi::TB_RESULT_DTZ_SHIFT) as i32,
        ))
    };
    (best != ffi::TB_RESULT_FAILED).then(|| position.move_list().into_iter().map(rate).collect())?
}
