//! A quantised net as its file holds it.

use std::{fmt, str::FromStr};

use super::features::{INPUTS, OUTPUT_BUCKETS};
use crate::eval::container::{self, ContainerError, Contents, Head, Kind, Shape};

pub const SHAPE: Shape = Shape {
    head: Head::Evaluation,
    inputs: INPUTS as u16,
    king_buckets: 1,
    width: 256,
    outputs: OUTPUT_BUCKETS as u16,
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
    #[error(
        "has {} inputs, {} king buckets and {} outputs, but this build needs {}, {} and {}",
        found.inputs, found.king_buckets, found.outputs, needed.inputs, needed.king_buckets, needed.outputs
    )]
    Shape { found: Shape, needed: Shape },
    #[error("holds the wrong number of weights for its shape")]
    WeightCount,
    #[error("holds a weight that is not a finite number")]
    NotFinite,
    #[error("has an {layer} weight beyond ±{limit}, which would overflow")]
    Overflow { layer: &'static str, limit: u16 },
}

impl Width {
    pub const STEP: usize = 16;
    /// Each of the kernels' sixteen 32-bit sums holds 256 products at their largest.
    pub const MAX: usize = 2048;

    pub fn new(neurons: usize) -> Result<Self, NetError> {
        let is_valid = (Self::STEP..=Self::MAX).contains(&neurons) && neurons.is_multiple_of(Self::STEP);
        if is_valid { Ok(Self(neurons as u16)) } else { Err(NetError::Width(neurons.to_string())) }
    }

    pub fn get(self) -> usize {
        usize::from(self.0)
    }

    /// The width in one of this build's own shapes.
    pub fn usual(shape: Shape) -> Self {
        Self(shape.width)
    }

    pub fn applied_to(self, shape: Shape) -> Shape {
        Shape { width: self.0, ..shape }
    }

    /// The width of `found`, which may differ from `needed` in nothing else.
    pub fn of_shape(found: Shape, needed: Shape) -> Result<Self, NetError> {
        found.head.require(needed.head)?;
        let fits = Self(found.width).applied_to(needed) == found;
        if fits { Self::new(found.width.into()) } else { Err(NetError::Shape { found, needed }) }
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
    /// A row of `width` for each input, then the row of biases.
    pub input: Vec<i16>,
    /// For each bucket, a row for the side to move and a row for its opponent.
    pub output: Vec<i16>,
    pub output_biases: [i32; OUTPUT_BUCKETS],
}

impl Weights {
    pub fn to_file(&self) -> Vec<u8> {
        let shorts = self.input.iter().chain(&self.output).flat_map(|weight| weight.to_le_bytes());
        let payload: Vec<u8> = shorts.chain(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes())).collect();
        container::seal(Kind::Network, self.width.applied_to(SHAPE), &payload)
    }

    pub fn from_file(file: &[u8]) -> Result<Self, NetError> {
        Self::read(&container::open(file, Kind::Network)?)
    }

    pub fn read(contents: &Contents<'_>) -> Result<Self, NetError> {
        let width = Width::of_shape(contents.shape, SHAPE)?;
        let (input_bytes, output_bytes) = (2 * (INPUTS + 1) * width.get(), 2 * OUTPUT_BUCKETS * 2 * width.get());
        if contents.payload.len() != input_bytes + output_bytes + 4 * OUTPUT_BUCKETS {
            return Err(NetError::WeightCount);
        }
        let (input, rest) = contents.payload.split_at(input_bytes);
        let (output, biases) = rest.split_at(output_bytes);
        Ok(Self {
            width,
            input: read_layer(input, "input", MAX_INPUT_WEIGHT)?,
            output: read_layer(output, "output", MAX_OUTPUT_WEIGHT)?,
            output_biases: std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket])),
        })
    }
}

fn read_layer(bytes: &[u8], layer: &'static str, limit: u16) -> Result<Vec<i16>, NetError> {
    let weights: Vec<i16> = bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let largest = weights.iter().map(|weight| weight.unsigned_abs()).max();
    if largest > Some(limit) { Err(NetError::Overflow { layer, limit }) } else { Ok(weights) }
}
