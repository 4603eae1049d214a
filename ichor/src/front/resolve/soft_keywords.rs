//! Splits kinds of token by the text of soft keywords, so that no parser looks at text.

use super::lexicon::TokenKinds;
use super::tables::Tables;
use super::{Result, at_most, spelling};
use crate::front::model::{Mode, Pattern, PatternDefinition, PatternKind, Source};
use ichor_ir::{CharSet, Code, Count, Diagnostic, ExprKind, Literal};
use ichor_runtime::internal::plan::{PatternId, TokenKind};
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// A set of positions in a keyword, a bit for each.
type Positions = u128;

const LONGEST: usize = Positions::BITS as usize - 1;
/// How deep the search follows tokens that name tokens before it takes them to match anything.
const DEEPEST: usize = 50;
const MOST_STEPS: usize = 20_000_000;

pub(super) fn split(
    kinds: &mut TokenKinds,
    modes: &[Mode],
    tables: &mut Tables,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<()> {
    let keyword_counts: Vec<usize> = kinds.renames.iter().map(Vec::len).collect();
    let mut seen = HashSet::new();
    let mut steps = 0;
    for expr in tables.symbols.rule_expressions() {
        let ExprKind::SoftKeyword(word) = &expr.kind else { continue };
        let leaf = tables.anonymous_leaf(expr)?;
        if !seen.insert(leaf) {
            continue;
        }
        if word.text.chars().count() > LONGEST {
            let message = format!("this soft keyword has more than {LONGEST} characters");
            let help = "write it in double quotes, as a reserved word";
            return Err(Diagnostic::error(Code::Limit, expr.span, message, help).into());
        }
        let text: Vec<_> = word.char_sets().collect();
        let mut search = Search { patterns: &tables.patterns, text, ends: HashMap::new(), steps };
        let mut bearers = IndexSet::new();
        for competitor in modes.iter().flat_map(|mode| search.winners(mode)) {
            let keywords = &kinds.renames[competitor.index()][..keyword_counts[competitor.index()]];
            let renamed = keywords.iter().filter(|(key, _)| overlaps(key, word));
            bearers.extend(renamed.clone().map(|&(_, kind)| kind));
            if !renamed.clone().any(|(key, _)| covers(key, word)) {
                bearers.insert(competitor);
            }
            if let Some(callback) = kinds.infos[competitor.index()].refine {
                bearers.extend(tables.callbacks[callback.index()].kinds.iter());
            }
        }
        steps = search.steps;
        at_most(MOST_STEPS, steps, "steps in matching soft keywords to tokens", expr.span)?;
        bearers.retain(|kind| {
            let info = &kinds.infos[kind.index()];
            !info.trivia && info.error.is_none()
        });
        if bearers.is_empty() {
            let message = format!("no token can have the text {}", spelling::soft_keyword(word));
            let help = format!("write {} to make it a token of its own", spelling::string(word));
            let problem = Diagnostic::error(Code::SoftKeyword, expr.span, message, help);
            diagnostics.push(problem.fix(expr.span, spelling::string(word)));
        }
        for kind in bearers {
            let split = kinds.add(kinds.infos[kind.index()].clone(), expr.span)?;
            kinds.renames[kind.index()].push((word.clone(), split));
            kinds.members.entry(leaf).or_default().push(split);
        }
    }
    Ok(())
}

fn overlaps(key: &Literal, word: &Literal) -> bool {
    same_length(key, word) && key.char_sets().zip(word.char_sets()).all(|(a, b)| meet(&a, &b))
}

fn covers(key: &Literal, word: &Literal) -> bool {
    key.char_sets().zip(word.char_sets()).all(|(a, b)| b.is_subset(&a))
}

fn same_length(one: &Literal, other: &Literal) -> bool {
    one.text.chars().count() == other.text.chars().count()
}

/// `cased` holds one character in each of its cases.
fn meet(set: &CharSet, cased: &CharSet) -> bool {
    cased.ranges().iter().flat_map(|&(low, high)| low..=high).any(|it| set.contains(it))
}

/// Finds the tokens that may match one text. It errs only towards "may": it tries every
/// alternative, lets repetitions give back, and takes each test to succeed.
struct Search<'a> {
    patterns: &'a [PatternDefinition],
    text: Vec<CharSet>,
    ends: HashMap<(PatternId, Positions), Positions>,
    steps: usize,
}

impl Search<'_> {
    /// The kinds of those competitors of `mode` that may win with the text.
    fn winners(&mut self, mode: &Mode) -> Vec<TokenKind> {
        let mut winners = Vec::new();
        for competitor in &mode.competitors {
            let Source::Pattern(id) = competitor.source else {
                winners.push(competitor.kind);
                continue;
            };
            let body = &self.patterns[id.index()].body;
            if self.after(body, 1, 0) >> self.text.len() != 0 {
                winners.push(competitor.kind);
                if self.surely_matches(body) {
                    break;
                }
            }
        }
        winners
    }

    fn surely_matches(&self, body: &Pattern) -> bool {
        let steps = match &body.kind {
            PatternKind::Sequence(items) => items,
            _ => std::slice::from_ref(body),
        };
        let takes = |(step, cased): (&Pattern, &CharSet)| matches!(&step.kind, PatternKind::Class(set) if cased.is_subset(set));
        steps.len() == self.text.len() && steps.iter().zip(&self.text).all(takes)
    }

    /// Where `pattern` may end if it starts at one of `starts`.
    fn after(&mut self, pattern: &Pattern, starts: Positions, depth: usize) -> Positions {
        self.steps += 1;
        if starts == 0 || self.steps > MOST_STEPS {
            return 0;
        }
        let whole = Positions::MAX >> (LONGEST - self.text.len());
        let anywhere = whole & (Positions::MAX << starts.trailing_zeros());
        match &pattern.kind {
            PatternKind::Class(set) => (0..self.text.len())
                .filter(|&at| starts >> at & 1 == 1 && meet(set, &self.text[at]))
                .fold(0, |ends, at| ends | 2 << at),
            PatternKind::Sequence(items) => {
                let step = |at, item| Some(self.after(item, at, depth)).filter(|&ends| ends != 0);
                items.iter().try_fold(starts, step).unwrap_or(0)
            }
            PatternKind::Choice(items) => {
                items.iter().fold(0, |ends, item| ends | self.after(item, starts, depth))
            }
            PatternKind::Repeat(body, count) => self.repeated(body, *count, starts, depth),
            PatternKind::Longest(body) | PatternKind::Remember(_, body) => {
                self.after(body, starts, depth)
            }
            PatternKind::And(_)
            | PatternKind::Not(_)
            | PatternKind::Bof
            | PatternKind::LineStart
            | PatternKind::Eof => starts,
            PatternKind::Recall(_) | PatternKind::Inherited(_) => anywhere,
            PatternKind::Reference(_) if depth == DEEPEST => anywhere,
            &PatternKind::Reference(id) => {
                if let Some(&ends) = self.ends.get(&(id, starts)) {
                    return ends;
                }
                let ends = self.after(&self.patterns[id.index()].body, starts, depth + 1);
                self.ends.insert((id, starts), ends);
                ends
            }
        }
    }

    fn repeated(
        &mut self,
        body: &Pattern,
        count: Count,
        starts: Positions,
        depth: usize,
    ) -> Positions {
        let (mut latest, mut ends) = (starts, 0);
        for turns in 0..=count.max.unwrap_or(u32::MAX) {
            if turns >= count.min {
                latest &= !ends;
                ends |= latest;
            }
            if latest == 0 || Some(turns) == count.max {
                break;
            }
            latest = self.after(body, latest, depth);
        }
        ends
    }
}
