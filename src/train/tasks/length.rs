//! Learning the plies that are left, by their absolute error, from games that were played to the end.

use std::collections::HashMap;

use bytemuck::Zeroable;

use super::{Appraisal, Loss, Task, compact::Pass};
use crate::{
    chess::Position,
    data::{PackedPosition, RawGame, ReadError},
    eval::{
        Score,
        architecture::Head,
        compact::CompactNet,
        length::{self, Length, OUTPUT_ROW, PLIES_SCALE},
        nnue::NetError,
    },
    sys::simd::{Simd, dispatch},
    train::matrix::Matrix,
};

/// Enough to fill the table that the net is measured against.
const MAX_TABLE_EXAMPLES: usize = 1 << 21;

#[derive(Clone, Copy)]
pub struct LengthTask;

#[derive(Clone, Copy, Zeroable)]
pub struct Countdown {
    position: PackedPosition,
    /// For the side to move.
    score: i16,
    plies_left: u16,
}

impl Countdown {
    fn unpack(&self) -> Option<(Position, Score, u16)> {
        Some((self.position.unpack()?, Score(self.score.into()), self.plies_left))
    }
}

impl Task for LengthTask {
    type Example = Countdown;

    fn for_each_example(self, game: &RawGame<'_>, mut visit: impl FnMut(Countdown)) -> Result<(), ReadError> {
        let game = game.decode()?;
        let mut plies_left = game.moves.len() as u16;
        if game.is_played_out() {
            game.replay(|sample| {
                if sample.has_estimate() {
                    let score = sample.white_score.flipped_for(sample.position.side_to_move()).centipawns() as i16;
                    visit(Countdown { position: PackedPosition::new(sample.position), score, plies_left });
                }
                plies_left -= 1;
            });
        }
        Ok(())
    }

    fn assess(
        self,
        simd: impl Simd,
        model: &Matrix,
        examples: &[Countdown],
        mut gradient: Option<&mut Matrix>,
    ) -> Loss {
        let (mut pass, scale) = (Pass::new(model, 1), PLIES_SCALE as f32);
        simd.enable(
            #[inline(always)]
            || {
                let mut loss = Loss::default();
                for (position, score, plies_left) in examples.iter().filter_map(Countdown::unpack) {
                    let inputs = length::inputs(&position, score);
                    pass.forward(simd, &inputs, &[[OUTPUT_ROW]]);
                    let error = scale * pass.outputs[0] - f32::from(plies_left);
                    loss = loss.plus(Loss::of_one(error.abs(), plies_left.into()));
                    if let Some(gradient) = &mut gradient {
                        pass.outputs[0] = scale.copysign(error);
                        pass.backward(simd, &inputs, &[[OUTPUT_ROW]], gradient);
                    }
                }
                loss
            },
        )
    }

    fn appraise(self, net: &[u8], seen: &[Countdown], held_out: &[Countdown]) -> Result<Option<Appraisal>, NetError> {
        let (net, table) = (Length(CompactNet::from_file("", net, Head::Length)?), Medians::of(seen));
        let mean_error = |guess: &dyn Fn(&Position, Score) -> u32| {
            let countdowns = held_out.iter().filter_map(Countdown::unpack);
            let errors = countdowns.map(|(position, score, plies)| guess(&position, score).abs_diff(plies.into()));
            errors.map(f64::from).sum::<f64>() / held_out.len() as f64
        };
        Ok(Some(Appraisal::Length {
            net: mean_error(&|position, score| dispatch!(|simd| net.plies_left(simd, position, score))),
            table: mean_error(&|position, score| table.get(position, score)),
        }))
    }
}

/// The median plies left, by piece count and score.
struct Medians(HashMap<Cell, u16>);

/// Without a count and a lead, it is the cell of all positions.
type Cell = Option<(i32, usize)>;

fn cell(position: &Position, score: Score) -> Cell {
    Some((position.occupied().count(), length::lead(score)))
}

impl Medians {
    fn of(examples: &[Countdown]) -> Self {
        let mut cells: HashMap<Cell, Vec<u16>> = HashMap::new();
        for (position, score, plies) in examples.iter().take(MAX_TABLE_EXAMPLES).filter_map(Countdown::unpack) {
            for cell in [cell(&position, score), None] {
                cells.entry(cell).or_default().push(plies);
            }
        }
        let median = |mut plies: Vec<u16>| {
            let middle = plies.len() / 2;
            *plies.select_nth_unstable(middle).1
        };
        Self(cells.into_iter().map(|(cell, plies)| (cell, median(plies))).collect())
    }

    fn get(&self, position: &Position, score: Score) -> u32 {
        self.0.get(&cell(position, score)).or(self.0.get(&None)).map_or(0, |&plies| plies.into())
    }
}
