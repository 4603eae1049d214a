//! Holds the VM to each case, and generated code and the unoptimised plan to the VM.

use crate::cases::{self, Case, Input};
use ichor::{Diagnostics, Error, Loader, Severity};
use ichor_runtime::internal::fall_back;
use ichor_runtime::{LineIndex, Node, Parser, SyntaxError, Tree};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

// `GENERATED`, by case and engine.
include!(concat!(env!("OUT_DIR"), "/parsers.rs"));

#[test]
fn every_case_holds_on_both_backends() {
    let (cases, mut failed) = (cases::all(), Vec::new());
    assert!(!cases.is_empty() && cases.len() == GENERATED.len());
    for (case, generated) in cases.iter().zip(GENERATED) {
        for (loader, generated) in case.loaders().into_iter().zip(*generated) {
            let run = AssertUnwindSafe(|| check_case(case, loader.clone(), *generated));
            if catch_unwind(run).is_err() {
                eprintln!("in {:?}, with {loader:?}", case.name);
                failed.push(&case.name);
            }
        }
    }
    assert!(failed.is_empty(), "{} failed: {failed:#?}", failed.len());
}

fn check_case(case: &Case, loader: Loader, generated: Option<&Parser>) {
    let load = |loader: &Loader| {
        let grammar = loader.load_text("case.aether", &case.grammar)?;
        Ok((grammar.compile()?, grammar.check()?.clone()))
    };
    let (vm, diagnostics) = match load(&loader) {
        Ok((vm, warnings)) => (Some(vm), warnings),
        Err(Error::Grammar(diagnostics)) => (None, diagnostics),
        Err(other) => panic!("{other}"),
    };
    assert_eq!(vm.is_none(), case.refused, "{diagnostics}");
    check_diagnostics(case, &diagnostics);

    let Some(vm) = vm.filter(|_| !case.inputs.is_empty()) else { return };
    let (plain, _) = load(&loader.unoptimised()).unwrap();
    for input in &case.inputs {
        // As the command does when it decodes a file.
        let text = input.text.strip_prefix('\u{feff}').unwrap_or(&input.text);
        let outcome = vm.parse(text);
        match &outcome {
            Ok(tree) => check_tree(input, tree),
            Err(error) => check_error(input, error),
        }
        let recovered = plain.parse_recovering(text);
        holds(input, input.errors, recovered.errors.len());
        let falls_back = |parser: &Parser| fall_back(&mut parser.setup(), text).is_some();
        assert!(!falls_back(generated.unwrap()) || falls_back(&vm), "{text:?}");
        for parser in [&vm, generated.unwrap(), &plain] {
            let own = parser.parse_recovering(text);
            assert_eq!((&own.tree, &own.errors), (&recovered.tree, &recovered.errors), "{text:?}");
            assert_eq!(parser.parse(text), outcome, "{text:?}");
            assert_eq!(parser.recognize(text).err().as_ref(), outcome.as_ref().err(), "{text:?}");
            assert_eq!(parser.tokenize(text), vm.tokenize(text), "{text:?}");
            assert_eq!(parser.parse(&input.text), plain.parse(&input.text), "{:?}", input.text);
        }
    }
}

fn check_diagnostics(case: &Case, diagnostics: &Diagnostics) {
    let text = &diagnostics.sources().file(ichor::ir::FileId::MAIN).text;
    let lines = LineIndex::new(text);
    let own = diagnostics.iter().filter(|it| it.span.file.is_main());
    let positions = own.map(|it| lines.position(text, it.span.start));
    let places: Vec<_> = positions.map(|it| [it.line, it.column]).collect();
    assert!(case.at.is_none_or(|at| places.contains(&at)), "{diagnostics}");
    for line in &case.lines {
        assert!(places.iter().any(|place| place[0] == *line), "{diagnostics}");
    }
    let warns = diagnostics.iter().any(|it| it.severity == Severity::Warning);
    assert!(case.warns.is_none_or(|expected| expected == warns), "{diagnostics}");
}

fn check_tree(input: &Input, tree: &Tree) {
    let span = |node: Node| [node.span().start, node.span().end];
    holds(input, Some(input.error), None);
    holds(input, input.tree.clone(), tree.to_string());
    holds(input, input.span, span(tree.root()));
    holds(input, input.spans.clone(), tree.root().descendants().map(span).collect());
    assert_eq!(tree.tokens().map(|token| token.text).collect::<String>(), tree.source());
    for node in tree.root().descendants() {
        let [start, end] = span(node);
        assert!([start].into_iter().chain(node.children().flat_map(span)).chain([end]).is_sorted());
        assert!(node.children().all(|child| child.parent() == Some(node)));
        assert_eq!(node.tokens().map(|token| token.text).collect::<String>(), node.text());
    }
}

fn check_error(input: &Input, error: &SyntaxError) {
    let sorted = |mut names: Vec<String>| {
        names.sort();
        names
    };
    holds(input, Some(input.error), Some(error.span().start));
    holds(input, input.end, error.span().end);
    holds(input, input.line, error.line());
    holds(input, input.column, error.column());
    holds(input, input.expected.clone().map(sorted), sorted(error.expected().into()));
    assert!(error.message().contains(input.message.as_deref().unwrap_or("")), "{error}");
}

#[track_caller]
fn holds<T: Debug + PartialEq>(input: &Input, expected: Option<T>, found: T) {
    if let Some(expected) = expected {
        assert_eq!(found, expected, "{:?}", input.text);
    }
}
