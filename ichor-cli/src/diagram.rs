//! `ichor diagram`.

use crate::destination::{Language, Overwrite};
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
    overwrite: Overwrite,
    #[command(flatten)]
    options: GrammarOptions,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load(&args.grammar)?;
    let Some(path) = &args.output else {
        return output::print(&diagram_page(&grammar)?).map(|()| Status::Success);
    };
    let extension = path.extension().map(|it| it.to_string_lossy().to_ascii_lowercase());
    let picture = match extension.as_deref() {
        Some("svg") => diagram_svg(&grammar)?,
        Some("html" | "htm") | None => diagram_page(&grammar)?,
        Some(other) => anyhow::bail!("cannot draw a `.{other}` file; write `.html` or `.svg`"),
    };
    args.overwrite.write(&grammar, path, Language::Markup, &picture)?;
    Ok(Status::Success)
}
