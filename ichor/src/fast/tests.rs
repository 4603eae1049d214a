//! Holds every fast plan to the runtime's engine, which has none of its passes.

use super::{Backend, FastPlan, Input, Set};
use crate::backend::vm::{LrVm, Vm};
use crate::tables::Optimise;
use crate::testing::{Features, RandomGrammar, RandomTokens, compile, document, outcome, seeds};
use crate::{Grammar, Loader};
use ichor_runtime::internal::plan::Shared;
use ichor_runtime::internal::{fall_back, with_segment_bytes};
use ichor_runtime::{Callbacks, Options, Parser, Refined};
use std::sync::Arc;

/// Compares the plans of both backends, run on the VM, and gives how many inputs were valid.
fn compare(grammar: &str, inputs: &[String]) -> usize {
    let (Ok(plain), Ok(compiled)) =
        (compile(grammar, Optimise::No), compile(grammar, Optimise::Yes))
    else {
        return 0;
    };
    let plain = plain.parser();
    let wanted: Vec<_> = inputs.iter().map(|input| outcome(&plain, input)).collect();
    for backend in [Backend::Vm, Backend::Rust] {
        let mut plan = FastPlan::new(&compiled, backend).unwrap();
        if backend == Backend::Rust {
            // Generated code has no automaton standing in for a mode's procedure.
            plan.lexing.modes.iter_mut().for_each(|mode| mode.irregular = Set::all(Set::BYTES));
        }
        let vm = Arc::new(Vm::new(Arc::clone(&compiled.plan), &plan));
        let parser = compiled.parser_with(Some(Shared::Counted(vm)));
        for (input, wanted) in inputs.iter().zip(&wanted) {
            assert_eq!(
                &outcome(&parser, input),
                wanted,
                "{input:?} for {backend:?} with\n{grammar}"
            );
            assert_eq!(parser.tokenize(input), plain.tokenize(input), "{input:?} with\n{grammar}");
            if let (Ok(tree), Ok(wanted)) = (parser.parse(input), plain.parse(input)) {
                assert!(tree.tokens().eq(wanted.tokens()), "{input:?} with\n{grammar}");
            }
            assert!(parser.tokens(input).eq(plain.tokens(input)), "{input:?} with\n{grammar}");
            // Giving up is always right, so it would hide a fault. No short input is hard enough for it.
            let succeeds = fall_back(&mut parser.setup(), input).is_none();
            assert!(
                succeeds == wanted.is_ok() || (!succeeds && input.len() > 12),
                "{input:?} for {backend:?} with\n{grammar}"
            );
        }
    }
    wanted.iter().flatten().count()
}

#[test]
fn tokens_match_as_in_the_engine() {
    let valid = seeds(200).map(|seed| {
        let mut random = RandomTokens::new(seed);
        compare(&random.grammar(), &Vec::from_iter((0..30).map(|_| random.text())))
    });
    assert!(valid.sum::<usize>() > 500);
}

/// One lexer of words in each notation, with cases that blocks must leave to the lexer's code.
const WORD_GRAMMARS: [(&str, &str); 4] = [
    (
        "words.aether",
        r#"@grammar "g" @root s @engine lr @skip SPACE, NOTE
        NOTE := "--" [^\n]*  NAME := [a-zA-Z_] [a-zA-Z_0-9]*  TEXT := "b"? "'" [^']* "'"  N := [0-9]+
        s := ("if" | "in" | "current_timestamp" | "-" | "=" | "==" | "(" | ")" | NAME | TEXT | N)*"#,
    ),
    (
        "Words.g4",
        r"grammar Words; options { caseInsensitive = true; } s : .* EOF ;
        IF : 'if' ; IN : 'in' ; STAMP : 'current_timestamp' ; NAME : [a-z_\u0080-\uffff] [a-z_0-9\u0080-\uffff]* ;
        TEXT : 'b'? '\'' .*? '\'' ; N : [0-9]+ ('e' [0-9]+)? ; SIGN : [-=()] ; SAME : '==' ;
        NOTE : '--' ~'\n'* ('\n' | EOF) -> skip ; SPACE : [ \n\u3000]+ -> skip ;",
    ),
    (
        "Nested.g4",
        r"grammar Nested; s : .* EOF ; IF : 'if' ; LAST : 'in' EOF ; NAME : [a-zA-Z_] [-a-zA-Z_0-9]* ;
        GROUP : '(' (GROUP | [a-z])* ')' ; SPACE : [ \n] -> skip ; OTHER : . ;",
    ),
    (
        "More.g4",
        r"grammar More; s : .* EOF ; IF : 'if' ; NAME : [a-zA-Z_] [a-zA-Z_0-9]* ;
        PREFIX : ('=-' | 'b(' | 'é') -> more ; SPACE : [ \n]+ -> skip ; OTHER : . ;",
    ),
];

#[test]
fn blocks_and_unrolled_automata_find_the_tokens_of_the_plain_lexer() {
    let (long, gap) = ("long".repeat(17), " ".repeat(70));
    let usual = [" ", " ", " ", " ", "\n", "if", "in", "IF", "x", "b", "_1", "(", ")", "=", "-"];
    let rare = [
        "current_timestamp",
        "current_timestam",
        "sixteen_letters_",
        "'a b'",
        "7",
        "1e",
        "é",
        "\u{3000}",
        &long,
        &gap,
    ];
    for (name, text) in WORD_GRAMMARS {
        let load = |loader: Loader| loader.load_text(name, text).unwrap();
        let (grammar, plain) = (load(Grammar::loader()), load(Grammar::loader().unoptimised()));
        let parsers = grammar.with_compiled(|compiled| {
            let mut plan = FastPlan::new(compiled, Backend::Rust).unwrap();
            assert!(plan.lexing.modes[0].quick.blocks.is_some(), "{name}");
            plan.lexing.modes[0].irregular = Set::all(Set::BYTES);
            let lexer = Vm::new(Arc::clone(&compiled.plan), &plan);
            let by_steps = Arc::new(LrVm::new(Arc::clone(&compiled.plan), Some(lexer)));
            [compiled.parser(), compiled.parser_with(Some(Shared::Counted(by_steps)))]
        });
        let (parsers, plain) = (parsers.unwrap(), plain.compile().unwrap());
        let valid = seeds(300).filter(|&seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let input = String::from_iter((0..seed % 150).map(|_| match random.u8(..40) {
                0 => random.choice(rare).unwrap(),
                _ => random.choice(usual).unwrap(),
            }));
            let wanted = outcome(&plain, &input);
            for parser in &parsers {
                assert!(parser.tokens(&input).eq(plain.tokens(&input)), "{input:?} with {name}");
                assert_eq!(outcome(parser, &input), wanted, "{input:?} with {name}");
                let is_fast = fall_back(&mut parser.setup(), &input).is_none();
                assert_eq!(is_fast, wanted.is_ok(), "{input:?} with {name}");
            }
            wanted.is_ok()
        });
        assert!(valid.count() > 150, "{name}");
    }
}

#[test]
fn rules_match_as_in_the_engine() {
    let valid = seeds(400).map(|seed| {
        let mut random =
            RandomGrammar::new(seed, Features { peg_only: seed % 3 > 0, ..Features::mixed(seed) });
        // Two tokens with one first byte keep the lexer apart from the rules.
        let rival = if seed % 2 == 0 { "spare := \"a\" \"a!\"" } else { "" };
        compare(&(random.text("peg") + rival), &random.inputs(20))
    });
    assert!(valid.sum::<usize>() > 1000);
}

#[test]
fn long_documents_match_as_in_the_engine() {
    let valid = seeds(40).map(|seed| {
        let (grammar, inputs) = document(seed, 30);
        assert!(compile(&grammar, Optimise::No).is_ok(), "{grammar}");
        compare(&grammar, &inputs)
    });
    assert!(valid.sum::<usize>() > 300);
}

#[test]
fn alternatives_that_begin_alike_do_not_double_the_work_at_each_level() {
    let grammar = r#"@grammar "g" @root stmt  ID := ALPHA+
        stmt := either | if | expr ";"
        either := "if" expr block "else" block
        if := "if" expr block
        block := "{" stmt* "}"
        expr := assign | sum
        assign := call "=" expr
        sum := call ("+" call)*
        call := ID ("(" expr ")")*"#;
    let nested = |open: &str, core: &str, close: &str| open.repeat(60) + core + &close.repeat(60);
    let text = nested("if f(x) { y = z; ", &(nested("f(a + ", "x", ")") + ";"), "}");
    let compiled = compile(grammar, Optimise::Yes).unwrap();
    assert_eq!(fall_back(&mut compiled.parser().setup(), &text), None);
    assert_eq!(compare(grammar, std::slice::from_ref(&text)), 1);

    // What reuse hides of the depth still counts.
    let plain = compile(grammar, Optimise::No).unwrap().parser();
    for depth in (50..600).step_by(25) {
        let options = Options::new().with_max_depth(depth);
        let parse = |parser: &Parser| parser.setup().options(options.clone()).parse(&text).is_ok();
        assert_eq!(parse(&compiled.parser()), parse(&plain), "{depth}");
    }
}

#[test]
fn a_look_ahead_after_a_long_turn_is_not_taken_for_reading_it_again() {
    let grammar = r#"@grammar "g" @root s  N := [a-z]+
        s := item ("," item)*  item := "[" s "]" ("," "!")? | N"#;
    let parser = compile(grammar, Optimise::Yes).unwrap().parser();
    let text = format!("a, [{}], b, c", "x".repeat(200_000));
    assert_eq!(fall_back(&mut parser.setup(), &text), None);
}

#[test]
fn fused_rules_ask_callbacks_what_the_engine_does() {
    let callbacks = Callbacks::new()
        .refine("T", "minus", |it| match (it.previous().map(|it| it.text), it.text()) {
            (_, "---") => Refined::Reject("too long".into()),
            (_, "--") => Refined::Resized("MINUS", 1),
            (Some("1" | ")"), _) => Refined::Keep,
            _ => Refined::Into("SIGN"),
        })
        .refine("T", "name", |it| if it.text() == "a" { Refined::Into("N") } else { Refined::Keep })
        .rule("T", "any", |it| Some(vec![it.take()?]));
    let grammar = r#"@grammar "g" @root s
        MINUS := [-]+ @refine("T", "minus", SIGN)  NAME := [ab]+ @refine("T", "name", N)  N := [0-9]
        s := (sum ";"?)*
        sum := term (MINUS term)*
        term := SIGN term | N !NAME | NAME &(MINUS | ";") | "(" sum ")" | "?" any
        any := @native("T", "any")"#;
    let compiled = compile(grammar, Optimise::Yes).unwrap();
    assert!(matches!(FastPlan::new(&compiled, Backend::Vm).unwrap().input, Input::Bytes { .. }));
    let parsers = [compiled.parser(), compile(grammar, Optimise::No).unwrap().parser()];
    let pieces = ["1", "1", "1", "-", "-", "- ", " ", "a", "b;", ";", "(1)", "(", ")", "? "];
    let valid = seeds(1500).filter(|&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = String::from_iter((0..seed % 9).map(|_| random.choice(pieces).unwrap()));
        let options = with_segment_bytes(Options::new(), random.u32(1..8));
        let [mut quick, mut plain] =
            parsers.each_ref().map(|it| it.setup().callbacks(&callbacks).options(options.clone()));
        let (tree, wanted) = (quick.parse(&text), plain.parse(&text));
        assert_eq!(tree, wanted, "{text:?}");
        assert_eq!(fall_back(&mut quick, &text).is_none(), wanted.is_ok(), "{text:?}");
        assert!(tree.iter().zip(&wanted).all(|(a, b)| a.tokens().eq(b.tokens())), "{text:?}");
        wanted.is_ok()
    });
    assert!(valid.count() > 300);
}

#[test]
fn fields_and_nodes_of_one_byte_match_as_in_the_engine() {
    let table = r#"@grammar "g" @root file @scannerless
        file := row ("\n" row)*  row := FIELD ("," FIELD)* (";" word)?  FIELD := [^,;\n]*
        word := first:letter (letter | mark:DIGIT | "_")+
        letter := small | [A-Z]  small := [a-z]  DIGIT := [0-9]"#;
    let pieces = ["a", "bc", "é", ",", ",", "\n", ";ab_9Zxy\n", &"long ".repeat(30)];
    let text = |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        String::from_iter((0..seed % 150).map(|_| random.choice(pieces).unwrap()))
    };
    assert!(compare(table, &Vec::from_iter(seeds(60).map(|seed| text(seed * 7)))) > 50);
}
