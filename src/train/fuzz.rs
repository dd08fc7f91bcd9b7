//! Any bytes as a net or a checkpoint.

use super::{checkpoint::Checkpoint, import, parameters::PARAMETER_ROWS};
use crate::{
    chess::Position,
    eval::{
        container::{self, HEADER_BYTES, Kind, Shape},
        nnue::{Network, Weights, Width, check},
    },
    sys::simd::Tier,
};

/// Also seals the bytes with a good checksum, which the fuzzer could never guess. An accepted net must not overflow.
pub fn net(bytes: &[u8]) {
    read(bytes);
    let _ = import::from_bullet(bytes);
    let Some((&[mode, a, b, c], pattern)) = bytes.split_first_chunk() else { return };
    let width = Width::new(Width::STEP).unwrap();
    let filled = |length: usize| pattern.iter().copied().cycle().take(length).collect::<Vec<_>>();
    read(&match mode % 4 {
        0 => {
            let blank = Weights { width, input: vec![0; 769 * 16], output: vec![0; 16 * 16], output_biases: [0; 8] };
            container::seal(Kind::Network, width.shape(), &filled(blank.to_file().len() - HEADER_BYTES))
        }
        1 => container::seal(Kind::Checkpoint, width.shape(), &filled(12 * PARAMETER_ROWS * 16 + usize::from(a))),
        _ => {
            let shape = Shape { width: u16::from_le_bytes([a, b]), king_buckets: c.into(), ..width.shape() };
            container::seal([Kind::Network, Kind::Checkpoint][usize::from(mode % 2)], shape, pattern)
        }
    });
}

fn read(file: &[u8]) {
    if let Ok(network) = Network::from_file("fuzzed", file) {
        check::random_game(Tier::active(), &network, &Position::default(), &mut fastrand::Rng::with_seed(1)).unwrap();
    }
    if let Ok(checkpoint) = Checkpoint::from_file(file) {
        Weights::from_file(&checkpoint.parameters.quantised().to_file()).unwrap();
    }
}
