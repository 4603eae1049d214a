//! Holds the machine, with and without guards, to the reference interpreter.

use super::reference::{self, Outcome};
use crate::tables::Optimise;
use crate::testing::{compile, random_peg};
use ichor_runtime::{Parser, Visit};

fn outcome(parser: &Parser, input: &str) -> Outcome {
    let tree = parser.parse(input).map_err(|error| {
        (error.span().start as usize, error.expected().iter().cloned().collect())
    })?;
    let (mut walk, mut rows) = (tree.root().walk(), Vec::new());
    while let Some(visit) = walk.next() {
        if let Visit::Enter(node) = visit {
            let label = node.label().unwrap_or_default();
            rows.push((walk.depth() - 1, node.name().into(), label.into(), node.span().range()));
        }
    }
    Ok(rows)
}

#[test]
fn the_machine_agrees_with_a_recursive_interpreter() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..400 {
        let (text, inputs) = random_peg(seed, 10);
        let optimise = if seed % 4 == 0 { Optimise::No } else { Optimise::Yes };
        let Ok(compiled) = compile(&text, optimise) else { continue };
        let machine = compiled.parser_with(None);
        for input in inputs {
            let expected = reference::parse(&compiled.model, &compiled.plan, &input);
            assert_eq!(outcome(&machine, &input), expected, "seed {seed}, {input:?}\n{text}");
            *(if expected.is_ok() { &mut accepted } else { &mut rejected }) += 1;
        }
    }
    assert!(accepted > 400 && rejected > 400, "{accepted} accepted, {rejected} rejected");
}
