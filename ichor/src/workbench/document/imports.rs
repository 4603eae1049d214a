//! What a document knows of the other files of its grammar.

use super::Document;
use super::names::{self, Occurrence, Site};
use crate::front::aether::lexer::{self, Symbol};
use ichor_ir::{Diagnostic, FileId, SharedSort, Sources, Span};
use ichor_runtime::LineIndex;

/// The names in each file of `sources` but `own`.
pub(super) fn names_elsewhere(sources: &Sources, own: FileId) -> Vec<(FileId, Vec<Occurrence>)> {
    let others = sources.iter().filter(|&(id, _)| id != own);
    others.map(|(id, it)| (id, names::find(&it.text, &lexer::tokenize(&it.text, id)))).collect()
}

impl Document {
    /// The files of its grammar, this one included.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Where another file defines the name at `offset`, or the start of the file that is imported
    /// there.
    pub fn definition_elsewhere(&self, offset: usize) -> Option<Span> {
        let Some(name) = self.occurrence_at(offset) else {
            let (_, file) = self.imports().find(|(path, _)| path.range().contains(&offset))?;
            return Some(Span::new(file?, 0..0));
        };
        self.imported_definition(name).map(|(file, it)| Span::new(file, it.range()))
    }

    /// The places in other files that hold the name at `offset` with the same meaning.
    pub fn references_elsewhere(&self, offset: usize) -> Vec<Span> {
        let found =
            self.occurrence_at(offset).into_iter().flat_map(|it| self.namesakes_elsewhere(it));
        found.map(|(file, it)| Span::new(file, it.range())).collect()
    }

    /// Those of the whole grammar's `problems` that bear on this file, each moved to a place in it.
    ///
    /// Their places in other files become notes. An error that lies wholly in an import is shown
    /// at that `@import`.
    pub fn localise(&self, problems: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
        const MOST_FOREIGN: usize = 100;
        let mut foreign = 0..MOST_FOREIGN;
        let localise = |mut problem: Diagnostic| {
            if problem.span.file != self.file {
                let own = problem.related.iter().position(|(place, _)| place.file == self.file);
                let place = own.map(|index| problem.related.remove(index).0).or_else(|| {
                    let direct = self.imports().find(|it| it.1 == Some(problem.span.file));
                    let any = self.imports().next().filter(|_| self.file.is_main());
                    direct.or(any).map(|(path, _)| path).filter(|_| problem.is_error())
                })?;
                foreign.next()?;
                problem.message = format!("{}: {}", self.position(problem.span), problem.message);
                problem.span = place;
            }
            for (place, label) in problem.related.extract_if(.., |it| it.0.file != self.file) {
                problem
                    .notes
                    .extend(foreign.next().map(|_| format!("{}: {label}", self.position(place))));
            }
            problem.fix.take_if(|fix| fix.span.file != self.file);
            Some(problem)
        };
        let mut own: Vec<_> = problems.into_iter().filter_map(localise).collect();
        own.shared_sort_by_key(|problem| problem.span);
        own
    }

    /// `path:line:column`.
    pub(super) fn position(&self, span: Span) -> String {
        let file = self.sources.file(span.file);
        format!("{}:{}", file.path, LineIndex::new(&file.text).position(&file.text, span.start))
    }

    /// The path of each `@import`, and the file that it has led to.
    fn imports(&self) -> impl Iterator<Item = (Span, Option<FileId>)> {
        let is_import = |pair: &&[lexer::Lexeme]| {
            &self.text[pair[0].span.range()] == "@import" && pair[1].symbol == Symbol::String
        };
        self.lexemes.windows(2).filter(is_import).map(|pair| {
            let written = self.text[pair[1].span.range()].trim_matches('"');
            let own = std::path::Path::new(&self.sources.file(self.file).path);
            let path = own.with_file_name(written);
            (pair[1].span, crate::Loader::file_at(&self.sources, &path))
        })
    }

    /// The definition of `name` in another file, unless this one has a better.
    pub(super) fn imported_definition(&self, name: &Occurrence) -> Option<(FileId, &Occurrence)> {
        let best = self.definition_of(name).map_or(Site::Use, |own| own.site);
        self.namesakes_elsewhere(name).filter(|it| it.1.site < best).min_by_key(|it| it.1.site)
    }

    pub(super) fn namesakes_elsewhere(
        &self,
        of: &Occurrence,
    ) -> impl Iterator<Item = (FileId, &Occurrence)> {
        let wanted = of.key(&self.text);
        self.names_elsewhere()
            .filter(move |&(file, it)| it.key(&self.sources.file(file).text) == wanted)
    }

    /// The names in other files that mean the same throughout the grammar.
    pub(super) fn names_elsewhere(&self) -> impl Iterator<Item = (FileId, &Occurrence)> {
        let all = self.elsewhere.iter().flat_map(|(file, all)| all.iter().map(|it| (*file, it)));
        all.filter(|(_, it)| it.scope.is_none())
    }
}
