//! What `-> _` hands on, through typed views, typed actions and serde.

use ichor_runtime::{ActionError, Node};
use sums::views::{Atom, Expr, NumberToken, Product, Sum, Times};

// `expr` and `atom` hand each other on, and `product` is handed on only one way.
ichor_macros::grammar!(mod sums = r#"
    @grammar "sums" @root line
    NUMBER  := DIGIT+
    line    := expr ";" last:product?
    expr    := atom -> _ | "*" product -> _ > left:expr "+" right:expr -> sum
    atom    := NUMBER -> _ | unknown:"?" -> _ | "(" expr ")" -> _ | "-" atom -> negation
    product := "[" NUMBER+ "]" -> times
"#);

#[test]
fn a_capture_that_is_handed_on_is_a_variant() {
    let tree = sums::parse("(1 + ?) + *[2 3];").unwrap();
    let line: sums::views::Line = tree.view().unwrap();
    let Expr::Sum(outer) = line.expr() else { panic!("{tree}") };
    assert!(matches!(outer.right(), Expr::Product(Product::Times(it)) if it.text() == "[2 3]"));
    let Expr::Sum(inner) = outer.left() else { panic!("{tree}") };
    assert!(matches!(inner.left(), Expr::Number(number) if number.text() == "1"));
    assert!(matches!(inner.right(), Expr::Text(mark) if mark.text() == "?"));
    assert!(matches!(inner.node().view(), Ok(Atom::Sum(_))));
    assert!(line.node().view::<Expr>().is_err());
}

struct Evaluator;

type Value = Result<i64, ActionError<String>>;

impl<'s> sums::TypedActions<'s> for Evaluator {
    type Value = i64;
    type Error = String;

    fn line(&mut self, node: sums::views::Line<'_, 's>) -> Value {
        node.expr().eval(self)
    }

    fn sum(&mut self, node: Sum<'_, 's>) -> Value {
        Ok(node.left().eval(self)? + node.right().eval(self)?)
    }

    fn negation(&mut self, node: sums::views::Negation<'_, 's>) -> Value {
        Ok(-node.atom().eval(self)?)
    }

    fn times(&mut self, node: Times<'_, 's>) -> Value {
        node.number().map(|number| number.eval(self)).product()
    }

    fn number_token(&mut self, node: NumberToken<'_, 's>) -> Value {
        Ok(node.text().parse().unwrap())
    }

    fn text_value(&mut self, _: Node<'_, 's>) -> Value {
        Ok(100)
    }
}

#[test]
fn its_own_handler_evaluates_it() {
    use sums::TypedActions;
    let value = sums::PARSER.run("-(1 + ?) + *[2 3];", &mut Evaluator.typed());
    assert_eq!(value.unwrap(), -95);
}

#[test]
fn serde_finds_it_under_the_name_of_the_rule() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    enum Term {
        Number(u8),
        Negation(Box<Term>),
        Sum { left: Box<Term>, right: Box<Term> },
    }
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Line {
        expr: Term,
    }
    let read = |text| sums::parse(text).unwrap().deserialize::<Line>().unwrap().expr;
    assert_eq!(read("((7));"), Term::Number(7));
    let (left, right) = (Term::Negation(Term::Number(1).into()).into(), Term::Number(2).into());
    assert_eq!(read("-(1) + 2;"), Term::Sum { left, right });
}

#[test]
fn a_root_that_is_handed_on_still_has_all_tokens_and_errors() {
    let parser = crate::parser(r#"root := DIGIT -> _ | "(" root ")" -> _"#);
    let tree = parser.parse(" ((1)) ").unwrap();
    assert_eq!(tree.root().text(), "1");
    assert_eq!(tree.tokens().map(|token| token.text).collect::<String>(), " ((1)) ");
    let recovered = parser.parse_recovering("((1)");
    assert_eq!(recovered.errors.len(), 1);
    assert!(recovered.tree.root().has_errors());
}
