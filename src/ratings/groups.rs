//! Which players can be rated against each other.
//!
//! A difference in rating is finite only if each of two players has taken points from the other, at least by way of
//! further players. So the groups are the strongly connected components of "took points from".

/// For each player, a number that all of its group share. `arcs` lead from a player to one that it is linked to.
pub fn strongly_connected(players: usize, arcs: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let (mut forward, mut backward) = (vec![Vec::new(); players], vec![Vec::new(); players]);
    for [from, to] in arcs {
        forward[from].push(to);
        backward[to].push(from);
    }
    // Kosaraju's two passes.
    let mut is_seen = vec![false; players];
    let order: Vec<usize> = (0..players).flat_map(|root| post_order(root, &mut forward, &mut is_seen)).collect();
    let (mut groups, mut is_seen) = (vec![0; players], vec![false; players]);
    for root in order.into_iter().rev() {
        post_order(root, &mut backward, &mut is_seen).into_iter().for_each(|member| groups[member] = root);
    }
    groups
}

/// The players not seen yet that `root` leads to. It uses up their arcs, and needs no stack however long a chain is.
fn post_order(root: usize, arcs: &mut [Vec<usize>], is_seen: &mut [bool]) -> Vec<usize> {
    let mut is_new = |player: usize| !std::mem::replace(&mut is_seen[player], true);
    let (mut path, mut finished) = (Vec::from_iter(is_new(root).then_some(root)), Vec::new());
    while let Some(&player) = path.last() {
        match arcs[player].pop() {
            Some(next) => path.extend(is_new(next).then_some(next)),
            None => finished.extend(path.pop()),
        }
    }
    finished
}
