//! `cargo xtask gen`. A workspace of your own needs no more than this file.

/// Each grammar whose parser is checked in, and the file of that parser.
const PARSERS: &[(&str, &str)] =
    &[("examples/prolog/src/prolog.aether", "examples/prolog/src/parser.rs")];

/// Write the parsers that are checked in
#[derive(clap::Args)]
pub struct Args {
    /// Write nothing, and fail if one is stale
    #[arg(long)]
    pub check: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    for (grammar, parser) in PARSERS {
        let grammar = ichor::Grammar::load(crate::root().join(grammar))?;
        match args.check {
            true => grammar.check_rust(crate::root().join(parser))?,
            false => grammar.write_rust(crate::root().join(parser))?,
        }
    }
    Ok(())
}
