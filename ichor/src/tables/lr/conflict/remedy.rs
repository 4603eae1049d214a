//! Words the change to a grammar that would settle a conflict.

use super::causes::{Cause, Conflict};
use super::{MAX_TERMINALS, Reporter};
use crate::front::model::ExprKind;
use crate::tables::lr::items::{ItemId, Next};
use crate::tables::lr::owner;
use ichor_ir::{Count, Span, Style};
use indexmap::IndexSet;

impl Reporter<'_> {
    /// The help for `conflict`, which stands for `cause`.
    pub(super) fn remedy(
        &self,
        cause: &Cause,
        conflict: Conflict,
        goes_on: bool,
        is_ambiguous: bool,
    ) -> String {
        if self.model.yacc.is_some() {
            return "declare the precedence of the token and the rule, or rewrite the rules".into();
        }
        let glr =
            if self.model.style == Style::Aether { "`@engine glr`" } else { "the engine `glr`" };
        if self.model.style != Style::Aether {
            return format!("use {glr}, which takes every grammar");
        }
        if let Some(name) = self.empty_loop(conflict).filter(|_| is_ambiguous) {
            return format!(
                "a repetition in `{name}` repeats something that may be empty: make each turn take \
                 something, as in `x*` for `(x?)*`; or use {glr}, which picks one tree"
            );
        }
        match self.operators_of(conflict) {
            Some(name) if is_ambiguous => format!(
                "give `{name}` precedence levels: put `>` between its alternatives, tightest first, \
                 or `@left`, `@right` or `@nonassoc` before them; or use {glr}"
            ),
            _ if is_ambiguous && goes_on => format!(
                "to let the longer reading win, {}; or use {glr}, which picks one tree",
                self.look_ahead(cause, conflict)
            ),
            _ if is_ambiguous => format!(
                "remove the overlap, or tell the two apart with a look-ahead, `&` or `!`; \
                 or use {glr}, which picks one tree"
            ),
            _ if self.subject(conflict.reduction) == self.subject(conflict.rival) => format!(
                "use {glr}, which looks as far ahead as it must; or let both begin with the very same items, \
                 labels included"
            ),
            _ => format!(
                "use {glr}, which looks as far ahead as it must; or write both in one rule, \
                 so that neither has to end here"
            ),
        }
    }

    /// Which look-ahead keeps the reduction of `conflict` from being made, and where it goes.
    ///
    /// A test behind an optional part would also refuse the token after that part has matched, so it
    /// goes inside the part.
    fn look_ahead(&self, cause: &Cause, conflict: Conflict) -> String {
        let next = self.spelling.written(conflict.terminal);
        let takes_next = |part: &Span| holds(*part, self.items.item(conflict.rival).span);
        match self.omitted_parts(conflict.reduction).as_slice() {
            [] => format!("add a look-ahead such as `!{next}` where the shorter one ends"),
            [_] if cause.terminals.ones().count() <= MAX_TERMINALS => {
                let terminals = [conflict.terminal].into_iter().chain(cause.terminals.ones());
                let tests = terminals.map(|it| format!("!{}", self.spelling.written(it)));
                let tests = Vec::from_iter(IndexSet::<_>::from_iter(tests)).join(" ");
                format!("write the optional part `x?` that ends the shorter one as `(x | {tests})`")
            }
            parts if parts.iter().any(takes_next) => {
                format!(
                    "write the optional part `x?` that begins with this token as `(x | !{next})`"
                )
            }
            _ => format!("write the last optional part `x?` of the shorter one as `(x | !{next})`"),
        }
    }

    /// Each `x?` that the production which ends at `reduction` leaves out after its last symbol.
    fn omitted_parts(&self, reduction: ItemId) -> Vec<Span> {
        let item = self.items.item(reduction);
        let parts = item.production.iter().flat_map(|&it| &self.items.production(it).parts);
        let symbols = parts.filter(|part| part.kind.is_symbol() && holds(item.span, part.span));
        let end = symbols.map(|part| part.span.end).max().unwrap_or(item.span.start);
        let omitted = self.model.expressions().filter(|expr| {
            matches!(expr.kind, ExprKind::Repeat(_, Count { min: 0, max: Some(1) }))
                && holds(item.span, expr.span)
                && expr.span.start >= end
        });
        // The copies of a rule share its spans.
        Vec::from_iter(IndexSet::<_>::from_iter(omitted.map(|expr| expr.span)))
    }

    /// The rule with a repetition whose turns may be empty, if `conflict` is at that repetition or
    /// about an empty match.
    fn empty_loop(&self, conflict: Conflict) -> Option<&str> {
        let is_empty = self.items.symbols_before(conflict.reduction) == 0;
        let places = [conflict.reduction, conflict.rival].map(|item| self.items.item(item).span);
        let is_at = |span| places.iter().any(|&place| holds(place, span) || holds(span, place));
        let found = self.model.expressions().find(|expr| match &expr.kind {
            ExprKind::Repeat(body, Count { max: None, .. }) => {
                (is_empty || is_at(expr.span)) && self.nullable.expr(body)
            }
            _ => false,
        })?;
        Some(owner(self.model, found.span))
    }

    /// The rule without levels that `conflict` is about, if it is about the rule's own operators.
    fn operators_of(&self, conflict: Conflict) -> Option<&str> {
        let within = |outer: Span, item| holds(outer, self.items.item(item).span);
        let ends = |item| matches!(self.items.item(item).next, Next::End);
        let rule = self.model.rules.iter().find(|rule| {
            let branches = || rule.branches.iter();
            rule.levels.is_empty()
                && branches()
                    .any(|branch| branch.right.is_some() && within(branch.span, conflict.reduction))
                && branches().any(|branch| {
                    // After a bare operand, the terminal may be that of any alternative.
                    let is_juxtaposition =
                        branch.right.is_some() && branch.body.children().is_empty();
                    branch.left.is_some()
                        && (within(branch.span, conflict.rival)
                            || is_juxtaposition
                                && !ends(conflict.rival)
                                && self.items.begins(conflict.rival).is_some())
                })
        });
        rule.map(|rule| rule.name.as_str())
    }
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}
