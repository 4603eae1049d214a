//! From files and the caller's choices to the IR.

use super::neighbours::{Access, Disk, Neighbours, read_grammar_file};
use super::{Grammar, has_errors, imports, with_stack};
use crate::front::{aether, expand};
use crate::tables::Optimise;
use crate::{Diagnostics, Error};
use ichor_importers::{Request, Unit};
use ichor_ir::{Code, Diagnostic, Engine, FileId, Limits, SourceFile, Sources, Span, Style};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The choices for reading a grammar, from [`Grammar::loader`]. Each overrides the grammar's own.
///
/// ```
/// use ichor::{Engine, Grammar};
///
/// let text = r#"@grammar "pair" @root pair  pair := item item  item := DIGIT"#;
/// let grammar = Grammar::loader().root("item").engine(Engine::Lr).load_text("pair.aether", text)?;
/// assert!(grammar.compile()?.parse("7").is_ok());
/// # Ok::<(), ichor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    style: Option<Style>,
    root: Option<String>,
    engine: Option<Engine>,
    /// Each file, and its text unless that is to be read.
    with: Vec<(PathBuf, Option<String>)>,
    access: Access,
    text_folder: Option<PathBuf>,
    bytes: bool,
    keep: Option<Vec<String>>,
    limits: Limits,
    plain: bool,
    no_views: bool,
}

impl Loader {
    /// Sets the notation.
    pub fn style(self, style: Style) -> Self {
        Self { style: Some(style), ..self }
    }

    /// Sets the rule that a parse starts from, spelled as in the file.
    pub fn root(self, rule: impl Into<String>) -> Self {
        Self { root: Some(rule.into()), ..self }
    }

    /// Sets the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// Adds a file that supplies the rules or tokens that an imported grammar lacks.
    pub fn with(mut self, path: impl Into<PathBuf>) -> Self {
        self.with.push((path.into(), None));
        self
    }

    /// As [`Self::with`], for a text. `name` stands for its path.
    pub fn with_text(mut self, name: &str, text: &str) -> Self {
        self.with.push((name.into(), Some(text.into())));
        self
    }

    /// Lets a grammar import the files in `folder` and below it, and no others, even by a link.
    ///
    /// Without this or [`Self::imports_anywhere`], a grammar can read no file that it names. A text
    /// whose name has no folder counts as lying in this one.
    pub fn imports_from(mut self, folder: impl Into<PathBuf>) -> Self {
        self.access.disk = Disk::Folder(folder.into());
        self
    }

    /// Lets a grammar import any file that this process can read. Use it only for grammars that
    /// you trust, since a message may quote the file.
    pub fn imports_anywhere(mut self) -> Self {
        self.access.disk = Disk::Anywhere;
        self
    }

    /// Gives the text that an import of `path` reads, whether or not there is such a file.
    ///
    /// ```
    /// let loader = ichor::Grammar::loader().import_text("words.aether", "WORD := ALPHA+");
    /// let text = r#"@grammar "pair" @root pair @import "words.aether"  pair := WORD "=" WORD"#;
    /// assert!(loader.load_text("pair.aether", text)?.compile()?.parse("a = b").is_ok());
    /// # Ok::<(), ichor::Error>(())
    /// ```
    pub fn import_text(mut self, path: impl Into<PathBuf>, text: &str) -> Self {
        self.access.texts.push((path.into(), text.into()));
        self
    }

    /// Sets the folder from which the imports of a text start, whatever the text's name.
    #[doc(hidden)]
    pub fn text_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { text_folder: Some(folder.into()), ..self }
    }

    /// As [`Self::imports_anywhere`], unless a folder has been named.
    pub(crate) fn trusting(self) -> Self {
        if self.access.disk == Disk::Nothing { self.imports_anywhere() } else { self }
    }

    /// Reads as much of an Aether text and its imports as can be read, for an editor.
    #[cfg(feature = "workbench")]
    pub(crate) fn read_partial(
        &self,
        name: &str,
        text: &str,
    ) -> (Sources, ichor_ir::Grammar, Vec<Diagnostic>) {
        let (mut sources, mut problems) = (Sources::default(), Vec::new());
        sources.add(name, text);
        let neighbours = Neighbours::new(&self.access, &self.limits, &sources, self.place_of(name));
        let grammar = imports::read(&mut sources, neighbours, &self.limits, &mut problems);
        (sources, grammar, problems)
    }

    /// Lets only these rules of an imported grammar make nodes, and its root. Calls add up.
    ///
    /// ```
    /// let abnf = "pair = word \"=\" word \n word = 1*letter \n letter = %x61-7A";
    /// let grammar = ichor::Grammar::loader().keep(["word"]).load_text("pair.abnf", abnf)?;
    /// assert_eq!(grammar.compile()?.parse("to=be")?.to_string(), r#"(pair (word "to") (word "be"))"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn keep(mut self, rules: impl IntoIterator<Item: Into<String>>) -> Self {
        self.keep.get_or_insert_default().extend(rules.into_iter().map(Into::into));
        self
    }

    /// Makes the byte the unit of input, as `@bytes` does: `%x80-FF` is then any byte outside ASCII.
    pub fn bytes(self) -> Self {
        Self { bytes: true, ..self }
    }

    /// Sets the bounds past which a grammar is refused.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Leaves typed views and typed actions out of generated code, which then builds faster.
    pub fn without_views(self) -> Self {
        Self { no_views: true, ..self }
    }

    /// Turns every optimisation off, for tests that hold them to the plain result.
    #[doc(hidden)]
    pub fn unoptimised(self) -> Self {
        Self { plain: true, ..self }
    }

    /// The files that were added with [`Self::with`].
    pub fn extra_files(&self) -> impl Iterator<Item = &Path> {
        self.with.iter().filter(|(_, text)| text.is_none()).map(|(path, _)| &**path)
    }

    /// As [`Grammar::load`].
    ///
    /// # Errors
    /// If a file cannot be read, or does not follow its notation.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Grammar, Error> {
        let path = path.as_ref();
        self.read(&path.to_string_lossy(), path.into(), &self.read_file(path)?, None)
    }

    /// As [`Grammar::from_text`]. `name` stands for the path, and its extension counts.
    ///
    /// # Errors
    /// If an added file cannot be read, or a text does not follow its notation.
    pub fn load_text(&self, name: &str, text: &str) -> Result<Grammar, Error> {
        self.read(name, self.place_of(name), text, Some(Style::Aether))
    }

    fn read_file(&self, path: &Path) -> Result<String, Error> {
        read_grammar_file(path, &self.limits)
    }

    /// Where a text with this name counts as lying, for the files that it names.
    fn place_of(&self, name: &str) -> PathBuf {
        match (&self.text_folder, &self.access.disk) {
            (Some(folder), _) => folder.join("<grammar>"),
            (_, Disk::Folder(folder)) if Path::new(name).components().count() <= 1 => {
                folder.join(if name.is_empty() { "<grammar>" } else { name })
            }
            _ => name.into(),
        }
    }

    fn read(
        &self,
        name: &str,
        place: PathBuf,
        text: &str,
        fallback: Option<Style>,
    ) -> Result<Grammar, Error> {
        let mut sources = Sources::default();
        sources.add(name, text);
        for (path, text) in &self.with {
            let text = text.clone().map_or_else(|| self.read_file(path), Ok)?;
            sources.add(path.to_string_lossy(), &text);
        }
        let mut diagnostics = Vec::new();
        let neighbours = Neighbours::new(&self.access, &self.limits, &sources, place);
        let ir = with_stack(&self.limits, || {
            self.read_ir(&mut sources, neighbours, fallback, &mut diagnostics)
        });
        let ir = ir.unwrap_or_else(|refusal| {
            diagnostics.push(*refusal);
            None
        });
        let sources = Arc::new(sources);
        let ir = ir.map(|ir| self.apply_choices(ir, &sources, &mut diagnostics));
        let Some(ir) = ir.filter(|_| !has_errors(&diagnostics)) else {
            return Err(Error::Grammar(Diagnostics::new(sources, diagnostics)));
        };
        Ok(Grammar {
            sources,
            ir,
            limits: self.limits.clone(),
            optimise: if self.plain { Optimise::No } else { Optimise::Yes },
            with_views: !self.no_views,
            reader_warnings: diagnostics,
            outcome: OnceLock::new(),
        })
    }

    fn apply_choices(
        &self,
        mut ir: ichor_ir::Grammar,
        sources: &Sources,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> ichor_ir::Grammar {
        ir.engine = self.engine.or(ir.engine);
        diagnostics.extend(lost_precedence(&ir));
        ir.bytes = ir.bytes.or(self.bytes.then_some(ir.root.span));
        if ir.bytes.is_some() {
            crate::front::bytes::respell(&mut ir, sources, diagnostics);
        }
        if let Some(names) = &self.keep {
            super::keep::keep_only(&mut ir, names, diagnostics);
        }
        ir
    }

    fn read_ir(
        &self,
        sources: &mut Sources,
        neighbours: Neighbours,
        fallback: Option<Style>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<ichor_ir::Grammar>, Box<Diagnostic>> {
        let limits = &self.limits;
        let most = limits.grammar_bytes.min(u32::MAX as usize);
        if sources.iter().map(|(_, file)| file.text.len()).sum::<usize>() > most {
            let message = format!("the grammar is longer than {most} bytes");
            let help = "check that this is the grammar, or raise `Limits::grammar_bytes`";
            return Err(Diagnostic::error(Code::Limit, Span::default(), message, help).into());
        }
        let mut styles = Vec::new();
        for (id, file) in sources.iter() {
            let chosen = self.style.filter(|_| id == FileId::MAIN);
            let fallback = styles.first().copied().or(fallback);
            styles.push(chosen.map_or_else(|| style_of(id, file, fallback), Ok)?);
        }

        if styles[0] == Style::Aether {
            if let Some((id, _)) = sources.iter().nth(1) {
                let message = "an Aether grammar names its other files itself";
                let help =
                    "write `@import` in it, and leave out `--with`, which is for other notations";
                return Err(
                    Diagnostic::error(Code::Misplaced, Span::new(id, 0..0), message, help).into()
                );
            }
            let grammar = imports::read(sources, neighbours, limits, diagnostics);
            if has_errors(diagnostics) {
                return Ok(None);
            }
            let mut grammar = self.reroot(grammar)?;
            expand::prune(&mut grammar, FileId::MAIN);
            return Ok(Some(grammar));
        }
        if styles[0] == Style::Antlr {
            add_antlr_files(sources, neighbours, limits)?;
            styles.resize(sources.iter().count(), Style::Antlr);
        }
        let unreadable = sources.iter().find_map(|(id, it)| aether::unmarked_utf16(&it.text, id));
        if let Some(problem) = unreadable {
            return Err(problem.into());
        }
        let others = sources.iter().map(|(id, _)| id).zip(&styles).skip(1);
        let aether: Option<Vec<_>> = (others.filter(|&(_, &style)| style == Style::Aether))
            .map(|(id, _)| {
                let written = aether::read(sources, id, limits, diagnostics)?;
                let written = expand::imports::join(written, Vec::new(), diagnostics);
                expand::expand(&written, id, limits, &mut expand::Origins::default(), diagnostics)
            })
            .collect();
        Ok(aether.and_then(|aether| {
            let root = self.root.as_deref();
            let request = Request { sources, styles: &styles, aether: &aether, root, limits };
            let unit = if self.bytes { Unit::Byte } else { Unit::Character };
            ichor_importers::import_over(unit, &request, diagnostics)
        }))
    }

    fn reroot(&self, mut grammar: ichor_ir::Grammar) -> Result<ichor_ir::Grammar, Box<Diagnostic>> {
        let Some(root) = &self.root else { return Ok(grammar) };
        let Some(rule) = grammar.rules.iter().find(|rule| rule.name.text == *root) else {
            let visible = grammar.rules.iter().filter(|rule| !rule.hidden);
            let names: Vec<_> =
                visible.map(|rule| format!("`{}`", rule.name.text)).take(12).collect();
            let message = format!("there is no rule `{root}` to use in place of this root");
            let help =
                match grammar.rules.iter().find(|rule| super::keep::has_alternative(rule, root)) {
                    Some(rule) => format!(
                        "`{root}` is an alternative of `{}`: start from that rule",
                        rule.name.text
                    ),
                    None => format!("name a rule of the grammar, such as {}", names.join(", ")),
                };
            return Err(Diagnostic::error(Code::Undefined, grammar.root.span, message, help).into());
        };
        grammar.root = rule.name.clone();
        Ok(grammar)
    }
}

/// Adds the files that `tokenVocab` and `import` name, unless the caller has given them.
fn add_antlr_files(
    sources: &mut Sources,
    mut neighbours: Neighbours,
    limits: &Limits,
) -> Result<(), Box<Diagnostic>> {
    for position in 0.. {
        let Some((id, file)) = sources.iter().nth(position) else { break };
        let header = ichor_importers::antlr_header(&file.text, id, limits);
        for need in header.into_iter().flat_map(|header| header.needs) {
            let name = need.text + ".g4";
            if !sources.iter().any(|(_, file)| Path::new(&file.path).ends_with(&name)) {
                neighbours.read(sources, &name, need.span)?;
            }
        }
    }
    Ok(())
}

/// The notation that a file's `@style` line names, or else its extension.
fn style_of(
    id: FileId,
    file: &SourceFile,
    fallback: Option<Style>,
) -> Result<Style, Box<Diagnostic>> {
    let (style, range, message) = match ichor_importers::style_line(&file.text) {
        Some((name, range)) => {
            (Style::from_name(name), range, format!("there is no notation `{name}`"))
        }
        None => (
            Style::from_file_name(&file.path).map(|(style, _)| style).or(fallback),
            0..0,
            "the file's extension does not tell which notation it is in".into(),
        ),
    };
    style.ok_or_else(|| {
        let names = Style::all().map(Style::name).collect::<Vec<_>>().join(", ");
        let help = format!("give `--style`, or a first line `@style NAME`, with one of: {names}");
        Diagnostic::error(Code::Syntax, Span::new(id, range), message, help).into()
    })
}

/// The refusal of a yacc or yecc grammar whose precedence `peg` would ignore, and so give other trees.
fn lost_precedence(ir: &ichor_ir::Grammar) -> Option<Diagnostic> {
    let yacc = ir.yacc.as_ref().filter(|_| ir.engine == Some(Engine::Peg))?;
    let mut branches = ir.rules.iter().flat_map(|rule| rule.branches());
    let level = branches.find_map(|branch| branch.yacc_precedence)?;
    let span = yacc.levels[level].tokens.first().map_or(ir.root.span, |token| token.span);
    let message = "`peg` cannot follow this precedence, which settles conflicts in LR tables";
    Some(Diagnostic::error(Code::Unsupported, span, message, "choose the engine `lr` or `glr`"))
}
