//! Writes the lexer of a `peg` parser as *readers*: small functions that each read the tokens that
//! begin with certain bytes, and a table of them for each mode.
//!
//! A reader knows which token it has found, so it does just what that one needs, and it saves no
//! registers for the others. Its argument `skips` says whether it passes over trivia.

use super::Constant;
use super::lexer::Effects;
use super::steps::Writer;
use super::symbols::Symbols;
use crate::fast::{FastPlan, Origin, ProcedureId, RunLength, Set, Step};
use crate::front::model::Model;
use ichor_runtime::internal::fast::{QuickTokens, Words};
use ichor_runtime::internal::plan::{ModeId, TokenKind};
use indexmap::IndexMap;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

/// How many calls deep, and how large, the patterns are that a reader has written into it.
const MAX_COPIED_CALLS: usize = 2;
const MAX_COPIED_STEPS: usize = 60;
/// A longer text is compared by a call.
const MAX_COMPARED_TEXT: usize = 16;

/// The method `FastPath::lex`, over what [`items`] writes.
pub(super) fn method() -> TokenStream {
    quote! {
        fn lex(&self, m: &mut Machine<'_>, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
            m.fill(batch, is_error, |_| None, |m| next_token(m, if keeps_trivia { Skips::NONE } else { Skips::ALL }))
        }
    }
}

/// The readers, their tables, and the ways in which rules call them.
pub(super) fn items(model: &Model, fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let effects = Effects::new(model, fast);
    let mut readers =
        Readers { fast, effects, symbols, written: IndexMap::new(), words: Vec::new() };
    let modes = Vec::from_iter((0..fast.lexing.modes.len()).map(ModeId::new));
    let tables = Vec::from_iter(modes.iter().map(|&mode| readers.table(mode)));
    let functions = TokenStream::from_iter(readers.written.into_values().map(|reader| reader.1));
    let words = readers.words.iter().enumerate().map(|(index, words)| {
        let (name, words) = (format_ident!("WORDS_{index}"), words.constant());
        quote!(static #name: Words = #words;)
    });
    let words = TokenStream::from_iter(words);
    let count = modes.len().constant();
    let mode = if modes.len() == 1 { quote!(0) } else { quote!(m.context.mode.index()) };

    let mut blanks: IndexMap<&Set, Vec<ModeId>> = IndexMap::new();
    for (&mode, plan) in modes.iter().zip(&fast.lexing.modes) {
        blanks.entry(&plan.blanks).or_default().push(mode);
    }
    let skip = |(set, modes): (&Set, Vec<ModeId>)| {
        let run = (!set.is_empty()).then(|| symbols.run(set));
        (modes, run.map_or_else(|| quote!(at), |run| quote!(m.skip_blanks(at, &#run))))
    };
    let skip_blanks = super::lexer::by_mode(blanks.into_iter().map(skip).collect());
    let (apply, is_trivia) = (effects.apply(symbols), effects.is_trivia(symbols));
    let (is_error, keep) = (effects.is_error(symbols), effects.keep_previous());
    let take = match effects.has_moves() {
        true => quote!(m.take_token();),
        false => quote!(m.end_token(m.token_end());),
    };
    let clear = effects.marks_trivia().then(|| quote!(m.context.trivia = 0;));
    quote! {
        /// Takes the current token, and gives the start of the next.
        #[inline(never)]
        fn advance(m: &mut Machine<'_>) -> usize {
            pass_token(m)
        }

        /// `advance`, which also makes a leaf of all from `start` to the end of that token.
        #[inline(never)]
        fn take(m: &mut Machine<'_>, start: usize, tag: Tag) -> usize {
            if m.is_tree_full() {
                return take_slowly(m, start, tag);
            }
            m.leaf::<true>(tag, start, m.token_end());
            pass_token(m)
        }

        #[inline(never)]
        fn take_slowly(m: &mut Machine<'_>, start: usize, tag: Tag) -> usize {
            if m.builds {
                m.leaf::<true>(tag, start, m.token_end());
            }
            advance(m)
        }

        #[inline(always)]
        fn pass_token(m: &mut Machine<'_>) -> usize {
            if m.has_given_tokens() {
                m.take_token();
                return m.next_given_token();
            }
            #take
            #clear
            next_token(m, Skips::ALL)
        }

        /// Lexes a token without taking the one before it, and gives its start.
        #[inline(never)]
        fn first_token(m: &mut Machine<'_>) -> usize {
            let last_end = m.last_end();
            let start = advance(m);
            m.end_token(last_end);
            start
        }

        #[inline(always)]
        fn next_token(m: &mut Machine<'_>, skips: Skips) -> usize {
            let start = read(m, m.token_end(), skips);
            #keep
            start
        }

        /// Makes the token at `at` the next one, or the first after it if that is skipped, and gives its start.
        #[inline(always)]
        fn read(m: &mut Machine<'_>, at: usize, skips: Skips) -> usize {
            match (m.byte(at), READERS.get(#mode)) {
                (Some(byte), Some(readers)) => readers[usize::from(byte)](m, at, skips),
                _ => read_nothing(m, at, skips),
            }
        }

        #[inline(never)]
        fn read_nothing(m: &mut Machine<'_>, start: usize, skips: Skips) -> usize {
            settle(m, start, skips, Err(start))
        }

        /// Ends a reader that has found trivia from `start` to `end`.
        #[inline(always)]
        fn after_trivia(m: &mut Machine<'_>, start: usize, end: usize, skips: Skips) -> usize {
            match skips.after_one() {
                Some(skips) => read(m, end, skips),
                None if skips == Skips::NONE => start,
                None => skip_trivia(m, end),
            }
        }

        #[inline(never)]
        fn skip_blanks(m: &mut Machine<'_>, at: usize, skips: Skips) -> usize {
            let end = #skip_blanks;
            after_trivia(m, at, end, skips)
        }

        /// Reads on from `at` to the first token that is not trivia.
        #[inline(never)]
        fn skip_trivia(m: &mut Machine<'_>, mut at: usize) -> usize {
            loop {
                at = #skip_blanks;
                let start = read(m, at, Skips::NONE);
                let kind = m.kind();
                if !#is_trivia {
                    return start;
                }
                at = m.token_end();
            }
        }

        /// Ends a reader that does not know which token it has found, if any.
        #[inline(never)]
        fn settle(m: &mut Machine<'_>, start: usize, skips: Skips, outcome: Outcome) -> usize {
            m.set_token(start, outcome);
            finish_token(m, start, skips)
        }

        #[inline(never)]
        fn finish_token(m: &mut Machine<'_>, start: usize, skips: Skips) -> usize {
            #apply
            let kind = m.kind();
            if #is_trivia { after_trivia(m, start, m.token_end(), skips) } else { start }
        }

        #[inline]
        fn is_error(kind: u16) -> bool {
            #is_error
        }

        #functions

        #words

        /// By mode and first byte.
        static READERS: [[Reader; 256]; #count] = [#(#tables),*];
    }
}

struct Readers<'a, 'm> {
    fast: &'a FastPlan,
    effects: Effects<'a>,
    symbols: &'a mut Symbols<'m>,
    /// By the text of its body, the name and the code of each reader. Modes share most.
    written: IndexMap<String, (Ident, TokenStream)>,
    words: Vec<&'a Words>,
}

impl<'a> Readers<'a, '_> {
    /// The expression for the table of a mode.
    fn table(&mut self, mode: ModeId) -> TokenStream {
        let plan = &self.fast.lexing.modes[mode.index()];
        let (mut by_steps, mut known) = (Vec::new(), Vec::<(&Step, Ident)>::new());
        for byte in 0..=u8::MAX {
            let (procedure, arm) = self.arm(plan.procedure, byte);
            let index = known.iter().position(|it| std::ptr::eq(it.0, arm)).unwrap_or_else(|| {
                known.push((arm, self.by_steps(procedure, arm)));
                known.len() - 1
            });
            by_steps.push(known[index].1.clone());
        }
        let words = self.words(mode, &by_steps);
        let reader = |(byte, by_steps): (usize, &Ident)| match plan.quick.kinds[byte] {
            _ if plan.blanks.contains(byte) => self.blank(&plan.blanks, by_steps),
            QuickTokens::OTHER => by_steps.clone(),
            QuickTokens::WORD => words.as_ref().unwrap_or(by_steps).clone(),
            kind => self.single(&plan.quick, byte, TokenKind(kind), by_steps),
        };
        let readers = Vec::from_iter(by_steps.iter().enumerate().map(reader));
        let mut first = 0;
        let ranges = readers.chunk_by(Ident::eq).map(|run| {
            let (byte, reader) = (Literal::byte_character(first as u8), &run[0]);
            first += run.len();
            quote!((#byte, #reader))
        });
        quote!(readers(&[#(#ranges),*]))
    }

    /// The steps of a mode's procedure for `byte`, and the procedure that has them.
    fn arm(&self, procedure: ProcedureId, byte: u8) -> (ProcedureId, &'a Step) {
        let arm = match &self.fast.procedure(procedure).body {
            Step::Switch(arms, otherwise) => {
                arms.iter().find(|arm| arm.0.contains(byte.into())).map_or(&**otherwise, |it| &it.1)
            }
            body => body,
        };
        match *arm {
            Step::Call { procedure, .. }
                if matches!(self.fast.procedure(procedure).origin, Origin::Mode(_)) =>
            {
                self.arm(procedure, byte)
            }
            _ => (procedure, arm),
        }
    }

    fn by_steps(&mut self, procedure: ProcedureId, arm: &Step) -> Ident {
        if *arm == Step::FAIL {
            return format_ident!("read_nothing");
        }
        let mut kind = None;
        arm.any(&mut |step| {
            if let Step::Accept(winner) = step {
                kind = Some(winner.kind);
            }
            false
        });
        let body = Writer::new(self.fast, self.symbols, procedure).reader(self.effects, arm);
        let whole = self.add(kind, body);
        // A function that may call another saves registers first, which takes longer than most tokens.
        let short = self.without_calls(arm, 0);
        if short == *arm && !arm.any(&mut |step| matches!(step, Step::Run(..)))
            || !may_accept(&short)
        {
            return whole;
        }
        let writer = Writer::new(self.fast, self.symbols, procedure);
        let body = writer.short_reader(self.effects, &short, &whole);
        self.add(kind, body)
    }

    /// Steps that match as `step` does or else fail, and that neither go back nor call anything.
    fn without_calls(&self, step: &Step, depth: usize) -> Step {
        let inner = |step: &Step| self.without_calls(step, depth);
        match step {
            Step::Sequence(steps) => {
                let mut steps = Vec::from_iter(steps.iter().map(inner));
                let end = steps.iter().position(|step| step.items().last() == Some(&Step::FAIL));
                steps.truncate(end.map_or(steps.len(), |end| end + 1));
                Step::sequence(steps)
            }
            Step::Switch(..) | Step::If(..) | Step::Loop(..) | Step::Progress(_) => step.map(inner),
            Step::Attempt(alternatives) => match alternatives.split_first() {
                // Where its test fails, an alternative has nothing to go back from.
                Some((first, others)) if let [Step::Test(test), rest @ ..] = first.items() => {
                    let ways = [Step::sequence(rest.to_vec()), Step::attempt(others.to_vec())];
                    Step::If(test.clone(), Box::new(ways.each_ref().map(inner)))
                }
                _ => Step::FAIL,
            },
            Step::Call { procedure, .. } if depth < MAX_COPIED_CALLS => {
                let body = self.without_calls(&self.fast.procedure(*procedure).body, depth + 1);
                if body.fits(MAX_COPIED_STEPS) { body } else { Step::FAIL }
            }
            Step::RunPast(set, last) => {
                let end = (
                    Set::bytes([usize::from(*last)]),
                    Step::sequence([Step::Advance, Step::Break]),
                );
                let past = Step::Switch(vec![end], Box::new(Step::SUCCEED));
                Step::sequence([Step::Run(set.clone(), RunLength::Long), past])
            }
            Step::Text(text) if text.len() <= MAX_COMPARED_TEXT => step.clone(),
            Step::Test(_) | Step::Advance | Step::Wide(None) | Step::Run(..) => step.clone(),
            Step::Break | Step::Accept(_) => step.clone(),
            _ => Step::FAIL,
        }
    }

    /// The reader for a blank, which is mostly the only one.
    fn blank(&mut self, blanks: &Set, by_steps: &Ident) -> Ident {
        let blanks = self.symbols.run(blanks);
        let body = quote! {
            match (m.byte(start + 1), skips.after_one()) {
                _ if skips == Skips::NONE => #by_steps(m, start, skips),
                (Some(next), Some(skips)) if !#blanks.contains(next) => read(m, start + 1, skips),
                _ => skip_blanks(m, start, skips),
            }
        };
        self.add_as("blank", body)
    }

    /// The reader for a token of one byte.
    fn single(
        &mut self,
        quick: &QuickTokens,
        byte: usize,
        kind: TokenKind,
        longer: &Ident,
    ) -> Ident {
        let goes_on = |&next: &usize| quick.opens[byte] & quick.continues[next] != 0;
        let onward = Set::bytes((0..256).filter(goes_on));
        let guard = (!onward.is_empty()).then(|| {
            let onward = self.symbols.run(&onward);
            quote! {
                if m.byte(start + 1).is_some_and(|next| #onward.contains(next)) {
                    return #longer(m, start, skips);
                }
            }
        });
        let found = self.effects.found(kind, self.symbols);
        self.add(Some(kind), quote!(#guard let at = start + 1; #found))
    }

    /// The reader for the names and keywords of a mode, which leaves odd ones to `by_steps`.
    fn words(&mut self, mode: ModeId, by_steps: &[Ident]) -> Option<Ident> {
        let quick = &self.fast.lexing.modes[mode.index()].quick;
        let words = quick.words.as_ref()?;
        let mut others: IndexMap<&Ident, Vec<usize>> = IndexMap::new();
        for byte in (0..256).filter(|&byte| quick.kinds[byte] == QuickTokens::WORD) {
            others.entry(&by_steps[byte]).or_default().push(byte);
        }
        let (usual, _) = others.shift_remove_index(0)?;
        let others = others.into_iter().map(|(reader, bytes)| {
            let bytes = bytes.into_iter().map(|byte| Literal::byte_character(byte as u8));
            quote!(Some(#(#bytes)|*) => #reader(m, start, skips),)
        });
        let mut kinds = words.keywords.iter().map(|keyword| keyword.kind).chain([words.name]);
        let finish = match kinds.any(|kind| self.effects.does_more(kind)) {
            true => quote!(finish_token(m, start, skips)),
            false => quote!(start),
        };
        let count = self.words.len();
        let index = self.words.iter().position(|&known| known == words).unwrap_or(count);
        self.words.extend((index == count).then_some(words));
        let words = format_ident!("WORDS_{index}");
        let others = TokenStream::from_iter(others);
        let long = self.add_as(
            "long_word",
            quote! {
                if m.word::<false>(start, &#words) {
                    return #finish;
                }
                match m.byte(start) { #others _ => #usual(m, start, skips) }
            },
        );
        let body =
            quote!(if m.word::<true>(start, &#words) { #finish } else { #long(m, start, skips) });
        Some(self.add_as("word", body))
    }

    /// The name of the reader with this body, after a token that it finds.
    fn add(&mut self, kind: Option<TokenKind>, body: TokenStream) -> Ident {
        let token = kind.map(|kind| self.symbols.token(kind.index()).to_string().to_lowercase());
        self.add_as(token.as_deref().map_or("by_table", |it| it.trim_start_matches("token_")), body)
    }

    fn add_as(&mut self, stem: &str, body: TokenStream) -> Ident {
        let name = format_ident!("read_{stem}_{}", self.written.len());
        let entry = self.written.entry(body.to_string()).or_insert_with(|| {
            let code = quote! {
                #[inline(never)]
                fn #name(m: &mut Machine<'_>, start: usize, skips: Skips) -> usize { #body }
            };
            (name, code)
        });
        entry.0.clone()
    }
}

fn may_accept(step: &Step) -> bool {
    step.any(&mut |step| matches!(step, Step::Accept(_)))
}
