//! A net laid out for inference.

use std::{error::Error, fmt, path::Path, sync::Arc};

use super::{
    CENTIPAWN_SCALE, INPUT_SCALE, OUTPUT_SCALE, Weights, Width,
    features::{INPUTS, OUTPUT_BUCKETS},
};
use crate::{
    eval::{Score, container},
    sys::{
        files::{self, FileError, InFile},
        memory::LargeSlice,
        simd::Block,
    },
};

const BIAS_ROW: usize = INPUTS;
const FIRST_OUTPUT_ROW: usize = INPUTS + 1;
const ROWS: usize = FIRST_OUTPUT_ROW + 2 * OUTPUT_BUCKETS;

pub struct Network {
    /// The file's rows, each padded with zeroes to whole blocks.
    rows: LargeSlice<Block>,
    blocks_per_row: usize,
    output_biases: [i32; OUTPUT_BUCKETS],
    title: String,
    width: Width,
}

impl Network {
    pub const EMBEDDED_FILE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/embedded.nnue"));
    pub const EMBEDDED_NAME: &str = "<embedded>";

    pub fn embedded() -> Result<Arc<Self>, FileError> {
        Self::from_file(Self::EMBEDDED_NAME, Self::EMBEDDED_FILE).in_file(Path::new(Self::EMBEDDED_NAME))
    }

    pub fn load(path: &Path) -> Result<Arc<Self>, FileError> {
        let file = files::read_bounded(path, container::MAX_FILE_BYTES)?;
        Self::from_file(&path.to_string_lossy(), &file).in_file(path)
    }

    pub fn from_file(name: &str, file: &[u8]) -> Result<Arc<Self>, Box<dyn Error + Send + Sync>> {
        let contents = container::open(file, container::Kind::Network)?;
        let Weights { width, input, output, output_biases } = Weights::read(&contents)?;
        let blocks_per_row = width.get().div_ceil(Block::LEN);
        let mut rows = LargeSlice::<Block>::zeroed(ROWS * blocks_per_row)?;
        let file_rows = input.chunks(width.get()).chain(output.chunks(width.get()));
        for (padded, row) in rows.chunks_mut(blocks_per_row).zip(file_rows) {
            bytemuck::cast_slice_mut(padded)[..row.len()].copy_from_slice(row);
        }
        Ok(Arc::new(Self { rows, blocks_per_row, output_biases, title: contents.title(name), width }))
    }

    pub fn width(&self) -> Width {
        self.width
    }

    #[inline(always)]
    pub(super) fn blocks_per_row(&self) -> usize {
        self.blocks_per_row
    }

    /// The weights of one input feature.
    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> &[Block] {
        assert!(index < ROWS);
        let start = index * self.blocks_per_row;
        // SAFETY: there are `ROWS` rows of this length. The assertion above folds away for a feature; this would not.
        unsafe { self.rows.get_unchecked(start..start + self.blocks_per_row) }
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(BIAS_ROW)
    }

    /// The output weights for the side to move and for its opponent.
    #[inline(always)]
    pub(super) fn output_rows(&self, bucket: usize) -> [&[Block]; 2] {
        [self.row(FIRST_OUTPUT_ROW + 2 * bucket), self.row(FIRST_OUTPUT_ROW + 2 * bucket + 1)]
    }

    /// Turns the weighted sum of squared activations into a score.
    #[inline(always)]
    pub(super) fn score(&self, bucket: usize, sum: i64) -> Score {
        let (input_scale, output_scale) = (i64::from(INPUT_SCALE), i64::from(OUTPUT_SCALE));
        let output = sum + i64::from(self.output_biases[bucket]) * input_scale;
        Score::estimate((output * i64::from(CENTIPAWN_SCALE) / (input_scale * input_scale * output_scale)) as i32)
    }
}

impl fmt::Display for Network {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.title.fmt(out)
    }
}
