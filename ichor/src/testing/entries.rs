//! Holds every way into a parser to running on the fast path.

use super::compile;
use crate::tables::Optimise;
use ichor_runtime::internal::fast::{Entry, FastPath, Lexed, Machine, Outcome};
use ichor_runtime::internal::plan::Shared;
use ichor_runtime::{Callbacks, Parser, Refined};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A fast path that counts the rules that it has matched to their ends.
struct Counting(Arc<dyn FastPath>, AtomicUsize);

impl FastPath for Counting {
    fn run(&self, machine: &mut Machine, entry: Entry, builds: bool) -> Outcome {
        let outcome = self.0.run(machine, entry, builds);
        self.1.fetch_add(usize::from(outcome.is_ok() && !matches!(entry, Entry::List(_))), Relaxed);
        outcome
    }

    fn lex(&self, machine: &mut Machine, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
        self.0.lex(machine, keeps_trivia, batch)
    }
}

/// How many matches the fast path makes during `job`.
fn fast_matches(grammar: &str, job: impl FnOnce(&Parser)) -> usize {
    let compiled = compile(&format!("@grammar \"g\" @root s {grammar}"), Optimise::Yes).unwrap();
    let counting = Arc::new(Counting(compiled.fast_path().unwrap(), AtomicUsize::new(0)));
    job(&compiled.parser_with(Some(Shared::Counted(counting.clone()))));
    counting.1.load(Relaxed)
}

#[test]
fn own_tokens_sequences_and_other_roots_run_on_the_fast_path() {
    for engine in ["peg", "lr"] {
        let grammar =
            format!(r#"@engine {engine} N := [a-z]+  s := "let" pair ";"  pair := N "=" N"#);
        let own_tokens = |parser: &Parser| {
            let tokens = [("let", 0..1), ("N", 1..2), ("=", 2..3), ("N", 3..4), (";", 4..5)];
            parser.parse_tokens("12345", tokens.clone()).unwrap();
            let lacking = tokens.into_iter().filter(|token| token.0 != "=");
            assert_eq!(parser.parse_tokens_recovering("12345", lacking).errors.len(), 1);
        };
        let sequence = |parser: &Parser| {
            assert_eq!(parser.setup().forms("let a = b; let c = d;").flatten().count(), 2);
        };
        let other_root = |parser: &Parser| {
            parser.setup().root("pair").unwrap().parse("a = b").unwrap();
        };
        assert_eq!(fast_matches(&grammar, own_tokens), 1, "{engine}");
        assert_eq!(fast_matches(&grammar, sequence), 2, "{engine}");
        assert_eq!(fast_matches(&grammar, other_root), 1, "{engine}");
    }
}

#[test]
fn callbacks_of_all_kinds_run_on_the_fast_path() {
    let callbacks =
        Callbacks::new()
            .refine("T", "upper", |it| {
                if it.text() == "up" { Refined::Into("UP") } else { Refined::Keep }
            })
            .token("T", "hash", |it| it.rest().starts_with('#').then_some(1))
            .rule("T", "any", |it| Some(vec![it.take()?]));
    let tokens = r#"N := [a-z]+ @refine("T", "upper", UP)  HASH := @native("T", "hash")"#;
    for rules in
        [r#"s := N UP HASH any  any := @native("T", "any")"#, "@engine lr s := N UP HASH N"]
    {
        let job = |parser: &Parser| {
            parser.setup().callbacks(&callbacks).parse("a up # b").unwrap();
        };
        let (pragma, rules) = rules.split_at(rules.find("s :=").unwrap());
        assert_eq!(fast_matches(&format!("{pragma} {tokens} {rules}"), job), 1, "{rules}");
    }
}
