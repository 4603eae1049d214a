//! Reads an Aether file and all that it imports.

use super::neighbours::Neighbours;
use crate::front::aether::{self, File, Predefined, Surroundings};
use crate::front::expand::imports::join;
use ichor_ir::{
    Code, Diagnostic, ExprKind, FileId, Grammar, Import, Limits, Sources, Span, Style, TokenBody,
};
use std::collections::{BTreeMap, BTreeSet};

/// The main file of `sources` joined with its imports, which are added to `sources`. After an
/// error, it is as much as could be read.
pub(super) fn read(
    sources: &mut Sources,
    neighbours: Neighbours,
    limits: &Limits,
    diagnostics: &mut Vec<Diagnostic>,
) -> Grammar {
    let mut walk = Walk { neighbours, limits, parts: BTreeMap::new(), problems: Vec::new() };
    walk.visit(sources, FileId::MAIN);
    let Walk { mut parts, mut problems, .. } = walk;
    let (order, has_every_file) = (priority(&parts), problems.is_empty());
    let joined = |parts: &BTreeMap<_, Part>, problems: &mut Vec<_>| {
        let mut grammars = order.iter().map(|id| parts[id].file.grammar.clone());
        join(grammars.next().expect("the main file is first"), grammars.collect(), problems)
    };
    if parts.len() > 1 {
        let classes = redefined_classes(&joined(&parts, &mut Vec::new()), sources);
        settle(&mut parts, &order, sources, limits, classes);
    }
    problems.extend(parts.values_mut().flat_map(|part| std::mem::take(&mut part.problems)));
    let is_sound = !problems.iter().any(Diagnostic::is_error);
    // What `@override` and `|=` lack may well be in a file that could not be read.
    let mut of_joining = Vec::new();
    let mut grammar = joined(&parts, &mut of_joining);
    problems.extend(of_joining.into_iter().filter(|_| has_every_file));
    if parts.len() > 1 {
        let (pragmas, top) = (&parts[&FileId::MAIN].file.pragmas, Span::default());
        if is_sound {
            pragmas.require(&grammar, top, &mut problems);
        }
        grammar.lexing = pragmas.lexing(top, &mut problems);
    }
    diagnostics.extend(problems);
    grammar
}

/// One file of the grammar.
struct Part {
    file: File,
    problems: Vec<Diagnostic>,
    imports: Vec<FileId>,
    /// Whether its imports are still being read.
    is_open: bool,
}

struct Walk<'a> {
    neighbours: Neighbours<'a>,
    limits: &'a Limits,
    parts: BTreeMap<FileId, Part>,
    problems: Vec<Diagnostic>,
}

impl Walk<'_> {
    /// The recursion is as deep as there are files, which `Neighbours` bounds.
    fn visit(&mut self, sources: &mut Sources, id: FileId) {
        let text = &sources.file(id).text;
        let (file, problems) = aether::read_file(text, id, self.limits, &Surroundings::default());
        let lines = file.grammar.imports.clone();
        self.parts.insert(id, Part { file, problems, imports: Vec::new(), is_open: true });
        let mut imports = Vec::new();
        for line in &lines {
            match self.find(sources, line) {
                Ok(import) if self.parts.contains_key(&import) => imports.push(import),
                Ok(import) => {
                    self.visit(sources, import);
                    imports.push(import);
                }
                Err(problem) => self.problems.push(*problem),
            }
        }
        self.parts.entry(id).and_modify(|part| (part.imports, part.is_open) = (imports, false));
    }

    fn find(&mut self, sources: &mut Sources, line: &Import) -> Result<FileId, Box<Diagnostic>> {
        if Style::from_file_name(&line.path).is_some_and(|(style, _)| style != Style::Aether) {
            let help = "make an Aether file of it with `ichor convert`, and import that";
            let message = "only an Aether file can be imported";
            return Err(Diagnostic::error(Code::Import, line.span, message, help).into());
        }
        let id = self.neighbours.read(sources, &line.path, line.span)?;
        if self.parts.get(&id).is_none_or(|part| !part.is_open) {
            return Ok(id);
        }
        let open = self.parts.range(id..).filter(|(_, part)| part.is_open).map(|(&id, _)| id);
        let cycle: Vec<_> = open.chain([id]).map(|id| sources.file(id).path.as_str()).collect();
        let help = "remove this line: a file can use its importer's definitions without it";
        let problem = Diagnostic::error(Code::Import, line.span, "this import makes a cycle", help);
        Err(problem.note(cycle.join(" → ")).into())
    }
}

/// The files in the order in which their tokens win ties: each before those that it imports, and
/// earlier imports first.
fn priority(parts: &BTreeMap<FileId, Part>) -> Vec<FileId> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::from([FileId::MAIN]));
    let mut path = vec![(FileId::MAIN, parts[&FileId::MAIN].imports.iter())];
    while let Some((id, imports)) = path.last_mut() {
        match imports.rfind(|&&import| seen.insert(import)) {
            Some(&import) => path.push((import, parts[&import].imports.iter())),
            None => {
                order.push(*id);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The predefined tokens that `grammar` redefines as one class, which shorthands then follow.
fn redefined_classes<'s>(
    grammar: &Grammar,
    sources: &'s Sources,
) -> Vec<(Predefined, &'s str, Span)> {
    let class = |token: &ichor_ir::Token| match &token.body {
        TokenBody::Pattern(body) if matches!(body.kind, ExprKind::Class(_)) => {
            Some((Predefined::from_name(&token.name.text)?, sources.text(body.span), body.span))
        }
        _ => None,
    };
    grammar.tokens.iter().filter_map(class).collect()
}

/// Hands pragmas from imports to importers, and reads each file again under those that count for it.
fn settle(
    parts: &mut BTreeMap<FileId, Part>,
    order: &[FileId],
    sources: &Sources,
    limits: &Limits,
    classes: Vec<(Predefined, &str, Span)>,
) {
    let inherit = |parts: &mut BTreeMap<FileId, Part>| {
        for id in order.iter().rev() {
            let Some(mut part) = parts.remove(id) else { continue };
            part.imports.iter().for_each(|import| part.file.inherit(&parts[import].file));
            parts.insert(*id, part);
        }
    };
    inherit(parts);
    let main_ignores_case = parts[&FileId::MAIN].file.pragmas.has("@case_insensitive");
    let mut surroundings = Surroundings { classes: Some(classes), ..Surroundings::default() };
    for (&id, part) in parts.iter_mut() {
        // A grammar in its own right keeps its meaning. A mere part follows the main file.
        let own = &part.file.pragmas;
        surroundings.ignore_case =
            own.has("@case_insensitive") || !own.has("@grammar") && main_ignores_case;
        let text = &sources.file(id).text;
        (part.file, part.problems) = aether::read_file(text, id, limits, &surroundings);
    }
    inherit(parts);
}
