//! An assembler with no code that walks a tree: serde fills the types of [`syntax`], and a
//! resolver turns their names into addresses.
//!
//! ```
//! use example_assembler::syntax::Instruction::{Add, Branch};
//! use example_assembler::{assemble, assembler};
//!
//! let source = "module demo version 1  fn @main() { repeat 2 { add } @end: branch @end }";
//! let program = assemble(&assembler::PARSER, source)?;
//! assert_eq!(program.code, [Add, Add, Branch(2)]);
//! # Ok::<(), example_assembler::Error>(())
//! ```

pub mod syntax;

use ichor_runtime::{Excerpt, Options, Parser, Report, Span};
use std::collections::HashMap;
use syntax::{Function, Instruction, Module, Name, Statement};

ichor_runtime::include_parser!(pub assembler);

/// The size of the address space.
const MAX_INSTRUCTIONS: usize = 1 << 16;

/// What is wrong, and where.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The text at fault.
    pub span: Span,
}

impl Error {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), span }
    }

    /// The error with its snippet of `source`.
    pub fn report(&self, source: &str) -> Report {
        Report::error(self).label(Excerpt::new(source, self.span), "")
    }
}

/// An assembled module.
#[derive(Debug, Default, PartialEq)]
pub struct Program<'s> {
    /// The code of all functions.
    pub code: Vec<Instruction<usize>>,
    /// The address of each function.
    pub functions: HashMap<&'s str, usize>,
}

/// Reads a module. `parser` is of `assembler.aether`, on either backend.
pub fn read<'s>(parser: &Parser, source: &'s str) -> Result<Module<'s>, Error> {
    // The resolver recurses into `repeat`, so the parser keeps nesting modest.
    let mut setup = parser.setup().options(Options::new().with_max_depth(100));
    let tree = setup.parse(source).map_err(|error| Error::new(error.span(), error.message()))?;
    tree.deserialize().map_err(|error| Error::new(error.span(), error.message()))
}

/// Reads a module, expands its repeats and resolves its names.
pub fn assemble<'s>(parser: &Parser, source: &'s str) -> Result<Program<'s>, Error> {
    let mut program = Program::default();
    for function in read(parser, source)?.functions {
        define(&mut program.functions, function.name, program.code.len())?;
        let mut layout = Layout { start: program.code.len(), ..Layout::default() };
        layout.place(&function.body, false)?;
        layout.has_room(0, function.name.span)?;
        for &instruction in &layout.code {
            program.code.push(layout.resolve(instruction, &function)?);
        }
    }
    Ok(program)
}

/// One function's code, flat but still with names.
#[derive(Default)]
struct Layout<'s> {
    start: usize,
    code: Vec<Instruction<Name<'s>>>,
    labels: HashMap<&'s str, usize>,
}

impl<'s> Layout<'s> {
    fn place(&mut self, statements: &[Statement<'s>], is_repeated: bool) -> Result<(), Error> {
        for statement in statements {
            match statement {
                Statement::Plain(instruction) => self.code.push(*instruction),
                Statement::Label(name) if is_repeated => {
                    return Err(Error::new(name.span, "a label cannot be repeated"));
                }
                Statement::Label(name) => {
                    define(&mut self.labels, *name, self.start + self.code.len())?
                }
                Statement::Repeat { count, body } => {
                    let before = self.code.len();
                    self.place(body, true)?;
                    let once = self.code.split_off(before);
                    self.has_room(once.len().saturating_mul(count.value), count.span)?;
                    self.code.extend(once.repeat(count.value));
                }
            }
        }
        Ok(())
    }

    fn has_room(&self, more: usize, span: Span) -> Result<(), Error> {
        if more.saturating_add(self.start + self.code.len()) > MAX_INSTRUCTIONS {
            return Err(Error::new(
                span,
                format!("the code is past {MAX_INSTRUCTIONS} instructions"),
            ));
        }
        Ok(())
    }

    fn resolve(
        &self,
        instruction: Instruction<Name>,
        function: &Function,
    ) -> Result<Instruction<usize>, Error> {
        use Instruction::{Add, Branch, Device, Load, Push, Return};
        let unknown =
            |what, name: Name| Error::new(name.span, format!("unknown {what} `{}`", name.value));
        Ok(match instruction {
            Branch(name) => {
                Branch(*self.labels.get(name.value).ok_or_else(|| unknown("label", name))?)
            }
            Load(name) => {
                let index = function.parameters.iter().position(|own| own.name == name.value);
                Load(index.ok_or_else(|| unknown("parameter", name))?)
            }
            Push(number) => Push(number),
            Device(command) => Device(command),
            Add => Add,
            Return => Return,
        })
    }
}

fn define<'s>(
    names: &mut HashMap<&'s str, usize>,
    name: Name<'s>,
    address: usize,
) -> Result<(), Error> {
    match names.insert(name.value, address) {
        Some(_) => Err(Error::new(name.span, format!("`@{}` is defined twice", name.value))),
        None => Ok(()),
    }
}
