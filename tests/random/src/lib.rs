//! Holds generated code to the VM, on seeded random grammars for every engine.
#![cfg(test)]

use ichor::Grammar;
use ichor_runtime::internal::fast::FallBack;
use ichor_runtime::internal::{fall_back, with_segment_bytes};
use ichor_runtime::{Options, Parser};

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

/// Code that always gave up would pass the test above, since an engine then takes over.
#[test]
fn generated_code_does_not_fall_back_on_valid_input() {
    let (mut valid, mut fallen) = (0, 0);
    for &(generated, text, inputs) in SAMPLES {
        for input in inputs.iter().filter(|input| generated.recognize(input).is_ok()) {
            let reason = fall_back(&mut generated.setup(), input);
            let is_conflict = reason == Some(FallBack::Conflict) && text.contains("@engine glr");
            // A random grammar may be one that reads its input again and again.
            let is_hard = matches!(reason, Some(FallBack::Backtracking | FallBack::Rereading));
            assert!(reason.is_none() || is_conflict || is_hard, "{reason:?}: {input:?} in\n{text}");
            (valid, fallen) = (valid + 1, fallen + usize::from(is_hard));
        }
    }
    assert!(fallen * 100 < valid, "{fallen} of {valid} inputs took too much backtracking");
}

#[test]
fn generated_code_recovers_and_follows_edits_as_the_plain_engine_does() {
    let options = with_segment_bytes(Options::new().with_max_errors(3), 4);
    for &(generated, text, inputs) in SAMPLES {
        let loader = Grammar::loader().unoptimised();
        let plain = loader.load_text("random.aether", text).unwrap().compile().unwrap();
        let mut document = generated.setup().options(options.clone()).document(String::new());
        for input in inputs.iter().take(8) {
            let middle = input.floor_char_boundary(input.len() / 2);
            document.edit(0..document.text().len(), &input[middle..]).unwrap();
            document.edit(0..0, &input[..middle]).unwrap();
            let wanted = plain.setup().options(options.clone()).parse_recovering(input);
            let found = (document.tree(), document.errors());
            assert_eq!(found, (&wanted.tree, &wanted.errors[..]), "{input:?} in\n{text}");
        }
    }
}
