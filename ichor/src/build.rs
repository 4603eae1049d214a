//! Generates parsers from a build script, for `ichor_runtime::include_parser!`.

use crate::{Error, Loader, files};
use ichor_importers::antlr_header;
use ichor_ir::{FileId, Limits, Style};
use ichor_runtime::Report;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io, process};

/// Generates a parser for every grammar under `src/`, in any notation. Call it from `build.rs`.
///
/// `ichor_runtime::include_parser!(my_lang)` then declares the module of `my-lang.aether` or
/// `my_lang.abnf`, in whichever folder it is. A leex or flex file supplies the tokens of the yecc or yacc
/// file beside it. A file that another imports gets a parser only if it has a `@root` of its own and
/// is a sound grammar alone. A grammar's warnings become Cargo's, and its errors end the build.
///
/// ```no_run
/// ichor::build()
/// ```
pub fn build() {
    Build::default().run();
}

/// [`build`], with choices for some grammars, or with grammars from outside `src/`.
///
/// ```no_run
/// let loader = ichor::Grammar::loader().root("mailbox").with("src/rfc3986.abnf");
/// ichor::Build::default().grammar("src/mail.abnf", loader).run()
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Build {
    grammars: Vec<Job>,
}

/// One parser to generate.
#[derive(Clone, Debug)]
struct Job {
    path: PathBuf,
    loader: Loader,
    /// Its own file, those added to the loader, and those that it imports.
    files: Vec<PathBuf>,
    /// Whether it is a whole grammar, as far as reading it shows.
    has_own_root: bool,
    /// Whether it is a `lexer grammar` or another grammar imports it, and so it need not be sound alone.
    is_part: bool,
}

impl Job {
    fn new(path: PathBuf, loader: Loader) -> Self {
        let (loader, mut files) = (loader.trusting(), vec![path.clone()]);
        let loaded = loader.load(&path);
        let sources = match &loaded {
            Ok(grammar) => Some(grammar.sources()),
            Err(Error::Grammar(problems)) => Some(problems.sources()),
            Err(_) => None,
        };
        match sources {
            Some(sources) => {
                files.extend(sources.iter().skip(1).map(|it| PathBuf::from(&it.1.path)))
            }
            None => files.extend(loader.extra_files().map(Path::to_owned)),
        }
        let is_antlr_lexer = style(&path) == Some(Style::Antlr)
            && sources.is_some_and(|sources| {
                let text = &sources.file(FileId::MAIN).text;
                antlr_header(text, FileId::MAIN, &Limits::default()).is_some_and(|it| it.is_lexer)
            });
        // ANTLR has no way to say which rule is the root.
        let has_own_root = loaded.is_ok_and(|grammar| {
            grammar.ir().root.span.file.is_main() && grammar.ir().style != Style::Antlr
        });
        Self { path, loader, files, has_own_root, is_part: is_antlr_lexer }
    }

    fn reads(&self, path: &Path) -> bool {
        self.files.iter().any(|file| files::same(file, path))
    }

    /// Why it gets no parser, if it is only a part of other grammars.
    fn excuse(&self) -> Option<String> {
        let reason = match (self.is_part, self.has_own_root) {
            (false, _) => return None,
            (true, false) => "it has no root of its own".to_owned(),
            (true, true) => self.loader.load(&self.path).ok()?.check().err()?.to_string(),
        };
        Some(format!(
            "{} is only a part of another grammar, and has no parser:\n{reason}",
            self.path.display()
        ))
    }
}

impl Build {
    /// Reads one grammar with `loader`. The files that it adds get no parser of their own.
    pub fn grammar(mut self, path: impl Into<PathBuf>, loader: Loader) -> Self {
        self.grammars.push(Job { is_part: false, ..Job::new(path.into(), loader) });
        self
    }

    /// Generates the parsers, and removes any others, so call it once. On an error it prints that, and
    /// exits the build script.
    pub fn run(self) {
        if let Err(reports) = self.generate() {
            reports.iter().for_each(|report| eprintln!("{report}\n"));
            process::exit(1);
        }
    }

    fn generate(mut self) -> Result<(), Vec<Report>> {
        let outside = || vec![Report::error("`ichor::build()` only runs in a build script")];
        let folder = Path::new(&env::var_os("OUT_DIR").ok_or_else(outside)?).join("ichor");
        self.discover().map_err(|error| error.reports())?;
        let modules = self.modules()?;

        // Cargo runs the script after any edit under `src/`, and most of those change no grammar.
        let (stamp, stamp_file) = (self.stamp(), folder.join("stamp"));
        let old = fs::read_to_string(&stamp_file).unwrap_or_default();
        let warnings = match old.strip_prefix(&stamp) {
            Some(warnings) => warnings.into(),
            None => {
                let warnings = write_modules(&modules, &folder)?;
                files::write_text(&stamp_file, &(stamp + &warnings)).map_err(|e| e.reports())?;
                warnings
            }
        };
        warnings.lines().for_each(|line| println!("cargo::warning={line}"));
        Ok(())
    }

    /// Adds the grammars under `src/` that the script has not named.
    fn discover(&mut self) -> Result<(), Error> {
        let mut found = Vec::new();
        if Path::new("src").exists() {
            println!("cargo::rerun-if-changed=src");
            let entries = walkdir::WalkDir::new("src").follow_links(true).sort_by_file_name();
            // Editors leave hidden files and broken links beside the file that they have open.
            let shown =
                |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
            for entry in entries.into_iter().filter_entry(shown) {
                match entry {
                    Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
                    Err(error)
                        if error
                            .io_error()
                            .is_some_and(|e| e.kind() != io::ErrorKind::NotFound) =>
                    {
                        let path = error.path().unwrap_or("src".as_ref()).into();
                        return Err(Error::Read { path, source: error.into() });
                    }
                    _ => {}
                }
            }
        }
        let named =
            || self.grammars.iter().flat_map(|job| job.loader.extra_files().chain([&*job.path]));
        found.retain(|path| style(path).is_some() && !named().any(|own| files::same(own, path)));
        let (lexers, grammars): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|path| matches!(style(path), Some(Style::Leex | Style::Flex)));
        let job = |path: PathBuf| {
            let loader = match lexers_of(&path, &lexers)[..] {
                [] => Loader::default(),
                [only] => Loader::default().with(only),
                [one, other, ..] => {
                    let [path, one, other] = [&path, one, other].map(|it| it.display());
                    println!(
                        "cargo::warning={path} has no lexer, as {one} and {other} fit it equally: \
                         choose one with `ichor::Build::grammar`"
                    );
                    Loader::default()
                }
            };
            Job::new(path, loader)
        };
        let jobs: Vec<_> = grammars.into_iter().map(job).collect();
        let importers: Vec<_> = self.grammars.iter().chain(&jobs).cloned().collect();
        for job in jobs {
            // The files of a cycle stay, so that the cycle is reported.
            let is_imported =
                importers.iter().any(|it| it.reads(&job.path) && !job.reads(&it.path));
            self.grammars.push(Job { is_part: job.is_part || is_imported, ..job });
        }
        self.files().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
        Ok(())
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.grammars.iter().flat_map(|job| &job.files).map(PathBuf::as_path)
    }

    fn modules(&self) -> Result<BTreeMap<String, &Job>, Vec<Report>> {
        let mut modules = BTreeMap::<_, &Job>::new();
        let gives_way = |job: &Job, other: &Job| {
            job.is_part && other.reads(&job.path) || job.excuse().is_some()
        };
        // A file that gives way to its importer must not meet a third of its name first.
        let (parts, others): (Vec<_>, Vec<_>) = self.grammars.iter().partition(|it| it.is_part);
        for job in others.into_iter().chain(parts) {
            let name = module_name(&job.path);
            match modules.get(&name) {
                Some(other) if gives_way(job, other) => {}
                Some(other) if !gives_way(other, job) => {
                    let (one, other) = (job.path.display(), other.path.display());
                    let message = format!("{other} and {one} would both make the module `{name}`");
                    return Err(vec![Report::error(message).help("rename one of them")]);
                }
                _ => _ = modules.insert(name, job),
            }
        }
        Ok(modules)
    }

    /// A line that changes with the grammars, and with the script, which holds the compiler.
    fn stamp(&self) -> String {
        let mut hasher = DefaultHasher::new();
        env::current_exe().and_then(|script| script.metadata()?.modified()).ok().hash(&mut hasher);
        format!("{self:?}").hash(&mut hasher);
        self.files().for_each(|path| fs::read(path).ok().hash(&mut hasher));
        format!("{:016x}\n", hasher.finish())
    }
}

/// Makes `folder` hold exactly these modules, and gives their warnings.
fn write_modules(modules: &BTreeMap<String, &Job>, folder: &Path) -> Result<String, Vec<Report>> {
    let emptied = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    (emptied.and_then(|()| fs::create_dir_all(folder)))
        .map_err(|source| Error::Write { path: folder.into(), source }.reports())?;
    let (mut warnings, mut errors) = (String::new(), Vec::new());
    for (name, job) in modules {
        let file = folder.join(format!("{name}.rs"));
        let written = match job.excuse() {
            Some(excuse) => files::write_text(&file, &format!("compile_error!({excuse:?});\n")),
            None => job.loader.load(&job.path).and_then(|grammar| {
                warnings.extend(grammar.check()?.reports().map(|report| format!("{report}\n")));
                grammar.write_rust(file)
            }),
        };
        // A macro cannot take the `r#` off a name, as in `include_parser!(r#type)`.
        let alias = format!("include!(\"{name}.rs\");\n");
        let written =
            written.and_then(|()| files::write_text(&folder.join(format!("r#{name}.rs")), &alias));
        errors.extend(written.err().iter().flat_map(Error::reports));
    }
    if errors.is_empty() { Ok(warnings) } else { Err(errors) }
}

fn style(path: &Path) -> Option<Style> {
    Style::from_file_name(&path.to_string_lossy()).map(|(style, _)| style)
}

/// The file's name without its extension, and with `_` for all that a Rust name cannot hold.
fn module_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = match Style::from_file_name(&name) {
        Some((_, stem)) => stem,
        None => name.rsplit_once('.').map_or(&*name, |(stem, _)| stem),
    };
    let prefix = if stem.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    // These keywords cannot be raw names.
    let suffix = if ["self", "Self", "super", "crate"].contains(&stem) { "_" } else { "" };
    format!("{prefix}{}{suffix}", stem.replace(|c: char| !c.is_alphanumeric(), "_"))
}

/// The leex or flex files beside a yecc or yacc file whose names begin most like its own. Leex wins a tie.
fn lexers_of<'a>(grammar: &Path, lexers: &'a [PathBuf]) -> Vec<&'a PathBuf> {
    let name = module_name(grammar) + ".";
    let likeness = |lexer: &&PathBuf| {
        let alike = (module_name(lexer) + ".")
            .chars()
            .zip(name.chars())
            .take_while(|(a, b)| a == b)
            .count();
        (alike, style(lexer) == Some(Style::Leex))
    };
    let fits = |lexer: &Path| {
        matches!(
            (style(grammar), style(lexer)),
            (Some(Style::Yacc), _) | (Some(Style::Yecc), Some(Style::Leex))
        )
    };
    let beside = lexers.iter().filter(|lexer| fits(lexer) && lexer.parent() == grammar.parent());
    let best = beside.clone().map(|lexer| likeness(&lexer)).max();
    beside.filter(|lexer| Some(likeness(lexer)) == best).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_named_after_files() {
        let names =
            ["src/a/my-lang.aether", "xml.w3c.ebnf", "3986.abnf", "grammar.txt", "self.abnf"];
        assert_eq!(
            names.map(|path| module_name(path.as_ref())),
            ["my_lang", "xml", "_3986", "grammar", "self_"]
        );
    }

    #[test]
    fn a_leex_file_goes_to_the_yecc_file_beside_it() {
        let lexers = ["a/list_lexer.xrl", "a/sql_lexer.xrl", "b/tokens.xrl", "b/tokens.l"]
            .map(PathBuf::from);
        let lexer = |grammar: &str| lexers_of(grammar.as_ref(), &lexers);
        assert_eq!(lexer("a/sql_parser.yrl"), [&lexers[1]]);
        assert_eq!([lexer("b/anything.yrl"), lexer("b/tokens.y")], [[&lexers[2]]; 2]);
        assert_eq!(lexer("a/other.yrl").len(), 2);
        assert!(lexer("c/list.yrl").is_empty() && lexer("b/x.aether").is_empty());
    }
}
