//! The toolkit's `Pratt` against a grammar with the same precedence levels.

use fastrand::Rng;
use ichor::Grammar;
use ichor_runtime::Node;
use ichor_toolkit::{Assoc, Fixity, Operation, Operator, Piece, Pratt};

const SYMBOLS: [char; 5] = ['+', '-', '*', '!', '<'];

/// A random table, and a grammar for it. A symbol that is infix and postfix has one level for both.
fn random_operators(rng: &mut Rng) -> (Pratt<char>, String) {
    let marks = [(Assoc::Left, "@left"), (Assoc::Right, "@right"), (Assoc::None, "@nonassoc")];
    let mut levels: Vec<_> = (0..3).map(|_| (rng.choice(marks).unwrap(), Vec::new())).collect();
    let mut table = Pratt::new();
    for symbol in SYMBOLS {
        let (before, after) = (rng.usize(..levels.len()), rng.usize(..levels.len()));
        for (fixity, level, branch) in [
            (Fixity::Prefix, before, format!("op:\"{symbol}\" e")),
            (Fixity::Infix, after, format!("e op:\"{symbol}\" e")),
            (Fixity::Postfix, after, format!("e op:\"{symbol}\"")),
        ] {
            if rng.bool() {
                let ((assoc, _), branches) = &mut levels[level];
                table.define(symbol, fixity, Operator { precedence: level as u32, assoc: *assoc });
                branches.push(branch);
            }
        }
    }
    let mut grammar = String::from("@grammar \"levels\"\n@root e\ne := \"a\"");
    for ((_, mark), branches) in levels.iter().filter(|level| !level.1.is_empty()) {
        grammar += &format!("\n > {mark} {}", branches.join(" | "));
    }
    (table, grammar)
}

fn bracketed(node: Node) -> String {
    match node.children().map(bracketed).collect::<String>() {
        inner if inner.is_empty() => node.text().into(),
        inner => format!("({inner})"),
    }
}

#[test]
fn pratt_groups_and_refuses_as_levels_do() {
    let mut accepted = 0;
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let (table, grammar) = random_operators(&mut rng);
        let parser = Grammar::from_text(&grammar).unwrap().compile().unwrap();
        for _ in 0..150 {
            let mut text = String::new();
            for _ in 0..rng.u8(1..5) {
                let symbols = if text.is_empty() { rng.u8(0..2) } else { rng.u8(2..5) / 2 };
                text.extend((0..symbols).filter_map(|_| rng.choice(SYMBOLS)).chain(['a']));
            }
            text.extend((0..rng.u8(1..5) / 2).filter_map(|_| rng.choice(SYMBOLS)));

            let piece =
                |c| if c == 'a' { Piece::Operand("a".to_owned()) } else { Piece::Operator(c) };
            let found = table.parse(text.chars().map(piece), |operation| match operation {
                Operation::Prefix(op, a) => format!("({op}{a})"),
                Operation::Infix(a, op, b) => format!("({a}{op}{b})"),
                Operation::Postfix(a, op) => format!("({a}{op})"),
            });
            let expected = parser.parse(&text).ok().map(|tree| bracketed(tree.root()));
            accepted += u32::from(expected.is_some());
            assert_eq!(found.ok(), expected, "{text} under\n{grammar}");
        }
    }
    assert!(accepted > 2000, "{accepted}");
}
