//! The architecture of the nets. The build script compiles this file too, so it imports nothing.
//!
//! The evaluation is an NNUE: (768 × king buckets → width) × 2 perspectives → 8 output buckets, with SCReLU between.
//! A net's file chooses the width, the king buckets, and whether an attack net adds to the output.
//! The policy and moves-left nets have one hidden layer too.

/// A piece of either side on a square.
pub const PLACEMENTS: usize = 12 * 64;
pub const OUTPUT_BUCKETS: usize = 8;

/// What 1.0 is in the evaluation's first layer (QA), and so the ceiling of the activation.
pub const INPUT_SCALE: i16 = 255;
/// What 1.0 is in its output weights (QB).
pub const OUTPUT_SCALE: i16 = 64;
/// The centipawns that an output of 1.0 stands for.
pub const CENTIPAWN_SCALE: i16 = 400;

pub const ATTACK_INPUTS: usize = 3567;
pub const ATTACK_WIDTH: usize = 64;
/// The attack net's inputs, its bias, and its weights for each output bucket.
pub const ATTACK_ROWS: usize = ATTACK_INPUTS + 1 + OUTPUT_BUCKETS;

/// A width is a multiple of this.
pub const WIDTH_STEP: usize = 16;
/// Each of the kernels' sixteen 32-bit sums holds 256 products at their largest.
pub const MAX_WIDTH: usize = 2048;

#[inline(always)]
pub fn output_bucket(piece_count: usize) -> usize {
    (piece_count.saturating_sub(2) / 4).min(OUTPUT_BUCKETS - 1)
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

    /// At the usual width.
    pub const fn shape(self) -> Shape {
        let (inputs, width, outputs) = match self {
            Self::Evaluation => (PLACEMENTS as u16, 256, OUTPUT_BUCKETS as u16),
            Self::Policy => (3072, 128, 1112),
            Self::Length => (932, 64, 1),
        };
        Shape { head: self, inputs, king_buckets: KingBuckets::NONE, width, outputs, has_attack_net: false }
    }

    pub fn name(self) -> &'static str {
        ["eval", "policy", "length"][self as usize]
    }

    pub fn describe(self) -> &'static str {
        ["an evaluation net", "a policy net", "a game-length net"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub head: Head,
    /// In each king bucket.
    pub inputs: u16,
    pub king_buckets: KingBuckets,
    pub width: u16,
    pub outputs: u16,
    pub has_attack_net: bool,
}

impl Shape {
    /// Whether it is its head's shape in all that a file may not choose.
    pub fn is_supported(self) -> bool {
        let usual = self.head.shape();
        let Self { king_buckets, has_attack_net, .. } = if self.head == Head::Evaluation { self } else { usual };
        self == Self { king_buckets, has_attack_net, width: self.width, ..usual }
    }

    /// Of all king buckets together. The row of biases comes next.
    #[inline(always)]
    pub fn input_rows(self) -> usize {
        usize::from(self.inputs) * self.king_buckets.count()
    }
}

/// King buckets: a perspective has a set of input weights for each region in which its own king may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets {
    /// By the king's square on files a to d, from a1, b1, c1, d1 and a2 to d8.
    map: [u8; 32],
    count: u8,
}

impl KingBuckets {
    pub const MAX: usize = 16;
    pub const NONE: Self = Self { map: [0; 32], count: 1 };
    /// The corner, the middle of the back rank, the second rank, and everywhere else.
    pub const FOUR: Self = {
        let mut map = [3; 32];
        [map[0], map[1], map[2], map[3], map[4], map[5], map[6], map[7]] = [0, 0, 1, 1, 2, 2, 2, 2];
        Self { map, count: 4 }
    };

    pub fn new(map: [u8; 32]) -> Option<Self> {
        let highest = map.into_iter().max().filter(|&highest| usize::from(highest) < Self::MAX)?;
        Some(Self { map, count: highest + 1 })
    }

    /// A net without buckets can be split into any, and one that has them keeps them.
    pub fn can_become(self, wanted: Self) -> bool {
        self == Self::NONE || self == wanted
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.into()
    }

    pub fn map(&self) -> [u8; 32] {
        self.map
    }

    /// `king` is the index of the square in the king's own perspective, which has it on files a to d.
    #[inline(always)]
    pub fn of(&self, king: usize) -> usize {
        self.map[king / 8 % 8 * 4 + king % 4].into()
    }
}

impl std::str::FromStr for KingBuckets {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers =
            text.split([',', ' ', '\n', '[', ']']).filter(|word| !word.is_empty()).map(|word| word.parse::<u8>().ok());
        let buckets = numbers.collect::<Option<Vec<_>>>().and_then(|numbers| match numbers[..] {
            [1] => Some(Self::NONE),
            [4] => Some(Self::FOUR),
            _ => Self::new(numbers.try_into().ok()?),
        });
        buckets.ok_or("expected 1, 4, or a bucket from 0 to 15 for each of the 32 squares a1,b1,c1,d1,a2 ... d8")
    }
}
