//! Puts the competitors into the lexer's modes.

use super::lexicon::Entrant;
use super::symbols::Symbols;
use super::{Result, at_most};
use crate::front::model::Mode;
use ichor_ir::SharedSort;
use ichor_runtime::internal::plan::ModeId;
use ichor_toolkit::Graph;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashSet};

/// Over all modes together.
const MOST_COMPETITORS: usize = 1 << 20;

/// The modes, by `ModeId`. `entrants` is in tie-break order.
pub(super) fn arrange(symbols: &Symbols, entrants: &[Entrant]) -> Result<Vec<Mode>> {
    let id = |name: &ichor_ir::Name| symbols.mode(Some(&name.text));
    let mut lists = Graph::new();
    let mut listed_tokens = vec![Vec::new(); symbols.modes.len()];
    for mode in &symbols.grammar.modes {
        lists.extend(mode.modes.iter().map(|listed| (id(&mode.name), id(listed))));
        let tokens = mode.tokens.iter().map(|name| symbols.token_index(&name.text));
        listed_tokens[id(&mode.name).index()].extend(tokens);
    }
    // By mode, the indices of its entrants: its own, and then the others.
    let mut orders: Vec<Vec<usize>> = Vec::new();
    let mut total = 0;
    for (index, &span) in symbols.modes.values().enumerate() {
        let own = ModeId::new(index);
        let included = lists.reachable_from([own]);
        let listed: HashSet<_> =
            included.iter().flat_map(|mode| &listed_tokens[mode.index()]).collect();
        let is_listed =
            |entrant: &Entrant| entrant.token.is_some_and(|token| listed.contains(&token));
        let competes =
            |it: &Entrant| it.home.is_some_and(|home| included.contains(&home)) || is_listed(it);
        let mut order: Vec<_> = (0..entrants.len()).filter(|&it| competes(&entrants[it])).collect();
        order.shared_sort_by_key(|&it| entrants[it].home != Some(own));
        total += order.len();
        at_most(MOST_COMPETITORS, total, "tokens in all its modes together", span)?;
        orders.push(order);
    }

    let mut listed_modes = vec![Vec::new(); orders.len()];
    for mode in &symbols.grammar.modes {
        listed_modes[id(&mode.name).index()].extend(mode.modes.iter().map(id));
    }
    for mode in lists.components().into_iter().flatten() {
        let inherited: Vec<_> =
            listed_modes[mode.index()].iter().map(|it| &orders[it.index()][..]).collect();
        total += inherited.iter().skip(1).map(|order| order.len()).sum::<usize>();
        let span = symbols.modes[mode.index()];
        at_most(MOST_COMPETITORS, total, "tokens in all its modes together", span)?;
        let order = &orders[mode.index()];
        let own = order.partition_point(|&it| entrants[it].home == Some(mode));
        orders[mode.index()] = [&order[..own], &merged(&order[own..], &inherited)].concat();
    }
    let mode = |(&name, order): (&&str, Vec<usize>)| Mode {
        name: name.to_owned(),
        competitors: order.into_iter().map(|it| entrants[it].competitor.clone()).collect(),
    };
    Ok(symbols.modes.keys().zip(orders).map(mode).collect())
}

/// `members` in an order that keeps each of `orders`, and else has the lowest first. Where two of
/// `orders` disagree, the earlier one prevails.
fn merged(members: &[usize], orders: &[&[usize]]) -> Vec<usize> {
    // For each member that is not placed yet: how many it waits for, and which wait for it.
    let mut waiting: BTreeMap<usize, (usize, Vec<usize>)> =
        members.iter().map(|&member| (member, Default::default())).collect();
    let mut by_order = Vec::new();
    for order in orders {
        let order: Vec<_> = order.iter().copied().filter(|it| waiting.contains_key(it)).collect();
        for pair in order.windows(2) {
            waiting.entry(pair[0]).or_default().1.push(pair[1]);
            waiting.entry(pair[1]).or_default().0 += 1;
        }
        by_order.extend(order);
    }
    let mut by_order = by_order.into_iter();
    let mut ready: BinaryHeap<_> =
        waiting.iter().filter(|(_, it)| it.0 == 0).map(|(&member, _)| Reverse(member)).collect();
    let mut placed = Vec::new();
    while let Some(next) = ready.pop().map(|it| it.0).or_else(|| by_order.next()) {
        let Some((_, later)) = waiting.remove(&next) else { continue };
        placed.push(next);
        for member in later {
            if let Some((count, _)) = waiting.get_mut(&member) {
                *count -= 1;
                ready.extend((*count == 0).then_some(Reverse(member)));
            }
        }
    }
    placed
}
