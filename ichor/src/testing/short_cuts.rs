//! Holds the engines that take segments from the fast path to the same engines without one.

use super::{Features, RandomGrammar, compile, document, random_peg, seeds};
use crate::tables::Optimise;
use ichor_runtime::internal::with_segment_bytes;
use ichor_runtime::{Callbacks, Options, SyntaxError, Tree};

/// Grammars whose root is a list, each with inputs that are long enough for segments.
pub(super) fn long_cases(seed: u64) -> (String, Vec<String>) {
    let mut grammar = RandomGrammar::new(seed, Features::mixed(seed));
    let (text, inputs) = match seed % 4 {
        0 => {
            let (text, inputs) = document(seed, 12);
            let text = if seed.is_multiple_of(8) { text } else { format!("@engine lr {text}") };
            let list = |items: &[String]| format!("[{}]", items.join(",\n"));
            return (text, inputs.chunks(3).map(list).collect());
        }
        1 => random_peg(seed, 24),
        2 => (grammar.text("peg"), grammar.inputs(24)),
        _ => (grammar.text(["lr", "glr"][(seed / 8 % 2) as usize]), grammar.inputs(24)),
    };
    let list = match seed / 4 % 2 {
        0 if seed % 16 == 2 => "all := (r0 \";\")* @eof | (r0 \";\" | r0 \"#\")*",
        0 => "all := (r0 \";\")*",
        _ => "all := all r0 \";\" | r0 \";\"",
    };
    let text = text.replace("@root r0", "@root all") + list;
    // Wide gaps make a few tokens reach past what a step may look ahead.
    let (end, gap) = if text.contains("@scannerless") { (";", " ") } else { ("\n;", "       ") };
    let join = |items: &[String]| {
        let items =
            items.iter().map(|item| (item.replace(' ', gap) + end).repeat(3 + item.len() % 7));
        items.collect()
    };
    (text, inputs.chunks(4).map(join).collect())
}

/// All that a caller can see of a recovered parse.
pub(super) fn shown(tree: &Tree, errors: &[SyntaxError]) -> String {
    format!("{tree:#}\n{errors:?}\n{:?}", Vec::from_iter(tree.tokens()))
}

#[test]
fn segments_change_no_tree_and_no_error() {
    let (mut compared, mut broken) = (0, 0);
    for (text, inputs) in seeds(80).map(long_cases) {
        let Ok(compiled) = compile(&text, Optimise::Yes) else { continue };
        let (fast, plain) = (compiled.parser(), compiled.parser_with(None));
        for (input, bytes) in inputs.iter().zip([1, 5, 16, 40].into_iter().cycle()) {
            // With long segments, the plain twin keeps no continuations either.
            let usual = Options::new().with_max_errors(4);
            let options = with_segment_bytes(usual.clone(), bytes);
            let wanted = plain.setup().options(usual).parse_recovering(input);
            let found = fast.setup().options(options.clone()).parse_recovering(input);
            let context = format!("{bytes}: {input:?} with\n{text}");
            assert_eq!(
                shown(&found.tree, &found.errors),
                shown(&wanted.tree, &wanted.errors),
                "{context}"
            );
            let first = fast.setup().options(options.clone()).parse(input).err();
            assert_eq!(first.as_ref(), wanted.errors.first(), "{context}");
            (compared, broken) = (compared + 1, broken + usize::from(first.is_some()));
        }
    }
    assert!(compared > 150 && broken > 80, "{broken} of {compared}");
}

#[test]
fn an_error_does_not_make_the_other_alternative_of_the_root_start_again() {
    let text = r#"@grammar "g" @root all
        all := (DIGIT ";")* @eof | (@native("Count", "turn") @hint(nullable: true) DIGIT ";" | "!")*"#;
    let parser = compile(text, Optimise::Yes).unwrap().parser_with(None);
    let turns = |errors: usize| {
        let count = std::cell::Cell::new(0);
        let callbacks = Callbacks::new().rule("Count", "turn", |_| {
            count.set(count.get() + 1);
            Some(Vec::new())
        });
        let input = ("1;".repeat(100) + ";").repeat(errors);
        let mut setup =
            parser.setup().options(with_segment_bytes(Options::new(), 64)).callbacks(&callbacks);
        assert_eq!(setup.parse_recovering(&input).errors.len(), errors);
        count.get()
    };
    let (few, many) = (turns(20), turns(80));
    assert!(many < 5 * few, "{few} and {many}");
}
