//! A quantised net as its file holds it.

use std::{fmt, str::FromStr};

use crate::eval::{
    architecture::{ATTACK_ROWS, ATTACK_WIDTH, Head, KingBuckets, MAX_WIDTH, OUTPUT_BUCKETS, Shape, WIDTH_STEP},
    attack_net::AttackNet,
    container::{self, ContainerError, Contents, Kind},
};

/// The bias and 32 pieces must add up within 16 bits.
const MAX_INPUT_WEIGHT: u16 = i16::MAX as u16 / 33;
/// The kernels multiply an activation of up to 255 by this in 16 bits.
const MAX_OUTPUT_WEIGHT: u16 = 128;

/// The number of hidden neurons for each side's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Width(u16);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetError {
    #[error(transparent)]
    Container(#[from] ContainerError),
    #[error("the width is {0}, but must be a multiple of {step} from {step} to {max}", max = Width::MAX, step = Width::STEP)]
    Width(String),
    #[error("holds the wrong number of weights for its shape")]
    WeightCount,
    #[error("holds a weight that is not a finite number")]
    NotFinite,
    #[error("has an {layer} weight beyond ±{limit}, which would overflow")]
    Overflow { layer: &'static str, limit: u16 },
}

impl Width {
    pub const STEP: usize = WIDTH_STEP;
    pub const MAX: usize = MAX_WIDTH;

    pub fn new(neurons: usize) -> Result<Self, NetError> {
        let is_valid = (Self::STEP..=Self::MAX).contains(&neurons) && neurons.is_multiple_of(Self::STEP);
        if is_valid { Ok(Self(neurons as u16)) } else { Err(NetError::Width(neurons.to_string())) }
    }

    pub fn get(self) -> usize {
        usize::from(self.0)
    }

    pub fn usual(head: Head) -> Self {
        Self(head.shape().width)
    }

    pub fn applied_to(self, shape: Shape) -> Shape {
        Shape { width: self.0, ..shape }
    }

    /// The width of a file's net, which must have this head.
    pub fn of_shape(found: Shape, head: Head) -> Result<Self, NetError> {
        found.head.require(head)?;
        Self::new(found.width.into())
    }
}

impl FromStr for Width {
    type Err = NetError;

    fn from_str(text: &str) -> Result<Self, NetError> {
        Self::new(text.parse().map_err(|_| NetError::Width(text.to_owned()))?)
    }
}

impl fmt::Display for Width {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub width: Width,
    pub king_buckets: KingBuckets,
    pub learnt: Option<u64>,
    /// A row of `width` for each input of each king bucket, then the row of biases.
    pub input: Vec<i16>,
    /// For each bucket, a row for the side to move and a row for its opponent.
    pub output: Vec<i16>,
    pub output_biases: [i32; OUTPUT_BUCKETS],
    /// The rows of the attack net, or nothing.
    pub attacks: Vec<i16>,
}

impl Weights {
    pub fn to_file(&self) -> Vec<u8> {
        let mut payload = Vec::from_iter(self.input.iter().chain(&self.output).flat_map(|weight| weight.to_le_bytes()));
        payload.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        payload.extend(self.attacks.iter().flat_map(|weight| weight.to_le_bytes()));
        let has_attack_net = !self.attacks.is_empty();
        let shape = Shape { king_buckets: self.king_buckets, has_attack_net, ..Head::Evaluation.shape() };
        container::seal(Kind::Network, self.width.applied_to(shape), self.learnt, &payload)
    }

    pub fn from_file(file: &[u8]) -> Result<Self, NetError> {
        Self::read(&container::open(file, Kind::Network)?)
    }

    pub fn read(contents: &Contents<'_>) -> Result<Self, NetError> {
        let width = Width::of_shape(contents.shape, Head::Evaluation)?;
        let (input_bytes, output_bytes) =
            (2 * (contents.shape.input_rows() + 1) * width.get(), 2 * OUTPUT_BUCKETS * 2 * width.get());
        let attack_row_bytes = if contents.shape.has_attack_net { 2 * ATTACK_WIDTH } else { 0 };
        if contents.payload.len() != input_bytes + output_bytes + 4 * OUTPUT_BUCKETS + ATTACK_ROWS * attack_row_bytes {
            return Err(NetError::WeightCount);
        }
        let (input, rest) = contents.payload.split_at(input_bytes);
        let (output, rest) = rest.split_at(output_bytes);
        let (biases, rest) = rest.split_at(4 * OUTPUT_BUCKETS);
        let (attack_input, attack_output) = rest.split_at(AttackNet::output_row(0) * attack_row_bytes);
        Ok(Self {
            width,
            king_buckets: contents.shape.king_buckets,
            learnt: contents.learnt,
            input: read_layer(input, "input", MAX_INPUT_WEIGHT)?,
            output: read_layer(output, "output", MAX_OUTPUT_WEIGHT)?,
            output_biases: std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket])),
            attacks: [
                read_layer(attack_input, "attack input", AttackNet::MAX_INPUT_WEIGHT)?,
                read_layer(attack_output, "attack output", MAX_OUTPUT_WEIGHT)?,
            ]
            .concat(),
        })
    }
}

fn read_layer(bytes: &[u8], layer: &'static str, limit: u16) -> Result<Vec<i16>, NetError> {
    let weights: Vec<i16> = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let largest = weights.iter().map(|weight| weight.unsigned_abs()).max();
    if largest > Some(limit) { Err(NetError::Overflow { layer, limit }) } else { Ok(weights) }
}
