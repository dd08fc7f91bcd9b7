//! One self-play game.

use fastrand::Rng;

use super::{DatagenError, Settings};
use crate::{
    chess::{Color, Game},
    data::{FIRST_KEPT_MOVE, GameRecord, GameResult},
    engine::{Engine, Limits, Score},
};

const WINNING_SCORE: i32 = 700;
const WINNING_PLIES: usize = 5;
/// A position that training will drop gets this many times fewer nodes.
const HURRY: u64 = 5;
const DRAWN_SCORE: i32 = 10;
const DRAWN_PLIES: usize = 12;
const FIRST_DRAWN_PLY: usize = 70;

/// The game and the nodes that it took.
pub fn play(engine: &mut Engine, settings: &Settings, random: &mut Rng) -> Result<(GameRecord, u64), DatagenError> {
    engine.new_game();
    let (start, mut nodes) = settings.openings.draw_balanced(engine, random)?;
    let may_adjudicate = random.f64() >= settings.played_out_share;
    let mut game = Game::new(start.clone());
    let mut moves = Vec::new();
    let usual = &settings.labeller.limits;
    let hurried_nodes = usual.soft_nodes.map(|nodes| nodes / HURRY);
    let (limits, opening_limits) =
        (Limits { hurried_nodes, ..usual.clone() }, Limits { soft_nodes: hurried_nodes, ..usual.clone() });
    let result = loop {
        if let Some(outcome) = game.outcome() {
            break outcome.into();
        }
        let by_tables = || GameResult::by_tables(&settings.tables, game.position());
        if may_adjudicate
            && !moves.is_empty()
            && let Some(result) = by_tables().or_else(|| adjudicate(&moves))
        {
            break result;
        }
        let is_opening = game.position().fullmove_number() < FIRST_KEPT_MOVE;
        let (line, spent) = engine.search_quietly(&game, if is_opening { &opening_limits } else { &limits });
        nodes += spent;
        moves.push((line.moves[0], line.score.flipped_for(game.position().side_to_move())));
        game.play(line.moves[0])?;
    };
    Ok((GameRecord { start, moves, result }, nodes))
}

fn adjudicate<M>(moves: &[(M, Score)]) -> Option<GameResult> {
    let last_all = |plies: usize, test: fn(i32) -> bool| {
        moves.len() >= plies && moves.iter().rev().take(plies).all(|(_, score)| test(score.centipawns()))
    };
    if last_all(WINNING_PLIES, |score| score >= WINNING_SCORE) {
        Some(GameResult::won_by(Color::White))
    } else if last_all(WINNING_PLIES, |score| score <= -WINNING_SCORE) {
        Some(GameResult::won_by(Color::Black))
    } else if moves.len() >= FIRST_DRAWN_PLY && last_all(DRAWN_PLIES, |score| score.abs() <= DRAWN_SCORE) {
        Some(GameResult::Draw)
    } else {
        None
    }
}
