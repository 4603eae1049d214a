//! The shortest ways to finish the items of each state, by which recovery ends an input.

use super::automaton::Automaton;
use super::conflict::shortest::{FAR, Shortest, Symbol};
use ichor_ir::SharedSort;
use ichor_runtime::internal::glr::Ending;
use ichor_runtime::internal::lr::{StateId, Then};
use ichor_runtime::internal::plan::TokenKind;

/// `Extras::endings`, given what follows on reaching each state.
pub(super) fn endings(automaton: &Automaton, thens: &[Then]) -> Vec<u32> {
    let items = &automaton.items;
    let shortest = Shortest::of_symbols(items);
    let mut packed = Vec::new();
    for (index, state) in automaton.states.iter().enumerate() {
        let kernel = state.kernel.iter().filter(|_| !matches!(thens[index], Then::Reduce(_)));
        // An item that needs a rule which matches nothing has no ending.
        let kernel = kernel.filter(|item| shortest.rests[item.index()] < FAR);
        let mut endings = Vec::from_iter(kernel.map(|&item| {
            let rest = items.from(item).iter().filter_map(Symbol::after);
            let first = rest.flat_map(|symbol| shortest.text(items, symbol)).next();
            Ending {
                nonterminal: items.item(item).production.map(|id| items.productions[id.index()].0),
                popped: items.symbols_before(item) as u32,
                length: shortest.rests[item.index()].min(Ending::MAX.into()) as u32,
                first: first.map_or(TokenKind::END, TokenKind::new),
            }
        }));
        endings.retain(|ending| ending.popped <= Ending::MAX);
        endings.shared_sort();
        endings.dedup_by_key(|ending| (ending.nonterminal, ending.popped));
        packed.extend(endings.iter().flat_map(|ending| ending.pack(StateId::new(index))));
    }
    packed
}
