//! Holds the automata and the pattern machine to the definition of each operator.

use crate::front::model::{Lexicon, Pattern, PatternKind, Source};
use crate::tables::Optimise;
use crate::testing::{RandomTokens, compile, seeds};
use ichor_runtime::internal::lexer::Scanner;
use ichor_runtime::internal::plan::ModeId;
use std::collections::BTreeSet;

/// Matches by plain recursion, until its steps run out.
struct Reference<'a> {
    lexicon: &'a Lexicon,
    text: &'a str,
    steps: u32,
}

impl<'a> Reference<'a> {
    fn peg(&mut self, pattern: &Pattern, at: usize, slot: &mut &'a str) -> Option<usize> {
        self.steps = self.steps.checked_sub(1)?;
        let before = *slot;
        let end = match &pattern.kind {
            PatternKind::Class(_) | PatternKind::Longest(_) => self.ends(pattern, at).pop_last(),
            PatternKind::Sequence(items) => {
                items.iter().try_fold(at, |at, item| self.peg(item, at, slot))
            }
            PatternKind::Choice(items) => items.iter().find_map(|item| self.peg(item, at, slot)),
            PatternKind::Repeat(body, count) => {
                let (mut end, mut turns) = (at, 0);
                while Some(turns) != count.max {
                    let Some(next) = self.peg(body, end, slot) else { break };
                    (end, turns) = (next, turns + 1);
                }
                (turns >= count.min).then_some(end)
            }
            PatternKind::And(body) => self.peg(body, at, slot).map(|_| at),
            PatternKind::Not(body) => self.peg(body, at, slot).is_none().then_some(at),
            PatternKind::Reference(id) => self.peg(self.lexicon.pattern(*id), at, &mut ""),
            PatternKind::Remember(_, body) => {
                self.peg(body, at, slot).inspect(|&end| *slot = &self.text[at..end])
            }
            PatternKind::Inherited(_) => Some(at),
            PatternKind::Recall(_) => self.text[at..].starts_with(*slot).then(|| at + slot.len()),
            PatternKind::Bof => (at == 0).then_some(at),
            PatternKind::LineStart => (at == 0 || self.text[..at].ends_with('\n')).then_some(at),
            PatternKind::Eof => (at == self.text.len()).then_some(at),
        };
        if end.is_none() {
            *slot = before;
        }
        end
    }

    /// Every offset at which a regex can end.
    fn ends(&mut self, pattern: &Pattern, at: usize) -> BTreeSet<usize> {
        let Some(steps) = self.steps.checked_sub(1) else { return BTreeSet::new() };
        self.steps = steps;
        let text = self.text;
        let mut after = |starts: &BTreeSet<usize>, item| {
            starts.iter().flat_map(|&at| self.ends(item, at)).collect::<BTreeSet<_>>()
        };
        let start = BTreeSet::from([at]);
        match &pattern.kind {
            PatternKind::Class(set) => text[at..]
                .chars()
                .take(1)
                .filter(|&next| set.contains(next))
                .map(|next| at + next.len_utf8())
                .collect(),
            PatternKind::Choice(items) => {
                items.iter().flat_map(|item| after(&start, item)).collect()
            }
            PatternKind::Repeat(body, count) => {
                let mut newest = (0..count.min).fold(start, |starts, _| after(&starts, body));
                let mut all = newest.clone();
                for _ in count.min..count.max.unwrap_or(text.len() as u32 + 1) {
                    newest = &after(&newest, body) - &all;
                    all.extend(&newest);
                }
                all
            }
            _ => pattern.children().iter().fold(start, |starts, item| after(&starts, item)),
        }
    }
}

#[test]
fn every_scanner_finds_the_token_that_the_definitions_give() {
    let mut compared = 0;
    for seed in seeds(150) {
        let mut random = RandomTokens::new(seed);
        let grammar = random.grammar();
        let (Ok(plain), Ok(merged)) =
            (compile(&grammar, Optimise::No), compile(&grammar, Optimise::Yes))
        else {
            continue;
        };
        let lexicon = &plain.model.lexicon;
        let Some(mode) = lexicon.modes.first() else { continue };
        for text in (0..6).map(|_| random.text()) {
            let scanner = |plan| Scanner::new(plan, &text, 1000);
            let (plain, merged) = (&*plain.plan, &*merged.plan);
            let mut scanners = [
                scanner(plain),
                scanner(plain).careful(),
                scanner(merged),
                scanner(merged).careful(),
            ];
            for (at, _) in text.char_indices() {
                let mut reference = Reference { lexicon, text: &text, steps: 1000 };
                let matches =
                    mode.competitors.iter().rev().filter_map(|competitor| {
                        match competitor.source {
                            Source::Pattern(id) => Some((
                                competitor.kind,
                                reference.peg(lexicon.pattern(id), at, &mut "")?,
                            )),
                            Source::Native(_) => None,
                        }
                    });
                let best = matches.max_by_key(|&(_, end)| end).filter(|&(_, end)| end > at);
                let wanted =
                    best.map(|(kind, end)| (plain.automata.classify(kind, &text[at..end]), end));
                let found = scanners.each_mut().map(|scanner| {
                    scanner.longest(ModeId(0), at).map(|found| (found.kind, found.end))
                });
                let wanted = if reference.steps > 0 { wanted } else { found[0] };
                assert_eq!(found, [wanted; 4], "at {at} of {text:?} with\n{grammar}");
                compared += usize::from(reference.steps > 0 && wanted.is_some());
            }
        }
    }
    assert!(compared > 1000, "only {compared} tokens were compared");
}

/// Each would take minutes if failures were not remembered.
#[test]
fn tokens_that_fail_late_are_scanned_in_linear_time() {
    let definitions = [
        (r#""/*" (!"*/" .)* "*/""#, "/* "),
        (r#""/*" (COMMENT | !"*/" .)* "*/""#, "/* "),
        (r"/\/\*([^*]|\*+[^*\/])*\*+\//", "/* "),
        (r#""/" [^!]* "!""#, "/"),
        (r#""/" n:"*"* "/" (!("!" $n) .)* "!" $n"#, "/*/"),
    ];
    for (definition, unit) in definitions {
        let grammar = format!(
            "@grammar \"t\" @root s @skip SPACE, COMMENT\nCOMMENT := {definition}\ns := (\"/\" | \"*\")*"
        );
        let parser = compile(&grammar, Optimise::Yes).unwrap().parser();
        assert_eq!(parser.recognize(&unit.repeat(60_000 / unit.len())), Ok(()), "{definition}");
    }
}
