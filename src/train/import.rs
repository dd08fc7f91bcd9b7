//! Nets that bullet trained.
//!
//! Its `quantised.bin` holds 16-bit values in the order of our own file, and is padded to a multiple of 64 bytes.

use crate::eval::nnue::{
    NetError, Weights, Width,
    features::{INPUTS, OUTPUT_BUCKETS},
};

const BYTES_PER_NEURON: usize = 2 * (INPUTS + 1 + 2 * OUTPUT_BUCKETS);
const BIAS_BYTES: usize = 2 * OUTPUT_BUCKETS;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("has {0} bytes, which no (768 -> N)x2 -> 8 net from bullet has")]
    Size(usize),
    #[error(transparent)]
    Net(#[from] NetError),
}

/// The bytes of our net file.
pub fn from_bullet(file: &[u8]) -> Result<Vec<u8>, ImportError> {
    let neurons = file.len() / BYTES_PER_NEURON;
    let length = neurons * BYTES_PER_NEURON + BIAS_BYTES;
    let width = Width::new(neurons).ok().filter(|_| [length, length.next_multiple_of(64)].contains(&file.len()));
    let width = width.ok_or(ImportError::Size(file.len()))?;
    let values: Vec<i16> = file.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let (input, rest) = values.split_at((INPUTS + 1) * neurons);
    let (output, biases) = rest.split_at(2 * OUTPUT_BUCKETS * neurons);
    let output_biases = std::array::from_fn(|bucket| biases[bucket].into());
    let net = Weights { width, input: input.to_vec(), output: output.to_vec(), output_biases }.to_file();
    Weights::from_file(&net)?;
    Ok(net)
}
