//! Reads ABNF, EBNF, PEG, pest, yacc and other notations into Ichor's grammar representation, and
//! prints any grammar as Aether.
//!
//! `ichor::Grammar::load` calls this crate for every file that is not Aether. By hand:
//!
//! ```
//! use ichor_importers::{Request, import, to_aether};
//! use ichor_ir::{Limits, Sources, Style};
//!
//! let mut sources = Sources::default();
//! sources.add("version.abnf", "version = 1*DIGIT *(\".\" 1*DIGIT)");
//! let (styles, limits) = (&[Style::Abnf], &Limits::default());
//! let request = Request { sources: &sources, styles, aether: &[], root: None, limits };
//! let grammar = import(&request, &mut Vec::new()).unwrap();
//! assert!(to_aether(&grammar).unwrap().contains(r#"version := _digit+ ("." _digit+)*"#));
//! ```
//!
//! An import has three stages. `read` turns each file into a document, `link` joins the documents
//! into one closed set of rules, and `rewrite` replaces what the representation cannot say.

mod antlr;
mod callbacks;
mod cursor;
mod document;
mod errors;
mod exprs;
mod lexer;
mod link;
mod nullable;
mod print;
mod read;
mod rewrite;
mod rule_graph;

use std::path::Path;

use ichor_ir::{Code, Diagnostic, Engine, FileId, Grammar, Lexing, Limits, Sources, Span, Style};

pub use antlr::{AntlrHeader, antlr_header};
pub use print::to_aether;
pub use read::style_line;

/// A step that stops at its first problem.
type Fallible<T> = Result<T, Box<Diagnostic>>;

/// A grammar in another notation, and the files that supply what it lacks.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The grammar's file, then the `--with` files.
    pub sources: &'a Sources,
    /// The notation of each file.
    pub styles: &'a [Style],
    /// The `--with` files that are in Aether, already read, for their tokens and `@skip`.
    pub aether: &'a [Grammar],
    /// The root as the file spells it, unless the notation's own default holds.
    pub root: Option<&'a str>,
    /// Bounds on the grammar.
    pub limits: &'a Limits,
}

/// Reads a grammar. `None` means that `diagnostics` has gained an error.
///
/// Rules that the root does not reach are kept as other places to start, unless they are faulty.
pub fn import(request: &Request, diagnostics: &mut Vec<Diagnostic>) -> Option<Grammar> {
    import_over(Unit::Character, request, diagnostics)
}

/// What a grammar's input is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// Characters.
    #[default]
    Character,
    /// Bytes. In a flex file each escape is then one, and several no longer spell a character.
    Byte,
}

/// [`import`] for an input of some `unit`.
pub fn import_over(
    unit: Unit,
    request: &Request,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Grammar> {
    let style = request.styles[0];
    if style == Style::Antlr {
        return antlr::import(request, diagnostics);
    }
    let mut documents = Vec::new();
    for ((file, source), &other) in request.sources.iter().zip(request.styles) {
        let read = check_role(request.styles, other, file)
            .and_then(|()| read::document(source, file, other, unit, request.limits));
        match read {
            Ok(document) => documents.push(document),
            Err(error) => diagnostics.push(*error),
        }
    }
    if documents.len() < request.styles.len() {
        return None;
    }
    diagnostics.extend(documents.iter().find_map(|document| document.first_code).map(code_dropped));

    let (mut rules, mut faults) = match link::link(&documents, request) {
        Ok(linked) => linked,
        Err(error) => {
            diagnostics.push(*error);
            return None;
        }
    };
    if style == Style::Yacc {
        rewrite::drop_useless_rules(&mut rules, diagnostics);
    }
    rules.drop_faulty(faults, diagnostics)?;
    let mut tokens = Vec::new();
    if style == Style::Pest {
        tokens = rewrite::specialise_by_atomicity(&mut rules, &documents);
        rewrite::guard_stack_loops(&mut rules, &tokens);
    } else {
        faults = rewrite::work_out_exceptions(&mut rules, request.limits);
        rules.drop_faulty(faults, diagnostics)?;
        callbacks::drop_unreached(&mut rules);
        rewrite::mute(&mut rules);
    }

    let main = &mut documents[0];
    let mut grammar = Grammar {
        bytes: None,
        imports: Vec::new(),
        name: grammar_name(&request.sources.file(FileId::MAIN).path),
        style,
        docs: std::mem::take(&mut main.docs),
        root: rules.root.clone(),
        engine: main.engine,
        lexing: Lexing::Scannerless,
        rules: rules.into_vec(),
        tokens,
        keywords: Vec::new(),
        modes: Vec::new(),
        yacc: main.yacc.take(),
        antlr: None,
    };
    let supplied = lexer::supply_tokens(&mut grammar, documents, request, diagnostics);
    supplied.map_err(|error| diagnostics.push(*error)).ok()?;
    let files = request.sources.iter().zip(request.styles);
    let imported: Vec<FileId> =
        files.filter(|it| *it.1 != Style::Aether).map(|it| it.0.0).collect();
    diagnostics.extend(callbacks::note(&grammar, |span| imported.contains(&span.file)));
    Some(grammar)
}

/// The one note on a grammar's code, whose first piece is at `span`.
fn code_dropped(span: Span) -> Diagnostic {
    let message = "the grammar's code is not run";
    let help = "give the tree its meaning with `Actions` or typed views";
    let note = Diagnostic::error(Code::CodeDropped, span, message, help);
    Diagnostic { severity: ichor_ir::Severity::Note, ..note }
}

/// Refuses a file that cannot be the grammar, or cannot supply it. `styles` are those of all files.
fn check_role(styles: &[Style], style: Style, file: FileId) -> Fallible<()> {
    let main = styles[0];
    let context_free =
        |style| matches!(style, Style::Abnf | Style::Bnf | Style::Ebnf | Style::EbnfW3c);
    let over_tokens = matches!(main, Style::Yacc | Style::Yecc);
    let (message, help) = match style {
        Style::Leex | Style::Flex if file == FileId::MAIN => (
            format!("a {} file has tokens, but no rules", style.name()),
            "name the yacc or yecc grammar, and give this file with `--with`",
        ),
        Style::Flex if main == Style::Yacc && styles.len() > 2 => {
            ("a flex file is a whole lexer".to_owned(), "give `--with` no other file beside it")
        }
        Style::Flex if main == Style::Yacc => return Ok(()),
        Style::Aether if file != FileId::MAIN => return Ok(()),
        Style::Leex if over_tokens => return Ok(()),
        _ if file == FileId::MAIN => return Ok(()),
        _ if !over_tokens && (style == main || context_free(style) && context_free(main)) => {
            return Ok(());
        }
        _ => (
            format!("a file in `{}` cannot supply a grammar in `{}`", style.name(), main.name()),
            match over_tokens {
                true => {
                    "give `--with` a file of Aether tokens, a leex file or, for yacc, a flex file"
                }
                false => "give `--with` a file in the grammar's notation, or of Aether tokens",
            },
        ),
    };
    Err(Diagnostic::error(Code::Unsupported, Span::new(file, 0..0), message, help).into())
}

fn grammar_name(path: &str) -> String {
    let path = Path::new(path);
    let known = path.file_name().and_then(|name| Style::from_file_name(name.to_str()?));
    let stem = known.map(|(_, stem)| stem).or_else(|| path.file_stem()?.to_str());
    stem.filter(|stem| !stem.is_empty()).unwrap_or("grammar").to_owned()
}

/// The engine that gives a notation its meaning. `None` stands for `lr` or `glr`.
fn engine_of(style: Style) -> Option<Engine> {
    match style {
        Style::Peg | Style::Pest | Style::Peggy => Some(Engine::Peg),
        Style::Yacc | Style::Yecc => Some(Engine::Lr),
        _ => None,
    }
}
