//! The record of a folder's generations, and the table and the plot that follow from it.

use serde::{Deserialize, Serialize};

use crate::{
    plot::{self, Point, Series},
    sys::state::State,
};

/// Writing this is what makes a step count. Everything else is either made before it or can be made again from it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// Whether generation 0 is the classical evaluation and not a net.
    pub from_scratch: bool,
    pub seed: u64,
    pub cpu_seconds: f64,
    /// The finished ones, from generation 1.
    pub generations: Vec<Generation>,
    pub stage: Stage,
    /// The positions that generation 0 has learnt from, in place of what its file records.
    #[serde(default)]
    pub first_learnt: Option<u64>,
    #[serde(default)]
    pub given: Vec<GivenGames>,
}

impl State for Record {
    const FORMAT: &'static str = "vaquita-evolve-2";
    const OLDER_FORMATS: &'static [&'static str] = &["vaquita-evolve-1"];
}

/// A file of games from elsewhere. It belongs to the generation that first saw it, so that it is counted once.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GivenGames {
    /// Of its first game, which stays the same when the file is moved.
    pub checksum: u32,
    pub generation: usize,
}

/// What the current generation is doing. `positions` are the kept ones of its own self-play.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    SelfPlay,
    Training {
        positions: u64,
    },
    /// Against the best net so far.
    Gating {
        positions: u64,
        challenger_nodes: u64,
    },
    /// Against generation 0. This and the next two follow a promotion.
    Rating {
        generation: Generation,
        nodes: u64,
    },
    Policy,
    Length,
}

/// Elo, with half of its 95% interval.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Rating {
    pub elo: f64,
    pub error: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Generation {
    pub positions: u64,
    pub width: usize,
    pub games: u64,
    /// Against the best before it, with half of the 95% interval.
    pub gain: f64,
    pub gain_error: f64,
    pub promoted: bool,
    /// Of the whole folder, when the generation ended.
    pub cpu_hours: f64,
    /// From a match against generation 0, if there was one.
    #[serde(default)]
    pub rating: Option<Rating>,
}

impl Record {
    pub fn current(&self) -> usize {
        self.generations.len() + 1
    }

    pub fn best(&self) -> usize {
        self.best_before(self.current())
    }

    /// The net that played a generation's games.
    pub fn best_before(&self, generation: usize) -> usize {
        self.generations[..generation - 1].iter().rposition(|earlier| earlier.promoted).map_or(0, |index| index + 1)
    }

    /// What a match against generation 0 measured. The gate was one if no net had been promoted yet.
    pub fn rating(&self, number: usize) -> Option<Rating> {
        let generation = self.generations.get(number.checked_sub(1)?)?;
        let gate = Rating { elo: generation.gain, error: generation.gain_error };
        generation.rating.or((self.best_before(number) == 0).then_some(gate))
    }

    /// A generation without such a match gets the rating of its gate's opponent plus its gain.
    pub fn table(&self) -> String {
        let mut table =
            "generation,cpu_hours,positions,width,games,gain,gain_error,promoted,elo,elo_error\n".to_owned();
        let mut best = Rating::default();
        for (number, generation) in (1..).zip(&self.generations) {
            let Generation { positions, width, games, gain, gain_error, promoted, cpu_hours, rating } = *generation;
            let rating = rating.unwrap_or(Rating { elo: best.elo + gain, error: best.error.hypot(gain_error) });
            best = if promoted { rating } else { best };
            let Rating { elo, error } = rating;
            table += &format!(
                "{number},{cpu_hours:.3},{positions},{width},{games},{gain:.1},{gain_error:.1},{promoted},{elo:.1},{error:.1}\n"
            );
        }
        table
    }

    pub fn plot(&self) -> Result<String, plot::PlotError> {
        let point = |(number, generation): (usize, &Generation)| {
            let Rating { elo, error } = self.rating(number).filter(|_| generation.promoted)?;
            Some(Point { x: generation.cpu_hours, y: elo, error })
        };
        let measured = (1..).zip(&self.generations).filter_map(point);
        let points = std::iter::once(Point { x: 0.0, y: 0.0, error: 0.0 }).chain(measured).collect();
        plot::svg("CPU hours", "Elo against the first net, at fixed nodes", &[Series { name: "promoted nets", points }])
    }
}
