//! Lays out an Aether file.
//!
//! It works on tokens and copies each one as it is, so it cannot change what a string or a class
//! means. Of the old layout, only comments and the blank lines between items have any effect.

mod pieces;
mod printer;
#[cfg(test)]
mod tests;

use crate::front::aether;
use crate::grammar::with_stack;
use crate::{Diagnostics, Error};
use ichor_ir::{Code, Limits, Sources};
use std::sync::Arc;

/// The Aether file `text` in the one layout, with the line ends that its first line has.
///
/// ```
/// let text = "@grammar \"g\" @root sum\nsum:=N(\"+\" N)* ; at least one\nN:=DIGIT +";
/// assert_eq!(
///     ichor::workbench::format("g.aether", text)?,
///     "@grammar \"g\"\n@root sum\n\nsum := N (\"+\" N)* ; at least one\nN   := DIGIT+\n",
/// );
/// # Ok::<(), ichor::Error>(())
/// ```
///
/// # Errors
/// If the text has a syntax error. `name` stands for its path in the report.
pub fn format(name: &str, text: &str) -> Result<String, Error> {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    let (text, limits) = (&sources.file(file).text, Limits::default());
    let laid_out = with_stack(&limits, || {
        let (_, mut problems) = aether::read_partial(text, file, &limits);
        problems.retain(|problem| problem.is_error() && problem.code != Code::MissingPragma);
        if problems.is_empty() { Ok(printer::print(&pieces::items(text))) } else { Err(problems) }
    });
    let after_first_line = text.trim_start_matches(|it| it != '\r' && it != '\n');
    let line_end = ["\r\n", "\r"].into_iter().find(|&end| after_first_line.starts_with(end));
    match laid_out {
        Ok(text) => Ok(text.replace('\n', line_end.unwrap_or("\n"))),
        Err(problems) => Err(Error::Grammar(Diagnostics::new(Arc::new(sources), problems))),
    }
}
