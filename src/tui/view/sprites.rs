//! Pieces in pixels, for large squares. A cell of the terminal holds two, one above the other.

use crate::chess::PieceKind;

/// Pawn, knight, bishop, rook, queen and king, side by side.
#[rustfmt::skip]
const SMALL: [&str; 7] = [
    "....... ...#... ...#... ....... #..#..# ...#...",
    "....... ..###.. ..##... .#.#.#. #..#..# ..###..",
    "...#... .#.###. .##.##. .#####. .#.#.#. ...#...",
    "..###.. ######. .#####. ..###.. .#####. ###.###",
    "...#... ...###. ..###.. ..###.. ..###.. #######",
    "..###.. ..####. ...#... ..###.. ..###.. .#####.",
    ".#####. .#####. .##.##. .#####. .#####. .#####.",
];

#[rustfmt::skip]
const LARGE: [&str; 9] = [
    "......... ....#.... ....#.... ......... ..#...#.. ....#....",
    "......... ...###... ...##.... .#.###.#. #.#.#.#.# ...###...",
    "...###... ..#####.. ..###.#.. .#######. #.#.#.#.# ....#....",
    "...###... .##.####. ..##.##.. ..#####.. ######### .##.#.##.",
    "....#.... ########. ..#####.. ..#####.. .#######. #########",
    "..#####.. ##..####. ...###... ..#####.. ..#####.. #..###..#",
    "...###... ...####.. ....#.... ..#####.. ...###... .#######.",
    "...###... ..#####.. ..#####.. .#######. ..#####.. ..#####..",
    ".#######. .#######. .###.###. .#######. .#######. .#######.",
];

#[derive(Clone, Copy)]
pub struct Sprites(&'static [&'static str]);

/// For squares that are this many cells high.
pub fn of_size(rows: u16) -> Option<Sprites> {
    match rows {
        4 => Some(Sprites(&SMALL)),
        5 => Some(Sprites(&LARGE)),
        _ => None,
    }
}

impl Sprites {
    /// Counted from the square's corner. A margin of one pixel lies above a piece and at its sides.
    pub fn covers(self, kind: PieceKind, x: u16, y: u16) -> bool {
        let pixel = || {
            let row = self.0.get(usize::from(y).checked_sub(1)?)?.split(' ').nth(kind as usize)?;
            row.as_bytes().get(usize::from(x).checked_sub(1)?)
        };
        pixel() == Some(&b'#')
    }
}
