//! The lockstep parser in search of where a rule's match may end.

use super::machine::Simulation;
use crate::engines::lr::{Budget, Reach, Tables};
use crate::input::Input;
use crate::lexer::Cursor;
use crate::plan::{RuleId, TokenKind};

/// Reads `rule` from `start` for as long as it could go on, on `budget`. `None` if it gives up.
pub(crate) fn read(
    input: &mut Input,
    rule: RuleId,
    start: Cursor,
    wanted: Option<&dyn Fn(Cursor) -> bool>,
    budget: &mut Budget,
) -> Option<Reach> {
    let tables = Some(Tables::of(input.plan)).filter(|it| !it.glr.plain)?;
    let (mut machine, mut head) = Simulation::new(tables, rule, &input.options).ok()?;
    let (mut reached, mut end) = (start, None);
    loop {
        let mut steps = 1;
        if wanted.is_some_and(|is_wanted| is_wanted(reached)) {
            let ended = machine.take(head, TokenKind::END, |_| steps += 1).ok()?;
            end = ended.map(|_| reached).or(end);
        }
        let (token, next) = tables.read(input, reached, |_| false);
        let taken = match token.kind {
            TokenKind::END => None,
            terminal => machine.take(head, terminal, |_| steps += 1).ok()?,
        };
        let Some((taken, _)) = taken else { break };
        (head, reached) = (taken, next);
        machine.rewind(head);
        machine.taken += 1;
        budget.spend(steps, reached)?;
    }
    let failure = match wanted {
        Some(_) => None,
        None => Some(machine.failure(head, input, reached).ok()?),
    };
    Some(Reach { reached, end, failure })
}
