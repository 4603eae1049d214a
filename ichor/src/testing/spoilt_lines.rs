//! In formats with an item on each line, a spoilt line costs no other in a stream, and seldom does
//! in a recovered tree.

use super::spoilt_items::streamed_as;
use super::{compile, seeds};
use crate::tables::Optimise;
use fastrand::Rng;
use ichor_runtime::Parser;

/// The engines, the rules and a line of each format.
const FORMATS: [(&[&str], &str, &str); 5] = [
    (
        &["peg", "lr"],
        r#"@skip BLANK  BLANK := " "+  TEXT := "'" [^'\n]* "'"  N := [0-9]+  s := (item "\n")*  item := value
        value := TEXT | N | "{" (TEXT ":" value ("," TEXT ":" value)*)? "}" | "[" (value ("," value)*)? "]""#,
        "{'id': 17, 'tags': ['a', {'b': [1, 2]}]}",
    ),
    (
        &["peg", "lr"],
        r#"@scannerless  s := item*  item := [0-9]{2} ":" [0-9]{2} " " ("INFO" | "WARN") " " text:([^\n]*) "\n""#,
        "10:42 INFO all is well",
    ),
    (
        &["peg", "lr"],
        r#"N := [a-z]+  s := (item ";")*  item := "insert" N "(" e ("," e)* ")"  e := N | "(" e "+" e ")""#,
        "insert t (a, (b + c));",
    ),
    (
        &["peg", "lr"],
        r#"@noskip  Q := "'" [^'\n]* "'"  T := [a-z]+  s := item*  item := (Q | T) "," (Q | T) "," T "\n""#,
        "one,'two, three',four",
    ),
    (
        &["peg"],
        r#"N := [a-z]+  D := [0-9]+  s := @indent(@samecol(item)+)  item := N ":" (D | "[" D* "]" | s)"#,
        "key: [1 2 3]",
    ),
];
const LINES: usize = 7;

/// A line that is cut short, lacks its start, or has stray text in it.
fn spoil(random: &mut Rng, line: &str) -> String {
    let (head, tail) = line.split_at(random.usize(1..line.len()));
    let stray = random.choice(["?", "'", ") )", "x y z", "["]).unwrap();
    match random.u8(..4) {
        0 => head.into(),
        1 => tail.into(),
        2 => format!("{stray}{line}"),
        _ => format!("{head}{stray}{tail}"),
    }
}

/// The lines on which a stream's items start, from 0, and the number of its errors.
fn streamed(parser: &Parser, text: &str, size: usize) -> (Vec<usize>, usize) {
    streamed_as(parser, text, size, |item| item.position_of(item.node()).line as usize - 1)
}

#[test]
fn a_spoilt_line_costs_no_other() {
    let (mut compared, mut kept) = (0, 0);
    for (engines, rules, line) in FORMATS {
        for engine in engines {
            let grammar = format!("@grammar \"g\" @root s @engine {engine} {rules}");
            let parser = compile(&grammar, Optimise::Yes).unwrap().parser();
            for mut random in seeds(20).map(Rng::with_seed) {
                let mut lines = vec![line.to_owned(); LINES];
                let spoilt = random.choice([0, 1, 3, LINES - 1]).unwrap();
                lines[spoilt] = spoil(&mut random, line);
                let text = lines.join("\n") + "\n";
                if parser.recognize(&text).is_ok() {
                    continue;
                }
                let sound = Vec::from_iter((0..LINES).filter(|&it| it != spoilt));
                let others = |lines: &[usize]| {
                    Vec::from_iter(lines.iter().copied().filter(|&it| it != spoilt))
                };
                let found = streamed(&parser, &text, text.len());
                assert_eq!(
                    (others(&found.0), found.1),
                    (sound.clone(), 1),
                    "{text:?} with {grammar}"
                );
                assert_eq!(streamed(&parser, &text, 7), found, "{text:?} with {grammar}");

                let recovered = parser.parse_recovering(&text);
                let items = recovered
                    .tree
                    .root()
                    .children()
                    .filter(|it| it.name() == "item" && !it.has_errors());
                let items = Vec::from_iter(items.map(|item| item.position().line as usize - 1));
                (compared, kept) = (compared + 1, kept + usize::from(others(&items) == sound));
            }
        }
    }
    // Where lines do not matter, one token may truly mend the text by joining two of them.
    assert!(compared > 140 && kept * 10 > compared * 9, "{kept} of {compared}");
}

#[test]
fn an_item_with_many_mistakes_costs_no_other_or_says_so() {
    let grammar =
        r#"@grammar "g" @root s  W := [a-z]+  s := item*  item := W "{" (W "=" W ";")* "}""#;
    let parser = compile(grammar, Optimise::Yes).unwrap().parser();
    let text =
        |mistakes: usize| format!("a {{\n{}}}\nb {{}}\nc {{}}\n", "x = y; x y;\n".repeat(mistakes));
    for mistakes in [9, 70] {
        assert_eq!(streamed(&parser, &text(mistakes), 100), (vec![mistakes + 2, mistakes + 3], 1));
    }
    assert_eq!(streamed(&parser, &text(1100), 1 << 20), (vec![], 2));
}
