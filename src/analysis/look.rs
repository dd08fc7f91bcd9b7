//! What the engine sees in one position of a game, before it knows how the game went on.

use super::{Analyst, judgement::on_lichess_scale};
use crate::{
    chess::Game,
    engine::Limits,
    player::{Player, PvLine},
    remote::Fault,
};

/// A shorter line seldom shows why a move is good.
const LEAST_PLIES: u32 = 6;

#[derive(Clone, Debug)]
pub struct Look {
    pub best: PvLine,
    /// The best of the other moves, from a shorter search. `None` if there is none, or the engine cannot tell.
    pub runner_up: Option<PvLine>,
}

impl Analyst<'_> {
    pub(super) fn look(&mut self, game: &Game) -> Result<Look, Fault> {
        let (best, usual) = (self.best_line(game)?, &self.settings.limits);
        let mut others = game.position().legal_moves();
        others.retain(|mv| Some(mv) != best.moves.first());
        // Each of these is about a quarter of the work.
        let limits = Limits {
            nodes: usual.nodes.map(|nodes| nodes.div_ceil(4)),
            depth: usual.depth.map(|depth| depth.saturating_sub(3).max(1)),
            move_time: usual.move_time.map(|time| time / 4),
            search_moves: others,
            ..Limits::default()
        };
        let lines = if limits.search_moves.is_empty() { Vec::new() } else { self.search(game, &limits)? };
        // Not every engine obeys `searchmoves`.
        let runner_up = lines.into_iter().next().filter(|line| line.moves.first() != best.moves.first());
        let runner_up = runner_up.map(|line| PvLine { score: line.score.min(best.score), ..line });
        let limits = Limits { search_moves: Vec::new(), ..limits };
        let runner_up = runner_up.map(|line| self.lengthened(game, line, &limits)).transpose()?;
        let mut look = Look { best: self.lengthened(game, best, &limits)?, runner_up };
        if matches!(self.player, Player::BuiltIn(_)) {
            for line in look.runner_up.iter_mut().chain([&mut look.best]) {
                line.score = on_lichess_scale(line.score);
            }
        }
        Ok(look)
    }

    /// A search that is cut off, or that ends in the TT, has only the start of its line. The TT still has the rest.
    fn lengthened(&mut self, game: &Game, mut line: PvLine, limits: &Limits) -> Result<PvLine, Fault> {
        if line.moves.len() < LEAST_PLIES.min(line.depth / 2) as usize {
            let mut end = game.clone();
            line.moves.iter().for_each(|&mv| end.play_or_pass(Some(mv)));
            if end.outcome().is_none() {
                let limits = Limits { depth: Some(line.depth / 2), ..limits.clone() };
                line.moves.extend(self.search(&end, &limits)?.into_iter().take(1).flat_map(|rest| rest.moves));
            }
        }
        Ok(line)
    }
}
