//! `ichor sample`.

use crate::destination::Overwrite;
use crate::load::GrammarOptions;
use crate::output::{self, Status};
use anyhow::bail;
use ichor::workbench::Sampler;
use ichor_runtime::{Quoted, visible};
use std::path::PathBuf;

/// Print random sentences that a grammar accepts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ichor sample calculator.aether -n 100 --seed 1
  ichor sample lua.aether -n 1000 --max-bytes 2000 -o corpus/")]
pub struct Args {
    /// The grammar file
    grammar: PathBuf,
    /// How many sentences
    #[arg(short = 'n', long, default_value_t = 10)]
    count: usize,
    /// The same seed gives the same sentences
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The longest sentence
    #[arg(long, value_name = "BYTES", default_value_t = 200)]
    max_bytes: usize,
    /// How to print each sentence
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write each sentence to a numbered file in this folder
    #[arg(short, long, value_name = "FOLDER", conflicts_with = "format")]
    output: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// List the alternatives that no sentence reached
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    options: GrammarOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// As it is, and then a newline
    Text,
    /// As a JSON string, on one line
    Json,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let grammar = args.options.load(&args.grammar)?;
    let mut sampler = Sampler::new(&grammar, args.seed, args.max_bytes)?;
    crate::load::require_lexer(&grammar)?;
    if let Some(error) = sampler.obstacle() {
        bail!("{}", error.message());
    }
    let mut kept = Vec::new();
    for _ in 0..args.count {
        let Some(sentence) = sampler.next() else {
            output::report(grammar.check()?.reports());
            let form = if grammar.ir().bytes.is_some() {
                " in UTF-8, which a sample must be,"
            } else {
                ""
            };
            bail!(
                "found no sentence{form} of at most {} bytes; `--max-bytes` allows more",
                args.max_bytes
            );
        };
        match (&args.output, args.format) {
            (Some(_), _) => kept.push(sentence),
            (None, Format::Json) => output::print(&format!("{}\n", Quoted(&sentence)))?,
            (None, Format::Text) => output::print(&(sentence + "\n"))?,
        }
        if output::is_closed() {
            return Ok(Status::Success);
        }
    }
    if let Some(folder) = &args.output {
        args.overwrite.write_samples(&grammar, folder, &kept)?;
        let files = folder.read_dir().into_iter().flatten().flatten();
        let samples = files.filter(|it| it.file_name().to_string_lossy().starts_with("sample-"));
        if let count @ 1.. = samples.count().saturating_sub(kept.len()) {
            let earlier = output::counted(count, "earlier sample");
            output::remark(&visible(&format!("{} also holds {earlier}", folder.display())));
        }
    }
    output::remark(&crate::coverage::summary(&grammar, sampler.coverage(), args.coverage));
    Ok(Status::Success)
}
