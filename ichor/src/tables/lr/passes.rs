//! Finds where the fast path can pass a symbol up to its parent without pushing it.
//!
//! A grammar with a rule for each level of precedence, `sum : product ('+' product)*`, takes each
//! operand through all of them. Tables with conflicts keep a nonterminal for each repetition, so
//! every level would cost an empty reduction too.

use super::automaton::{Automaton, State};
use super::timing::Timing;
use fixedbitset::FixedBitSet;
use ichor_runtime::internal::lr::{Edit, ProductionId};

/// The most empty symbols that are passed over. Tables may loop on them.
const MAX_EMPTY: usize = 8;

/// The production whose only symbol with text is the one that leads to `state`, and the terminals
/// before which nothing else can happen.
pub(super) fn pass<'a>(
    automaton: &'a Automaton,
    timing: &Timing,
    mut state: &'a State,
) -> Option<(ProductionId, FixedBitSet)> {
    let items = &automaton.items;
    let mut terminals = items.no_terminals();
    terminals.insert_range(..);
    for symbols in 1..=MAX_EMPTY {
        let is_plain = !state.becomes && timing.added_by(state).groups.is_empty();
        let reductions = state.reductions.iter().filter(|_| is_plain);
        let (item, lookahead) = reductions.max_by_key(|it| it.1.intersection_count(&terminals))?;
        terminals.intersect_with(lookahead);
        terminals.difference_with(&state.conflicts(items));
        let id = items.item(*item).production?;
        let (length, edits) = (items.symbols_before(*item), &timing.edits[id.index()][..]);
        if length > 0 {
            let is_simple = length == symbols && matches!(edits, [] | [Edit::Label(0, 0, _)]);
            return (is_simple && !terminals.is_clear()).then_some((id, terminals));
        }
        if items.production(id).node.is_some() || !edits.is_empty() {
            return None;
        }
        let empty = items.productions[id.index()].0;
        let goto = state.gotos.binary_search_by_key(&empty, |entry| entry.0).ok()?;
        state = automaton.state(state.gotos[goto].1);
    }
    None
}
