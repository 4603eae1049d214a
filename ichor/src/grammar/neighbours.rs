//! Finds and reads the files that a grammar names, as far as the program allows.

use crate::{Error, files};
use ichor_ir::{Code, Diagnostic, FileId, Limits, Sources, Span};
use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

const MOST_FILES: usize = 1000;

/// Which files a grammar may name.
#[derive(Clone, Debug, Default)]
pub(super) struct Access {
    pub disk: Disk,
    /// Each path with its text, which counts in place of any file there.
    pub texts: Vec<(PathBuf, String)>,
}

/// How much of the file system a grammar may read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Disk {
    #[default]
    Nothing,
    Folder(PathBuf),
    Anywhere,
}

/// The files of one grammar, as they are found.
pub(super) struct Neighbours<'a> {
    access: &'a Access,
    limits: &'a Limits,
    /// By [`identity`].
    known: HashMap<PathBuf, FileId>,
    /// The path from which the main file's names start, which a text may not have as its own.
    main: PathBuf,
}

impl<'a> Neighbours<'a> {
    pub fn new(access: &'a Access, limits: &'a Limits, sources: &Sources, main: PathBuf) -> Self {
        let others = sources.iter().skip(1).map(|(id, file)| (identity(file.path.as_ref()), id));
        let known = others.chain([(identity(&main), FileId::MAIN)]).collect();
        Self { access, limits, known, main }
    }

    /// The file at `relative`, which is written at `span` and starts from the folder of that file.
    /// It is added to `sources` the first time that it is asked for.
    pub fn read(
        &mut self,
        sources: &mut Sources,
        relative: &str,
        span: Span,
    ) -> Result<FileId, Box<Diagnostic>> {
        let refuse = |reason: &str, help: &str| {
            let message = format!("cannot read {}: {reason}", ichor_runtime::Quoted(relative));
            Box::new(Diagnostic::error(Code::Import, span, message, help))
        };
        let from =
            if span.file.is_main() { &self.main } else { Path::new(&sources.file(span.file).path) };
        let path = normalized(&from.parent().unwrap_or(from).join(relative));
        let identity = identity(&path);
        let given = self.access.texts.iter().find(|(name, _)| self::identity(name) == identity);
        let is_allowed = match &self.access.disk {
            Disk::Nothing => false,
            Disk::Folder(folder) => identity.starts_with(self::identity(folder)) && path.exists(),
            Disk::Anywhere => true,
        };
        if let Some(&id) = self.known.get(&identity) {
            return Ok(id);
        }
        let text = match given {
            Some((_, text)) => text.clone(),
            None if self.access.disk == Disk::Nothing => {
                let help = "the program names a folder for them with `Loader::imports_from`";
                return Err(refuse("this grammar was loaded without access to other files", help));
            }
            // One answer for both, so that a grammar cannot learn what lies outside the folder.
            None if !is_allowed => {
                let help =
                    "the path starts at this file's folder, and must stay in the allowed one";
                return Err(refuse("the folder for imports holds no such file", help));
            }
            None => self.text_of(&path).map_err(|reason| {
                let help = format!(
                    "the path starts at this file's folder, so it means {}",
                    path.display()
                );
                refuse(&reason, &help)
            })?,
        };
        let bytes = text.len() + sources.iter().map(|(_, file)| file.text.len()).sum::<usize>();
        let excess = match self.limits.grammar_bytes {
            _ if self.known.len() >= MOST_FILES => format!("{MOST_FILES} files"),
            most if bytes > most => format!("the {most} bytes of `Limits::grammar_bytes`"),
            _ => {
                let id = sources.add(path.to_string_lossy(), &text);
                self.known.insert(identity, id);
                return Ok(id);
            }
        };
        let message = format!("with this file, the grammar has more than {excess}");
        Err(Diagnostic::error(Code::Limit, span, message, "split it into smaller grammars").into())
    }

    fn text_of(&self, path: &Path) -> Result<String, String> {
        // A pipe or a device might never answer.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err("it is not a file".into());
        }
        read_grammar_file(path, self.limits).map_err(|error| match error {
            Error::Read { source, .. } => source.to_string(),
            other => other.to_string(),
        })
    }
}

pub(super) fn read_grammar_file(path: &Path, limits: &Limits) -> Result<String, Error> {
    // Enough to be past the limit even if it is UTF-16, and no more: the file may be endless.
    files::read_at_most(path, (limits.grammar_bytes as u64).saturating_mul(2).saturating_add(4))
}

#[cfg(feature = "workbench")]
impl super::Loader {
    /// The one of `sources` that `path` leads to.
    pub(crate) fn file_at(sources: &Sources, path: &Path) -> Option<FileId> {
        let wanted = identity(&normalized(path));
        sources.iter().find(|(_, file)| identity(file.path.as_ref()) == wanted).map(|(id, _)| id)
    }
}

/// One spelling for all the paths to a file, whether or not that exists.
fn identity(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    fs::canonicalize(&path)
        .unwrap_or_else(|_| normalized(&std::path::absolute(&path).unwrap_or(path)))
}

/// `path` with each `..` taken out against the name before it, as in a URL.
fn normalized(path: &Path) -> PathBuf {
    let mut kept = Vec::new();
    for component in path.components() {
        match (component, kept.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = kept.pop(),
            _ => kept.push(component),
        }
    }
    kept.into_iter().collect()
}
