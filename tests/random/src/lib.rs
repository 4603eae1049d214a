//! Holds generated code to the VM, on seeded random grammars for every engine.
#![cfg(test)]

use ichor::Grammar;
use ichor_runtime::Parser;

include!(concat!(env!("OUT_DIR"), "/samples.rs"));

#[test]
fn generated_code_gives_the_trees_and_errors_of_the_vm_with_and_without_its_fast_path() {
    let mut trees = 0;
    for &(generated, text, inputs) in SAMPLES {
        for loader in [Grammar::loader(), Grammar::loader().unoptimised()] {
            let vm = loader.load_text("random.aether", text).unwrap().compile().unwrap();
            for input in inputs {
                let wanted = vm.parse(input);
                assert_eq!(generated.parse(input), wanted, "{input:?} in\n{text}");
                assert_eq!(
                    generated.recognize(input).is_ok(),
                    wanted.is_ok(),
                    "{input:?} in\n{text}"
                );
                trees += usize::from(wanted.is_ok());
            }
        }
    }
    assert!(trees > 30 * SAMPLES.len(), "only {trees} inputs were taken");
}
