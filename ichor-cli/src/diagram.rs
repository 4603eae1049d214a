//! `ichor diagram`.

use crate::load::GrammarOptions;
use crate::output::{self, Status};
use ichor::workbench::{diagram_page, diagram_svg};
use std::path::PathBuf;

/// Draw a grammar as a page of railroad diagrams
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor diagram calculator.aether -o calculator.html
  ichor diagram json.aether --root member -o member.svg")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// The file to write, in place of standard output; an `.svg` file gets only the root
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load(&args.grammar)?;
    grammar.check_names()?;
    match &args.output {
        Some(path) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg")) => {
            grammar.write(path, &diagram_svg(&grammar))?;
        }
        Some(path) => grammar.write(path, &diagram_page(&grammar))?,
        None => output::print(&diagram_page(&grammar))?,
    }
    Ok(Status::Success)
}
