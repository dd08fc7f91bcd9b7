//! The policy and moves-left nets, which advise beside the evaluation.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use super::{
    compact::CompactNet,
    container::Shape,
    length::{self, Length},
    nnue::{NetError, Network},
    policy::{self, Policy},
};
use crate::sys::files::{FileError, InFile};

#[derive(Clone)]
pub struct AuxiliaryNets {
    pub policy: Arc<Policy>,
    pub length: Arc<Length>,
}

static EMBEDDED: LazyLock<Result<AuxiliaryNets, NetError>> = LazyLock::new(|| {
    let read = |file, shape: Shape| CompactNet::from_file(Network::EMBEDDED_NAME, file, shape);
    Ok(AuxiliaryNets {
        policy: Arc::new(Policy(read(AuxiliaryNets::POLICY_FILE, policy::SHAPE)?)),
        length: Arc::new(Length(read(AuxiliaryNets::LENGTH_FILE, length::SHAPE)?)),
    })
});

impl AuxiliaryNets {
    pub const POLICY_FILE: &[u8] = include_bytes!("../../nets/policy.nnue");
    pub const LENGTH_FILE: &[u8] = include_bytes!("../../nets/length.nnue");

    pub fn embedded() -> Result<Self, FileError> {
        EMBEDDED.clone().in_file(Path::new(Network::EMBEDDED_NAME))
    }

    pub fn load_policy(path: &Path) -> Result<Arc<Policy>, FileError> {
        Ok(Arc::new(Policy(CompactNet::load(path, policy::SHAPE)?)))
    }

    pub fn load_length(path: &Path) -> Result<Arc<Length>, FileError> {
        Ok(Arc::new(Length(CompactNet::load(path, length::SHAPE)?)))
    }
}
