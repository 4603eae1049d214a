//! Holds the builder and the drivers to plain references, on seeded random grammars.

use crate::compile::Optimise;
use crate::testing::{self, Features, RandomGrammar};

/// Where `peg` takes an input, it has found one derivation, and `lr` has only one to find.
#[test]
fn lr_gives_the_tree_that_peg_gives() {
    let mut compared = 0;
    for seed in 0..600 {
        let mut grammar = RandomGrammar::new(seed, Features::mixed(seed));
        let Ok(lr) = testing::compile(&grammar.text("lr"), Optimise::No) else { continue };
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
    assert!(compared > 1000, "only {compared} trees were compared");
}
