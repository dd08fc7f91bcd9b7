//! Checks the lazy, incremental, vectorised evaluation against a plain recomputation.

use std::{io, sync::Arc};

use super::{Accumulators, InputSet, Network};
use crate::{
    chess::Position,
    eval::{
        MAX_PLY, Score,
        architecture::{INPUT_SCALE, output_bucket},
        attack_net::{self, Armies, AttackNet},
    },
    sys::simd::{Block, Tier, dispatch},
};

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error("the incremental evaluation differs from the full one in {0}")]
    Mismatch(String),
    #[error(transparent)]
    Memory(#[from] io::Error),
}

/// The hidden layer of the side to move and of its opponent, in arithmetic that cannot wrap.
fn hidden_layers(network: &Network, position: &Position) -> [Vec<i64>; 2] {
    [position.side_to_move(), !position.side_to_move()].map(|side| {
        let inputs = InputSet::new(network.king_buckets(), side, position.king(side));
        let mut sums: Vec<i64> = widen(network.biases()).collect();
        for (piece, square) in position.placements() {
            add(&mut sums, network.row(inputs.row(piece, square)));
        }
        sums
    })
}

fn widen(row: &[Block]) -> impl Iterator<Item = i64> {
    bytemuck::cast_slice::<_, i16>(row).iter().map(|&value| i64::from(value))
}

fn add(sums: &mut [i64], row: &[Block]) {
    sums.iter_mut().zip(widen(row)).for_each(|(sum, weight)| *sum += weight);
}

fn weigh_squares(sums: impl Iterator<Item = i64>, weights: impl Iterator<Item = i64>) -> i64 {
    sums.zip(weights).map(|(sum, weight)| sum.clamp(0, INPUT_SCALE.into()).pow(2) * weight).sum()
}

/// The net's score for a position, computed from nothing.
pub fn evaluate_from_scratch(network: &Network, position: &Position) -> Score {
    let bucket = output_bucket(position.occupied().count() as usize);
    let activations = hidden_layers(network, position).into_iter().flatten();
    let weights = network.output_rows(bucket).into_iter().flat_map(widen);
    let mut sum = weigh_squares(activations, weights);
    if let Some(AttackNet { rows }) = network.attack_net() {
        let mut hidden: Vec<i64> = widen(&rows[AttackNet::BIAS_ROW]).collect();
        let centipawns = network.score(bucket, sum).centipawns();
        attack_net::for_each_input(&Armies::of(position), centipawns, |input| add(&mut hidden, &rows[input]));
        sum += weigh_squares(hidden.into_iter(), widen(&rows[AttackNet::output_row(bucket)]));
    }
    network.score(bucket, sum)
}

/// Plays a random game with take-backs from `start`, and returns the number of positions compared.
pub fn random_game(
    tier: Tier,
    network: &Arc<Network>,
    start: &Position,
    random: &mut fastrand::Rng,
) -> Result<u64, CheckError> {
    let mut accumulators = Accumulators::new(Arc::clone(network))?;
    dispatch!(tier, |simd| accumulators.start_at(simd, start));
    let mut line = vec![start.clone()];
    let mut compared = 0;
    while let Some(position) = line.last().filter(|_| line.len() <= MAX_PLY) {
        let next_move = random.choice(position.move_list());
        // Skipping positions makes the accumulators catch up over several moves.
        if next_move.is_none() || random.bool() {
            let score = dispatch!(tier, |simd| accumulators.evaluate(simd, position));
            let sides = [position.side_to_move(), !position.side_to_move()];
            let hidden = sides.map(|side| widen(accumulators.hidden(side)).collect::<Vec<_>>());
            if hidden != hidden_layers(network, position) || score != evaluate_from_scratch(network, position) {
                return Err(CheckError::Mismatch(position.to_string()));
            }
            compared += 1;
        }
        let Some(mv) = next_move else { break };
        if line.len() > 1 && random.u8(..5) == 0 {
            accumulators.pop();
            line.pop();
        } else {
            accumulators.push(position, mv);
            line.push(position.after(mv));
        }
    }
    Ok(compared)
}
