//! The small kind of net that the policy and the game length use: sparse inputs, one hidden layer and 8-bit weights.
//!
//! It is computed from nothing for each position. An output is the sum of the hidden layer's products with a few rows.

use std::{fmt, path::Path};

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::{
    architecture::{Head, Shape},
    container::{self, Contents, Kind},
    nnue::{NetError, Width},
};
use crate::sys::{
    files::{self, FileError, InFile},
    simd::Simd,
};

/// What 1.0 is in the input weights, and so the ceiling of the activation.
pub const INPUT_SCALE: i16 = 127;
/// What 1.0 is in the output weights.
pub const OUTPUT_SCALE: i16 = 32;
/// The three rows of an output are added in 8 bits.
pub const MAX_OUTPUT_WEIGHT: i8 = i8::MAX / 3;
/// Squared activations are divided by this, to fit in 7 bits.
const SQUARE_DIVISOR: u16 = 128;
/// What 1.0 is in an output.
pub const UNIT: i32 = (INPUT_SCALE as i32).pow(2) * OUTPUT_SCALE as i32 / SQUARE_DIVISOR as i32;

/// The input rows that a position switches on, with the bias among them.
pub type Inputs = ArrayVec<u16, 48>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([i8; CacheLine::LEN]);

impl CacheLine {
    const LEN: usize = 64;
}

/// The squared activations of one position.
#[derive(Default)]
pub struct Hidden(ArrayVec<CacheLine, { Width::MAX / CacheLine::LEN }>);

pub struct CompactNet {
    /// The inputs, the bias and the outputs, each padded with zeroes to whole lines.
    rows: Vec<CacheLine>,
    lines_per_row: usize,
    title: String,
}

/// The inputs, the bias and the outputs.
pub const fn row_count(shape: Shape) -> usize {
    shape.inputs as usize + 1 + shape.outputs as usize
}

/// A file's width, and its weights row by row.
pub fn read_weights<'f>(contents: &Contents<'f>, head: Head) -> Result<(Width, &'f [i8]), NetError> {
    let (width, shape) = (Width::of_shape(contents.shape, head)?, contents.shape);
    if contents.payload.len() != row_count(shape) * width.get() {
        return Err(NetError::WeightCount);
    }
    let weights: &[i8] = bytemuck::cast_slice(contents.payload);
    let (outputs, limit) = (&weights[(usize::from(shape.inputs) + 1) * width.get()..], MAX_OUTPUT_WEIGHT as u8);
    if outputs.iter().map(|weight| weight.unsigned_abs()).max() > Some(limit) {
        return Err(NetError::Overflow { layer: "output", limit: limit.into() });
    }
    Ok((width, weights))
}

impl CompactNet {
    pub fn load(path: &Path, head: Head) -> Result<Self, FileError> {
        let file = files::read_bounded(path, container::MAX_FILE_BYTES)?;
        Self::from_file(&path.to_string_lossy(), &file, head).in_file(path)
    }

    pub fn from_file(name: &str, file: &[u8], head: Head) -> Result<Self, NetError> {
        let contents = container::open(file, Kind::Network)?;
        let (width, weights) = read_weights(&contents, head)?;
        let lines_per_row = width.get().div_ceil(CacheLine::LEN);
        let mut rows = vec![CacheLine::zeroed(); row_count(contents.shape) * lines_per_row];
        for (padded, row) in rows.chunks_mut(lines_per_row).zip(weights.chunks(width.get())) {
            bytemuck::cast_slice_mut(padded)[..row.len()].copy_from_slice(row);
        }
        Ok(Self { rows, lines_per_row, title: contents.title(name) })
    }

    #[inline(always)]
    fn line(&self, row: u16, line: usize) -> &[i8; CacheLine::LEN] {
        &self.rows[usize::from(row) * self.lines_per_row + line].0
    }

    #[inline(always)]
    pub fn activate(&self, inputs: &Inputs, Hidden(hidden): &mut Hidden) {
        hidden.clear();
        for line in 0..self.lines_per_row {
            let mut sums = [0_i16; CacheLine::LEN];
            for &row in inputs {
                let weights = self.line(row, line);
                for lane in 0..CacheLine::LEN {
                    sums[lane] += i16::from(weights[lane]);
                }
            }
            let mut squares = CacheLine::zeroed();
            for (lane, square) in squares.0.iter_mut().enumerate() {
                let activation = sums[lane].clamp(0, INPUT_SCALE) as u16;
                *square = ((activation * activation + SQUARE_DIVISOR / 2) / SQUARE_DIVISOR) as i8;
            }
            hidden.push(squares);
        }
    }

    /// In [`UNIT`]s.
    #[inline(always)]
    pub fn output<S: Simd, const ROWS: usize>(&self, simd: S, hidden: &Hidden, rows: [u16; ROWS]) -> i32 {
        let mut sums = S::Sums::zeroed();
        for (line, &squares) in hidden.0.iter().enumerate() {
            let mut weights = CacheLine::zeroed();
            for row in rows {
                let part = self.line(row, line);
                for (lane, sum) in weights.0.iter_mut().enumerate() {
                    *sum += part[lane];
                }
            }
            sums = simd.add_byte_products(sums, bytemuck::cast(squares), bytemuck::cast(weights));
        }
        let mut total = 0;
        for lane in bytemuck::cast::<_, [i32; 16]>(sums) {
            total += lane;
        }
        total
    }
}

impl fmt::Display for CompactNet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.title.fmt(out)
    }
}
