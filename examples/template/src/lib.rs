//! Three things that a plain lexer cannot do: interpolation, by modes; a heredoc, by a native
//! token; and `/` as either a regex or division, by `@refine`.
//!
//! ```
//! use example_template::template::{self, TypedActions};
//! use example_template::{Template, Value};
//!
//! let mut variables = Template([("bill".into(), Value::Number(30.0))].into());
//! let text = template::run(r#""You owe ${bill / 4}, room ${"no. 12" ~ /\d+/}""#, &mut variables.typed())?;
//! assert_eq!(text.to_string(), "You owe 7.5, room 12");
//! # Ok::<(), ichor_runtime::RunError<String>>(())
//! ```

use ichor_runtime::{ActionError, Callbacks, RefineInput, Refined, TokenInput};
use regex_lite::Regex;
use std::collections::HashMap;
use std::fmt;
use template::views;

ichor_runtime::include_parser!(pub template);

/// What an expression evaluates to.
#[derive(Clone, Debug)]
pub enum Value {
    /// `2.5`
    Number(f64),
    /// A string or a heredoc.
    Text(String),
    /// `/a+/`. `text ~ regex` is the first match, or the empty text.
    Regex(Regex),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::Regex(regex) => write!(f, "/{regex}/"),
        }
    }
}

/// The actions, and the variables that they know.
#[derive(Clone, Debug, Default)]
pub struct Template(pub HashMap<String, Value>);

type Outcome = Result<Value, ActionError<String>>;

/// A `/` divides if an operand ends just before it.
fn slash(input: &RefineInput) -> Refined {
    match input.previous().map(|token| token.kind) {
        Some("NUMBER" | "NAME" | "END_QUOTE" | "HEREDOC" | "REGEX_END" | "\")\"") => Refined::Keep,
        _ => Refined::Into("REGEX_START"),
    }
}

/// The length of `<<END`, and of the lines after it up to one that holds only `END`.
fn heredoc(input: &mut TokenInput) -> Option<usize> {
    let mut lines = input.rest().strip_prefix("<<")?.split_inclusive('\n');
    let opening = lines.next()?;
    let (marker, mut length) = (opening.trim(), "<<".len() + opening.len());
    for line in lines {
        if line.trim() == marker {
            return Some(length + line.trim_end().len());
        }
        length += line.len();
    }
    let place = 0.."<<".len() + opening.trim_end().len();
    input.reject(place, format_args!("no line ends this heredoc with `{marker}`"))
}

impl Template {
    fn operand(&mut self, expr: views::Expr) -> Result<f64, ActionError<String>> {
        match expr.eval(self)? {
            Value::Number(number) => Ok(number),
            _ => Err(expr.node().error("expected a number")),
        }
    }
}

impl template::TypedActions<'_> for Template {
    type Value = Value;
    type Error = String;

    fn callbacks(&self) -> Callbacks<'_> {
        Callbacks::new().refine("Template", "slash", slash).token("Template", "heredoc", heredoc)
    }

    fn number(&mut self, number: views::Number) -> Outcome {
        number.node().parse_text().map(Value::Number)
    }

    fn variable(&mut self, variable: views::Variable) -> Outcome {
        let name = variable.text();
        Ok(self.0.get(name).cloned().ok_or(format!("`{name}` is not defined"))?)
    }

    fn interpolation(&mut self, string: views::Interpolation) -> Outcome {
        let parts = string.part().map(|part| Ok(part.eval(self)?.to_string()));
        parts.collect::<Result<_, _>>().map(Value::Text)
    }

    fn part(&mut self, part: views::Part) -> Outcome {
        match part {
            views::Part::Characters(plain) => Ok(Value::Text(plain.text().replace("\r\n", "\n"))),
            views::Part::Escape(escape) => Ok(Value::Text(escape.text()[1..].replace('n', "\n"))),
            views::Part::Expr(expr) => expr.eval(self),
        }
    }

    fn heredoc(&mut self, heredoc: views::Heredoc) -> Outcome {
        let mut lines = heredoc.text().lines().skip(1).collect::<Vec<_>>();
        let closing = lines.pop().unwrap_or_default();
        let margin = &closing[..closing.len() - closing.trim_start().len()];
        let lines = lines.iter().flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"]);
        Ok(Value::Text(lines.collect()))
    }

    fn pattern(&mut self, pattern: views::Pattern) -> Outcome {
        pattern.pattern().node().parse_text().map(Value::Regex)
    }

    fn quotient(&mut self, quotient: views::Quotient) -> Outcome {
        Ok(Value::Number(self.operand(quotient.left())? / self.operand(quotient.right())?))
    }

    fn sum(&mut self, sum: views::Sum) -> Outcome {
        Ok(Value::Number(self.operand(sum.left())? + self.operand(sum.right())?))
    }

    fn search(&mut self, search: views::Search) -> Outcome {
        let text = search.left().eval(self)?.to_string();
        let Value::Regex(regex) = search.right().eval(self)? else {
            return Err(search.right().node().error("expected a regex"));
        };
        Ok(Value::Text(regex.find(&text).map_or("", |found| found.as_str()).into()))
    }
}
