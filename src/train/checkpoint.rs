//! Everything that a training run needs to carry on exactly where it stopped.

use std::path::Path;

use bytemuck::{Pod, Zeroable};

use super::{layout::Layout, optimiser::AdamW, parameters::Parameters, tasks::Loss};
use crate::{
    eval::{
        container::{self, ContainerError, Kind},
        nnue::{NetError, Width},
    },
    sys::files::{self, FileError, InFile},
};

const _: () = assert!(cfg!(target_endian = "little"), "checkpoints are written as they lie in memory");

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Cursor {
    /// A hash of the data and the settings. Only a run with the same one continues; any other starts anew.
    pub plan: u64,
    /// Batches since the start of the run.
    pub step: u64,
    /// Of the current epoch so far. Its count of examples is the place in the epoch.
    pub loss: Loss,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct EpochLog {
    pub training_loss: f64,
    /// Not a number when no game was held out.
    pub validation_loss: f64,
    pub learning_rate: f64,
}

#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub parameters: Parameters,
    pub optimiser: AdamW,
    pub cursor: Cursor,
    pub finished_epochs: Vec<EpochLog>,
    /// The file of the net that an unfinished run rehearses, or nothing.
    pub rehearsed_net: Vec<u8>,
}

impl Checkpoint {
    pub fn starting_from(parameters: Parameters, plan: u64) -> Self {
        let optimiser = AdamW::new(&parameters.matrix);
        Self {
            parameters,
            optimiser,
            cursor: Cursor { plan, ..Cursor::default() },
            finished_epochs: Vec::new(),
            rehearsed_net: Vec::new(),
        }
    }

    /// Whether this is a run with that plan, which has not finished.
    pub fn is_midway(&self, plan: u64, epochs: u64) -> bool {
        self.cursor.plan == plan && (self.finished_epochs.len() as u64) < epochs
    }

    pub fn width(&self) -> Width {
        self.parameters.matrix.width()
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::from_file(&files::read_bounded(path, container::MAX_FILE_BYTES)?).in_file(path)
    }

    /// Also takes a quantised net, as a run that has not started.
    pub fn from_file_or_net(file: &[u8]) -> Result<Self, NetError> {
        match Self::from_file(file) {
            Err(NetError::Container(ContainerError::WrongKind { .. })) => {
                Parameters::from_net_file(file).map(|parameters| Self::starting_from(parameters, 0))
            }
            other => other,
        }
    }

    pub fn to_file(&self) -> Vec<u8> {
        let matrices = [&self.parameters.matrix, &self.optimiser.momentum, &self.optimiser.variance];
        let mut payload = matrices.map(|matrix| bytemuck::cast_slice::<_, u8>(matrix.values())).concat();
        payload.extend(bytemuck::bytes_of(&self.cursor));
        let (shape, learnt) = (self.parameters.shape(), self.parameters.learnt);
        if container::version_for(shape, learnt) > 1 {
            payload.extend((self.rehearsed_net.len() as u64).to_le_bytes());
            payload.extend(&self.rehearsed_net);
        }
        payload.extend(bytemuck::cast_slice::<_, u8>(&self.finished_epochs));
        container::seal(Kind::Checkpoint, shape, learnt, &payload)
    }

    pub fn from_file(file: &[u8]) -> Result<Self, NetError> {
        let contents = container::open(file, Kind::Checkpoint)?;
        let layout = Layout::of(contents.shape);
        let width = Width::of_shape(contents.shape, layout.head)?;
        let mut rest = contents.payload;
        let mut read_matrix = || {
            let mut matrix = layout.blank_parameters(width);
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(matrix.values_mut());
            bytes.copy_from_slice(rest.split_off(..bytes.len()).ok_or(NetError::WeightCount)?);
            if matrix.values().iter().all(|value| value.is_finite()) { Ok(matrix) } else { Err(NetError::NotFinite) }
        };
        let parameters = Parameters { layout, matrix: read_matrix()?, learnt: contents.learnt };
        let optimiser = AdamW { momentum: read_matrix()?, variance: read_matrix()? };
        let cursor = bytemuck::pod_read_unaligned(rest.split_off(..size_of::<Cursor>()).ok_or(NetError::WeightCount)?);
        let mut rehearsed_net = Vec::new();
        if contents.version > 1 {
            let length: usize =
                bytemuck::pod_read_unaligned::<u64>(rest.split_off(..8).ok_or(NetError::WeightCount)?) as usize;
            rehearsed_net.extend(rest.split_off(..length).ok_or(NetError::WeightCount)?);
        }
        let finished_epochs = rest.chunks_exact(size_of::<EpochLog>()).map(bytemuck::pod_read_unaligned).collect();
        Ok(Self { parameters, optimiser, cursor, finished_epochs, rehearsed_net })
    }
}
