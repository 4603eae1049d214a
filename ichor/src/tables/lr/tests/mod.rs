//! Holds the builder and the drivers to plain references, on seeded random grammars.

mod canonical;

use super::automaton::{Automaton, Budget};
use super::items::Items;
use super::{lower, write_out};
use crate::tables::{Compiled, Optimise};
use crate::testing::{self, Features, RandomGrammar, seeds};
use ichor_runtime::internal::fall_back;
use ichor_runtime::internal::lr::{Edit, Tables, Then};
use ichor_runtime::internal::plan::Engine;

/// The random grammars that `lr` takes.
fn lr_grammars(count: u64) -> impl Iterator<Item = (RandomGrammar, Compiled)> {
    seeds(count).filter_map(|seed| {
        let grammar = RandomGrammar::new(seed, Features::mixed(seed));
        let compiled = testing::compile(&grammar.text("lr"), Optimise::Yes).ok()?;
        Some((grammar, compiled))
    })
}

fn tables(compiled: &Compiled) -> &Tables {
    let Engine::Lr(tables) = &compiled.plan.engine else { panic!("the engine is not `lr`") };
    tables
}

/// Where `peg` takes an input, it has found one derivation, and `lr` has only one to find.
#[test]
fn lr_gives_the_tree_that_peg_gives() {
    let mut compared = 0;
    for (mut grammar, lr) in lr_grammars(300) {
        let Ok(peg) = testing::compile(&grammar.text("peg"), Optimise::No) else { continue };
        let (lr, peg) = (lr.parser(), peg.parser());
        for input in grammar.inputs(12) {
            let (found, wanted) = (testing::outcome(&lr, &input), testing::outcome(&peg, &input));
            if wanted.is_ok() {
                assert_eq!(found, wanted, "{input:?} in\n{}", grammar.text("lr"));
                compared += 1;
            }
        }
    }
    assert!(compared > 500, "only {compared} trees were compared");
}

#[test]
fn the_fast_path_takes_what_the_careful_driver_takes_and_builds_the_same_tree() {
    let (mut reshaped, mut returning) = (0, 0);
    for (mut grammar, mut compiled) in lr_grammars(500) {
        reshaped += usize::from(tables(&compiled).edits.contains(&Edit::Reshape));
        returning +=
            tables(&compiled).states.iter().filter(|state| state.then == Then::Return).count();
        let fast = compiled.parser();
        compiled.optimise = Optimise::No;
        let careful = compiled.parser();
        for input in grammar.inputs(16) {
            let context = || format!("{input:?} in\n{}", grammar.text("lr"));
            let wanted = testing::outcome(&careful, &input);
            assert_eq!(testing::outcome(&fast, &input), wanted, "{}", context());
            let built = fall_back(&mut fast.setup(), &input).is_none();
            let recognized = fast.recognize(&input).is_ok();
            assert_eq!([built, recognized], [wanted.is_ok(); 2], "{}", context());
        }
    }
    assert!(reshaped > 10 && returning > 10, "too few cases: {reshaped}, {returning}");
}

#[test]
fn a_parse_from_another_rule_is_that_of_a_grammar_with_that_root() {
    let (mut compared, mut refused) = (0, 0);
    for (mut grammar, compiled) in lr_grammars(150) {
        let text = grammar.text("lr").replace("@root r0", "@root r1");
        let Ok(rooted) = testing::compile(&text, Optimise::No) else { continue };
        let (parser, rooted) = (compiled.parser(), rooted.parser());
        let mut setup = parser.setup().root("r1").unwrap();
        for input in grammar.inputs(8) {
            let (found, wanted) = (setup.parse(&input), rooted.parse(&input));
            // Other starts are left out where they would make the tables much larger.
            if found.as_ref().is_err_and(|error| error.kind() == ichor_runtime::ErrorKind::Usage) {
                refused += 1;
                break;
            }
            assert_eq!(
                found.ok().map(|tree| tree.to_string()),
                wanted.ok().map(|tree| tree.to_string()),
                "{input:?} in\n{text}"
            );
            compared += 1;
        }
    }
    assert!(compared > 100, "only {compared} parses were compared");
    assert!(refused * 1000 < compared, "{refused} starts were refused, against {compared} parses");
}

/// One ambiguous alternative, which no input reaches, makes `glr` run the nested form. That shares
/// neither the writing out, nor the splitting, nor the driver.
#[test]
fn lr_agrees_with_glr() {
    let mut compared = 0;
    for seed in seeds(250) {
        let mut grammar = RandomGrammar::new(seed, Features::mixed(seed));
        let with = |engine, extra| grammar.text(engine).replacen("r0 :=", extra, 1);
        let text = with("lr", r#"r0 := "z" "z" |"#);
        let Ok(lr) = testing::compile(&text, Optimise::No) else { continue };
        let glr =
            testing::compile(&with("glr", r#"r0 := "z" ("z" | "z") |"#), Optimise::No).unwrap();
        assert!(tables(&glr).has_conflicts);
        let (lr, glr) = (lr.parser(), glr.parser());
        // Look-ahead makes dead ends, which two automata may notice at different places.
        let has_dead_ends = text.contains(['&', '!']);
        for input in grammar.inputs(12) {
            let (found, wanted) = (testing::outcome(&lr, &input), testing::outcome(&glr, &input));
            if !(has_dead_ends && found.is_err() && wanted.is_err()) {
                assert_eq!(found, wanted, "{input:?} in\n{text}");
                compared += 1;
            }
        }
    }
    assert!(compared > 500, "only {compared} parses were compared");
}

/// Without a lexer an example is plain text, so `glr` can say whether it has two trees.
#[test]
fn the_input_that_a_conflict_calls_ambiguous_is_so() {
    let mut checked = 0;
    for seed in seeds(1200) {
        let features = Features { scannerless: true, levels: seed % 2 == 0, ..Features::PLAIN };
        let grammar = RandomGrammar::new(seed, features);
        let text = grammar.text("lr");
        // `glr` counts no tree that goes round a cycle. Where each alternative takes text, none does.
        let mut alternatives = text.split_once("r0 :=").unwrap().1.trim().split(['|', '>', '\n']);
        if !alternatives.all(|alternative| alternative.contains(['"', '[', '/', 'N', 'W'])) {
            continue;
        }
        let Err(problems) = testing::compile(&text, Optimise::No) else { continue };
        let Ok(glr) = testing::compile(&grammar.text("glr"), Optimise::No) else { continue };
        for conflict in problems.iter().filter(|problem| problem.code == ichor_ir::Code::Conflict) {
            let context = format!("{conflict:#?} in\n{text}");
            let note = conflict.notes.first().unwrap_or_else(|| panic!("no example: {context}"));
            if note.starts_with("the grammar is ambiguous") {
                let input = note.split('`').nth(1).unwrap();
                assert!(glr.parser().forest(input).unwrap().is_ambiguous(), "{context}");
                checked += 1;
            }
        }
        if checked > seeds(20).end {
            return;
        }
    }
    panic!("only {checked} examples were checked");
}
