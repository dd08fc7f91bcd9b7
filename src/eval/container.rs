//! The header that nets and checkpoints share: magic, version, kind, shape and checksum.
//!
//! The build script compiles this file too, so it imports nothing from the crate.

const MAGIC: &[u8; 8] = b"VAQUITA\0";
const VERSION: u16 = 1;
const CHECKSUM_OFFSET: usize = 28;
pub const HEADER_BYTES: usize = 32;
/// Far above the largest checkpoint.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Network = 1,
    Checkpoint = 2,
}

/// What a net predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    Evaluation = 0,
    Policy = 1,
    Length = 2,
}

impl Head {
    pub const ALL: [Self; 3] = [Self::Evaluation, Self::Policy, Self::Length];

    pub fn name(self) -> &'static str {
        ["eval", "policy", "length"][self as usize]
    }

    pub fn describe(self) -> &'static str {
        ["an evaluation net", "a policy net", "a game-length net"][self as usize]
    }

    pub fn require(self, expected: Self) -> Result<(), ContainerError> {
        if self == expected { Ok(()) } else { Err(ContainerError::WrongHead { found: self, expected }) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub head: Head,
    pub inputs: u16,
    pub king_buckets: u16,
    pub width: u16,
    pub outputs: u16,
}

pub struct Contents<'a> {
    pub shape: Shape,
    pub checksum: u32,
    pub payload: &'a [u8],
}

impl Contents<'_> {
    /// How a net is named to users.
    pub fn title(&self, name: &str) -> String {
        format!("{name} (width {}, checksum {:08x})", self.shape.width, self.checksum)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ContainerError {
    #[error("is not a Vaquita net: it does not start with the magic bytes")]
    Foreign,
    #[error("has format version {0}, but this build reads version {VERSION}")]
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

/// A whole file: the header, then `payload`.
pub fn seal(kind: Kind, shape: Shape, payload: &[u8]) -> Vec<u8> {
    let Shape { head, inputs, king_buckets, width, outputs } = shape;
    let fields = [VERSION, kind as u16, inputs, king_buckets, width, outputs, head as u16, 0];
    let mut file = MAGIC.to_vec();
    file.extend(fields.into_iter().flat_map(u16::to_le_bytes));
    file.extend((payload.len() as u32).to_le_bytes());
    file.extend(checksum(&file, payload).to_le_bytes());
    file.extend(payload);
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
    let (header, payload) = file.split_at_checked(HEADER_BYTES).ok_or(wrong_length(HEADER_BYTES))?;
    let short = |offset: usize| u16::from_le_bytes([header[offset], header[offset + 1]]);
    let long = |offset: usize| u32::from(short(offset)) | u32::from(short(offset + 2)) << 16;

    if short(8) != VERSION {
        return Err(ContainerError::Version(short(8)));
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
    let shape = Shape { head, inputs: short(12), king_buckets: short(14), width: short(16), outputs: short(18) };
    Ok(Contents { shape, checksum: long(CHECKSUM_OFFSET), payload })
}
