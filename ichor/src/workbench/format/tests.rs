//! Formatting keeps the meaning and the comments, settles at once, and forgets the old layout.

use super::format;
use crate::front::aether::lexer::{Symbol, tokenize};
use crate::testing::{Features, RandomGrammar};
use ichor_ir::{FileId, Limits};

const EVERY_CONSTRUCT: &str = include_str!("../every_construct.aether");
const DIALECT: &str = r#"@import "base.aether"
@import "words.aether"
@bytes

@override NAME := [a-z_]+
QUOTED<MARK>   := MARK (!MARK .)* MARK
PATTERN        := QUOTED<"/"> @contextual

_list<item, between> := item (between item)*
value                |= "[" _list<_list<v:value^sum, "+">, "," | ";">? "]" -> rows
value^sum            |= value "-" value -> difference

e<braces> := braces NAME "{" "}"               -> _
           > @level(sum) @right e<!()>^sum "+" -> sum
tag       := name:NAME $name

@mode text {
  @override TEXT := [^<]+
}
"#;

/// The grammar, documentation included, without its spans.
fn meaning(text: &str) -> String {
    let (grammar, problems) =
        crate::front::aether::read_partial(text, FileId::MAIN, &Limits::default());
    assert!(!problems.iter().any(|problem| problem.is_error()), "{problems:?}\n{text}");
    let shown = format!("{grammar:?}");
    shown.split("Span {").map(|part| part.split_once('}').map_or(part, |it| it.1)).collect()
}

fn words(text: &str, are_comments: bool) -> Vec<&str> {
    let lexemes = tokenize(text, FileId::MAIN).into_iter();
    let chosen = lexemes.filter(|it| (it.symbol == Symbol::Comment) == are_comments);
    chosen.map(|it| text[it.span.range()].trim_end()).collect()
}

/// The same tokens, with one of `gaps` after each, and some of the marks that are optional.
fn scrambled(text: &str, gaps: &[&str], random: &mut fastrand::Rng) -> String {
    let mut scrambled = String::new();
    let words = words(text, false);
    for (index, &word) in words.iter().enumerate() {
        if words.get(index + 1) == Some(&"<") {
            scrambled += word;
            continue;
        }
        for word in [word].into_iter().chain((word == ":=" && random.bool()).then_some("|")) {
            let gap = if random.u8(..3) == 0 { gaps[random.usize(..gaps.len())] } else { " " };
            scrambled += &format!("{word}{}", gap.replace('N', &index.to_string()));
        }
    }
    scrambled
}

fn grammars() -> impl Iterator<Item = (String, fastrand::Rng)> {
    (0..300).map(|seed| {
        let text = match seed % 3 {
            0 if seed % 2 == 0 => EVERY_CONSTRUCT.to_owned(),
            0 => DIALECT.to_owned(),
            _ => RandomGrammar::new(seed, Features::mixed(seed)).text("peg"),
        };
        (text, fastrand::Rng::with_seed(seed))
    })
}

#[test]
fn the_layout_is_as_shown() {
    assert_eq!(format("", EVERY_CONSTRUCT).unwrap(), EVERY_CONSTRUCT);
    assert_eq!(format("", DIALECT).unwrap(), DIALECT);
}

#[test]
fn meaning_and_comments_stay_and_a_second_pass_changes_nothing() {
    let gaps = ["\n", "\t", "\n\n\n", " ; N \n", ";N\r\n", "\n ;; N\n", "\n\n; N\n\n;\n", "\r"];
    for (text, mut random) in grammars() {
        let old = scrambled(&text, &gaps, &mut random);
        let new = format("", &old).unwrap();
        assert_eq!(meaning(&new), meaning(&old), "{old}\n{new}");
        assert_eq!(words(&new, true), words(&old, true), "{old}\n{new}");
        assert_eq!(format("", &new).unwrap(), new, "{old}");
    }
}

#[test]
fn spaces_and_line_breaks_have_no_effect() {
    for (text, mut random) in grammars() {
        let [one, other] = [(); 2].map(|()| scrambled(&text, &["\n", "\t ", " \n  "], &mut random));
        assert_eq!(format("", &one).unwrap(), format("", &other).unwrap());
    }
}
