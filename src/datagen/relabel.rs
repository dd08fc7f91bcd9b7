//! Scoring old games again with a newer evaluation. Their moves and results stay.

use std::ops::ControlFlow;

use super::{DatagenError, Labeller};
use crate::{
    chess::Game,
    data::{GameRecord, Games},
    engine::{Engine, Limits},
    sys::{output::Output, pool},
};

/// Writes the games in their order, and returns the number of positions. `watch` gets the share done, and may
/// call the work off.
pub fn relabel(
    labeller: &Labeller,
    games: &mut Games<'_>,
    mut output: Output,
    mut watch: impl FnMut(f64) -> ControlFlow<()>,
) -> Result<u64, DatagenError> {
    let new_worker = || {
        let mut engine = labeller.engine()?;
        Ok(move |read| {
            let (mut game, done) = Result::map_err(read, DatagenError::File)?;
            rescore(&mut engine, &labeller.limits, &mut game)?;
            Ok::<_, DatagenError>((game, done))
        })
    };
    let mut positions = 0;
    pool::run_in_order(labeller.threads, games, new_worker, |(game, done)| {
        output.write(&game.encode())?;
        positions += game.moves.len() as u64;
        if watch(done).is_break() { Err(DatagenError::Stopped) } else { Ok(ControlFlow::Continue(())) }
    })?;
    output.commit()?;
    Ok(positions)
}

fn rescore(engine: &mut Engine, limits: &Limits, record: &mut GameRecord) -> Result<(), DatagenError> {
    // Clearing the tables takes longer than searching a single position.
    if record.moves.len() > 1 {
        engine.new_game();
    }
    let mut game = Game::new(record.start.clone());
    for (mv, score) in &mut record.moves {
        *score = engine.search_quietly(&game, limits).0.score.flipped_for(game.position().side_to_move());
        game.play(*mv)?;
    }
    Ok(())
}
