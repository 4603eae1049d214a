//! Finds why an input that looks right was refused. Only the text around the error is read.

use super::names;
use crate::lexer::Scanner;
use crate::plan::{Dfa, KindClass, KindId, KindInfo, Nonassoc, Plan, Token, TokenKind};
use crate::visible;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// How many bytes are read on each side of an error.
const REACH: usize = 512;
/// How deep a token may nest within that reach.
const DEEPEST: u32 = 64;

/// A reason for an error that may lie in the grammar. Tools turn it into advice for its author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A keyword of this kind stands where a name is expected.
    Reserved(KindId),
    /// The lexer made a token of this kind, where an expected one matches too.
    OtherToken(KindId),
    /// An operator of a `@nonassoc` level follows another.
    Chained,
    /// The input is complete but for its last line break.
    LastLineBreak,
    /// No token takes a blank, though the grammar skips something.
    Blank,
}

/// A token that the engine could not use, and the leaves that it expected there.
pub(super) struct Mismatch<'a> {
    pub plan: &'a Plan,
    pub source: &'a str,
    pub found: Token,
    /// In order.
    pub leaves: &'a [KindId],
    pub may_end: bool,
}

impl Mismatch<'_> {
    /// The cause, and a note on it for whoever wrote the input.
    pub fn explain(&self) -> Option<(Cause, String)> {
        let vocabulary = &self.plan.vocabulary;
        let rest = &self.source[self.found.span.start as usize..];
        match self.found.kind {
            TokenKind::END => None,
            kind if vocabulary.kind(kind).error.is_some() => None,
            _ if self.may_end && (rest == "\n" || rest == "\r\n" && !self.takes_line_feed()) => {
                let note = "the input is complete without its last line break";
                Some((Cause::LastLineBreak, note.into()))
            }
            TokenKind::UNMATCHED => {
                // With modes, a blank is mostly out of place because of the mode.
                let skips = vocabulary.has_trivia && self.plan.automata.modes.len() == 1;
                (skips && rest.starts_with([' ', '\t', '\r', '\n'])).then(|| {
                    (
                        Cause::Blank,
                        format!("the grammar does not skip {}", names::of_text(&rest[..1])),
                    )
                })
            }
            kind if self.is_expected(leaf(self.plan, kind)) => None,
            _ => self.chained().or_else(|| self.other_token()),
        }
    }

    /// Whether a line feed alone would have done here.
    fn takes_line_feed(&self) -> bool {
        all_matches(self.plan, "\n", 0).iter().any(|it| {
            self.plan.vocabulary.kind(it.kind).trivia || self.is_expected(leaf(self.plan, it.kind))
        })
    }

    /// A string and the token that it stands for are different leaves with one spelling.
    fn is_expected(&self, leaf: &KindInfo) -> bool {
        self.leaves.iter().any(|&other| self.plan.schema.kind(other).expected == leaf.expected)
    }

    fn text(&self) -> &str {
        &self.source[self.found.span.range()]
    }

    fn other_token(&self) -> Option<(Cause, String)> {
        let (plan, text) = (self.plan, self.text());
        let start = self.found.span.start as usize;
        let matches = all_matches(plan, self.source, start).into_iter();
        let rival = matches
            .filter(|it| it.end <= start + text.len() && self.is_expected(leaf(plan, it.kind)))
            .max_by_key(|it| it.end)?;
        let (taken, wanted) = (leaf(plan, self.found.kind), leaf(plan, rival.kind));
        let (shared, more) = text.split_at(rival.end - start);
        let in_word = |it: char| it.is_alphanumeric() || it == '_';
        // Nobody takes `iffy` for `if`.
        if wanted.fixed_text.is_some() && shared.ends_with(in_word) && more.starts_with(in_word) {
            return None;
        }
        let id = plan.vocabulary.kind(self.found.kind).leaf;
        let name = |leaf: &KindInfo| match (&leaf.fixed_text, leaf.class) {
            (Some(text), KindClass::Anonymous) => names::of_text(text),
            _ => format!("`{}`", visible(&leaf.name)),
        };
        let is_keyword = taken.fixed_text.is_some() && text.starts_with(char::is_alphabetic);
        let (text, wanted) = (names::of_text(text), name(wanted));
        if is_keyword && more.is_empty() {
            let note = format!("{text} is a reserved word, so it is not read as {wanted}");
            return Some((Cause::Reserved(id), note));
        }
        let taken = if taken.class == KindClass::Token { name(taken) } else { "one token".into() };
        let part = if more.is_empty() { "it too" } else { "its start" };
        let note = format!("{text} is read as {taken}, though {wanted} matches {part}");
        Some((Cause::OtherToken(id), note))
    }

    fn chained(&self) -> Option<(Cause, String)> {
        let found = &leaf(self.plan, self.found.kind).expected;
        let kind = |&leaf: &KindId| self.plan.schema.kind(leaf);
        let is_chain = |level: &Nonassoc| {
            level.operators.iter().map(kind).any(|it| it.expected == *found)
                && level.others.iter().map(kind).all(|it| self.is_expected(it))
                && (!level.others.is_empty() || self.follows_an_operation(level))
        };
        self.plan.nonassoc.iter().any(is_chain).then(|| {
            let text = names::of_text(self.text());
            (
                Cause::Chained,
                format!("{text} does not chain with an operator of the same precedence"),
            )
        })
    }

    /// Whether an operator of `level` and one plain operand stand just before the error.
    ///
    /// In a rule with further operators, expecting all of them shows that an operand has ended.
    /// Where there are none, only the text can tell.
    fn follows_an_operation(&self, level: &Nonassoc) -> bool {
        let end = self.found.span.start as usize;
        let before = &self.source[self.source.ceil_char_boundary(end.saturating_sub(REACH))..end];
        let wants_operand = level.operands.iter().any(|it| self.leaves.binary_search(it).is_ok());
        let mut operators = level
            .operators
            .iter()
            .filter_map(|&it| self.plan.schema.kind(it).fixed_text.as_deref());
        !wants_operand
            && operators.any(|operator| {
                let operand = before.rsplit_once(operator).map(|(_, operand)| operand.trim());
                operand.is_some_and(|it| it.ends_with(')') || !it.contains(char::is_whitespace))
            })
    }
}

/// Whether `word` is the text of a token that loses it to another in every mode. Advice to write
/// it would then not help.
pub(super) fn is_never_lexed(plan: &Plan, word: &str) -> bool {
    let mut own = all_matches(plan, word, 0);
    own.retain(|it| it.end == word.len());
    own.retain(|it| leaf(plan, it.kind).fixed_text.as_deref() == Some(word));
    !own.is_empty() && own.iter().all(|it| it.is_beaten)
}

/// A token that matches somewhere, whether or not the lexer would choose it.
struct Candidate {
    kind: TokenKind,
    end: usize,
    /// Whether another of the same automaton wins this text.
    is_beaten: bool,
}

/// Every match at `start` that is not empty, of each token of each mode.
fn all_matches(plan: &Plan, source: &str, start: usize) -> Vec<Candidate> {
    let source = &source[..source.floor_char_boundary(start + REACH)];
    let (mut scanner, mut found) = (Scanner::new(plan, source, DEEPEST), Vec::new());
    for mode in plan.automata.modes.iter() {
        let dfa = plan.automata.dfa(mode.regular);
        let first = dfa.step(Dfa::START, source, start);
        for (state, end) in
            core::iter::successors(first, |&(state, at)| dfa.step(state, source, at))
        {
            let winner = mode.winners.get(usize::from(dfa.accepts[usize::from(state)]));
            found.extend(winner.map(|it| Candidate { kind: it.kind, end, is_beaten: false }));
            let beaten = &mode.beaten[mode.beaten.partition_point(|it| it.0 < state)..];
            let beaten = beaten.iter().take_while(|it| it.0 == state);
            let renamed = |kind| plan.automata.classify(kind, &source[start..end]);
            let kinds = beaten.flat_map(|&(_, kind)| [kind, renamed(kind)]);
            found.extend(kinds.map(|kind| Candidate { kind, end, is_beaten: true }));
        }
        for &(competitor, pattern) in mode.irregular.iter() {
            let Some(end) = scanner.matches(pattern, start).filter(|&end| end > start) else {
                continue;
            };
            let renamed = plan.automata.classify(competitor.kind, &source[start..end]);
            let kinds = [competitor.kind, renamed];
            found.extend(kinds.map(|kind| Candidate { kind, end, is_beaten: false }));
        }
    }
    found
}

fn leaf(plan: &Plan, kind: TokenKind) -> &KindInfo {
    plan.schema.kind(plan.vocabulary.kind(kind).leaf)
}
