//! Any bytes as a net or a checkpoint.

use super::{checkpoint::Checkpoint, import, layout::Layout, parameters::Parameters};
use crate::{
    chess::Position,
    eval::{
        Score,
        architecture::{Head, KingBuckets, Shape},
        compact::CompactNet,
        container::{self, Kind},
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
    let (width, head) = (Width::new(Width::STEP).unwrap(), Head::ALL[usize::from(mode / 4 % 3)]);
    let layout = Layout::of(Shape { has_attack_net: mode >= 128, ..head.shape() });
    let blank = Parameters::random(layout, width, &mut fastrand::Rng::with_seed(1));
    let filled = |length: usize| pattern.iter().copied().cycle().take(length).collect::<Vec<_>>();
    let net_bytes = container::open(&blank.to_net_file(), Kind::Network).map_or(0, |contents| contents.payload.len());
    read(&match mode % 4 {
        0 => container::seal(Kind::Network, blank.shape(), None, &filled(net_bytes)),
        1 => container::seal(
            Kind::Checkpoint,
            blank.shape(),
            (b % 2 == 1).then_some(1),
            &filled(12 * blank.matrix.values().len() + usize::from(a)),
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
