//! An evolve folder: the record of its generations, and the files that follow from it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::{
    eval::{
        AuxiliaryNets,
        container::{Head, MAX_FILE_BYTES},
        nnue::Network,
    },
    plot::{self, Point, Series},
    sys::{
        append::AppendFile,
        files::{self, FileError, InFile},
        state::State,
    },
};

const RECORD: &str = "state.json";
const DATA: &str = "data";
const LOCK: &str = "evolve.lock";

/// Writing this is what makes a step count. Everything else is either made before it or can be made again from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// Whether generation 0 is the classical evaluation and not a net.
    pub from_scratch: bool,
    pub seed: u64,
    pub cpu_seconds: f64,
    /// The finished ones, from generation 1.
    pub generations: Vec<Generation>,
    pub stage: Stage,
}

impl State for Record {
    const FORMAT: &'static str = "vaquita-evolve-1";
}

/// What the current generation is doing. `positions` are the kept ones of its own self-play.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    SelfPlay,
    Training {
        positions: u64,
    },
    Gating {
        positions: u64,
        challenger_nodes: u64,
    },
    /// These two follow a promotion.
    Policy,
    Length,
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
}

impl Record {
    pub fn current(&self) -> usize {
        self.generations.len() + 1
    }

    pub fn best(&self) -> usize {
        self.generations.iter().rposition(|generation| generation.promoted).map_or(0, |index| index + 1)
    }

    /// Each generation's Elo above generation 0: the sum of the gates that led to it, whose errors add as squares.
    fn ratings(&self) -> impl Iterator<Item = (&Generation, Point)> {
        self.generations.iter().scan((0.0, 0.0), |best: &mut (f64, f64), generation| {
            let (elo, error) = (best.0 + generation.gain, best.1.hypot(generation.gain_error));
            if generation.promoted {
                *best = (elo, error);
            }
            Some((generation, Point { x: generation.cpu_hours, y: elo, error }))
        })
    }

    fn table(&self) -> String {
        let rows = self.ratings().zip(1..).map(|((generation, rating), number)| {
            let Generation { positions, width, games, gain, gain_error, promoted, cpu_hours } = generation;
            let (elo, error) = (rating.y, rating.error);
            format!("{number},{cpu_hours:.3},{positions},{width},{games},{gain:.1},{gain_error:.1},{promoted},{elo:.1},{error:.1}\n")
        });
        let header = "generation,cpu_hours,positions,width,games,gain,gain_error,promoted,elo,elo_error\n";
        std::iter::once(header.to_owned()).chain(rows).collect()
    }

    fn plot(&self) -> Result<String, plot::PlotError> {
        let promoted = self.ratings().filter(|(generation, _)| generation.promoted).map(|(_, point)| point);
        let points = std::iter::once(Point { x: 0.0, y: 0.0, error: 0.0 }).chain(promoted).collect();
        plot::svg("CPU hours", "Elo above the start, at fixed nodes", &[Series { name: "promoted nets", points }])
    }
}

/// Whether a run has begun in this folder, which then has its own first net.
pub fn has_begun(root: &Path) -> bool {
    root.join(RECORD).exists()
}

pub struct Folder {
    root: PathBuf,
    pub record: Record,
    _lock: AppendFile,
}

impl Folder {
    /// A new folder starts from `start`, or from the classical evaluation without one. An old one ignores it.
    pub fn open(root: &Path, start: Option<&[u8]>, seed: u64) -> Result<Self, FileError> {
        let is_ours = has_begun(root) || root.join(LOCK).exists();
        if root.is_file() || !is_ours && fs::read_dir(root).is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(FileError::new(root, "is not empty, and is not an evolve folder"));
        }
        let lock = AppendFile::open(&root.join(LOCK))?;
        let known = Record::read(&root.join(RECORD))?;
        let is_new = known.is_none();
        if is_new && root.join(DATA).exists() {
            let cause = format!("has games but no {RECORD}; start a new folder, with --net and --data from this one");
            return Err(FileError::new(root, cause));
        }
        let fresh = Record {
            from_scratch: start.is_none(),
            seed,
            cpu_seconds: 0.0,
            generations: Vec::new(),
            stage: Stage::SelfPlay,
        };
        let folder = Self { root: root.to_owned(), record: known.unwrap_or(fresh), _lock: lock };
        if let Some(net) = start.filter(|_| is_new) {
            files::write_atomically(&folder.net(0), net)?;
            for (head, file) in [(Head::Policy, AuxiliaryNets::POLICY_FILE), (Head::Length, AuxiliaryNets::LENGTH_FILE)]
            {
                files::write_atomically(&folder.guide(head, 0), file)?;
                folder.publish_guide(head, 0)?;
            }
        }
        folder.save()?;
        folder.publish()?;
        Ok(folder)
    }

    pub fn data(&self, generation: usize) -> PathBuf {
        self.root.join(DATA).join(format!("gen{generation:03}.bin"))
    }

    pub fn net(&self, generation: usize) -> PathBuf {
        self.root.join("nets").join(format!("gen{generation:03}.nnue"))
    }

    pub fn guide(&self, head: Head, generation: usize) -> PathBuf {
        self.root.join("nets").join(format!("gen{generation:03}-{}.nnue", head.name()))
    }

    pub fn publish_guide(&self, head: Head, generation: usize) -> Result<(), FileError> {
        let net = files::read_bounded(&self.guide(head, generation), MAX_FILE_BYTES)?;
        files::write_atomically(&self.root.join(format!("{}.nnue", head.name())), &net)
    }

    pub fn gate(&self, generation: usize) -> PathBuf {
        self.root.join("gates").join(format!("gen{generation:03}.pgn"))
    }

    /// `None` while the classical evaluation is the best.
    pub fn best_path(&self) -> Option<PathBuf> {
        (self.record.best() > 0 || !self.record.from_scratch).then(|| self.net(self.record.best()))
    }

    pub fn best_network(&self) -> Result<Option<Arc<Network>>, FileError> {
        self.best_path().as_deref().map(Network::load).transpose()
    }

    pub fn save(&self) -> Result<(), FileError> {
        self.record.write(&self.root.join(RECORD))
    }

    /// Brings the best net, the table and the plot into line with the record.
    pub fn publish(&self) -> Result<(), FileError> {
        if let Some(best) = self.best_path() {
            files::write_atomically(&self.root.join("best.nnue"), &files::read_bounded(&best, MAX_FILE_BYTES)?)?;
        }
        files::write_atomically(&self.root.join("generations.csv"), self.record.table().as_bytes())?;
        let plot = self.root.join("elo.svg");
        files::write_atomically(&plot, self.record.plot().in_file(&plot)?.as_bytes())
    }
}
