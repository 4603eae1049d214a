//! What an editor asks of an Aether file, answered even while the file has errors.

mod completion;
mod hover;
mod imports;
mod mend;
mod names;
mod rename;
#[cfg(test)]
mod tests;

pub use completion::Completion;
pub use names::Role;

use super::Highlight;
use crate::front::aether::lexer::{self, Lexeme, Symbol};
use crate::front::model::Model;
use crate::front::{self, analysis};
use crate::grammar::{Loader, with_stack};
use ichor_ir::{Code, Diagnostic, FileId, Limits, Sources};
use names::{Occurrence, Site};
use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

/// One version of an Aether file. All places are byte offsets.
///
/// ```
/// let text = "@grammar \"g\" @root list\nlist := item+\nitem := (DIGIT";
/// let document = ichor::workbench::Document::new(text);
/// assert_eq!(document.problems().len(), 1);
/// let definition = document.definition(text.find("item+").unwrap()).unwrap();
/// assert!(text[definition.start..].starts_with("item :="));
/// ```
pub struct Document {
    text: String,
    lexemes: Vec<Lexeme>,
    occurrences: Vec<Occurrence>,
    sources: Sources,
    /// Which of `sources` it is.
    file: FileId,
    /// The names in each of the others.
    elsewhere: Vec<(FileId, Vec<Occurrence>)>,
    /// As much of the whole grammar as could be read.
    grammar: ichor_ir::Grammar,
    problems: Vec<Diagnostic>,
    /// Of the grammar or, if that has errors, of what is sound in it.
    model: OnceCell<Option<Model>>,
}

/// A rule, token or mode that a file defines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// What it is.
    pub role: Role,
    /// Its name.
    pub name: Range<usize>,
    /// All of the definition, or only the name of a mode.
    pub extent: Range<usize>,
}

impl Document {
    /// Reads `text`, which has no byte-order mark, and runs the checks that are quick on any grammar.
    pub fn new(text: &str) -> Self {
        Self::with_imports(&Loader::default(), "", text)
    }

    /// As [`Self::new`], for the file at `path` and all that `loader` lets it import.
    pub fn with_imports(loader: &Loader, path: &str, text: &str) -> Self {
        with_stack(&Limits::default(), || Self::of(loader.read_partial(path, text), FileId::MAIN))
    }

    /// The file at `path` as a part of another grammar, if that imports it. `loader` gives its text.
    pub fn imported_by(
        loader: &Loader,
        importer_path: &str,
        importer: &str,
        path: &str,
    ) -> Option<Self> {
        with_stack(&Limits::default(), || {
            let read = loader.read_partial(importer_path, importer);
            let file = crate::Loader::file_at(&read.0, path.as_ref())?;
            Some(Self::of(read, file))
        })
    }

    fn of(
        (sources, mut grammar, problems): (Sources, ichor_ir::Grammar, Vec<Diagnostic>),
        file: FileId,
    ) -> Self {
        front::expand::prune(&mut grammar, FileId::MAIN);
        let (limits, text) = (Limits::default(), sources.file(file).text.clone());
        let readable = if text.len() <= limits.grammar_bytes { &text } else { "" };
        let lexemes = lexer::tokenize(readable, file);
        let occurrences = names::find(&text, &lexemes);
        let (elsewhere, model) = (imports::names_elsewhere(&sources, file), OnceCell::new());
        let mut document =
            Self { text, lexemes, occurrences, sources, file, elsewhere, grammar, problems, model };
        document.check(&limits);
        document
    }

    fn check(&mut self, limits: &Limits) {
        let mut found = Vec::new();
        let is_partial = self.problems.iter().any(Diagnostic::is_error);
        let model = front::with_model(&self.grammar, limits, &mut found, |model, found| {
            (!is_partial).then(|| analysis::check(&model, limits, found)).map(|()| model)
        });
        if is_partial {
            // Most of what the later stages say of a partly read grammar is false.
            let definitions = self.occurrences.iter().filter(|it| it.site != Site::Use);
            let defined: HashSet<_> = definitions.map(|it| self.name(it)).chain([""]).collect();
            found.retain(|it| {
                // What seems to be undefined may be in an import that could not be read.
                let lacks_import = self.problems.iter().any(|it| it.code == Code::Import);
                it.code == Code::Undefined
                    && it.span.file == self.file
                    && !lacks_import
                    && !defined.contains(&self.text[it.span.range()])
            });
        } else if let Some(model) = model {
            self.model = Some(model).into();
        }
        let read = std::mem::take(&mut self.problems);
        self.problems = self.localise(read.into_iter().chain(found));
    }

    /// Its errors and warnings, but for those that take automata or tables to find.
    /// [`Grammar::check`](crate::Grammar::check) gives them all.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Its definitions, in file order.
    pub fn entries(&self) -> Vec<Entry> {
        let definitions = self.occurrences.iter().filter(|it| it.is_head);
        let entry = |it: &Occurrence| Entry {
            role: it.role,
            name: it.range(),
            extent: it.start..it.item_end,
        };
        definitions.map(entry).collect()
    }

    /// The name at `offset`, which may be its end.
    pub fn name_at(&self, offset: usize) -> Option<Range<usize>> {
        self.occurrence_at(offset).map(Occurrence::range)
    }

    /// Where the name at `offset` is defined.
    pub fn definition(&self, offset: usize) -> Option<Range<usize>> {
        self.definition_of(self.occurrence_at(offset)?).map(Occurrence::range)
    }

    /// Every place that holds the name at `offset` with the same meaning.
    pub fn references(&self, offset: usize) -> Vec<Range<usize>> {
        let found = self.occurrence_at(offset).into_iter().flat_map(|it| self.namesakes(it));
        found.map(Occurrence::range).collect()
    }

    /// What to colour, in file order.
    pub fn highlights(&self) -> Vec<(Range<usize>, Highlight)> {
        highlights(&self.lexemes, &self.occurrences)
    }

    /// The [`Self::highlights`] of `text`, without the cost of checking it.
    pub fn highlights_of(text: &str) -> Vec<(Range<usize>, Highlight)> {
        let lexemes = lexer::tokenize(text, FileId::MAIN);
        highlights(&lexemes, &names::find(text, &lexemes))
    }

    fn name(&self, occurrence: &Occurrence) -> &str {
        &self.text[occurrence.range()]
    }

    fn occurrence_at(&self, offset: usize) -> Option<&Occurrence> {
        let after = self.occurrences.partition_point(|it| it.start <= offset);
        self.occurrences[..after].last().filter(|it| offset <= it.end)
    }

    fn namesakes(&self, of: &Occurrence) -> impl Iterator<Item = &Occurrence> {
        let is_shared = of.role == Role::Label && self.is_recalled_from_outside(self.name(of));
        let meaning = move |it: &Occurrence| {
            let (role, _, owner, name) = it.key(&self.text);
            (role, name, owner, self.definition_name(it).filter(|_| !is_shared))
        };
        let (role, wanted) = (of.role, meaning(of));
        self.occurrences.iter().filter(move |it| it.role == role && meaning(it) == wanted)
    }

    /// For a name that is local to a definition, the name of that. A `|=` shares it.
    fn definition_name(&self, of: &Occurrence) -> Option<&str> {
        Some(self.name(self.occurrence_at(of.scope?)?))
    }

    /// Whether some `$label` means a label of another definition. All labels of that name then count as one.
    fn is_recalled_from_outside(&self, label: &str) -> bool {
        let mut introduced_in = None;
        let mut labels =
            self.occurrences.iter().filter(|it| it.role == Role::Label && self.name(it) == label);
        labels.any(|it| {
            introduced_in = if it.site == Site::Use { introduced_in } else { it.scope };
            introduced_in != it.scope
        })
    }

    fn definition_of(&self, name: &Occurrence) -> Option<&Occurrence> {
        self.namesakes(name).filter(|it| it.site != Site::Use).min_by_key(|it| it.site)
    }
}

fn highlights(lexemes: &[Lexeme], occurrences: &[Occurrence]) -> Vec<(Range<usize>, Highlight)> {
    let mut names = occurrences.iter().peekable();
    let highlight = |lexeme: &Lexeme| {
        let range = lexeme.span.range();
        let highlight = match lexeme.symbol {
            Symbol::RuleName | Symbol::TokenName => names
                .next_if(|it| it.start == range.start)
                .map_or(Highlight::Keyword, |it| it.role.highlight()),
            Symbol::Directive => Highlight::Keyword,
            Symbol::Number => Highlight::Number,
            Symbol::String | Symbol::SoftKeyword | Symbol::Unclosed => Highlight::String,
            Symbol::Class | Symbol::Regex | Symbol::Dot => Highlight::Regex,
            Symbol::Comment => Highlight::Comment,
            Symbol::OpenParen | Symbol::CloseParen | Symbol::OpenBrace | Symbol::CloseBrace => {
                return None;
            }
            Symbol::Comma | Symbol::Colon | Symbol::Stray => return None,
            _ => Highlight::Operator,
        };
        Some((range, highlight))
    };
    lexemes.iter().filter_map(highlight).collect()
}
