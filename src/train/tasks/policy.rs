//! Learning the move that was played, as a softmax over the legal moves.

use bytemuck::Zeroable;

use super::{Appraisal, Loss, Task, compact::Pass};
use crate::{
    chess::{MAX_MOVES, Move, Position},
    data::{PackedPosition, RawGame, ReadError},
    eval::{
        architecture::Head,
        compact::CompactNet,
        nnue::NetError,
        policy::{Policy, PolicyFeatures},
    },
    search::StaticOrder,
    sys::simd::Simd,
    train::matrix::Matrix,
};

/// Smaller weights would become subnormal numbers, which are very slow.
const LOWEST_LOGIT: f32 = -30.0;

#[derive(Clone, Copy)]
pub struct PolicyTask;

#[derive(Clone, Copy, Zeroable)]
pub struct Choice {
    position: PackedPosition,
    played: u16,
}

impl Choice {
    fn unpack(&self) -> Option<(Position, Move)> {
        self.position.unpack().zip(Move::from_bits(self.played))
    }
}

impl Task for PolicyTask {
    type Example = Choice;

    fn for_each_example(self, game: &RawGame<'_>, mut visit: impl FnMut(Choice)) -> Result<(), ReadError> {
        game.replay(|sample| {
            if !sample.stands_alone && sample.position.count_moves() > 1 {
                visit(Choice { position: PackedPosition::new(sample.position), played: sample.played.bits() });
            }
        })
    }

    fn assess(self, simd: impl Simd, model: &Matrix, examples: &[Choice], mut gradient: Option<&mut Matrix>) -> Loss {
        let (mut pass, mut outputs) = (Pass::new(model, MAX_MOVES), Vec::new());
        simd.enable(
            #[inline(always)]
            || {
                let mut loss = Loss::default();
                for (position, played) in examples.iter().filter_map(Choice::unpack) {
                    let features = PolicyFeatures::new(&position, position.threats());
                    outputs.clear();
                    outputs.push(features.outputs(played));
                    for mv in position.move_list() {
                        if mv != played {
                            outputs.push(features.outputs(mv));
                        }
                    }
                    let inputs = features.inputs();
                    pass.forward(simd, &inputs, &outputs);
                    loss = loss.plus(cross_entropy(&mut pass.outputs));
                    if let Some(gradient) = &mut gradient {
                        pass.backward(simd, &inputs, &outputs, gradient);
                    }
                }
                loss
            },
        )
    }

    fn appraise(self, net: &[u8], _seen: &[Choice], held_out: &[Choice]) -> Result<Option<Appraisal>, NetError> {
        let (policy, order) = (Policy(CompactNet::from_file("", net, Head::Policy)?), StaticOrder::new());
        let share_right = |guess: &dyn Fn(&Position) -> Option<Move>| {
            let choices = held_out.iter().filter_map(Choice::unpack);
            choices.filter(|(position, played)| guess(position) == Some(*played)).count() as f64 / held_out.len() as f64
        };
        Ok(Some(Appraisal::Policy {
            net: share_right(&|position| policy.chances(position).first().map(|&(mv, _)| mv)),
            static_order: share_right(&|position| order.first_move(position)),
        }))
    }
}

/// The loss if the first of the logits is right. They are replaced by its derivatives.
#[inline(always)]
fn cross_entropy(logits: &mut [f32]) -> Loss {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    let shortfall = highest - logits[0];
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).max(LOWEST_LOGIT).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
    logits[0] -= 1.0;
    Loss::of_one(total.ln() + shortfall, (logits.len() as f32).ln())
}
