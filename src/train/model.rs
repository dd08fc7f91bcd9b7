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
pub fn assess(simd: impl Simd, model: &Matrix, examples: &[Example], mut gradient: Option<&mut Matrix>) -> Loss {
    let mut hidden = Matrix::zeroed(2, model.width);
    simd.enable(
        #[inline(always)]
        || {
            let mut loss = Loss::default();
            for example in examples {
                let features = example.features();
                let predicted = sigmoid(forward(simd, model, &features, &mut hidden));
                let error = predicted - example.target;
                let (sum, sum_if_level) = (f64::from(error * error), f64::from(example.target - 0.5).powi(2));
                loss = loss.plus(Loss { sum, sum_if_level, examples: 1 });
                if let Some(gradient) = &mut gradient {
                    backward(
                        simd,
                        model,
                        &features,
                        &mut hidden,
                        2.0 * error * predicted * (1.0 - predicted),
                        gradient,
                    );
                }
            }
            loss
        },
    )
}

/// Returns the output, and leaves each view's clamped activations in a row of `hidden`.
#[inline(always)]
pub fn forward(simd: impl Simd, model: &Matrix, features: &Features, hidden: &mut Matrix) -> f32 {
    let lines = model.lines_per_row();
    let mut sums = [0.0; LANES];
    for (view, activations) in hidden.lines.chunks_exact_mut(lines).enumerate() {
        let (tiles, rest) = activations.as_chunks_mut::<TILE>();
        for (index, tile) in tiles.iter_mut().enumerate() {
            *tile = activate(model, features.rows(view), index * TILE);
        }
        for (index, line) in rest.iter_mut().enumerate() {
            [*line] = activate(model, features.rows(view), tiles.len() * TILE + index);
        }
        let weights = &model.lines[(FIRST_OUTPUT_ROW + 2 * features.bucket + view) * lines..];
        for (line, weights) in activations.iter().zip(weights) {
            for ((sum, activation), weight) in sums.iter_mut().zip(line.0).zip(weights.0) {
                *sum = simd.mul_add(activation * activation, weight, *sum);
            }
        }
    }
    sums.iter().sum::<f32>() + model.row(OUTPUT_BIAS_ROW)[features.bucket]
}

#[inline(always)]
fn activate<const LINES: usize>(model: &Matrix, rows: &[u16], first_line: usize) -> [Lanes; LINES] {
    let mut tile = [Lanes::zeroed(); LINES];
    for &row in rows {
        add_lines(&mut tile, &model.lines[usize::from(row) * model.lines_per_row() + first_line..][..LINES]);
    }
    for line in &mut tile {
        for value in &mut line.0 {
            *value = value.clamp(0.0, 1.0);
        }
    }
    tile
}

#[inline(always)]
fn add_lines(target: &mut [Lanes], source: &[Lanes]) {
    for (target, source) in target.iter_mut().zip(source) {
        for lane in 0..LANES {
            target.0[lane] += source.0[lane];
        }
    }
}

/// `slope` is the derivative of the loss by the output. The activations in `hidden` are used up.
#[inline(always)]
fn backward(
    simd: impl Simd,
    model: &Matrix,
    features: &Features,
    hidden: &mut Matrix,
    slope: f32,
    gradient: &mut Matrix,
) {
    gradient.row_mut(OUTPUT_BIAS_ROW)[features.bucket] += slope;
    for view in 0..2 {
        let output_row = FIRST_OUTPUT_ROW + 2 * features.bucket + view;
        let neurons = hidden.row_mut(view).iter_mut().zip(model.row(output_row)).zip(gradient.row_mut(output_row));
        for ((activation, weight), weight_gradient) in neurons {
            let scaled = slope * *activation;
            *weight_gradient = simd.mul_add(scaled, *activation, *weight_gradient);
            *activation = if *activation < 1.0 { 2.0 * scaled * weight } else { 0.0 };
        }

        let lines = model.lines_per_row();
        let (tiles, rest) = hidden.lines[view * lines..][..lines].as_chunks::<TILE>();
        for (index, &tile) in tiles.iter().enumerate() {
            scatter(gradient, features.rows(view), index * TILE, tile);
        }
        for (index, &line) in rest.iter().enumerate() {
            scatter(gradient, features.rows(view), tiles.len() * TILE + index, [line]);
        }
    }
}

#[inline(always)]
fn scatter<const LINES: usize>(gradient: &mut Matrix, rows: &[u16], first_line: usize, tile: [Lanes; LINES]) {
    let lines_per_row = gradient.lines_per_row();
    let lines = &mut gradient.lines[first_line..];
    for &row in rows {
        add_lines(&mut lines[usize::from(row) * lines_per_row..][..LINES], &tile);
    }
}
