//! The policy and moves-left nets, which advise beside the evaluation.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use super::{
    architecture::Head,
    compact::CompactNet,
    length::Length,
    nnue::{NetError, Network},
    policy::Policy,
};
use crate::sys::files::{FileError, InFile};

#[derive(Clone)]
pub struct AuxiliaryNets {
    pub policy: Arc<Policy>,
    pub length: Arc<Length>,
}

static EMBEDDED: LazyLock<Result<AuxiliaryNets, NetError>> = LazyLock::new(|| {
    let read = |file, head| CompactNet::from_file(Network::EMBEDDED_NAME, file, head);
    Ok(AuxiliaryNets {
        policy: Arc::new(Policy(read(AuxiliaryNets::POLICY_FILE, Head::Policy)?)),
        length: Arc::new(Length(read(AuxiliaryNets::LENGTH_FILE, Head::Length)?)),
    })
});

impl AuxiliaryNets {
    pub const POLICY_FILE: &[u8] = include_bytes!("../../nets/policy.nnue");
    pub const LENGTH_FILE: &[u8] = include_bytes!("../../nets/length.nnue");

    pub fn embedded() -> Result<Self, FileError> {
        EMBEDDED.clone().in_file(Path::new(Network::EMBEDDED_NAME))
    }

    pub fn load_policy(path: &Path) -> Result<Arc<Policy>, FileError> {
        Ok(Arc::new(Policy(CompactNet::load(path, Head::Policy)?)))
    }

    pub fn load_length(path: &Path) -> Result<Arc<Length>, FileError> {
        Ok(Arc::new(Length(CompactNet::load(path, Head::Length)?)))
    }
}
