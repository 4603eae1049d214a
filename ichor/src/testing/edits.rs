//! Holds a document to a fresh parse of its text, and to parsing little of that again.

use super::short_cuts::{long_cases, shown};
use super::{compile, seeds};
use crate::tables::Optimise;
use fastrand::Rng;
use ichor_runtime::internal::{reuse_of, with_segment_bytes};
use ichor_runtime::{Document, Options, Parser, Span};
use std::ops::Range;

/// An edit that copies a short piece of `text` over another.
fn random_edit(random: &mut Rng, text: &str) -> (Range<usize>, String) {
    let mut range = || {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        start..text.floor_char_boundary(start + [0, 0, 1, 1, 3, 30][random.usize(..6)])
    };
    (range(), text[range()].to_owned())
}

/// An edit that copies the text of one node over another of its kind, and so is mostly valid.
fn transplant(random: &mut Rng, document: &Document) -> (Range<usize>, String) {
    let nodes = Vec::from_iter(document.root().descendants());
    let mut pick = |nodes: &[_]| nodes[random.usize(..nodes.len())];
    let old: ichor_runtime::Node = pick(&nodes);
    let alike = Vec::from_iter(nodes.iter().copied().filter(|it| it.kind() == old.kind()));
    (old.span().range(), pick(&alike).text().to_owned())
}

/// For each byte of the text, the kinds and labels of the nodes around it, and the kind of its token.
fn surroundings(document: &Document) -> Vec<Vec<String>> {
    let mut all = vec![Vec::new(); document.text().len()];
    for node in document.root().descendants() {
        let name = format!("{:?} {:?}", node.label(), node.kind());
        all[node.span().range()].iter_mut().for_each(|around| around.push(name.clone()));
    }
    for token in document.tree().tokens() {
        all[token.span.range()].iter_mut().for_each(|around| around.push(token.kind.into()));
    }
    all
}

/// Makes an edit, checks all that it promises, and gives the edit that undoes it.
fn edit(
    document: &mut Document,
    fresh: &mut ichor_runtime::Setup,
    (range, text): (Range<usize>, String),
) -> (Range<usize>, String) {
    let context = format!("{range:?} to {text:?} in {:?}", document.text());
    let undo = (range.start..range.start + text.len(), document.text()[range.clone()].to_owned());
    let mut before = surroundings(document);
    let changes = document.edit(range.clone(), &text).unwrap();
    let wanted = fresh.parse_recovering(document.text());
    assert_eq!(
        shown(document.tree(), document.errors()),
        shown(&wanted.tree, &wanted.errors),
        "{context}"
    );
    assert!(*document.tree() == wanted.tree, "{context}");
    assert_eq!(document.is_truncated(), wanted.is_truncated, "{context}");
    for node in document.root().descendants() {
        let is_flaw = |it: ichor_runtime::Node| it.is_error() || it.is_missing();
        assert_eq!(node.has_errors(), is_flaw(node) || node.children().any(|it| it.has_errors()));
        assert!(node.children().all(|child| child.parent() == Some(node)), "{context}");
    }

    before.splice(range, text.bytes().map(|_| vec!["new".into()]));
    for (offset, (old, new)) in (0..).zip(before.iter().zip(surroundings(document))) {
        let is_listed = |span: &Span| (span.start..span.end).contains(&offset);
        assert!(*old == new || changes.iter().any(is_listed), "{offset} {changes:?} {context}");
    }
    undo
}

#[test]
fn a_document_is_a_fresh_parse_after_each_edit() {
    let mut kept = 0;
    for seed in seeds(48) {
        let (grammar, inputs) = long_cases(seed);
        let Ok(compiled) = compile(&grammar, Optimise::Yes) else { continue };
        let (parser, mut random) = (compiled.parser(), Rng::with_seed(seed));
        let options = with_segment_bytes(Options::new().with_max_errors(3), random.u32(1..200));
        let mut setup = parser.setup().options(options);
        let valid = inputs.iter().filter(|input| parser.recognize(input).is_ok());
        let mut document =
            setup.document(valid.max_by_key(|it| it.len()).unwrap_or(&inputs[0]).clone());
        println!("{grammar}");
        for _ in 0..6 {
            let next = random_edit(&mut random, document.text());
            let undo = edit(&mut document, &mut setup, next);
            kept += usize::from(reuse_of(&document).kept_bytes > 0);
            if !document.errors().is_empty() && random.u8(..4) > 0 {
                edit(&mut document, &mut setup, undo);
            }
        }
    }
    assert!(kept > 40, "only {kept} edits kept any records");
}

#[test]
fn a_local_edit_gives_a_fresh_parse() {
    let random_grammars = seeds(40).filter_map(|seed| {
        let (grammar, inputs) = long_cases(seed);
        let parser = compile(&grammar, Optimise::Yes).ok()?.parser();
        let valid = inputs.into_iter().filter(|input| parser.recognize(input).is_ok());
        Some((valid.max_by_key(String::len)?, parser, grammar))
    });
    let nested =
        LANGUAGES.map(|(grammar, item)| (item.repeat(24), language(grammar), grammar.into()));
    let mut local = 0;
    for (seed, (text, parser, grammar)) in (0..).zip(random_grammars.chain(nested)) {
        let mut random = Rng::with_seed(seed);
        let mut setup =
            parser.setup().options(with_segment_bytes(Options::new(), random.u32(1..400)));
        let mut document = setup.document(text);
        println!("{grammar}");
        for _ in 0..12 {
            let next = transplant(&mut random, &document);
            let undo = edit(&mut document, &mut setup, next);
            local += usize::from(reuse_of(&document).is_local);
            if !document.errors().is_empty() {
                edit(&mut document, &mut setup, undo);
            }
        }
    }
    assert!(local > 60, "only {local} edits were local");
}

#[test]
fn an_edit_is_not_local_if_something_earlier_has_looked_at_it() {
    let words = "word ".repeat(400);
    let cases = [
        (r#"s := N* ";" -> plain | (N | "?")* ";" -> marked"#, format!("{words}? {words};"), ""),
        (
            r#"TEXT := "<" [^>]* ">"  s := (N | TEXT | "<" | ">" | "?")*"#,
            format!("a < {words}? {words}"),
            ">",
        ),
        (
            r#"s := N !((N | "?")* "!") (N | "?" | "!")* | (N | "?" | "!")* -> other"#,
            format!("{words}? {words}"),
            "!",
        ),
    ];
    for (rules, text, new) in cases {
        let parser = language(&format!("@root s  N := [a-z]+  {rules}"));
        // The first parse is the fast path's, and an edit at the start makes it an engine's.
        for start in ["", "x"] {
            let mut document = parser.document(text.clone());
            if !start.is_empty() {
                document.edit(0..0, start).unwrap();
            }
            let at = document.text().find('?').unwrap();
            edit(&mut document, &mut parser.setup(), (at..at + 1, new.into()));
        }
    }
    let parser = language(r#"@scannerless @root s  w := [a-z]+ " "  s := all:(w*) ";" $all"#);
    let mut document = parser.document(format!("{words};{words}"));
    edit(&mut document, &mut parser.setup(), (1001..1001, "x".into()));
    assert!(!document.errors().is_empty());
}

#[test]
fn local_edits_cannot_nest_past_the_limit() {
    let parser = language(LANGUAGES[1].0);
    let mut setup =
        parser.setup().options(with_segment_bytes(Options::new().with_max_depth(1000), 8));
    let filler = "one ".repeat(30);
    let mut document = setup.document(format!("key = [{filler}x {filler}];"));
    let deeper = format!("[[[{filler}x {filler}]]]");
    while document.errors().is_empty() {
        let at = document.text().find('x').unwrap();
        document.edit(at..at + 1, &deeper).unwrap();
        assert!(document.text().matches('[').count() < 1010);
    }
    assert_eq!(document.errors(), setup.parse_recovering(document.text()).errors);
}

/// Languages with nested lists, each with one item of its outermost list.
const LANGUAGES: [(&str, &str); 7] = [
    (
        r#"@root s  N := [a-z]+  s := item*  item := N "=" value ";"  value := N | "[" (value ("," value)*)? "]""#,
        "key = [one, [two, three], four];\n",
    ),
    (
        r#"@engine lr @root s  N := [a-z]+  s := item*  item := N "=" value ";"  value := N | "[" value* "]""#,
        "key = [one [two three] four];\n",
    ),
    (
        r#"@root s  N := [a-z]+  s := @indent(@samecol(item)+)  item := N ("=" N | ":" s)"#,
        "key:\n  one = two\n  more:\n    three = four\n",
    ),
    (
        r#"@root s  N := [a-z]+  OPEN := "<" @push(inner)  @mode inner { TEXT := [^>]+  CLOSE := ">" @pop }  s := item*  item := N OPEN TEXT? CLOSE"#,
        "key <one two = three>\n",
    ),
    (
        r#"@root s  N := [a-z]+  s := item*  item := "<" name:N ">" (item | N)* "</" $name ">""#,
        "<key> one <two> three </two> </key>\n",
    ),
    (
        r#"@root s  N := [a-z]+  REGEX := "/" [a-z]+ "/" @contextual  s := item*  item := N "=" (N ("/" N)* | REGEX) ";""#,
        "key = /one/; two = three /four/ five;\n",
    ),
    (
        r#"@engine glr @root s  N := [a-z]+  s := item*  item := type N ";" | value "=" value ";"  type := N ("." N)*  value := N | value "." N | "[" value* "]""#,
        "key.part = [one [two three.x] four]; a.b.c d;\n",
    ),
];

fn language(grammar: &str) -> Parser {
    compile(&format!("@grammar \"g\" {grammar}"), Optimise::Yes).unwrap().parser()
}

#[test]
fn an_edit_parses_little_again_and_leaves_no_crumbs() {
    for (seed, (grammar, item)) in (0..).zip(LANGUAGES) {
        let (parser, mut random) = (language(grammar), Rng::with_seed(seed));
        let mut document = parser.document(item.repeat(1500));
        let (segments, mut large) = (reuse_of(&document).segments, 0);
        for round in 0..120 {
            let (range, text) = random_edit(&mut random, document.text());
            let undo =
                (range.start..range.start + text.len(), document.text()[range.clone()].to_owned());
            for (range, text) in [(range, text), undo] {
                document.edit(range, &text).unwrap();
                large += usize::from(document.text().len() - reuse_of(&document).kept_bytes > 6000);
                if round % 30 == 0 {
                    let wanted = parser.parse_recovering(document.text());
                    assert!(
                        *document.tree() == wanted.tree && document.errors() == wanted.errors,
                        "{grammar}"
                    );
                }
            }
        }
        // An element that has lost its closing tag holds all that follows it.
        let allowed = if grammar.contains('$') { 80 } else { 0 };
        assert!(large <= allowed, "{large} edits parsed much again in {grammar}");
        assert!(
            reuse_of(&document).segments < 2 * segments,
            "{:?} from {segments}",
            reuse_of(&document)
        );
    }
}

#[test]
fn a_bad_range_changes_nothing_and_a_small_edit_little() {
    fn is_shared<T: Send + Sync + 'static>(_: &T) {}
    let mut document = language(LANGUAGES[0].0).document("a = [b, c]; é".into());
    is_shared(&document);
    for range in [13..14, 3..20, Range { start: 2, end: 1 }] {
        assert!(document.edit(range, "x").is_err());
    }
    document.edit(11..14, "").unwrap();
    assert_eq!(document.edit(6..6, "b").unwrap(), [Span::new(6, 9)]);
    assert_eq!((document.text(), document.errors().len()), ("a = [bb, c];", 0));
}

#[test]
fn places_that_edits_have_left_are_not_parsed_for_ever() {
    // Each turn of its lists ends behind a place that the parse has already reached.
    let looks_ahead = r#"@root s  N := [a-z]+  s := item*  item := N "=" list ";"
        list := "[" value ("," value)* "]"  value := N | list ("," "!")?"#;
    for grammar in [LANGUAGES[0].0, LANGUAGES[1].0, looks_ahead] {
        let gap = if grammar.contains("lr") { " " } else { ", " };
        let item = format!("key = [{}];\n", ["[one]"; 800].join(gap));
        let mut document = language(grammar).document(item.repeat(40));
        for index in (0..40).rev() {
            let at = index * item.len() + item.len() / 2;
            let at = at + document.text()[at..].find('o').unwrap();
            document.edit(at..at, "=").unwrap();
            document.edit(at..at + 1, "x").unwrap();
        }
        document.edit(0..0, "x").unwrap();
        document.edit(0..0, "x").unwrap();
        let parsed = document.text().len() - reuse_of(&document).kept_bytes;
        assert!(parsed < 100, "{parsed} bytes were parsed again in {grammar}");
    }
}

#[test]
fn a_turn_that_wraps_an_empty_node_is_not_kept_without_it() {
    let parser = language(
        r#"@engine lr @root s  N := [a-z]+  s := ("<" list ">")*  list := list N | none  none := "!"?"#,
    );
    for bytes in 1..40 {
        let mut setup = parser.setup().options(with_segment_bytes(Options::new(), bytes));
        let mut document = setup.document(format!("<{0}> <{0}> <a>", "word ".repeat(40)));
        for (range, text) in [(204..204, "?"), (204..205, ""), (202..202, "?"), (202..203, "")] {
            edit(&mut document, &mut setup, (range, text.into()));
        }
    }
}
