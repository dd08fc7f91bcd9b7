//! Rows of floats, and the sparse first layer that every net starts with.

use std::array;

use bytemuck::{Pod, Zeroable};

use crate::{
    eval::{architecture::ATTACK_WIDTH, compact::Inputs, nnue::Width},
    sys::simd::Simd,
};

const LANES: usize = Width::STEP;
/// The cache lines of a row that are summed in registers at once.
const TILE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Lanes([f32; LANES]);

pub type NarrowRow = [f32; ATTACK_WIDTH];

/// Rows as long as the net is wide. It holds weights, or a gradient or moment for each of them.
///
/// The narrow rows of an attack net may follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    width: Width,
    rows: usize,
    lines: Vec<Lanes>,
}

impl Matrix {
    pub fn zeroed(rows: usize, width: Width) -> Self {
        Self::with_narrow_rows(rows, width, 0)
    }

    pub fn with_narrow_rows(rows: usize, width: Width, narrow_rows: usize) -> Self {
        Self { width, rows, lines: vec![Lanes::zeroed(); (rows * width.get() + narrow_rows * ATTACK_WIDTH) / LANES] }
    }

    pub fn zeroed_like(other: &Self) -> Self {
        Self { lines: vec![Lanes::zeroed(); other.lines.len()], ..*other }
    }

    #[inline(always)]
    pub fn width(&self) -> Width {
        self.width
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lines)
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values()[row * self.width.get()..][..self.width.get()]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let width = self.width.get();
        &mut self.values_mut()[row * width..][..width]
    }

    #[inline(always)]
    pub fn narrow_rows(&self) -> &[NarrowRow] {
        self.values()[self.rows * self.width.get()..].as_chunks().0
    }

    #[inline(always)]
    pub fn narrow_rows_mut(&mut self) -> &mut [NarrowRow] {
        let first = self.rows * self.width.get();
        self.values_mut()[first..].as_chunks_mut().0
    }

    #[inline(always)]
    fn lines_per_row(&self) -> usize {
        self.width.get() / LANES
    }

    /// Leaves `finish` of the sum of each selection's rows in a row of `sums`.
    #[inline(always)]
    pub fn gather(&self, selections: &[impl AsRef<[u16]>], sums: &mut Self, finish: impl Fn(f32) -> f32 + Copy) {
        let lines = self.lines_per_row();
        for (rows, sum) in selections.iter().zip(sums.lines.chunks_exact_mut(lines)) {
            let (tiles, rest) = sum.as_chunks_mut::<TILE>();
            for (index, tile) in tiles.iter_mut().enumerate() {
                self.gather_tile(rows.as_ref(), index * TILE, tile, finish);
            }
            for (index, line) in rest.iter_mut().enumerate() {
                self.gather_tile(rows.as_ref(), tiles.len() * TILE + index, array::from_mut(line), finish);
            }
        }
    }

    /// Leaves the clamped activations of each set of inputs in a row of `hidden`.
    #[inline(always)]
    pub fn activate(&self, inputs: &[Inputs], hidden: &mut Self) {
        self.gather(inputs, hidden, |sum| sum.clamp(0.0, 1.0));
    }

    #[inline(always)]
    fn gather_tile<const LINES: usize>(
        &self,
        rows: &[u16],
        first_line: usize,
        tile: &mut [Lanes; LINES],
        finish: impl Fn(f32) -> f32,
    ) {
        let (lines, mut sums) = (self.lines_per_row(), [Lanes::zeroed(); LINES]);
        for &row in rows {
            add_lines(&mut sums, &self.lines[usize::from(row) * lines + first_line..][..LINES]);
        }
        for (target, sums) in tile.iter_mut().zip(sums) {
            for lane in 0..LANES {
                target.0[lane] = finish(sums.0[lane]);
            }
        }
    }

    /// Adds each row of `parts` to the rows of its selection.
    #[inline(always)]
    pub fn scatter(&mut self, selections: &[impl AsRef<[u16]>], parts: &Self) {
        for (index, rows) in selections.iter().enumerate() {
            // A whole row at a time lets the CPU fetch ahead, since the rows seldom are in a near cache.
            for &row in rows.as_ref() {
                for (target, part) in self.row_mut(row.into()).iter_mut().zip(parts.row(index)) {
                    *target += part;
                }
            }
        }
    }
}

#[inline(always)]
fn add_lines(target: &mut [Lanes], source: &[Lanes]) {
    for (target, source) in target.iter_mut().zip(source) {
        for lane in 0..LANES {
            target.0[lane] += source.0[lane];
        }
    }
}

/// The sum of each squared activation times its weight. It ends with the shorter slice.
#[inline(always)]
pub fn weigh_squares(simd: impl Simd, activations: &[f32], weights: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (line, weights) in activations.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0) {
        for ((sum, activation), &weight) in sums.iter_mut().zip(line).zip(weights) {
            *sum = simd.mul_add(activation * activation, weight, *sum);
        }
    }
    // Halving keeps the additions side by side.
    let mut length = LANES;
    while length > 1 {
        length /= 2;
        for lane in 0..length {
            sums[lane] += sums[lane + length];
        }
    }
    sums[0]
}

/// Turns an activation into the loss's derivative by the sum behind it, given the derivative by its square.
#[inline(always)]
pub fn through_activation(activation: f32, slope: f32) -> f32 {
    if activation < 1.0 { 2.0 * activation * slope } else { 0.0 }
}
