//! Usage: `javascript-trees script|module FILE…`
//!
//! Prints each file's tree on a line. A file with a syntax error gets an empty line.

use example_javascript::javascript;
use std::error::Error;
use std::io::{self, BufWriter, Write};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let goal = arguments.next().ok_or("usage: javascript-trees script|module FILE…")?;
    let mut setup = javascript::PARSER.setup().root(&goal)?;
    let mut output = BufWriter::new(io::stdout().lock());
    for path in arguments {
        match setup.parse(&std::fs::read_to_string(&path)?) {
            Ok(tree) => write!(output, "{tree}")?,
            Err(error) => eprintln!("{path}: {error}"),
        }
        writeln!(output)?;
    }
    Ok(output.flush()?)
}
