//! Any bytes as a net or a checkpoint.

use super::{checkpoint::Checkpoint, import, layout::Layout, parameters::Parameters};
use crate::{
    chess::Position,
    eval::{
        Score,
        architecture::{Head, KingBuckets, Shape},
        compact::CompactNet,
        container::{self, HEADER_BYTES, Kind},
        length::Length,
        nnue::{Network, Width, check},
        policy::Policy,
    },
    sys::simd::Tier,
};

/// Also seals the bytes with a good checksum, which the fuzzer could never guess. An accepted net must not overflow.
pub fn net(bytes: &[u8]) {
    read(bytes);
    let _ = import::from_bullet(bytes, KingBuckets::NONE);
    let Some((&[mode, a, b, c], pattern)) = bytes.split_first_chunk() else { return };
    let (width, layout) = (Width::new(Width::STEP).unwrap(), Layout::of(Head::ALL[usize::from(mode / 4 % 3)].shape()));
    let blank = Parameters::random(layout, width, &mut fastrand::Rng::with_seed(1));
    let filled = |length: usize| pattern.iter().copied().cycle().take(length).collect::<Vec<_>>();
    read(&match mode % 4 {
        0 => container::seal(Kind::Network, blank.shape(), None, &filled(blank.to_net_file().len() - HEADER_BYTES)),
        1 => container::seal(
            Kind::Checkpoint,
            blank.shape(),
            (b % 2 == 1).then_some(1),
            &filled(12 * layout.rows() * 16 + usize::from(a)),
        ),
        _ => {
            let king_buckets = KingBuckets::new([c; 32]).unwrap_or(KingBuckets::NONE);
            let shape = Shape { width: u16::from_le_bytes([a, b]), king_buckets, ..blank.shape() };
            container::seal([Kind::Network, Kind::Checkpoint][usize::from(mode % 2)], shape, Some(c.into()), pattern)
        }
    });
}

fn read(file: &[u8]) {
    let start = Position::default();
    if let Ok(network) = Network::from_file("fuzzed", file) {
        check::random_game(Tier::active(), &network, &start, &mut fastrand::Rng::with_seed(1)).unwrap();
    }
    if let Ok(net) = CompactNet::from_file("fuzzed", file, Head::Policy) {
        assert!(Policy(net).chances(&start).iter().all(|(_, chance)| (0.0..=1.0).contains(chance)));
    }
    if let Ok(net) = CompactNet::from_file("fuzzed", file, Head::Length) {
        assert!(Length(net).moves_left(&start, Score::DRAW) > 0);
    }
    if let Ok(checkpoint) = Checkpoint::from_file(file) {
        Parameters::from_net_file(&checkpoint.parameters.to_net_file()).unwrap();
    }
}
