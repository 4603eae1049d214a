//! Prints a line for each Python file: the class and span of each statement and expression, as in
//! `Assign:0:5 Name:0:1 Constant:4:5`, or `error: ` and the first syntax error.

use example_python::{ast_class, python};
use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    for path in std::env::args_os().skip(1) {
        match python::parse(&std::fs::read_to_string(path)?) {
            Ok(tree) => {
                for node in tree.root().descendants() {
                    if let Some(class) = ast_class(node) {
                        write!(output, "{class}:{}:{} ", node.span().start, node.span().end)?;
                    }
                }
                writeln!(output)?;
            }
            Err(error) => writeln!(output, "error: {}", error.message().escape_debug())?,
        }
    }
    output.flush()
}
