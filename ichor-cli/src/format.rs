//! `ichor fmt`.

use crate::input;
use crate::output::{self, Status};
use anyhow::bail;
use ichor::{Style, files, importers, workbench};
use ichor_runtime::visible;
use std::path::{Path, PathBuf};

/// Lay out Aether files in the one standard way
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor fmt src/*.aether
  ichor fmt --check src/*.aether
  ichor fmt < draft.aether

A file with a syntax error is reported and left as it is.")]
pub struct Args {
    /// The files to rewrite; `-` is standard input, whose result is printed
    #[arg(value_name = "GRAMMAR", default_value = input::STANDARD)]
    grammars: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if a file is not laid out
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let statuses = args.grammars.iter().map(|path| Status::of(format(path, args.check)));
    Ok(statuses.max().unwrap_or_default())
}

fn format(path: &Path, check: bool) -> anyhow::Result<Status> {
    let (name, old) = (input::name(path), input::read(path)?);
    let declared = importers::style_line(&old).and_then(|(style, _)| Style::from_name(style));
    let style = declared.or(Style::from_file_name(&name).map(|(style, _)| style));
    if let Some(style) = style.filter(|&style| style != Style::Aether) {
        bail!(
            "{} is in the notation `{}`, and `fmt` lays out only Aether",
            visible(&name),
            style.name()
        );
    }
    let new = workbench::format(&name, &old)?;
    match first_difference(&old, &new) {
        Some(line) if check => {
            output::remark(&format!("{}:{line}: not formatted; run `ichor fmt`", visible(&name)));
            return Ok(Status::Rejected);
        }
        _ if path == input::STANDARD && !check => output::print(&new)?,
        Some(_) => files::rewrite_text(path, &new)?,
        None => {}
    }
    Ok(Status::Success)
}

/// The number of the first line that differs in more than its kind of line end.
fn first_difference(old: &str, new: &str) -> Option<usize> {
    let [old, new] = [old, new].map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
    let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    (old != new).then(|| 1 + pairs.take_while(|(old, new)| old == new).count())
}
