//! `Graph` against all-pairs distances, which `Fixpoint` computes in both its ways.

use fastrand::Rng;
use ichor_toolkit::{Diverged, Fixpoint, Graph};

/// For each node, the length of the shortest walk to it that takes at least one edge.
fn distances(from: usize, size: usize, edges: &[(usize, usize)]) -> Vec<Option<usize>> {
    let mut start = vec![None; size];
    edges.iter().filter(|edge| edge.0 == from).for_each(|edge| start[edge.1] = Some(1));
    let relax = |known: &mut Vec<Option<usize>>, (a, b): (usize, usize)| {
        let shorter = known[a].map(|d| d + 1).filter(|&d| known[b].is_none_or(|old| d < old));
        known[b] = shorter.or(known[b]);
        shorter.is_some()
    };
    let plain = Fixpoint::iterate(start.clone(), |known| {
        let mut next = known.clone();
        edges.iter().for_each(|&edge| _ = relax(&mut next, edge));
        next
    });
    Fixpoint::worklist(0..size, |node, due| {
        let leaving = edges.iter().filter(|edge| edge.0 == node);
        due.extend(leaving.filter(|&&edge| relax(&mut start, edge)).map(|edge| edge.1));
    });
    assert_eq!(start, plain);
    plain
}

#[test]
fn agrees_with_all_pairs_distances() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(1..10);
        let edges: Vec<_> =
            (0..rng.usize(..2 * size)).map(|_| (rng.usize(..size), rng.usize(..size))).collect();
        let mut graph = Graph::new();
        (0..size).for_each(|node| graph.add_node(node));
        graph.extend(edges.iter().copied());
        let distance: Vec<_> = (0..size).map(|from| distances(from, size, &edges)).collect();
        let reaches = |a: usize, b: usize| a == b || distance[a][b].is_some();

        let mut components = graph.components();
        let rank = |node| components.iter().position(|group| group.contains(&node)).unwrap();
        for (a, b) in (0..size).flat_map(|a| (0..size).map(move |b| (a, b))) {
            assert_eq!(graph.reachable_from([a]).contains(&b), reaches(a, b));
            assert_eq!(rank(a) == rank(b), reaches(a, b) && reaches(b, a));
            assert!(!reaches(a, b) || rank(b) <= rank(a));
        }
        components.retain(|group| distance[group[0]][group[0]].is_some());
        assert_eq!(graph.cyclic_components(), components);
        assert_eq!(graph.cycles().len(), components.len());
        for (cycle, group) in graph.cycles().iter().zip(&components) {
            assert_eq!(Some(cycle.len()), distance[group[0]][group[0]]);
            let mut steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
            assert!(steps.all(|(&a, &b)| edges.contains(&(a, b))));
        }
    }
}

#[test]
fn a_long_cycle_takes_no_stack() {
    let size = 100_000;
    let graph: Graph<_> = (0..size).map(|node| (node, (node + 1) % size)).collect();
    assert_eq!(graph.cycles(), [Vec::from_iter(0..size)]);
}

#[test]
fn a_limited_worklist_gives_up_only_past_its_limit() {
    let count_to = |last| {
        Fixpoint::within(10).try_worklist([1], |n, due| due.extend((n < last).then_some(n + 1)))
    };
    assert_eq!((count_to(10), count_to(11)), (Ok(()), Err(Diverged { steps: 10 })));
}
