//! A net laid out for inference.

use std::{error::Error, fmt, path::Path, sync::Arc};

use arrayvec::ArrayVec;

use super::{Weights, Width, kernels};
use crate::{
    chess::{Color, Piece, Square},
    eval::{
        Perspective, Score,
        architecture::{
            CENTIPAWN_SCALE, INPUT_SCALE, KingBuckets, OUTPUT_BUCKETS, OUTPUT_SCALE, PLACEMENTS, output_bucket,
        },
        attack_net::{Armies, AttackNet},
        container,
    },
    sys::{
        files::{self, FileError, InFile},
        memory::LargeSlice,
        simd::{Block, Simd},
    },
};

pub struct Network {
    /// The file's rows, each padded with zeroes to whole blocks.
    rows: LargeSlice<Block>,
    blocks_per_row: usize,
    output_biases: [i32; OUTPUT_BUCKETS],
    king_buckets: KingBuckets,
    attack_net: Option<AttackNet>,
    learnt: Option<u64>,
    title: String,
    width: Width,
}

/// The input weights that one side sees while its king stays in one bucket and on one wing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct InputSet {
    perspective: Perspective,
    king_bucket: u8,
}

impl InputSet {
    #[inline(always)]
    pub fn new(buckets: &KingBuckets, side: Color, king: Square) -> Self {
        let perspective = Perspective::new(side, king);
        Self { perspective, king_bucket: buckets.of(perspective.square(king)) as u8 }
    }

    #[inline(always)]
    pub fn row(self, piece: Piece, square: Square) -> usize {
        usize::from(self.king_bucket) * PLACEMENTS + self.perspective.feature(piece, square)
    }

    /// Numbers one side's sets, of which there are two for each bucket.
    #[inline(always)]
    pub fn number(self) -> usize {
        2 * usize::from(self.king_bucket) + usize::from(self.perspective.is_mirrored())
    }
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
        let Weights { width, king_buckets, learnt, input, output, output_biases, attacks } = Weights::read(&contents)?;
        let blocks_per_row = width.get().div_ceil(Block::LEN);
        let mut rows = LargeSlice::<Block>::zeroed((input.len() + output.len()) / width.get() * blocks_per_row)?;
        let file_rows = input.chunks(width.get()).chain(output.chunks(width.get()));
        for (padded, row) in rows.chunks_mut(blocks_per_row).zip(file_rows) {
            bytemuck::cast_slice_mut(padded)[..row.len()].copy_from_slice(row);
        }
        Ok(Arc::new(Self {
            rows,
            blocks_per_row,
            output_biases,
            king_buckets,
            attack_net: AttackNet::new(&attacks),
            learnt,
            title: contents.title(name),
            width,
        }))
    }

    pub fn width(&self) -> Width {
        self.width
    }

    /// Of one king bucket.
    pub fn input_weights(&self) -> usize {
        PLACEMENTS * self.width.get()
    }

    #[inline(always)]
    pub fn king_buckets(&self) -> &KingBuckets {
        &self.king_buckets
    }

    #[inline(always)]
    pub fn attack_net(&self) -> Option<&AttackNet> {
        self.attack_net.as_ref()
    }

    /// The positions that it has learnt from, if its file records them.
    pub fn learnt(&self) -> Option<u64> {
        self.learnt
    }

    #[inline(always)]
    pub(super) fn blocks_per_row(&self) -> usize {
        self.blocks_per_row
    }

    #[inline(always)]
    pub(super) fn row(&self, index: usize) -> &[Block] {
        &self.rows[index * self.blocks_per_row..][..self.blocks_per_row]
    }

    #[inline(always)]
    fn bias_row(&self) -> usize {
        PLACEMENTS * self.king_buckets.count()
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(self.bias_row())
    }

    /// The output weights for the side to move and for its opponent.
    #[inline(always)]
    pub(super) fn output_rows(&self, bucket: usize) -> [&[Block]; 2] {
        [self.row(self.bias_row() + 1 + 2 * bucket), self.row(self.bias_row() + 2 + 2 * bucket)]
    }

    /// The score from nothing, given the rows that the side to move and its opponent switch on, bias included.
    #[inline(always)]
    pub fn evaluate_rows(&self, simd: impl Simd, inputs: [&[u16]; 2], armies: &Armies) -> Score {
        let mut hidden = [const { ArrayVec::<Block, { Width::MAX / Block::LEN }>::new_const() }; 2];
        for (side, sums) in hidden.iter_mut().enumerate() {
            sums.extend(std::iter::repeat_n(Block([0; _]), self.blocks_per_row));
            let rows: ArrayVec<_, 48> = inputs[side].iter().map(|&row| self.row(row.into())).collect();
            kernels::update_in_place(simd, sums, &rows, &[]);
        }
        self.evaluate_hidden(simd, [&hidden[0], &hidden[1]], armies)
    }

    /// The score, given the hidden layers of the side to move and of its opponent.
    #[inline(always)]
    pub(super) fn evaluate_hidden(&self, simd: impl Simd, hidden: [&[Block]; 2], armies: &Armies) -> Score {
        let bucket = output_bucket(armies.occupied().count() as usize);
        let mut sum = kernels::output(simd, hidden, self.output_rows(bucket));
        if let Some(attack_net) = &self.attack_net {
            sum += attack_net.output(simd, armies, self.score(bucket, sum).centipawns(), bucket);
        }
        self.score(bucket, sum)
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
