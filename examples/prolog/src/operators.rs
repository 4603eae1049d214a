//! The operator table, in the terms of `op/3`.

use ichor_toolkit::{Assoc, Fixity, Operator, Pratt};

use crate::atom::Atom;

pub type Operators = Pratt<Atom>;

/// The loosest priority of a whole term.
pub const TERM: u32 = 1200;
/// The loosest priority of an argument: just under the comma's.
pub const ARGUMENT: u32 = 999;

const STANDARD: [(u32, &str, &str); 15] = [
    (1200, "xfx", ":- -->"),
    (1200, "fx", ":- ?-"),
    (1150, "fx", "dynamic discontiguous initialization"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "->"),
    (1000, "xfy", ","),
    (900, "fy", "\\+"),
    (700, "xfx", "= \\= == \\== @< @> @=< @>= =.. is =:= =\\= < > =< >="),
    (600, "xfy", ":"),
    (500, "yfx", "+ - /\\ \\/"),
    (400, "yfx", "* / // mod rem div xor << >>"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
    (200, "fy", "- + \\"),
];

pub fn standard() -> Operators {
    let mut operators = Operators::new();
    for (precedence, specifier, names) in STANDARD {
        let (fixity, assoc) = meaning_of(specifier).expect("the table has only known specifiers");
        for name in names.split(' ') {
            operators.define(name.into(), fixity, Operator { precedence, assoc });
        }
    }
    operators
}

pub fn meaning_of(specifier: &str) -> Option<(Fixity, Assoc)> {
    Some(match specifier {
        "fx" => (Fixity::Prefix, Assoc::None),
        "fy" => (Fixity::Prefix, Assoc::Right),
        "xfx" => (Fixity::Infix, Assoc::None),
        "xfy" => (Fixity::Infix, Assoc::Right),
        "yfx" => (Fixity::Infix, Assoc::Left),
        "xf" => (Fixity::Postfix, Assoc::None),
        "yf" => (Fixity::Postfix, Assoc::Left),
        _ => return None,
    })
}

pub fn is_operator(operators: &Operators, name: Atom) -> bool {
    let fixities = [Fixity::Prefix, Fixity::Infix, Fixity::Postfix];
    fixities.into_iter().any(|fixity| operators.get(&name, fixity).is_some())
}
