//! However an operand is written, every engine must group as it does with the bare name.

use crate::tables::Optimise;
use crate::testing::compile;
use fastrand::Rng;
use ichor_runtime::{Node, Parser};

const OPERATORS: [char; 5] = ['+', '-', '*', '!', '<'];
const LEVELS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// One table of operators, written twice.
struct Table {
    fixities: [Fixity; OPERATORS.len()],
    /// With each right operand as the last item of its alternative.
    bare: String,
    /// With right operands inside groups and other rules, or before something optional.
    disguised: String,
    /// Whether a right operand has a `^`. `peg` may then go back to a reading that `lr` lacks.
    names_levels: bool,
}

fn random_table(rng: &mut Rng) -> Table {
    let fixities = OPERATORS
        .map(|_| [Fixity::Prefix, Fixity::Infix, Fixity::Infix, Fixity::Postfix][rng.usize(..4)]);
    // Under `peg`, a rule that matches nothing after an operand hides that operand's right edge.
    let (names_levels, has_bars) = (rng.u8(..3) == 0, rng.u8(..4) != 0);
    let names_left = has_bars && rng.bool();
    let head = match rng.u8(..3) {
        0 => format!("s := e^l{}\n", rng.usize(..LEVELS)),
        _ => "s := e\n".to_owned(),
    };
    let mut bare = format!("{head}A := \"a\"\ne := A -> _ | \"(\" e \")\" -> _");
    let (mut disguised, mut helpers) = (bare.clone(), "\n_maybe := \"$\"?".to_owned());
    let mut levels = [0, 1, 2, 3, rng.usize(..LEVELS)];
    levels.sort_unstable();
    for (index, (symbol, fixity)) in OPERATORS.into_iter().zip(fixities).enumerate() {
        let lead = match index > 0 && levels[index - 1] == levels[index] {
            true => "|".to_owned(),
            false => {
                let mark = ["", "@right", "@nonassoc"][rng.usize(..2 + usize::from(has_bars))];
                format!("> @level(l{}) {mark}", levels[index])
            }
        };
        let mut operand = |is_named| match is_named && rng.bool() {
            true => format!("e^l{}", rng.usize(..LEVELS)),
            false => "e".to_owned(),
        };
        let left = if fixity == Fixity::Prefix { String::new() } else { operand(names_left) };
        let right = if fixity == Fixity::Postfix { String::new() } else { operand(names_levels) };
        let rest = format!("op:\"{symbol}\" {right}");
        bare += &format!("\n {lead} {left} {rest}");
        helpers +=
            &format!("\n_r{index} := {rest}\nv{index} := {right} -> _").replace(":=  -> _", ":= A");
        let rest = match rng.u8(..7) {
            0 => format!("({rest} | \"#{index}\")"),
            1 => format!("_r{index}"),
            2 if fixity != Fixity::Postfix => format!("op:\"{symbol}\" v{index}"),
            3 => format!("{rest} \"${index}\"?"),
            4 if !has_bars => format!("{rest} _maybe"),
            5 => format!("(\"#{index}\" e)* ({rest}){{1,1}} !\"$\""),
            _ => rest,
        };
        disguised += &format!("\n {lead} {left} {rest}");
    }
    Table { fixities, bare, disguised: disguised + &helpers, names_levels }
}

fn random_input(table: &Table, depth: u32, rng: &mut Rng) -> String {
    if depth == 0 {
        return "a".into();
    }
    let index = rng.usize(..OPERATORS.len());
    let (symbol, is_enclosed) = (OPERATORS[index], rng.u8(..8) == 0);
    let mut operand = || random_input(table, rng.u32(..depth), rng);
    let text = match table.fixities[index] {
        Fixity::Prefix => format!("{symbol}{}", operand()),
        Fixity::Infix => format!("{}{symbol}{}", operand(), operand()),
        Fixity::Postfix => format!("{}{symbol}", operand()),
    };
    if is_enclosed { format!("({text})") } else { text }
}

fn bracketed(node: Node) -> String {
    match node.children().map(bracketed).collect::<String>() {
        inner if inner.is_empty() => node.text().into(),
        inner => format!("[{inner}]{:?}", node.span().range()),
    }
}

fn parser(rules: &str, engine: &str, optimise: Optimise) -> Option<Parser> {
    let text = format!("@grammar \"levels\"\n@root s\n@engine {engine}\n{rules}");
    compile(&text, optimise).ok().map(|compiled| compiled.parser())
}

#[test]
fn a_disguised_operand_binds_as_the_bare_name_does() {
    let (mut accepted, mut refused, mut by_lr) = (0, 0, 0);
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let table = random_table(&mut rng);
        let plain = parser(&table.bare, "peg", Optimise::No).unwrap();
        let mut rivals = Vec::new();
        for (engine, optimise) in [
            ("peg", Optimise::No),
            ("peg", Optimise::Yes),
            ("lr", Optimise::Yes),
            ("glr", Optimise::No),
        ] {
            let rival = parser(&table.disguised, engine, optimise);
            assert!(rival.is_some() || engine == "lr", "{engine}\n{}", table.disguised);
            by_lr += usize::from(engine == "lr" && rival.is_some());
            rivals.extend(rival.map(|rival| (engine, rival)));
        }
        for _ in 0..40 {
            let input = random_input(&table, 4, &mut rng);
            let read = |parser: &Parser| parser.parse(&input).ok().map(|it| bracketed(it.root()));
            let expected = read(&plain);
            *(if expected.is_some() { &mut accepted } else { &mut refused }) += 1;
            for (engine, rival) in &rivals {
                let found = read(rival);
                if found.is_some() || *engine == "peg" || !table.names_levels {
                    assert_eq!(found, expected, "{engine}, {input}\n{}", table.disguised);
                }
            }
        }
    }
    assert!(accepted > 1000 && refused > 200 && by_lr > 10, "{accepted}, {refused}, {by_lr}");
}
