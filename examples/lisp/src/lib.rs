//! A Lisp that evaluates the tree itself.
//!
//! Handlers get their captures unevaluated, so `if` and `quote` need no trick. A closure keeps a
//! detached node, and `let` and `and` are macros in `prelude.lisp`, which a sequence run loads.
//! What a macro gives is built into a tree, and evaluated like any other.
//!
//! ```
//! use example_lisp::{Lisp, Value, lisp};
//!
//! let mut machine = Lisp::new(&lisp::PARSER)?;
//! assert_eq!(machine.run("(let ((x 6)) (* x 7))")?, [Value::Number(42)]);
//! # Ok::<(), ichor_runtime::RunError<String>>(())
//! ```

mod value;

pub use value::{Closure, Value};

use ichor_runtime::{ActionError, Parser, RunError};
use lisp::TypedActions;
use lisp::views::{Form, List, Number, Quoted, Symbol};
use std::collections::HashMap;
use std::mem;
use std::rc::Rc;
use value::{Locals, PRIMITIVES, primitive};

ichor_runtime::include_parser!(pub lisp);

type Outcome = Result<Value, ActionError<String>>;

/// The interpreter.
pub struct Lisp<'p> {
    parser: &'p Parser,
    globals: HashMap<Rc<str>, Value>,
    locals: Locals,
    /// Whether forms evaluate to themselves, as data.
    quoting: bool,
}

impl<'p> Lisp<'p> {
    /// An interpreter that has run the prelude. `parser` is of `lisp.aether`, on either backend.
    pub fn new(parser: &'p Parser) -> Result<Self, RunError<String>> {
        let globals = PRIMITIVES.map(|name| (name.into(), Value::Primitive(name))).into();
        let mut lisp = Self { parser, globals, locals: Locals::new(), quoting: false };
        lisp.run(include_str!("prelude.lisp"))?;
        Ok(lisp)
    }

    /// The value of each form of `source`.
    pub fn run(&mut self, source: &str) -> Result<Vec<Value>, RunError<String>> {
        self.parser.run_sequence(source, &mut self.typed())
    }

    fn quote(&mut self, form: Form) -> Outcome {
        let outer = mem::replace(&mut self.quoting, true);
        let data = form.eval(self);
        self.quoting = outer;
        data
    }

    fn close(&self, parameters: Form, body: Form) -> Rc<Closure> {
        let (parameters, body) = (parameters.node().detach(), body.node().detach());
        Rc::new(Closure { parameters, body, locals: self.locals.clone() })
    }

    fn call(&mut self, closure: &Closure, arguments: Vec<Value>) -> Outcome {
        let mut locals = closure.locals.clone();
        let parameters = closure.parameters.node();
        if parameters.view::<Symbol>().is_ok() {
            locals.push((parameters.text().into(), Value::list(arguments)?));
        } else if parameters.children().count() == arguments.len() {
            locals.extend(parameters.children().map(|name| name.text().into()).zip(arguments));
        } else {
            Err(format!("expected {}, found {}", parameters.text(), Value::list(arguments)?))?;
        }
        let outer = mem::replace(&mut self.locals, locals);
        let value = closure.body.node().eval(&mut self.typed());
        self.locals = outer;
        value
    }

    fn apply(&mut self, call: List, head: Form, operands: &[Form]) -> Outcome {
        let mut arguments = Vec::new();
        let callee = head.eval(self)?;
        for &operand in operands {
            let is_macro = matches!(callee, Value::Macro(_));
            arguments.push(if is_macro { self.quote(operand)? } else { operand.eval(self)? });
        }
        match callee {
            Value::Primitive(name) => Ok(primitive(name, &arguments)?),
            Value::Function(closure) => self.call(&closure, arguments),
            Value::Macro(closure) => {
                let mut form = self.parser.builder();
                self.call(&closure, arguments)?.build(&mut form)?;
                let form = form.finish().map_err(|error| error.to_string())?;
                // The form stands nowhere in the source, so its errors are placed at the call.
                form.node()
                    .eval(&mut self.typed())
                    .map_err(|error| call.node().error(error.message()))
            }
            other => Err(head.node().error(format!("{other} is not a function"))),
        }
    }
}

impl TypedActions<'_> for Lisp<'_> {
    type Value = Value;
    type Error = String;

    /// Endless recursion ends here, as an error.
    const MAX_STACK: usize = 64 << 20;

    fn number(&mut self, number: Number) -> Outcome {
        number.node().parse_text().map(Value::Number)
    }

    fn symbol(&mut self, symbol: Symbol) -> Outcome {
        let name = symbol.text();
        if let Ok(boolean) = name.parse() {
            return Ok(Value::Boolean(boolean));
        }
        if self.quoting {
            return Ok(Value::Symbol(name.into()));
        }
        let local = self.locals.iter().rfind(|(own, _)| **own == *name).map(|(_, value)| value);
        Ok(local.or(self.globals.get(name)).cloned().ok_or(format!("`{name}` is not defined"))?)
    }

    fn quoted(&mut self, quoted: Quoted) -> Outcome {
        let data = self.quote(quoted.form())?;
        Ok(if self.quoting {
            Value::list(vec![Value::Symbol("quote".into()), data])?
        } else {
            data
        })
    }

    fn list(&mut self, list: List) -> Outcome {
        let forms: Vec<_> = list.form().collect();
        let Some((&head, operands)) = forms.split_first().filter(|_| !self.quoting) else {
            return Ok(Value::list(list.node().eval_children(&mut self.typed())?)?);
        };
        match (head.text(), operands) {
            ("quote", &[form]) => self.quote(form),
            ("if", &[test, then, otherwise]) => match test.eval(self)? {
                Value::Boolean(false) => otherwise.eval(self),
                _ => then.eval(self),
            },
            ("define", &[Form::Symbol(name), form]) => {
                let value = form.eval(self)?;
                self.globals.insert(name.text().into(), value);
                self.quote(Form::Symbol(name))
            }
            ("lambda", &[names, body]) if are_names(names) => {
                Ok(Value::Function(self.close(names, body)))
            }
            ("macro", &[names, body]) if are_names(names) => {
                Ok(Value::Macro(self.close(names, body)))
            }
            (name @ ("quote" | "if" | "define" | "lambda" | "macro"), _) => {
                Err(format!("this `{name}` is malformed").into())
            }
            _ => self.apply(list, head, operands),
        }
    }
}

/// Parameters are a list of names, or one name that takes all the arguments.
fn are_names(parameters: Form) -> bool {
    let is_name = |form| matches!(form, Form::Symbol(_));
    match parameters {
        Form::List(list) => list.form().all(is_name),
        other => is_name(other),
    }
}
