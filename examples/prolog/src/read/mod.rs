//! From text to terms, one clause at a time.

mod literal;
mod native;

use std::collections::HashMap;

use ichor_runtime::{ActionError, Actions, Forms, Node, Report, Span, Tree};

use crate::atom::Atom;
use crate::operators::Operators;
use crate::parser::PARSER;
use crate::template::Template;
use crate::term::{Bindings, Term};

type Read = Result<Sentence, Box<Report>>;

/// A term that ends in a full stop.
pub struct Sentence {
    pub template: Template,
    /// The names of the template's variables.
    pub names: Vec<String>,
    pub span: Span,
}

pub struct Reader<'s>(Forms<'static, 's>);

impl<'s> Reader<'s> {
    pub fn new(source: &'s str) -> Self {
        Self(PARSER.setup().forms(source))
    }

    /// The next sentence, under the operators as they are now. After an error comes the sentence
    /// behind the next full stop.
    pub fn next(&mut self, operators: &Operators) -> Option<Read> {
        Some(match self.0.next_with(&native::callbacks(operators))? {
            Ok(tree) => sentence(&tree),
            Err(error) => {
                self.0.skip_past("FULL_STOP");
                Err(error.report().into())
            }
        })
    }
}

/// The one sentence of `text`, whose full stop may be left out.
pub fn query(text: &str, operators: &Operators) -> Read {
    let text = format!("{}{}", text.trim_end(), if is_complete(text) { "" } else { " ." });
    let tree = PARSER.setup().callbacks(&native::callbacks(operators)).parse(&text);
    sentence(&tree.map_err(|error| error.report())?)
}

/// Whether `text` ends in a full stop, or in an error that no further line could mend.
pub fn is_complete(text: &str) -> bool {
    match PARSER.setup().callbacks(&native::callbacks(&Operators::new())).tokenize(text) {
        Ok(tokens) => tokens
            .iter()
            .rfind(|token| !token.is_trivia)
            .is_some_and(|last| last.kind == "FULL_STOP"),
        Err(error) => !text[error.span().range()].starts_with("/*"),
    }
}

fn sentence(tree: &Tree) -> Read {
    let mut builder = TermBuilder::default();
    let term = tree.eval(&mut builder).map_err(|error| error.report())?;
    let template = Template { term, variables: builder.names.len() };
    Ok(Sentence { template, names: builder.names, span: tree.root().span() })
}

#[derive(Default)]
struct TermBuilder<'s> {
    bindings: Bindings,
    variables: HashMap<&'s str, Term>,
    names: Vec<String>,
}

type Evaluated<T> = Result<T, ActionError<&'static str>>;

impl<'s> Actions<'s> for TermBuilder<'s> {
    type Value = Term;
    type Error = &'static str;

    fn rule(&mut self, node: Node<'_, 's>) -> Evaluated<Term> {
        let mut parts = || -> Evaluated<Vec<Term>> {
            node.children()
                .filter(|child| child.label().is_none())
                .map(|child| child.eval(self))
                .collect()
        };
        Ok(match node.name() {
            "compound" => Term::new(atom(node.require("name")?)?, parts()?),
            "braces" => Term::new(Atom::BRACES, parts()?),
            "nil" => Term::Atom(Atom::NIL),
            "list" => match node.capture("tail") {
                Some(tail) => Term::list_with_tail(parts()?, tail.eval(self)?),
                None => Term::list(parts()?),
            },
            "negative" => number(node.text().trim_start_matches('-'), -1)?,
            "clause" => node.require("term")?.eval(self)?,
            _ => node.eval_default(self)?,
        })
    }

    fn token(&mut self, node: Node<'_, 's>) -> Evaluated<Term> {
        let mut fresh = || {
            self.names.push(node.text().into());
            self.bindings.fresh()
        };
        Ok(match node.name() {
            "ATOM" => Term::Atom(atom(node)?),
            "STRING" => Term::codes(&literal::unquote(node.text()).ok_or(NO_CHARACTER)?),
            "VARIABLE" if node.text() == "_" => fresh(),
            "VARIABLE" => self.variables.entry(node.text()).or_insert_with(fresh).clone(),
            _ => number(node.text(), 1)?,
        })
    }
}

const NO_CHARACTER: &str = "an escape here stands for no character";

fn atom(token: Node) -> Evaluated<Atom> {
    literal::atom(token.text()).ok_or_else(|| token.error(NO_CHARACTER))
}

fn number(text: &str, sign: i8) -> Evaluated<Term> {
    Ok(literal::number(text, sign).ok_or("this number is out of range")?)
}
