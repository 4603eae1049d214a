//! Explains conflicts in the author's terms: two places, an input with its readings, and a remedy.

mod causes;
mod choose;
mod example;
mod remedy;
mod search;
pub(super) mod shortest;
mod spelling;

use super::automaton::Automaton;
use super::items::{ItemId, Items};
use super::owner;
use crate::front::analysis::Nullable;
use crate::front::model::Model;
use causes::{Cause, Conflict};
use choose::Example;
use ichor_ir::{Code, Diagnostic, Span};
use ichor_runtime::internal::lr::Role;
use search::{Search, Side};
use spelling::Spelling;

/// The most causes that are explained.
const MAX_REPORTS: usize = 20;
/// The most other terminals that are listed for one cause.
const MAX_TERMINALS: usize = 6;

/// One error for each cause of conflict in `automaton`, whose only start is the root.
pub(super) fn explain(model: &Model, automaton: &Automaton) -> Vec<Diagnostic> {
    let (items, search) = (&automaton.items, Search::new(automaton));
    let causes = causes::find(model, automaton, &search.shortest.prefixes);
    let (spelling, nullable) = (Spelling { model, items }, Nullable::new(model));
    let mut reporter = Reporter { model, automaton, items, search, spelling, nullable };
    let mut reports: Vec<_> =
        causes.iter().take(MAX_REPORTS).map(|cause| reporter.report(cause)).collect();
    if let (Some(last), more @ 1..) = (reports.last_mut(), causes.len().saturating_sub(MAX_REPORTS))
    {
        last.notes.push(format!("further causes of conflict are not shown: {more}"));
    }
    reports
}

struct Reporter<'a> {
    model: &'a Model,
    automaton: &'a Automaton,
    items: &'a Items,
    search: Search<'a>,
    spelling: Spelling<'a>,
    nullable: Nullable,
}

impl Reporter<'_> {
    fn report(&mut self, cause: &Cause) -> Diagnostic {
        let (mut conflict, example) = self.search.best_example(cause);
        let is_shift = conflict.sides(self.automaton)[1] == Side::Shift;
        let takers =
            example.as_ref().map(|example| example.readings.each_ref().map(|one| one.taker));
        let (mut goes_on, mut outer) = (is_shift, None);
        match takers {
            Some([_, Some((taker, _))]) if is_shift => conflict.rival = taker,
            Some(takers) if self.is_about_an_operand(conflict) => {
                // The author sees one rule that ends or takes an operator, and not its variants.
                let rule = self.items.role(conflict.rival);
                let is_own = |taker: &(ItemId, usize)| {
                    self.items.role(taker.0) == rule && self.items.begins(taker.0).is_none()
                };
                if let Some((operator, _)) = takers.into_iter().flatten().find(is_own) {
                    (conflict.rival, goes_on) = (operator, true);
                    outer = takers.into_iter().flatten().find(|taker| taker.0 != operator);
                }
            }
            _ => {}
        }
        let is_ambiguous = example.as_ref().is_some_and(|example| example.is_one_input);
        let next = self.spelling.terminal(conflict.terminal);
        let (own, rival) = (self.subject(conflict.reduction), self.subject(conflict.rival));
        let question = match (goes_on, own == rival) {
            (true, true) => format!("whether {own} ends or goes on"),
            (true, false) => format!("whether {own} ends or {rival} goes on"),
            (false, true) => format!("which way to read {own}"),
            (false, false) => format!("whether it has read {own} or {rival}"),
        };
        let message = format!("before {next}, the parser cannot tell {question}");
        let help = self.remedy(cause, conflict, goes_on, is_ambiguous);
        let [mut span, other] = self.places(conflict);
        if let Some((taker, _)) = outer {
            span = self.items.item(taker).span;
        }
        let mut report = Diagnostic::error(Code::Conflict, span, message, help);
        if goes_on {
            report = report.related(other, format!("{next} could be taken here instead"));
        } else if other != span {
            report = report.related(other, "this fits the same text");
        }
        report.notes.extend(example.map(|example| self.show(&example, is_shift)));

        let others = cause.terminals.ones().filter(|&terminal| terminal != conflict.terminal);
        let others: indexmap::IndexSet<_> = others
            .map(|other| self.spelling.terminal(other))
            .filter(|other| *other != next)
            .collect();
        if !others.is_empty() {
            let shown: Vec<_> = others.iter().take(MAX_TERMINALS).map(String::as_str).collect();
            let more = if others.len() > shown.len() { ", …" } else { "" };
            report
                .notes
                .push(format!("the same conflict arises before {}{more}", shown.join(", ")));
        }
        report
    }

    /// Whether both sides reduce the same alternative, to different variants of a rule with levels.
    fn is_about_an_operand(&self, conflict: Conflict) -> bool {
        causes::levelled_rule(self.model, self.items, conflict.rival).is_some()
            && self.items.item(conflict.reduction).span == self.items.item(conflict.rival).span
    }

    fn show(&self, example: &Example, is_shift: bool) -> String {
        let ([first, second], spelling) = (&example.readings, &self.spelling);
        if example.is_one_input {
            let written = |with_lists: bool| {
                [(first, second), (second, first)].map(|(one, other)| {
                    let mut phrases = one.differences(self.items, other);
                    phrases.retain(|phrase| with_lists || !phrase.is_list(self.items));
                    spelling.input(one, &phrases, false)
                })
            };
            let [a, b] =
                Some(written(false)).filter(|[a, b]| a != b).unwrap_or_else(|| written(true));
            let input = spelling.input(first, &[], false);
            let input =
                if input.is_empty() { "the empty input".into() } else { format!("`{input}`") };
            return match a == b {
                true => {
                    format!("the grammar is ambiguous: there are two ways to match {input} as\n{a}")
                }
                false => format!("the grammar is ambiguous: {input} has two readings\n{a}\n{b}"),
            };
        }
        let [a, b] = [(first, false), (second, is_shift)].map(|(reading, is_shift)| {
            let at = reading.at;
            let phrase = match reading.taker.filter(|_| is_shift) {
                Some((_, from)) => {
                    reading.written_phrase(self.items, from, |range| range.contains(&at))
                }
                None => reading.written_phrase(self.items, 0, |_| true),
            };
            spelling.input(reading, phrase.as_slice(), true)
        });
        format!(
            "the choice falls at •, but only what comes later tells these inputs apart\n{a}\n{b}"
        )
    }

    /// What ends at `item`, or goes on there.
    fn subject(&self, item: ItemId) -> String {
        let name = owner(self.model, self.items.item(item).span);
        match self.items.role(item) {
            None => "the whole input".into(),
            Some(Role::List) => format!("a repetition in `{name}`"),
            Some(_) => format!("`{name}`"),
        }
    }

    /// The two places. Two ways through one alternative are shown where they part.
    fn places(&self, conflict: Conflict) -> [Span; 2] {
        let pair = [conflict.reduction, conflict.rival].map(|item| self.items.item(item));
        let spans = pair.map(|item| item.span);
        let (true, Some(a), Some(b)) =
            (spans[0] == spans[1], pair[0].production, pair[1].production)
        else {
            return spans;
        };
        let parts = self.items.production(a).parts.iter().zip(&self.items.production(b).parts);
        parts.map(|(a, b)| [a.span, b.span]).find(|[a, b]| a != b).unwrap_or(spans)
    }
}
