//! The public [`Grammar`]: it takes a grammar through every stage, to either backend.

mod advice;
mod convert;
mod imports;
mod keep;
mod loader;
mod neighbours;

pub use loader::Loader;

use crate::front::{self, analysis};
use crate::tables::{Compiled, Optimise};
use crate::{Diagnostics, Error, files};
use ichor_ir::{Diagnostic, Limits, Sources};
use ichor_runtime::Parser;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// A grammar that has been read, in any notation.
///
/// Reading finds errors of syntax. The rest are found by the first method that needs the parser,
/// and that work is done once.
///
/// ```
/// let grammar = ichor::Grammar::from_text(r#"
///     @grammar "list"
///     @root list
///     WORD := ALPHA+
///     list := WORD ("," WORD)*
/// "#)?;
/// let tree = grammar.compile()?.parse("a, b")?;
/// assert_eq!(tree.to_string(), r#"(list (WORD "a") (WORD "b"))"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grammar {
    sources: Arc<Sources>,
    ir: ichor_ir::Grammar,
    limits: Limits,
    optimise: Optimise,
    with_views: bool,
    reader_warnings: Vec<Diagnostic>,
    outcome: OnceLock<(Option<Compiled>, Diagnostics)>,
}

impl Grammar {
    /// Reads a grammar file. Its `@style` line, or else its extension, tells the notation.
    ///
    /// It reads no other file: for a grammar with `@import`, see [`Loader::imports_from`].
    ///
    /// # Errors
    /// If the file cannot be read, or does not follow its notation.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::loader().load(path)
    }

    /// Reads a grammar from a text, which is Aether unless it has a `@style` line.
    ///
    /// # Errors
    /// If the text does not follow its notation.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::loader().load_text("<grammar>", text)
    }

    /// The way to choose the notation, root, engine or limits, or to add files.
    pub fn loader() -> Loader {
        Loader::default()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.ir.name
    }

    /// The grammar as it was written, with what it uses of its imports.
    pub fn ir(&self) -> &ichor_ir::Grammar {
        &self.ir
    }

    /// The files that it was read from.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The bounds that it is held to.
    #[cfg(feature = "workbench")]
    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Checks only that each name is defined, and each construct is in its place.
    #[cfg(feature = "workbench")]
    pub(crate) fn check_names(&self) -> Result<(), Error> {
        let mut list = self.reader_warnings.clone();
        let model = with_stack(&self.limits, || {
            front::with_model(&self.ir, &self.limits, &mut list, |_, _| Some(()))
        });
        model.ok_or_else(|| Error::Grammar(self.diagnostics(list)))
    }

    /// Runs every check, and gives the warnings.
    ///
    /// # Errors
    /// If the grammar is refused. The error holds all its problems, the warnings too.
    pub fn check(&self) -> Result<&Diagnostics, Error> {
        self.compiled().map(|_| &self.outcome().1)
    }

    /// How many states its parse tables have. Under `peg` there are none.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn table_states(&self) -> Result<Option<usize>, Error> {
        Ok(match &self.compiled()?.plan.engine {
            ichor_runtime::internal::plan::Engine::Lr(tables) => Some(tables.states.len()),
            ichor_runtime::internal::plan::Engine::Peg(_) => None,
        })
    }

    /// The parser, on the VM.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn compile(&self) -> Result<Parser, Error> {
        self.with_compiled(Compiled::parser)
    }

    /// The parser, as the source of a Rust module that needs only `ichor-runtime`.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn to_rust(&self) -> Result<String, Error> {
        self.with_compiled(|compiled| compiled.rust(self.with_views))
    }

    /// Writes [`Self::to_rust`] to a file, all at once. A file that is fresh is not touched.
    ///
    /// # Errors
    /// As [`Self::check`], or if the file cannot be written or holds something that Ichor did not
    /// generate. It is then as it was.
    pub fn write_rust(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let (path, module) = (path.as_ref(), self.to_rust()?);
        self.refuse_as_output(path)?;
        if files::has_contents(path) && !files::is_generated(&files::read_text(path)?) {
            let source = std::io::Error::other("Ichor did not generate it; remove it first");
            return Err(Error::Write { path: path.into(), source });
        }
        files::write_text(path, &module)
    }

    /// Checks that a file holds what [`Self::write_rust`] would write, line ends aside.
    ///
    /// # Errors
    /// [`Error::Stale`] if it does not or is absent, or as [`Self::check`].
    pub fn check_rust(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        match files::holds(path, &self.to_rust()?)? {
            true => Ok(()),
            false => Err(Error::Stale { path: path.into() }),
        }
    }

    /// Fails if `path` is one of the grammar's own files.
    #[doc(hidden)]
    pub fn refuse_as_output(&self, path: &Path) -> Result<(), Error> {
        if self.sources.iter().any(|(_, source)| files::same(path, source.path.as_ref())) {
            let source = std::io::Error::other("it is the grammar itself");
            return Err(Error::Write { path: path.into(), source });
        }
        Ok(())
    }

    /// Something to say about this grammar, ready to print.
    pub(crate) fn diagnostics(&self, list: Vec<Diagnostic>) -> Diagnostics {
        Diagnostics::new(Arc::clone(&self.sources), list)
    }

    /// Runs `work` on the compiled grammar, with room on the stack to recurse over it.
    pub(crate) fn with_compiled<T>(&self, work: impl FnOnce(&Compiled) -> T) -> Result<T, Error> {
        let compiled = self.compiled()?;
        Ok(with_stack(&self.limits, || work(compiled)))
    }

    fn compiled(&self) -> Result<&Compiled, Error> {
        let (compiled, diagnostics) = self.outcome();
        compiled.as_ref().ok_or_else(|| Error::Grammar(diagnostics.clone()))
    }

    fn outcome(&self) -> &(Option<Compiled>, Diagnostics) {
        self.outcome.get_or_init(|| {
            let mut list = self.reader_warnings.clone();
            let compiled = with_stack(&self.limits, || self.run_stages(&mut list));
            (compiled.filter(|_| !has_errors(&list)), self.diagnostics(list))
        })
    }

    fn run_stages(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Compiled> {
        front::with_model(&self.ir, &self.limits, diagnostics, |model, diagnostics| {
            analysis::check(&model, &self.limits, diagnostics);
            if has_errors(diagnostics) {
                return None;
            }
            Compiled::new(model, &self.limits, self.optimise, diagnostics)
        })
    }
}

impl fmt::Debug for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Grammar").field(&self.name()).finish()
    }
}

fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

/// Runs `work` on a stack with room for expressions that nest as deep as `limits` allow.
///
/// The stack is only reserved: memory is spent on the part that gets used.
pub(crate) fn with_stack<T>(limits: &Limits, work: impl FnOnce() -> T) -> T {
    const BASE: usize = 32 << 20;
    const PER_LEVEL: usize = 64 << 10;
    let needed = limits.nesting.saturating_mul(PER_LEVEL).min(1 << 30) + BASE;
    ichor_runtime::internal::stack::with_bytes(needed, work)
}
