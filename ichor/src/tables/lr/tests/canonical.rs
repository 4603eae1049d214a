//! The builder against Knuth's canonical LR(1) construction.

use super::{Automaton, Budget, Items, lower, seeds, write_out};
use crate::tables::lr::items::{ItemId, Next};
use crate::testing::{self, Features, RandomGrammar};
use fastrand::Rng;
use ichor_runtime::internal::lr::StateId;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// An item and a terminal that may follow its production.
type Kernel = BTreeSet<(ItemId, usize)>;

/// The terminals that may begin each nonterminal, with `None` if it may be empty.
fn firsts(items: &Items) -> Vec<BTreeSet<Option<usize>>> {
    let mut firsts = vec![BTreeSet::new(); items.ranges.len()];
    loop {
        let before = firsts.clone();
        for &(nonterminal, item) in &items.productions {
            firsts[nonterminal.index()].extend(first(items, &before, item));
        }
        if firsts == before {
            return firsts;
        }
    }
}

fn first(
    items: &Items,
    firsts: &[BTreeSet<Option<usize>>],
    item: ItemId,
) -> BTreeSet<Option<usize>> {
    match &items.item(item).next {
        Next::End => BTreeSet::from([None]),
        Next::Terminal(kinds) => kinds.iter().map(|&kind| Some(kind.into())).collect(),
        Next::Nonterminal(id) => {
            let mut set = firsts[id.index()].clone();
            if set.remove(&None) {
                set.extend(first(items, firsts, ItemId(item.0 + 1)));
            }
            set
        }
    }
}

/// Walks the canonical automaton beside ours. Gives its size and whether it has a conflict.
///
/// Each canonical action must be in our state too.
fn walk_canonical(automaton: &Automaton) -> (usize, bool) {
    let items = &automaton.items;
    let firsts = firsts(items);
    let mut pending = vec![(Kernel::from([(ItemId(0), 0)]), StateId(0))];
    let (mut seen, mut has_conflict) = (HashSet::new(), false);
    while let Some((kernel, ours)) = pending.pop() {
        if !seen.insert((kernel.clone(), ours)) {
            continue;
        }
        let state = automaton.state(ours);
        let (mut closure, mut unclosed) = (kernel.clone(), Vec::from_iter(kernel));
        let mut moves: BTreeMap<_, Kernel> = BTreeMap::new();
        let (mut shifted, mut reduced) = (BTreeSet::new(), BTreeSet::new());
        while let Some((item, follower)) = unclosed.pop() {
            let after = ItemId(item.0 + 1);
            match &items.item(item).next {
                Next::End => {
                    has_conflict |= !reduced.insert(follower);
                    assert!(state.reductions.iter().any(|ours| ours.0 == item && ours.1[follower]));
                }
                Next::Terminal(kinds) => {
                    for kind in kinds.iter().map(|&kind| usize::from(kind)) {
                        shifted.insert(kind);
                        let target = state.target(kind).expect("ours shifts it too");
                        moves.entry(target).or_default().insert((after, follower));
                    }
                }
                Next::Nonterminal(id) => {
                    let target = state.gotos.iter().find(|goto| goto.0 == *id).unwrap().1;
                    moves.entry(target).or_default().insert((after, follower));
                    for next in first(items, &firsts, after) {
                        let begun =
                            items.beginnings(*id).map(|item| (item, next.unwrap_or(follower)));
                        unclosed.extend(begun.filter(|&entry| closure.insert(entry)));
                    }
                }
            }
        }
        has_conflict |= !shifted.is_disjoint(&reduced);
        pending.extend(moves.into_iter().map(|(target, kernel)| (kernel, target)));
    }
    (seen.len(), has_conflict)
}

/// A grammar in which rules with the same body are told apart by what is around them.
fn twins(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    let mut text = String::from("@grammar \"twins\"\n@root s\n@engine lr\ns := \"z\"");
    for before in ["\"a\"", "\"b\"", "\"c\" \"c\""] {
        for rule in [pick(&["x", "p"]), pick(&["y", "q"])] {
            text += &format!(
                " | {before} {rule} {}",
                pick(&["\"d\"", "\"e\"", "\"f\"", "()", "n \"d\""])
            );
        }
    }
    let (head, body) = (pick(&["()", "\"i\"", "\"i\" \"i\""]), pick(&["\"o\"", "()", "\"o\"+"]));
    let (p_tail, q_tail) = (pick(&["()", "()", "n", "\"e\""]), pick(&["()", "()", "| \"j\" q"]));
    text + &format!(
        "\np := {head} x {p_tail}\nq := {head} y {q_tail}\nx := {body}\ny := {body}\nn := \"n\"?\n"
    )
}

#[test]
fn the_builder_has_a_conflict_just_where_canonical_lr1_has() {
    let (mut split, mut clean, mut conflicted) = (0, 0, 0);
    for seed in seeds(600) {
        let text = match seed % 3 {
            0 => twins(seed),
            1 => RandomGrammar::new(seed, Features::PLAIN).text("lr"),
            _ => RandomGrammar::new(seed, Features { lookahead: false, ..Features::mixed(seed) })
                .text("lr"),
        };
        let Ok(model) = testing::model(&text) else { continue };
        let written =
            write_out::write_out(&lower::lower(&model, &mut Vec::new()).unwrap()).unwrap();
        let Ok(mut automaton) = Automaton::new(Items::new(&written, &[0]), &mut Budget::new(150))
        else {
            continue;
        };
        let (lalr_size, lalr_fails) = (automaton.states.len(), automaton.has_conflicts());
        automaton.split(&mut Budget::new(5000)).unwrap();
        let (canonical_size, has_conflict) = walk_canonical(&automaton);
        assert_eq!(automaton.has_conflicts(), has_conflict, "in\n{text}");
        assert!(automaton.states.len() <= if lalr_fails { canonical_size } else { lalr_size });
        split += usize::from(lalr_fails && !has_conflict);
        *if has_conflict { &mut conflicted } else { &mut clean } += 1;
    }
    assert!(split > 10 && clean > 100 && conflicted > 100, "{split}, {clean}, {conflicted}");
}
