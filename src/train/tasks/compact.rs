//! A compact net in floating point, one position at a time.

use std::slice;

use crate::{
    eval::compact::Inputs,
    sys::simd::Simd,
    train::matrix::{Matrix, through_activation, weigh_squares},
};

pub struct Pass<'m> {
    model: &'m Matrix,
    hidden: Matrix,
    /// For each output, the sum of its rows.
    weights: Matrix,
    square_slopes: Vec<f32>,
    /// `forward` leaves the outputs here, and `backward` expects the loss's derivatives by them.
    pub outputs: Vec<f32>,
}

impl<'m> Pass<'m> {
    pub fn new(model: &'m Matrix, most_outputs: usize) -> Self {
        let width = model.width();
        Self {
            model,
            hidden: Matrix::zeroed(1, width),
            weights: Matrix::zeroed(most_outputs, width),
            square_slopes: vec![0.0; width.get()],
            outputs: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn forward<const ROWS: usize>(&mut self, simd: impl Simd, inputs: &Inputs, outputs: &[[u16; ROWS]]) {
        self.model.activate(slice::from_ref(inputs), &mut self.hidden);
        self.model.gather(outputs, &mut self.weights, |sum| sum);
        self.outputs.clear();
        for index in 0..outputs.len() {
            self.outputs.push(weigh_squares(simd, self.hidden.row(0), self.weights.row(index)));
        }
    }

    #[inline(always)]
    pub fn backward<const ROWS: usize>(
        &mut self,
        simd: impl Simd,
        inputs: &Inputs,
        outputs: &[[u16; ROWS]],
        gradient: &mut Matrix,
    ) {
        self.square_slopes.fill(0.0);
        for (index, &slope) in self.outputs.iter().enumerate() {
            let neurons = self.weights.row_mut(index).iter_mut().zip(&mut self.square_slopes).zip(self.hidden.row(0));
            for ((weight, square_slope), activation) in neurons {
                *square_slope = simd.mul_add(slope, *weight, *square_slope);
                *weight = slope * activation * activation;
            }
        }
        gradient.scatter(outputs, &self.weights);
        for (activation, &slope) in self.hidden.row_mut(0).iter_mut().zip(&self.square_slopes) {
            *activation = through_activation(*activation, slope);
        }
        gradient.scatter(slice::from_ref(inputs), &self.hidden);
    }
}
