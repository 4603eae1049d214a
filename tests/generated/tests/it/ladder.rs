//! The readers of a generated lexer and the passes over rules that read tokens, held to the plain engine.

use generated::ladder;
use ichor::Grammar;
use ichor_runtime::internal::fall_back;

const GAPS: [&str; 12] = [
    "",
    "",
    " ",
    " ",
    " ",
    "  \t",
    " \u{a0}",
    "\u{2003} ",
    "\n",
    "\u{2028}",
    "<! é !>",
    " // c\n  ",
];

/// Adds the tokens of a random expression.
fn expression(random: &mut fastrand::Rng, depth: usize, tokens: &mut Vec<String>) {
    const FORMS: [&str; 12] = [
        "E or E",
        "E and E",
        "not E",
        "E + E",
        "E * E",
        "E / E",
        "( E <= E )",
        "( E < E )",
        "f ( E , E )",
        "( E ) . name",
        "@ f ( E )",
        "( E == E ) ( )",
    ];
    const ATOMS: [&str; 8] = ["x", "note", "oré", "1", "20.25", "'a\\'é'", "''", "/ab/"];
    if depth == 0 || random.u8(..4) == 0 {
        let atom = random.choice(ATOMS).unwrap();
        return tokens.push(if atom == "x" {
            atom.repeat(random.usize(1..70))
        } else {
            atom.into()
        });
    }
    for word in random.choice(FORMS).unwrap().split(' ') {
        if word == "E" { expression(random, depth - 1, tokens) } else { tokens.push(word.into()) }
    }
}

fn program(random: &mut fastrand::Rng) -> String {
    let mut tokens = Vec::new();
    for _ in 0..random.usize(1..6) {
        let head = random.choice(["", "", "a :", "a =", "a . b = f ( c ) =", "if a :"]).unwrap();
        tokens.extend(head.split_whitespace().map(String::from));
        expression(random, 3, &mut tokens);
        tokens.push(random.choice([";", ";", "\n"]).unwrap().into());
    }
    let is_word = |character: char| character.is_alphanumeric();
    tokens.iter().fold(String::new(), |text, token| {
        let touches = text.ends_with(is_word) && token.starts_with(is_word);
        text + GAPS[random.usize(if touches { 2 } else { 0 }..GAPS.len())] + token
    })
}

#[test]
fn random_programs_give_what_the_plain_engine_gives() {
    let load = |loader: ichor::Loader| loader.load("src/ladder.aether").unwrap().compile().unwrap();
    let (plain, vm) = (load(Grammar::loader().unoptimised()), load(Grammar::loader()));
    let (random, mut valid) = (&mut fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let text = program(random);
        let (tree, tokens) = (plain.parse(&text).ok(), plain.tokenize(&text).ok());
        for parser in [&ladder::PARSER, &vm] {
            assert_eq!(parser.parse(&text).ok(), tree, "{text:?}");
            assert_eq!(parser.tokenize(&text).ok(), tokens, "{text:?}");
            assert_eq!(fall_back(&mut parser.setup(), &text).is_none(), tree.is_some(), "{text:?}");
        }
        valid += usize::from(tree.is_some());
    }
    assert!(valid > 150, "only {valid} programs were valid");
}

#[test]
fn a_long_gap_takes_no_stack() {
    let text = format!("a{}+ b", " <!!> // c\n".repeat(100_000));
    let parse = move || assert_eq!(fall_back(&mut ladder::PARSER.setup(), &text), None);
    std::thread::Builder::new().stack_size(256 << 10).spawn(parse).unwrap().join().unwrap();
}

#[test]
fn nested_calls_that_are_first_read_as_targets_are_not_read_again_at_each_level() {
    let numbers = "1, ".repeat(50_000);
    for text in
        [format!("{}x{}", "f(1 + ".repeat(100), ")".repeat(100)), format!("a = f({numbers}1)")]
    {
        assert_eq!(fall_back(&mut ladder::PARSER.setup(), &text), None);
    }
}
