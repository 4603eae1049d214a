//! The files that `-o` names. Without `--force`, only what Ichor wrote is replaced.
//!
//! A generated module says so in its first line. A converted grammar or a diagram may well be
//! edited afterwards, so it ends in a seal: a comment with a checksum of the rest. A sample has no
//! room for a comment, and carries its checksum in the fraction of a second of its file's time.

use anyhow::{Context, bail};
use ichor::Grammar;
use ichor::files::{self, Draft};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const SEAL: &str = "Written by Ichor; checksum ";

/// The option of every command that has `-o`.
#[derive(clap::Args)]
pub struct Overwrite {
    /// Let `-o` replace a file that Ichor did not write, or that has been edited since
    #[arg(long, requires = "output")]
    force: bool,
}

/// The language of an output, which decides how it is marked as Ichor's.
#[derive(Clone, Copy)]
pub enum Language {
    Rust,
    Aether,
    /// HTML or SVG.
    Markup,
}

impl Language {
    fn sealed(self, text: &str) -> String {
        let (open, close) = match self {
            Self::Rust => return text.into(),
            Self::Aether => ("\n; ", ""),
            Self::Markup => ("<!-- ", " -->"),
        };
        // A checkout may turn line ends into CRLF.
        let sum = checksum(text.trim_end().replace("\r\n", "\n").as_bytes());
        format!("{}\n{open}{SEAL}{sum:08x}{close}\n", text.trim_end())
    }

    /// Whether Ichor wrote `text` in this language.
    fn is_own(self, text: &str) -> bool {
        match (self, text.replace("\r\n", "\n").trim_end()) {
            (Self::Rust, text) => files::is_generated(text),
            (_, text) => (text.rsplit_once('\n'))
                .is_some_and(|(body, _)| self.sealed(body).trim_end() == text),
        }
    }
}

impl Overwrite {
    /// Writes what has been made from `grammar`.
    pub fn write(
        &self,
        grammar: &Grammar,
        path: &Path,
        language: Language,
        text: &str,
    ) -> anyhow::Result<()> {
        self.permit(grammar, path, || {
            files::read_text(path).is_ok_and(|old| old == text || language.is_own(&old))
        })?;
        Ok(files::write_text(path, &language.sealed(text))?)
    }

    /// Writes each sentence to a numbered file in `folder`: all of them, or none.
    pub fn write_samples(
        &self,
        grammar: &Grammar,
        folder: &Path,
        sentences: &[String],
    ) -> anyhow::Result<()> {
        let width = sentences.len().to_string().len();
        let path = |number: usize| folder.join(format!("sample-{number:0width$}.txt"));
        let samples: Vec<(PathBuf, &String)> = (1..).map(path).zip(sentences).collect();
        for (path, sentence) in &samples {
            self.permit(grammar, path, || {
                fs::read(path).is_ok_and(|old| old == sentence.as_bytes() || is_stamped(path, &old))
            })?;
        }
        let new_folders: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
        let write = || {
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            let drafts =
                samples.iter().map(|(path, text)| Draft::new(path, text.as_bytes().into()));
            for (draft, (path, text)) in
                drafts.collect::<Result<Vec<_>, _>>()?.into_iter().zip(&samples)
            {
                draft.commit()?;
                stamp(path, text.as_bytes());
            }
            Ok(())
        };
        write().inspect_err(|_| new_folders.iter().for_each(|it| drop(fs::remove_dir(it))))
    }

    fn permit(
        &self,
        grammar: &Grammar,
        path: &Path,
        is_own: impl FnOnce() -> bool,
    ) -> anyhow::Result<()> {
        if path == Path::new("-") {
            bail!("`-o` names a file; leave it out to print to standard output");
        }
        grammar.refuse_as_output(path)?;
        if !self.force && files::has_contents(path) && !is_own() {
            bail!(
                "{} was not written by Ichor, or has been edited since; `--force` replaces it",
                path.display()
            );
        }
        Ok(())
    }
}

/// FNV-1a, which unlike the standard library's hash is the same in every release.
fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The fraction of a second that stands for `bytes`, in the steps of 100 ns that NTFS keeps.
fn fraction(bytes: &[u8]) -> Duration {
    Duration::new(0, (1 + checksum(bytes) % 9_999_999) * 100)
}

/// Dates a sample to the latest moment that has its fraction. Where the file system cannot keep
/// that, the sample only counts as somebody else's.
fn stamp(path: &Path, bytes: &[u8]) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let seconds = Duration::from_secs(now.saturating_sub(fraction(bytes)).as_secs());
    if path.is_file()
        && let Ok(file) = File::options().write(true).open(path)
    {
        let _ = file.set_modified(SystemTime::UNIX_EPOCH + seconds + fraction(bytes));
    }
}

fn is_stamped(path: &Path, bytes: &[u8]) -> bool {
    let modified = path.metadata().and_then(|it| it.modified()).ok();
    let time = modified.and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    time.is_some_and(|time| time.subsec_nanos() == fraction(bytes).subsec_nanos())
}
