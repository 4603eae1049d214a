//! `Pratt` on its edge cases. Its comparison with a grammar's levels is with the compiler's tests.

use ichor_toolkit::{Assoc, Fixity, Operation, Piece, Pratt, PrattError};

fn table() -> Pratt<char> {
    (Pratt::new().postfix('!', 1).infix('^', 2, Assoc::Right).prefix('-', 3))
        .infix('-', 4, Assoc::Left)
        .infix('<', 5, Assoc::None)
        .prefix('?', 6)
        .infix('?', 6, Assoc::Left)
        .postfix('?', 6)
}

fn parse<V>(
    table: &Pratt<char>,
    text: &str,
    operand: impl Fn(char) -> V,
    apply: impl FnMut(Operation<char, V>) -> V,
) -> Result<V, PrattError> {
    let piece =
        |c: char| if c.is_alphabetic() { Piece::Operand(operand(c)) } else { Piece::Operator(c) };
    table.parse(text.chars().map(piece), apply)
}

fn bracket(table: &Pratt<char>, text: &str) -> Result<String, PrattError> {
    parse(table, text, String::from, |operation| match operation {
        Operation::Prefix(op, a) => format!("({op}{a})"),
        Operation::Infix(a, op, b) => format!("({a}{op}{b})"),
        Operation::Postfix(a, op) => format!("({a}{op})"),
    })
}

#[test]
fn groups_and_refuses() {
    for (text, expected) in [
        ("a-b-c", Ok("((a-b)-c)")),
        ("-a^b^-c!", Ok("(-(a^(b^(-(c!)))))")),
        ("a??b?", Ok("((a?(?b))?)")),
        ("a?<b", Ok("((a?)<b)")),
        ("", Err(PrattError::ExpectedOperand(0))),
        ("a--", Err(PrattError::ExpectedOperand(3))),
        ("ab", Err(PrattError::ExpectedOperator(1))),
        ("a+b", Err(PrattError::ExpectedOperator(1))),
        ("a<b-c<d", Err(PrattError::NonAssociative(5))),
    ] {
        assert_eq!(bracket(&table(), text), expected.map(String::from), "{text}");
    }
}

#[test]
fn removing_one_fixity_leaves_the_others() {
    let mut table = table();
    assert_eq!(table.remove(&'-', Fixity::Infix).map(|operator| operator.precedence), Some(4));
    assert_eq!(bracket(&table, "-a-b"), Err(PrattError::ExpectedOperator(2)));
}

#[test]
fn long_chains_take_no_stack_and_linear_time() {
    let count = 100_000;
    for text in
        ["a^".repeat(count) + "a", "-".repeat(count) + "a", format!("a{}", "?".repeat(count))]
    {
        let mut operations = 0;
        assert_eq!(parse(&table(), &text, |_| (), |_| operations += 1), Ok(()));
        assert_eq!(operations, count);
    }
}
