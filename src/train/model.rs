//! The net in floating point: its forward pass, and the gradient of its loss.

use bytemuck::{Pod, Zeroable};

use super::example::{Example, Features};
use crate::{
    eval::nnue::{
        Width,
        features::{INPUTS, OUTPUT_BUCKETS},
    },
    sys::simd::Simd,
};

pub const BIAS_ROW: usize = INPUTS;
/// Two rows a bucket: for the side to move, and for its opponent.
pub const FIRST_OUTPUT_ROW: usize = BIAS_ROW + 1;
/// Holds one bias a bucket, and then nothing.
pub const OUTPUT_BIAS_ROW: usize = FIRST_OUTPUT_ROW + 2 * OUTPUT_BUCKETS;
pub const MODEL_ROWS: usize = OUTPUT_BIAS_ROW + 1;

const LANES: usize = Width::STEP;
/// The cache lines of a row that are summed in registers at once.
const TILE: usize = 4;
/// The examples that go through each tile together, so that they find each other's rows in the cache.
const GROUP: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Lanes([f32; LANES]);

/// Rows as long as the net is wide. It holds weights, or a gradient or moment for each of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    width: Width,
    lines: Vec<Lanes>,
}

impl Matrix {
    pub fn zeroed(rows: usize, width: Width) -> Self {
        Self { width, lines: vec![Lanes::zeroed(); rows * width.get() / LANES] }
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
    fn lines_per_row(&self) -> usize {
        self.width.get() / LANES
    }
}

/// Squared errors, summed over examples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Loss {
    pub sum: f64,
    /// The same for a net that calls every position level.
    pub sum_if_level: f64,
    pub examples: u64,
}

impl Loss {
    pub fn mean(&self) -> f64 {
        self.sum / self.examples as f64
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            sum: self.sum + other.sum,
            sum_if_level: self.sum_if_level + other.sum_if_level,
            examples: self.examples + other.examples,
        }
    }
}

#[inline(always)]
pub fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// The loss of `examples`. With `gradient`, the gradient of its sum is added there.
///
/// The prediction is `sigmoid(gain × output)`.
pub fn assess(
    simd: impl Simd,
    model: &Matrix,
    gain: f32,
    examples: &[Example],
    mut gradient: Option<&mut Matrix>,
) -> Loss {
    let mut hidden = Matrix::zeroed(2 * GROUP, model.width);
    let (mut features, mut slopes) = (Vec::with_capacity(GROUP), Vec::with_capacity(GROUP));
    simd.enable(
        #[inline(always)]
        || {
            let mut loss = Loss::default();
            for group in examples.chunks(GROUP) {
                features.clear();
                slopes.clear();
                for example in group {
                    features.push(example.features());
                }
                activate(model, &features, &mut hidden);
                for (index, example) in group.iter().enumerate() {
                    let predicted = sigmoid(gain * output(simd, model, features[index].bucket, &hidden, index));
                    let error = predicted - example.target;
                    let (sum, sum_if_level) = (f64::from(error * error), f64::from(example.target - 0.5).powi(2));
                    loss = loss.plus(Loss { sum, sum_if_level, examples: 1 });
                    slopes.push(2.0 * gain * error * predicted * (1.0 - predicted));
                }
                if let Some(gradient) = &mut gradient {
                    backward(simd, model, &features, &mut hidden, &slopes, gradient);
                }
            }
            loss
        },
    )
}

/// Leaves the clamped activations of each example's two views in two rows of `hidden`.
#[inline(always)]
pub fn activate(model: &Matrix, group: &[Features], hidden: &mut Matrix) {
    let lines = model.lines_per_row();
    for first in (0..lines - lines % TILE).step_by(TILE) {
        activate_columns::<TILE>(model, group, first, hidden);
    }
    for first in lines - lines % TILE..lines {
        activate_columns::<1>(model, group, first, hidden);
    }
}

#[inline(always)]
fn activate_columns<const LINES: usize>(model: &Matrix, group: &[Features], first_line: usize, hidden: &mut Matrix) {
    let lines = model.lines_per_row();
    for view in 0..2 * group.len() {
        let mut tile = [Lanes::zeroed(); LINES];
        for &row in group[view / 2].rows(view % 2) {
            add_lines(&mut tile, &model.lines[usize::from(row) * lines + first_line..][..LINES]);
        }
        for (target, sums) in hidden.lines[view * lines + first_line..][..LINES].iter_mut().zip(tile) {
            for lane in 0..LANES {
                target.0[lane] = sums.0[lane].clamp(0.0, 1.0);
            }
        }
    }
}

/// The net's output for example `index` of the group whose activations are in `hidden`.
#[inline(always)]
pub fn output(simd: impl Simd, model: &Matrix, bucket: usize, hidden: &Matrix, index: usize) -> f32 {
    let lines = model.lines_per_row();
    let activations = &hidden.lines[2 * index * lines..][..2 * lines];
    let mut sums = [0.0; LANES];
    for (line, weights) in activations.iter().zip(&model.lines[(FIRST_OUTPUT_ROW + 2 * bucket) * lines..]) {
        for ((sum, activation), weight) in sums.iter_mut().zip(line.0).zip(weights.0) {
            *sum = simd.mul_add(activation * activation, weight, *sum);
        }
    }
    sums.iter().sum::<f32>() + model.row(OUTPUT_BIAS_ROW)[bucket]
}

#[inline(always)]
fn add_lines(target: &mut [Lanes], source: &[Lanes]) {
    for (target, source) in target.iter_mut().zip(source) {
        for lane in 0..LANES {
            target.0[lane] += source.0[lane];
        }
    }
}

/// `slopes` are the derivatives of the loss by each output. The activations in `hidden` are used up.
#[inline(always)]
fn backward(
    simd: impl Simd,
    model: &Matrix,
    group: &[Features],
    hidden: &mut Matrix,
    slopes: &[f32],
    gradient: &mut Matrix,
) {
    for (index, (features, &slope)) in group.iter().zip(slopes).enumerate() {
        gradient.row_mut(OUTPUT_BIAS_ROW)[features.bucket] += slope;
        for view in 0..2 {
            let row = FIRST_OUTPUT_ROW + 2 * features.bucket + view;
            let neurons = hidden.row_mut(2 * index + view).iter_mut().zip(model.row(row)).zip(gradient.row_mut(row));
            for ((activation, weight), weight_gradient) in neurons {
                let scaled = slope * *activation;
                *weight_gradient = simd.mul_add(scaled, *activation, *weight_gradient);
                *activation = if *activation < 1.0 { 2.0 * scaled * weight } else { 0.0 };
            }
        }
    }
    let lines = model.lines_per_row();
    for first in (0..lines - lines % TILE).step_by(TILE) {
        scatter_columns::<TILE>(gradient, group, first, hidden);
    }
    for first in lines - lines % TILE..lines {
        scatter_columns::<1>(gradient, group, first, hidden);
    }
}

#[inline(always)]
fn scatter_columns<const LINES: usize>(gradient: &mut Matrix, group: &[Features], first_line: usize, hidden: &Matrix) {
    let lines = gradient.lines_per_row();
    let columns = &mut gradient.lines[first_line..];
    for view in 0..2 * group.len() {
        let tile = hidden.lines[view * lines + first_line..][..LINES].as_chunks::<LINES>().0[0];
        for &row in group[view / 2].rows(view % 2) {
            add_lines(&mut columns[usize::from(row) * lines..][..LINES], &tile);
        }
    }
}
