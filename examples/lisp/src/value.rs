//! Values, and the functions that are built in.

use ichor_runtime::{DetachedNode, NodeBuilder};
use std::fmt;
use std::rc::Rc;

/// How deep lists may nest, since printing, comparing and dropping them recurse.
const MAX_NESTING: usize = 500;

/// What a form evaluates to.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `42`
    Number(i64),
    /// `true` or `false`. Only `false` is false.
    Boolean(bool),
    /// `'name`
    Symbol(Rc<str>),
    /// `'(1 2)`, and how deep it nests.
    List(Rc<[Value]>, usize),
    /// A function that is built in.
    Primitive(&'static str),
    /// `(lambda …)`
    Function(Rc<Closure>),
    /// `(macro …)`: a function from forms to a form.
    Macro(Rc<Closure>),
}

/// The variables in sight, the innermost last.
pub(crate) type Locals = Vec<(Rc<str>, Value)>;

/// Code, and the variables that it was written among. It outlives the parse that it came from.
#[derive(Debug, PartialEq)]
pub struct Closure {
    pub(crate) parameters: DetachedNode,
    pub(crate) body: DetachedNode,
    pub(crate) locals: Locals,
}

impl Value {
    pub(crate) fn list(items: Vec<Self>) -> Result<Self, String> {
        let depth = |item: &Self| if let Self::List(_, depth) = item { *depth } else { 0 };
        match items.iter().map(depth).max().unwrap_or(0) {
            MAX_NESTING => Err(format!("a list nests more than {MAX_NESTING} deep")),
            deepest => Ok(Self::List(items.into(), deepest + 1)),
        }
    }

    /// Adds the form that it stands for, as the result of a macro.
    pub(crate) fn build(&self, form: &mut NodeBuilder) -> Result<(), String> {
        match self {
            Self::Number(_) => form.open("number").token("NUMBER", &self.to_string()),
            Self::Boolean(_) | Self::Symbol(_) => {
                form.open("symbol").token("SYMBOL", &self.to_string())
            }
            Self::List(items, _) => {
                form.open("list").text("(");
                for (index, item) in items.iter().enumerate() {
                    item.build(form.text(if index > 0 { " " } else { "" }))?;
                }
                form.text(")")
            }
            _ => return Err(format!("a macro gives a form, and {self} is none")),
        }
        .close();
        Ok(())
    }
}

pub(crate) const PRIMITIVES: [&str; 8] = ["+", "-", "*", "<", "=", "cons", "first", "rest"];

pub(crate) fn primitive(name: &str, arguments: &[Value]) -> Result<Value, String> {
    use Value::{Boolean, List, Number};
    let number = |result: Option<i64>| result.map(Number).ok_or("the number is too large".into());
    match (name, arguments) {
        ("+", [Number(a), Number(b)]) => number(a.checked_add(*b)),
        ("-", [Number(a), Number(b)]) => number(a.checked_sub(*b)),
        ("*", [Number(a), Number(b)]) => number(a.checked_mul(*b)),
        ("<", [Number(a), Number(b)]) => Ok(Boolean(a < b)),
        ("=", [a, b]) => Ok(Boolean(a == b)),
        ("cons", [first, List(rest, _)]) => {
            Value::list([first].into_iter().chain(&**rest).cloned().collect())
        }
        ("first", [List(items, _)]) if !items.is_empty() => Ok(items[0].clone()),
        ("rest", [List(items, _)]) if !items.is_empty() => Value::list(items[1..].to_vec()),
        _ => Err(format!("`{name}` cannot take {}", Value::list(arguments.to_vec())?)),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Boolean(boolean) => write!(f, "{boolean}"),
            Self::Symbol(name) => f.write_str(name),
            Self::List(items, _) => {
                write!(f, "({})", Vec::from_iter(items.iter().map(Self::to_string)).join(" "))
            }
            Self::Primitive(_) | Self::Function(_) => f.write_str("#<function>"),
            Self::Macro(_) => f.write_str("#<macro>"),
        }
    }
}
