//! Lays tokens out as text that lexes back to them.

use super::patterns::Speller;
use crate::front::model::Source;
use crate::front::model::Terminals;
use ichor_runtime::internal::lexer::Scanner;
use ichor_runtime::internal::plan::{ModeId, ModeMove, Plan, TokenKind};

/// The spellings of one token that are tried for one that lexes to its kind.
const TRIES: usize = 24;

pub(super) struct Text<'a> {
    plan: &'a Plan,
    text: String,
    /// Never empty.
    modes: Vec<ModeId>,
    /// Whether the next token must touch the last.
    pub is_adjacent: bool,
    /// The column in which the next token must stand.
    pub column: Option<usize>,
}

impl<'a> Text<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let modes = vec![plan.vocabulary.start_mode];
        Self { plan, text: String::new(), modes, is_adjacent: false, column: None }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn push(&mut self, text: &str) {
        self.text += text;
    }

    /// Adds a token of one of these kinds, after a blank where the grammar allows one.
    pub fn token(&mut self, kinds: &Terminals, speller: &mut Speller) -> Option<()> {
        let (text, kind) = match speller.lexicon.contextual_index(kinds) {
            Some(index) => {
                let (kind, pattern) = speller.lexicon.contextual[index];
                (speller.spell(pattern)?, kind)
            }
            None => self.spell(kinds, speller).or_else(|| {
                self.change_mode(speller)?;
                self.spell(kinds, speller)
            })?,
        };
        self.space();
        self.add(&text, kind);
        Some(())
    }

    /// What has been added since it had this length, without the blanks in front of a token.
    pub fn since(&self, length: usize) -> &str {
        let text = &self.text[length..];
        if self.plan.vocabulary.has_trivia { text.trim_start() } else { text }
    }

    /// Adds a remembered text.
    pub fn repeat(&mut self, text: &str) {
        self.space();
        match self.kind_of(text) {
            Some(kind) => self.add(text, kind),
            None => self.push(text),
        }
    }

    /// Adds what stands before the next token.
    fn space(&mut self) {
        let line_is_empty = self.text.is_empty() || self.text.ends_with('\n');
        match (self.column.take(), std::mem::take(&mut self.is_adjacent)) {
            (Some(column), _) => {
                if !line_is_empty && self.is_trivia("\n") {
                    self.text.push('\n');
                }
                self.text += &" ".repeat(column - 1);
            }
            (None, false) if !line_is_empty && self.is_trivia(" ") => self.text.push(' '),
            _ => {}
        }
    }

    /// Adds a skip token of one of these kinds.
    pub fn trivia(&mut self, kinds: &Terminals, speller: &mut Speller) -> Option<()> {
        let (text, kind) = self.spell(kinds, speller)?;
        self.add(&text, kind);
        // A comment may run to the end of its line.
        if self.kind_of(&format!("{text} x")) == Some(kind) && self.is_trivia("\n") {
            self.text.push('\n');
        }
        Some(())
    }

    /// Adds a skip token that changes the mode, which no rule can ask for.
    fn change_mode(&mut self, speller: &mut Speller) -> Option<()> {
        let kinds = self.plan.vocabulary.kinds.iter().enumerate();
        let moving = kinds.filter(|(_, info)| info.trivia && !info.moves.is_empty());
        self.trivia(&moving.map(|(kind, _)| kind).collect(), speller)
    }

    fn add(&mut self, text: &str, kind: TokenKind) {
        self.text += text;
        for change in self.plan.vocabulary.kind(kind).moves.iter() {
            match *change {
                ModeMove::Push(mode) => self.modes.push(mode),
                ModeMove::Pop => self.modes.truncate((self.modes.len() - 1).max(1)),
            }
        }
    }

    fn mode(&self) -> ModeId {
        self.modes[self.modes.len() - 1]
    }

    fn spell(&self, kinds: &Terminals, speller: &mut Speller) -> Option<(String, TokenKind)> {
        let (lexicon, wanted) = (speller.lexicon, |kind: TokenKind| kinds.contains(kind.index()));
        let competitors = lexicon.modes[self.mode().index()].competitors.iter();
        let sources: Vec<_> =
            competitors.filter(|it| wanted(it.kind)).map(|it| (it.source, it.kind)).collect();
        let keywords: Vec<_> = lexicon.renames.iter().flatten().filter(|it| wanted(it.1)).collect();
        speller.spend(lexicon.modes[self.mode().index()].competitors.len() / 4)?;
        let mut candidate = || {
            let index = speller.random.choice(0..sources.len() + keywords.len())?;
            match sources.get(index) {
                Some(&(Source::Pattern(id), kind)) => Some((speller.spell(id)?, kind)),
                Some((Source::Native(_), _)) => None,
                None => keywords.get(index - sources.len()).map(|it| (it.0.text.clone(), it.1)),
            }
        };
        let lexed = |(text, _): (String, _)| {
            self.kind_of(&text).filter(|&it| wanted(it)).map(|it| (text, it))
        };
        // A token that looks at what follows it can only be judged in the whole sentence.
        (0..TRIES).find_map(|_| candidate().and_then(lexed)).or_else(candidate)
    }

    /// The token that all of `text` is, in the current mode.
    fn kind_of(&self, text: &str) -> Option<TokenKind> {
        let found = Scanner::new(self.plan, text, u32::MAX).longest(self.mode(), 0)?;
        (found.end == text.len()).then_some(found.kind)
    }

    fn is_trivia(&self, text: &str) -> bool {
        self.kind_of(text).is_some_and(|kind| self.plan.vocabulary.kind(kind).trivia)
    }
}
