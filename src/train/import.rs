//! Nets that bullet trained.
//!
//! Its `quantised.bin` holds 16-bit values in the order of our own file, and is padded to a multiple of 64 bytes.

use crate::{
    chess::Position,
    eval::{
        architecture::{KingBuckets, OUTPUT_BUCKETS, PLACEMENTS},
        nnue::{NetError, Network, Weights, Width, check},
    },
};

const BIAS_BYTES: usize = 2 * OUTPUT_BUCKETS;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("has {0} bytes, which no (768x{1} -> N)x2 -> 8 net from bullet has; --buckets gives the king buckets")]
    Size(usize, usize),
    #[error(transparent)]
    Net(#[from] NetError),
}

/// The bytes of our net file.
pub fn from_bullet(file: &[u8], king_buckets: KingBuckets) -> Result<Vec<u8>, ImportError> {
    let input_rows = PLACEMENTS * king_buckets.count() + 1;
    let bytes_per_neuron = 2 * (input_rows + 2 * OUTPUT_BUCKETS);
    let neurons = file.len() / bytes_per_neuron;
    let length = neurons * bytes_per_neuron + BIAS_BYTES;
    let width = Width::new(neurons).ok().filter(|_| [length, length.next_multiple_of(64)].contains(&file.len()));
    let width = width.ok_or(ImportError::Size(file.len(), king_buckets.count()))?;
    let values: Vec<i16> = file.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let (input, rest) = values.split_at(input_rows * neurons);
    let (output, biases) = rest.split_at(2 * OUTPUT_BUCKETS * neurons);
    let output_biases = std::array::from_fn(|bucket| biases[bucket].into());
    let (input, output) = (input.to_vec(), output.to_vec());
    let net =
        Weights { width, king_buckets, learnt: None, input, output, output_biases, attacks: Vec::new() }.to_file();
    Weights::from_file(&net)?;
    Ok(net)
}

/// Why a net seems to have been trained in another layout, which a file of the right size can still be.
pub fn implausibility(network: &Network, weights: &Weights) -> Option<String> {
    let score =
        |fen: &str| fen.parse().map_or(0, |it: Position| check::evaluate_from_scratch(network, &it).centipawns());
    let cases = [
        ("the start position", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", -150..=150),
        ("an extra queen", "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", 300..=i32::MAX),
        ("the loss of a rook", "3r2k1/5ppp/8/8/8/8/5PPP/6K1 w", i32::MIN..=-200),
    ];
    match cases.into_iter().find(|(_, fen, usual)| !usual.contains(&score(fen))) {
        Some((name, fen, _)) => Some(format!("it scores {name} as {:+} centipawns", score(fen))),
        None => has_learnt_both_wings(weights).then(|| "its inputs seem not to be mirrored".to_owned()),
    }
}

/// A mirrored net never sees its own king on files e to h, so those rows stay noise. Trained neighbours are alike.
fn has_learnt_both_wings(weights: &Weights) -> bool {
    const OWN_KING: usize = 5 * 64;
    let row = |square: usize| &weights.input[(OWN_KING + square) * weights.width.get()..][..weights.width.get()];
    let dot = |a: usize, b: usize| row(a).iter().zip(row(b)).map(|(&x, &y)| f64::from(x) * f64::from(y)).sum::<f64>();
    let squares = || (0..64).filter(|square| (4..7).contains(&(square % 8)));
    squares().map(|square| dot(square, square + 1)).sum::<f64>()
        > 0.3 * squares().map(|square| dot(square, square)).sum::<f64>()
}
