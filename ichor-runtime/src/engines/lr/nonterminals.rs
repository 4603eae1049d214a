//! What the productions of the tables tell of a nonterminal.

use super::{NonterminalId, Production, Step, Tables};
use alloc::vec::Vec;

impl Tables {
    fn productions_of(&self, nonterminal: NonterminalId) -> &[Production] {
        &self.productions[self.nonterminals[nonterminal.index()].productions.range()]
    }

    /// Whether `nonterminal` grows by turns.
    pub(crate) fn is_list(&self, nonterminal: NonterminalId) -> bool {
        self.productions_of(nonterminal).iter().any(|it| it.repeats)
    }

    /// Whether each match of `nonterminal` is one terminal.
    pub(crate) fn is_one_terminal(&self, nonterminal: NonterminalId) -> bool {
        self.productions_of(nonterminal).iter().all(|production| {
            matches!(self.steps[production.steps.range()], [Step::Skip | Step::Leaf(_)])
        })
    }

    /// Whether `nonterminal` may add a record to the tree.
    pub(crate) fn may_capture(&self, nonterminal: NonterminalId) -> bool {
        let (mut reached, mut done) = (Vec::from([nonterminal]), 0);
        while let Some(&next) = reached.get(done) {
            for production in self.productions_of(next) {
                for step in &self.steps[production.steps.range()] {
                    match *step {
                        Step::Skip => {}
                        Step::Call(callee, _) if reached.contains(&callee) => {}
                        Step::Call(callee, _) => reached.push(callee),
                        Step::Leaf(_) | Step::Open | Step::Close(_) => return true,
                    }
                }
                if production.node.is_some() {
                    return true;
                }
            }
            done += 1;
        }
        false
    }
}
