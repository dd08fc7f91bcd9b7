//! Finds magic multipliers for the sliding pieces and fills their attack table.

use std::fmt::Write;

type Directions = [(i32, i32); 4];

const BISHOP: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const ROOK: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// Rust source that declares `BISHOP_MAGICS` and `ROOK_MAGICS`, and the table that they index.
pub fn generate() -> (String, Vec<u64>) {
    let mut source = String::new();
    let mut table = Vec::new();
    let mut random = fastrand::Rng::with_seed(1);
    for (name, directions) in [("BISHOP", BISHOP), ("ROOK", ROOK)] {
        let _ = writeln!(source, "static {name}_MAGICS: [Magic; 64] = [");
        for square in 0..64 {
            let mask = relevant_blockers(square, directions);
            let shift = 64 - mask.count_ones();
            let (factor, attacks) = find_magic(square, directions, &mut random);
            let offset = table.len();
            let _ = writeln!(source, "Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},");
            table.extend(attacks);
        }
        source.push_str("];\n");
    }
    let _ = writeln!(source, "const TABLE_LEN: usize = {};", table.len());
    (source, table)
}

fn ray(square: i32, (file_step, rank_step): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|distance| (square % 8 + file_step * distance, square / 8 + rank_step * distance))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (rank * 8 + file))
        .collect()
}

/// The last square of a ray blocks nothing, so it is left out.
fn relevant_blockers(square: i32, directions: Directions) -> u64 {
    directions.iter().flat_map(|&direction| ray(square, direction).into_iter().rev().skip(1)).sum()
}

fn attacks(square: i32, directions: Directions, blockers: u64) -> u64 {
    let mut attacked = 0;
    for direction in directions {
        for target in ray(square, direction) {
            attacked |= target;
            if blockers & target != 0 {
                break;
            }
        }
    }
    attacked
}

fn find_magic(square: i32, directions: Directions, random: &mut fastrand::Rng) -> (u64, Vec<u64>) {
    let mask = relevant_blockers(square, directions);
    let shift = 64 - mask.count_ones();
    let next_subset = |subset: &u64| Some(subset.wrapping_sub(mask) & mask).filter(|&next| next != 0);
    let mut cases: Vec<(u64, u64)> = std::iter::successors(Some(0), next_subset)
        .map(|blockers| (blockers, attacks(square, directions, blockers)))
        .collect();
    // In random order a bad factor meets its first collision much sooner.
    random.shuffle(&mut cases);

    let mut slots = vec![(0_u64, 0_u64); cases.len()];
    loop {
        let factor = random.u64(..) & random.u64(..) & random.u64(..);
        let spreads_bits = (mask.wrapping_mul(factor) >> 56).count_ones() >= 6;
        let fits = |&(blockers, attacked): &(u64, u64)| {
            let slot = &mut slots[(blockers.wrapping_mul(factor) >> shift) as usize];
            let free_or_equal = slot.0 != factor || slot.1 == attacked;
            *slot = (factor, attacked);
            free_or_equal
        };
        if spreads_bits && cases.iter().all(fits) {
            return (factor, slots.iter().map(|slot| slot.1).collect());
        }
    }
}
