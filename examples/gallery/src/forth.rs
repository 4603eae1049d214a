//! Forth. A sequence run evaluates form after form, and a definition keeps its node for later.

use crate::grammars::forth::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::{DetachedNode, Parser};

/// A Forth machine.
#[derive(Debug, Default, PartialEq)]
pub struct Forth {
    /// The data stack, its top last.
    pub stack: Vec<i64>,
    /// What `.` has printed.
    pub output: String,
    dictionary: Vec<(String, DetachedNode)>,
    /// The definition that is running. It sees only those before it, as if it had been compiled.
    running: Option<usize>,
    index: Option<i64>,
}

impl Forth {
    /// Runs `source`. Its definitions stay for the next run.
    pub fn run(&mut self, parser: &Parser, source: &str) -> Result<(), Error> {
        (self.running, self.index) = (None, None);
        parser.run_sequence(source, &mut self.typed()).map(drop)
    }

    fn pop(&mut self) -> Result<i64, String> {
        self.stack.pop().ok_or_else(|| "the stack is empty".into())
    }

    fn replace_two<const N: usize>(&mut self, by: fn(i64, i64) -> [i64; N]) -> Result<(), String> {
        let (top, under) = (self.pop()?, self.pop()?);
        self.stack.extend(by(under, top));
        Ok(())
    }

    fn built_in(&mut self, word: &str) -> Result<(), String> {
        match word {
            "+" => self.replace_two(|a, b| [a.wrapping_add(b)]),
            "-" => self.replace_two(|a, b| [a.wrapping_sub(b)]),
            "*" => self.replace_two(|a, b| [a.wrapping_mul(b)]),
            "=" => self.replace_two(|a, b| [-i64::from(a == b)]),
            "<" => self.replace_two(|a, b| [-i64::from(a < b)]),
            "swap" => self.replace_two(|a, b| [b, a]),
            "over" => self.replace_two(|a, b| [a, b, a]),
            "dup" => self.pop().map(|top| self.stack.extend([top, top])),
            "drop" => self.pop().map(drop),
            "." => self.pop().map(|top| self.output += &format!("{top} ")),
            "i" => {
                self.index.map(|index| self.stack.push(index)).ok_or("no loop is running".into())
            }
            _ => Err("this word is not defined".into()),
        }
    }
}

impl TypedActions<'_> for Forth {
    type Value = ();
    type Error = String;

    fn definition(&mut self, definition: views::Definition) -> Outcome {
        self.dictionary
            .push((definition.word().text().to_lowercase(), definition.block().node().detach()));
        Ok(())
    }

    fn block(&mut self, block: views::Block) -> Outcome {
        block.step().try_for_each(|step| step.eval(self))
    }

    fn number(&mut self, number: views::Number) -> Outcome {
        number.node().parse_text().map(|number| self.stack.push(number))
    }

    fn call(&mut self, call: views::Call) -> Outcome {
        let word = call.text().to_lowercase();
        let visible = &self.dictionary[..self.running.unwrap_or(self.dictionary.len())];
        let Some(entry) = visible.iter().rposition(|(name, _)| *name == word) else {
            return Ok(self.built_in(&word)?);
        };
        let (body, caller) = (self.dictionary[entry].1.clone(), self.running.replace(entry));
        body.node().eval(&mut self.typed())?;
        self.running = caller;
        Ok(())
    }

    fn conditional(&mut self, node: views::Conditional) -> Outcome {
        let chosen = if self.pop()? == 0 { node.otherwise() } else { Some(node.block()) };
        chosen.map_or(Ok(()), |block| block.eval(self))
    }

    fn counted_loop(&mut self, node: views::CountedLoop) -> Outcome {
        let outer = self.index;
        for index in self.pop()?..self.pop()? {
            self.index = Some(index);
            node.block().eval(self)?;
        }
        self.index = outer;
        Ok(())
    }
}
