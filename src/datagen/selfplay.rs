//! One self-play game.

use fastrand::Rng;

use super::{DatagenError, Settings};
use crate::{
    adjudication::{Adjudication, Streak},
    chess::Game,
    data::{FIRST_KEPT_MOVE, GameRecord},
    engine::{Engine, Limits},
};

const ADJUDICATION: Adjudication = Adjudication {
    win: Some(Streak { first_move: 0, plies: 5, centipawns: 700 }),
    is_one_sided: false,
    draw: Some(Streak { first_move: 40, plies: 12, centipawns: 10 }),
    max_moves: None,
};
/// A position that training will drop gets this many times fewer nodes.
const HURRY: u64 = 5;

/// The game and the nodes that it took.
pub fn play(engine: &mut Engine, settings: &Settings, random: &mut Rng) -> Result<(GameRecord, u64), DatagenError> {
    engine.new_game();
    let (start, mut nodes) = settings.openings.draw_balanced(engine, random)?;
    let may_adjudicate = random.f64() >= settings.played_out_share;
    let mut game = Game::new(start.clone());
    let mut white_scores = Vec::new();
    let usual = &settings.labeller.limits;
    let hurried_nodes = usual.soft_nodes.map(|nodes| nodes / HURRY);
    let (limits, opening_limits) =
        (Limits { hurried_nodes, ..usual.clone() }, Limits { soft_nodes: hurried_nodes, ..usual.clone() });
    let result = loop {
        if let Some(outcome) = game.outcome() {
            break outcome.into();
        }
        let by_scores = || ADJUDICATION.verdict(&white_scores, game.position());
        if may_adjudicate
            && !white_scores.is_empty()
            && let Some(result) = settings.tables.result(game.position()).or_else(by_scores)
        {
            break result;
        }
        let is_opening = game.position().fullmove_number() < FIRST_KEPT_MOVE;
        let (line, spent) = engine.search_quietly(&game, if is_opening { &opening_limits } else { &limits });
        nodes += spent;
        white_scores.push(Some(line.score.flipped_for(game.position().side_to_move())));
        game.play(line.moves[0])?;
    };
    let moves = game.moves().iter().copied().zip(white_scores.into_iter().flatten()).collect();
    Ok((GameRecord { start, moves, result }, nodes))
}
