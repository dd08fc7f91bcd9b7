//! The header that nets and checkpoints share: magic, version, kind, shape, checksum and history.
//!
//! The build script compiles this file too, so it imports only the architecture.

use super::architecture::{ATTACK_INPUTS, Head, KingBuckets, Shape};

const MAGIC: &[u8; 8] = b"VAQUITA\0";
const VERSION: u16 = 3;
const CHECKSUM_OFFSET: usize = 28;
/// Version 2 adds the positions learnt and the king buckets after this.
pub const HEADER_BYTES: usize = 32;
/// Above the largest checkpoint.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Network = 1,
    Checkpoint = 2,
}

pub struct Contents<'a> {
    pub version: u16,
    pub shape: Shape,
    /// The positions that the net has learnt from, if its file records them.
    pub learnt: Option<u64>,
    pub checksum: u32,
    pub payload: &'a [u8],
}

impl Contents<'_> {
    /// How a net is named to users.
    pub fn title(&self, name: &str) -> String {
        let buckets = match self.shape.king_buckets.count() {
            1 => String::new(),
            count => format!("{count} king buckets, "),
        };
        format!("{name} (width {}, {buckets}checksum {:08x})", self.shape.width, self.checksum)
    }
}

impl Head {
    pub fn require(self, expected: Self) -> Result<(), ContainerError> {
        if self == expected { Ok(()) } else { Err(ContainerError::WrongHead { found: self, expected }) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContainerError {
    #[error("is not a Vaquita net: it does not start with the magic bytes")]
    Foreign,
    #[error("has format version {0}, but this build reads versions 1 to {VERSION}")]
    Version(u16),
    #[error("is {}, but {} is needed", describe(*found), describe(*expected as u16))]
    WrongKind { found: u16, expected: Kind },
    #[error("is {}, but {} is needed", found.describe(), expected.describe())]
    WrongHead { found: Head, expected: Head },
    #[error("is a net of an unknown kind ({0})")]
    UnknownHead(u16),
    #[error("has {found} bytes, but should have {expected}")]
    Length { found: usize, expected: usize },
    #[error("is damaged: its checksum does not match")]
    Checksum,
    #[error("has {0} king buckets, but no valid map of them")]
    KingBuckets(u16),
    #[error("has an attack net of {0} inputs, but this build needs {ATTACK_INPUTS}")]
    AttackInputs(u16),
    #[error("is {} with an attack net, but only an evaluation can have one", .0.describe())]
    MisplacedAttackNet(Head),
    #[error(
        "has {} inputs, {} king buckets and {} outputs, but this build needs {} inputs and {} outputs{}",
        .0.inputs, .0.king_buckets.count(), .0.outputs, .0.head.shape().inputs, .0.head.shape().outputs,
        if .0.head == Head::Evaluation { "" } else { ", without buckets" }
    )]
    Shape(Shape),
}

fn describe(kind: u16) -> &'static str {
    match kind {
        1 => "a quantised net (.nnue)",
        2 => "a training checkpoint (.f32)",
        _ => "a file of an unknown kind",
    }
}

fn checksum(header: &[u8], payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&header[..CHECKSUM_OFFSET]);
    hasher.update(payload);
    hasher.finalize()
}

/// The oldest version that has room for the net: 2 added the history and the king buckets, and 3 the attack net.
pub fn version_for(shape: Shape, learnt: Option<u64>) -> u16 {
    match (shape.has_attack_net, learnt, shape.king_buckets) {
        (false, None, KingBuckets::NONE) => 1,
        (false, ..) => 2,
        (true, ..) => 3,
    }
}

/// A whole file: the header, then `payload`.
pub fn seal(kind: Kind, shape: Shape, learnt: Option<u64>, payload: &[u8]) -> Vec<u8> {
    let Shape { head, inputs, king_buckets, width, outputs, has_attack_net } = shape;
    let (version, attack_inputs) = (version_for(shape, learnt), if has_attack_net { ATTACK_INPUTS as u16 } else { 0 });
    let history = [&learnt.unwrap_or(0).to_le_bytes()[..], &king_buckets.map()].concat();
    let rest = [if version > 1 { &history[..] } else { &[] }, payload].concat();
    let fields =
        [version, kind as u16, inputs, king_buckets.count() as u16, width, outputs, head as u16, attack_inputs];
    let mut file = MAGIC.to_vec();
    file.extend(fields.into_iter().flat_map(u16::to_le_bytes));
    file.extend((rest.len() as u32).to_le_bytes());
    file.extend(checksum(&file, &rest).to_le_bytes());
    file.extend(rest);
    file
}

/// Whether a file that starts so is a net or a checkpoint, sound or not.
pub fn is_ours(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// The same, for one kind and head.
pub fn is_of(start: &[u8], kind: Kind, head: Head) -> bool {
    let has = |offset: usize, field: u16| start.get(offset..offset + 2) == Some(&field.to_le_bytes());
    is_ours(start) && has(10, kind as u16) && has(20, head as u16)
}

pub fn open(file: &[u8], expected: Kind) -> Result<Contents<'_>, ContainerError> {
    if !file.starts_with(MAGIC) {
        return Err(ContainerError::Foreign);
    }
    let wrong_length = |expected| ContainerError::Length { found: file.len(), expected };
    let (header, mut payload) = file.split_at_checked(HEADER_BYTES).ok_or(wrong_length(HEADER_BYTES))?;
    let short = |offset: usize| u16::from_le_bytes([header[offset], header[offset + 1]]);
    let long = |offset: usize| u32::from(short(offset)) | u32::from(short(offset + 2)) << 16;

    let version = short(8);
    if !(1..=VERSION).contains(&version) {
        return Err(ContainerError::Version(version));
    }
    if short(10) != expected as u16 {
        return Err(ContainerError::WrongKind { found: short(10), expected });
    }
    if long(24) as usize != payload.len() {
        return Err(wrong_length(HEADER_BYTES + long(24) as usize));
    }
    if long(CHECKSUM_OFFSET) != checksum(header, payload) {
        return Err(ContainerError::Checksum);
    }
    let head = *Head::ALL.get(usize::from(short(20))).ok_or(ContainerError::UnknownHead(short(20)))?;
    let (mut learnt, mut king_buckets) = (None, Some(KingBuckets::NONE));
    if version > 1 {
        let (positions, rest) = payload.split_first_chunk().ok_or(wrong_length(HEADER_BYTES + 40))?;
        let (map, rest) = rest.split_first_chunk().ok_or(wrong_length(HEADER_BYTES + 40))?;
        (learnt, king_buckets, payload) = (Some(u64::from_le_bytes(*positions)), KingBuckets::new(*map), rest);
    }
    let king_buckets = king_buckets.filter(|buckets| buckets.count() == usize::from(short(14)));
    let king_buckets = king_buckets.ok_or(ContainerError::KingBuckets(short(14)))?;
    let has_attack_net = version > 2;
    if has_attack_net && head != Head::Evaluation {
        return Err(ContainerError::MisplacedAttackNet(head));
    }
    if has_attack_net && usize::from(short(22)) != ATTACK_INPUTS {
        return Err(ContainerError::AttackInputs(short(22)));
    }
    let shape = Shape { head, inputs: short(12), king_buckets, width: short(16), outputs: short(18), has_attack_net };
    if !shape.is_supported() {
        return Err(ContainerError::Shape(shape));
    }
    Ok(Contents {
        version,
        shape,
        learnt: learnt.filter(|&learnt| learnt > 0),
        checksum: long(CHECKSUM_OFFSET),
        payload,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_header_field_under_a_sound_checksum_is_named() {
        let sound = seal(Kind::Network, Shape { has_attack_net: true, ..Head::Evaluation.shape() }, None, &[]);
        assert!(open(&sound, Kind::Network).is_ok());
        for (offset, value, cause) in [
            (10, 7_u16, "is a file of an unknown kind"),
            (12, 700, "has 700 inputs"),
            (14, 3, "has 3 king buckets, but no valid map"),
            (20, 9, "is a net of an unknown kind (9)"),
            (22, 5, "has an attack net of 5 inputs"),
        ] {
            let mut file = sound.clone();
            file[offset..offset + 2].copy_from_slice(&value.to_le_bytes());
            let resealed = checksum(&file, &file[HEADER_BYTES..]);
            file[CHECKSUM_OFFSET..HEADER_BYTES].copy_from_slice(&resealed.to_le_bytes());
            let message = open(&file, Kind::Network).err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
