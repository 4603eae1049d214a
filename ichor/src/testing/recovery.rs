//! Holds recovery and sequences to what they promise, on random grammars and every engine.

use super::{Features, RandomGrammar, compile, random_peg};
use crate::tables::Optimise;
use ichor_runtime::{Node, Parser};

/// Parsers for one seed, each with its grammar and its inputs.
fn cases(seed: u64) -> impl Iterator<Item = (Parser, String, Vec<String>)> {
    let mut grammar = RandomGrammar::new(seed, Features::mixed(seed));
    let (text, inputs) = match seed % 3 {
        0 => random_peg(seed, 8),
        1 => (grammar.text("lr"), grammar.inputs(8)),
        _ => (grammar.text("glr"), grammar.inputs(8)),
    };
    compile(&text, Optimise::Yes).ok().map(|compiled| (compiled.parser(), text, inputs)).into_iter()
}

/// Whether children are in order and inside their parents.
fn is_well_formed(root: Node) -> bool {
    root.descendants().all(|node| {
        let mut reached = node.span().start;
        node.children()
            .all(|child| std::mem::replace(&mut reached, child.span().end) <= child.span().start)
            && reached <= node.span().end
    })
}

#[test]
fn recovery_gives_a_lossless_tree_and_the_first_error_of_a_plain_parse() {
    let (mut broken, mut saved) = (0, 0);
    for (parser, text, inputs) in (0..120).flat_map(cases) {
        for pair in inputs.chunks(2) {
            for input in [pair[0].clone(), pair.concat(), pair.join("?")] {
                let context = format!("{input:?}\n{text}");
                let recovered = parser.parse_recovering(&input);
                let (tree, errors) = (&recovered.tree, &recovered.errors);
                match parser.parse(&input) {
                    Ok(plain) => assert!(errors.is_empty() && plain == *tree, "{context}"),
                    Err(first) => {
                        assert_eq!(errors.first(), Some(&first), "{context}");
                        assert!(tree.root().has_errors(), "{tree} {context}");
                        broken += 1;
                        saved += usize::from(!tree.root().is_error());
                    }
                }
                assert!(errors.is_sorted_by_key(|error| error.span().start), "{context}");
                assert!(is_well_formed(tree.root()), "{tree:#} {context}");
                assert_eq!(
                    tree.tokens().map(|token| token.text).collect::<String>(),
                    input,
                    "{context}"
                );
            }
        }
    }
    // Look-ahead leaves some random grammars with no valid input at all.
    assert!(broken > 500 && saved * 10 > broken * 8, "{saved} of {broken} have a structure");
}

#[test]
fn a_sequence_is_the_root_repeated() {
    let mut compared = 0;
    for seed in 0..120 {
        let mut grammar =
            RandomGrammar::new(seed, Features { lookahead: false, ..Features::mixed(seed) });
        let text = grammar.text(if seed % 2 == 0 { "peg" } else { "glr" });
        let repeated = text.replace("@root r0", "@root all") + "all := r0*\n";
        let (Ok(one), Ok(all)) = (compile(&text, Optimise::Yes), compile(&repeated, Optimise::Yes))
        else {
            continue;
        };
        let (one, all) = (one.parser(), all.parser());
        for input in grammar.inputs(8).chunks(2).map(<[String]>::concat) {
            let forms = one.setup().forms(&input).map(|form| Some(form.ok()?.root().span()));
            let spans =
                all.parse(&input).ok().map(|tree| tree.root().children().map(Node::span).collect());
            assert_eq!(forms.collect::<Option<Vec<_>>>(), spans, "{input:?}\n{text}");
            compared += usize::from(spans.is_some_and(|spans| spans.len() > 1));
        }
    }
    assert!(compared > 50, "{compared}");
}
