//! Puts the competitors into the lexer's modes.

use super::lexicon::Entrant;
use super::symbols::Symbols;
use super::{Result, at_most};
use crate::front::model::Mode;
use ichor_runtime::internal::plan::ModeId;
use ichor_toolkit::Graph;
use std::collections::HashSet;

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
    let mut modes = Vec::new();
    let mut total = 0;
    for (index, (&name, &span)) in symbols.modes.iter().enumerate() {
        let own = ModeId::new(index);
        let included = lists.reachable_from([own]);
        let listed: HashSet<_> =
            included.iter().flat_map(|mode| &listed_tokens[mode.index()]).collect();
        let is_listed =
            |entrant: &Entrant| entrant.token.is_some_and(|token| listed.contains(&token));
        let (first, others): (Vec<_>, Vec<_>) = entrants
            .iter()
            .filter(|it| it.home.is_some_and(|home| included.contains(&home)) || is_listed(it))
            .partition(|entrant| entrant.home == Some(own));
        total += first.len() + others.len();
        at_most(MOST_COMPETITORS, total, "tokens in all its modes together", span)?;
        let competitors = first.iter().chain(&others).map(|it| it.competitor.clone()).collect();
        modes.push(Mode { name: name.to_owned(), competitors });
    }
    Ok(modes)
}
