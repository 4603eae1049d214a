//! A calculator with the integers, floats, strings and operators of Lua 5.4.
//!
//! ```
//! use example_ember::{ember, run};
//!
//! assert_eq!(run(&ember::PARSER, "return 10 + 20 * 3, 7 / 2 .. '!'")?, b"70\t3.5!\n");
//! # Ok::<(), ichor_runtime::RunError<String>>(())
//! ```

mod literal;
mod number;

pub use number::Number;

use ember::TypedActions;
use ember::views::{self, Expr};
use ichor_runtime::{ActionError, Parser, RunError, Span};
use std::borrow::Cow;
use std::cmp::Ordering::{Equal, Greater, Less};

ichor_runtime::include_parser!(pub ember);

/// What an expression evaluates to.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// `nil`
    Nil,
    /// `true` or `false`
    Boolean(bool),
    /// An integer or a float.
    Number(Number),
    /// Where a string's bytes start and end, among all those of the run.
    String(u32, u32),
}

const _: () = assert!(size_of::<Value>() == 16);

impl Value {
    fn is_true(self) -> bool {
        !matches!(self, Self::Nil | Self::Boolean(false))
    }

    fn type_name(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Boolean(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(..) => "string",
        }
    }
}

/// What Lua's `print` would write for the program's values. `parser` is of `ember.aether`.
pub fn run(parser: &Parser, source: &str) -> Result<Vec<u8>, RunError<String>> {
    let mut ember = Ember::default();
    let line = parser.run(source, &mut ember.typed())?;
    Ok(ember.text(line).into())
}

/// The actions. They hold the bytes of all strings, so that values can be `Copy`.
#[derive(Default)]
struct Ember {
    strings: Vec<u8>,
}

const MAX_STRING_BYTES: usize = 1 << 28;

type Outcome<T = Value> = Result<T, ActionError<String>>;

fn misuse(operand: Expr, verb: &str, value: Value) -> ActionError<String> {
    operand.node().error(format!("attempt to {verb} a {} value", value.type_name()))
}

impl Ember {
    fn store(&mut self, bytes: &[u8]) -> Outcome {
        let start = self.strings.len();
        if start + bytes.len() > MAX_STRING_BYTES {
            return Err(String::from("not enough memory").into());
        }
        self.strings.extend(bytes);
        Ok(Value::String(start as u32, self.strings.len() as u32))
    }

    fn text(&self, value: Value) -> Cow<'_, [u8]> {
        match value {
            Value::Nil => b"nil".into(),
            Value::Boolean(boolean) => boolean.to_string().into_bytes().into(),
            Value::Number(number) => number.to_string().into_bytes().into(),
            Value::String(start, end) => self.strings[start as usize..end as usize].into(),
        }
    }

    fn as_number(&mut self, operand: Expr) -> Outcome<Number> {
        match operand.eval(self)? {
            Value::Number(number) => Ok(number),
            other => (str::from_utf8(&self.text(other)).ok().and_then(Number::read))
                .ok_or_else(|| misuse(operand, "perform arithmetic on", other)),
        }
    }

    fn as_bits(&mut self, operand: Expr) -> Outcome<i64> {
        match operand.eval(self)? {
            Value::Number(number) => number
                .integer()
                .ok_or_else(|| operand.node().error("number has no integer representation")),
            other => Err(misuse(operand, "perform bitwise operation on", other)),
        }
    }

    fn as_text(&mut self, operand: Expr) -> Outcome<Vec<u8>> {
        match operand.eval(self)? {
            other @ (Value::Nil | Value::Boolean(_)) => Err(misuse(operand, "concatenate", other)),
            value => Ok(self.text(value).into()),
        }
    }
}

impl TypedActions<'_> for Ember {
    type Value = Value;
    type Error = String;

    fn program(&mut self, program: views::Program) -> Outcome {
        let values = program.node().eval_children(&mut self.typed())?;
        let mut line =
            Vec::from_iter(values.into_iter().map(|value| self.text(value))).join(&b'\t');
        line.push(b'\n');
        self.store(&line)
    }

    fn nil(&mut self, _: views::Nil) -> Outcome {
        Ok(Value::Nil)
    }

    fn boolean(&mut self, boolean: views::Boolean) -> Outcome {
        Ok(Value::Boolean(boolean.text() == "true"))
    }

    fn number_token(&mut self, numeral: views::NumberToken) -> Outcome {
        Number::read(numeral.text())
            .map(Value::Number)
            .ok_or_else(|| numeral.node().error("malformed number"))
    }

    fn string_token(&mut self, string: views::StringToken) -> Outcome {
        let at = |offset| string.span().start + offset as u32;
        self.store(&literal::decode(string.text()).map_err(|escape| {
            string
                .node()
                .error("invalid escape sequence")
                .at(Span::new(at(escape.start), at(escape.end)))
        })?)
    }

    fn unary(&mut self, unary: views::Unary) -> Outcome {
        let operand = unary.expr();
        Ok(match unary.op().text() {
            "not" => Value::Boolean(!operand.eval(self)?.is_true()),
            "-" => Value::Number(self.as_number(operand)?.negate()),
            "~" => Value::Number(Number::Integer(!self.as_bits(operand)?)),
            _ => match operand.eval(self)? {
                Value::String(start, end) => Value::Number(Number::Integer((end - start).into())),
                other => return Err(misuse(operand, "get length of", other)),
            },
        })
    }

    fn arithmetic(&mut self, node: views::Arithmetic) -> Outcome {
        let (left, right) = (self.as_number(node.left())?, self.as_number(node.right())?);
        let result = left.apply(node.op().text(), right).map(Value::Number);
        result.ok_or_else(|| node.right().node().error("attempt to divide an integer by zero"))
    }

    fn bitwise(&mut self, node: views::Bitwise) -> Outcome {
        let (left, right) = (self.as_bits(node.left())?, self.as_bits(node.right())?);
        let shift_left = |by: i64| match by {
            0..64 => left << by,
            -63..0 => (left as u64 >> -by) as i64,
            _ => 0,
        };
        Ok(Value::Number(Number::Integer(match node.op().text() {
            "&" => left & right,
            "|" => left | right,
            "~" => left ^ right,
            "<<" => shift_left(right),
            _ => shift_left(right.saturating_neg()),
        })))
    }

    fn concatenation(&mut self, node: views::Concatenation) -> Outcome {
        let joined = [self.as_text(node.left())?, self.as_text(node.right())?].concat();
        self.store(&joined)
    }

    fn comparison(&mut self, node: views::Comparison) -> Outcome {
        let (left, right) = (node.left().eval(self)?, node.right().eval(self)?);
        let (operator, types) = (node.op().text(), (left.type_name(), right.type_name()));
        let order = match (left, right) {
            (Value::Number(left), Value::Number(right)) => left.compare(right),
            (Value::String(..), Value::String(..)) => Some(self.text(left).cmp(&self.text(right))),
            _ if matches!(operator, "==" | "~=") => {
                (types.0 == types.1 && left.is_true() == right.is_true()).then_some(Equal)
            }
            _ => Err(format!("attempt to compare {} with {}", types.0, types.1))?,
        };
        Ok(Value::Boolean(matches!(
            (operator, order),
            ("<" | "<=" | "~=", Some(Less))
                | (">" | ">=" | "~=", Some(Greater))
                | ("==" | "<=" | ">=", Some(Equal))
                | ("~=", None)
        )))
    }

    /// Handlers are lazy, so the right operand runs only if it is needed.
    fn logic(&mut self, node: views::Logic) -> Outcome {
        let left = node.left().eval(self)?;
        if left.is_true() == (node.op().text() == "or") {
            Ok(left)
        } else {
            node.right().eval(self)
        }
    }
}
