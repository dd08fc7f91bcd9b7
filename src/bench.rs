//! A fixed search whose node count identifies the engine's behaviour, and whose speed measures the machine.

use std::time::{Duration, Instant};

use crate::{
    chess::Game,
    engine::{Control, Engine, Limits},
    notation::FenError,
};

pub const DEFAULT_DEPTH: u32 = 16;
pub const SELF_PLAY_DEPTH: u32 = 10;
pub const HASH_MB: usize = 16;

/// Openings, middlegames and endings from Vaquita's own games.
const POSITIONS: &str = include_str!("bench.epd");

pub fn position_count() -> usize {
    POSITIONS.lines().count()
}

/// The nodes and the time of searching every position to `depth`. `on_position` gets each FEN with its nodes.
pub fn run(
    engine: &mut Engine,
    depth: u32,
    control: &Control,
    mut on_position: impl FnMut(&str, u64),
) -> Result<(u64, Duration), FenError> {
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    let (mut total_nodes, mut total_time) = (0, Duration::ZERO);
    for fen in POSITIONS.lines() {
        let game = Game::new(fen.parse()?);
        engine.new_game();
        let started = Instant::now();
        let (_, nodes) = engine.search_quietly_until(&game, &limits, control);
        if control.is_stopped() {
            break;
        }
        total_time += started.elapsed();
        total_nodes += nodes;
        on_position(fen, nodes);
    }
    Ok((total_nodes, total_time))
}
