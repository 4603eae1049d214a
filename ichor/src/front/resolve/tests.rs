//! What the model says that no tree shows directly.

use crate::front::model::{ExprKind, Model};
use crate::tables::Optimise;
use crate::testing::{self, Features, RandomGrammar};
use ichor_runtime::internal::plan::{KindClass, Shape};

fn model(definitions: &str) -> Model {
    testing::model(&format!("@grammar \"g\" @root s  A := \"a\"  B := \"b\"  {definitions}"))
        .unwrap()
}

/// The captures of `s`, marked as a regex would be.
fn shapes(definitions: &str) -> String {
    let schema = model(definitions).schema;
    let captures = schema.kinds.iter().find(|kind| kind.name == "s").unwrap().captures.iter();
    let shown = captures.map(|it| {
        format!("{}{}", schema.names[it.name.index()], ["", "?", "*"][it.shape as usize])
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn shapes_follow_the_grammar() {
    assert_eq!(shapes("s := A B? n:\"+\"+"), "A B? n*");
    assert_eq!(shapes("s := A B A"), "A* B");
    assert_eq!(shapes("s := A | B A"), "A B?");
    assert_eq!(shapes("s := n:(A | B B) &A m:!B"), "n");
    assert_eq!(shapes("s := A{1} B{0,1} | A -> other"), "A B?");
    assert_eq!(shapes("s := l:s \"+\" s | A"), "l? s? A?");
    assert_eq!(shapes("s := _p  _p := A | \"(\" _p \")\""), "A");
    assert_eq!(shapes("s := _l  _l := A (\",\" _l)?"), "A*");
    assert_eq!(shapes("s := n:_x m:_x?  _x := A | B B"), "n m?");
}

#[test]
fn every_tree_has_the_shapes_of_its_schema() {
    let mut nodes = 0;
    for seed in 0..300 {
        let mut grammar = RandomGrammar::new(seed, Features::mixed(seed));
        let Ok(compiled) = testing::compile(&grammar.text("peg"), Optimise::No) else { continue };
        let (parser, schema) = (compiled.parser(), &compiled.model.schema);
        for input in grammar.inputs(20) {
            let Ok(tree) = parser.parse(&input) else { continue };
            for node in tree.root().descendants().filter(|node| !node.is_token()) {
                let fits = |kind: &&ichor_runtime::internal::plan::KindInfo| {
                    let counts = kind.captures.iter().map(|it| {
                        (it.shape, node.captures(&schema.names[it.name.index()]).count())
                    });
                    counts.clone().map(|(_, count)| count).sum::<usize>() == node.children().count()
                        && counts.clone().all(|it| {
                            matches!(it, (Shape::List, _) | (_, 1) | (Shape::Optional, 0))
                        })
                };
                let mut namesakes = schema.kinds.iter().filter(|kind| kind.name == node.name());
                assert!(namesakes.any(|kind| fits(&kind)), "{tree}\n{}", grammar.text("peg"));
                nodes += 1;
            }
        }
    }
    assert!(nodes > 1000, "{nodes}");
}

#[test]
fn a_group_is_text_unless_it_holds_a_rule_or_a_label() {
    let kinds =
        model("s := a:(A B) b:(_h+) c:(k:A B) d:(r r) a:(A B)  r := A  _h := B").schema.kinds;
    let groups: Vec<_> =
        kinds.iter().filter(|kind| kind.name == "_").map(|kind| kind.class).collect();
    assert_eq!(
        groups,
        [KindClass::TextGroup, KindClass::TextGroup, KindClass::Group, KindClass::Group]
    );
}

#[test]
fn only_the_entries_of_cycles_nest() {
    let rules =
        model("p := A \":\" v  s := v l  v := A | o  o := \"{\" p* \"}\"  l := l A | B").rules;
    let nesting: Vec<_> = rules.iter().filter(|rule| rule.nests).map(|rule| &rule.name).collect();
    assert_eq!(nesting, ["v"]);
}

#[test]
fn adjacency_is_left_to_a_callback_that_may_come_first() {
    let tests = |definitions| {
        model(definitions)
            .expressions()
            .filter(|it| matches!(it.kind, ExprKind::Adjacent(_)))
            .count()
    };
    assert_eq!(tests("s := A ~t  t := B? u  u := @native(\"M\", \"f\")"), 0);
    assert_eq!(tests("s := A ~t  t := B u  u := @native(\"M\", \"f\")"), 1);
}

#[test]
fn the_fingerprint_follows_the_trees_and_not_the_layout() {
    let fingerprint = |definitions| model(definitions).schema.fingerprint;
    assert_eq!(fingerprint("s := A B?"), fingerprint("\n; Two.\ns := (A)\n  B?"));
    assert_ne!(fingerprint("s := A B?"), fingerprint("s := A B*"));
    assert_ne!(fingerprint("s := A B?"), fingerprint("s := A n:B?"));
}

#[test]
fn a_renamed_token_does_what_its_new_name_does() {
    let text = r#"@grammar "g" @root s
        WORD := [a-z]+  @keywords WORD { "raw" -> RAW, "goto" -> GOTO }
        RAW := "raw" @push(rest)  GOTO := "goto" @error("not yet")  @mode rest { REST := .+ }
        s := WORD* RAW REST"#;
    let parser = testing::compile(text, Optimise::Yes).unwrap().parser();
    assert_eq!(
        parser.parse("a raw b!").unwrap().to_string(),
        r#"(s (WORD "a") (RAW "raw") (REST " b!"))"#
    );
    assert_eq!(parser.parse("a goto").unwrap_err().message(), "not yet");
}
