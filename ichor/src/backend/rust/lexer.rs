//! Writes the lexer as one loop around its modes, which an `lr` driver and a batch of tokens copy in.
//! What tokens do besides being found is here too, for [`super::readers`] as well.

use super::Constant;
use super::symbols::Symbols;
use crate::fast::{FastPlan, Lexing, Set};
use crate::front::model::Model;
use ichor_runtime::internal::plan::{ModeId, ModeMove, TokenInfo, TokenKind};
use indexmap::IndexMap;
use proc_macro2::TokenStream;
use quote::quote;

/// The method `FastPath::lex`, over what [`items`] writes.
pub(super) fn method() -> TokenStream {
    quote! {
        fn lex(&self, m: &mut Machine<'_>, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
            if keeps_trivia { m.fill(batch, is_error, |_| None, next_token::<true>) } else { m.fill(batch, is_error, quick_tokens, next_token::<false>) }
        }
    }
}

/// `next_token`, and the way in which a driver calls it.
pub(super) fn items(model: &Model, fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    // Modes that skip and look up alike share that code, and so the branches that it has learnt.
    let mut groups: Vec<Vec<ModeId>> = Vec::new();
    let plan = |id: ModeId| &fast.lexing.modes[id.index()];
    for id in (0..fast.lexing.modes.len()).map(ModeId::new) {
        let is_alike = |other: ModeId| {
            plan(other).quick == plan(id).quick && plan(other).blanks == plan(id).blanks
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(id),
            None => groups.push(vec![id]),
        }
    }
    let (mut tables, mut arms, mut quicks) = (TokenStream::new(), Vec::new(), Vec::new());
    for group in groups {
        let (quick, table) = (symbols.quick(group[0]), plan(group[0]).quick.constant());
        tables.extend(quote!(static #quick: QuickTokens = #table;));
        let blanks = symbols.run(&plan(group[0]).blanks);
        let call = |&id: &ModeId| {
            let lex = symbols.procedure(fast, plan(id).procedure);
            (vec![id], quote!(#lex(m, start)))
        };
        let lex = by_mode(group.iter().map(call).collect());
        quicks.push((group.clone(), quote!(&#quick)));
        arms.push((
            group,
            quote! {{
                start = if TRIVIA { m.token_end() } else { m.skip_blanks(m.token_end(), &#blanks) };
                if !m.quick_token::<true>(start, &#quick) {
                    let outcome = #lex;
                    m.set_token(start, outcome);
                }
            }},
        ));
    }
    let (lex, quick) = (by_mode(arms), by_given_mode(quote!(mode), quicks));
    let effects = Effects::new(model, fast);
    let (apply, keep) = (effects.apply(symbols), effects.keep_previous());
    let (is_trivia, is_error) = (effects.is_trivia(symbols), effects.is_error(symbols));
    quote! {
        /// Lexes on from the current token to the next, which is trivia only if `TRIVIA`, and gives its start.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn next_token<const TRIVIA: bool>(m: &mut Machine<'_>) -> usize {
            loop {
                let start;
                #lex
                #apply
                let kind = m.kind();
                if TRIVIA || !#is_trivia {
                    #keep
                    return start;
                }
            }
        }

        /// The table of the commonest tokens of `mode`.
        #[inline(always)]
        fn quick_tokens(mode: ModeId) -> Option<&'static QuickTokens> {
            Some(#quick)
        }

        #[inline]
        fn is_error(kind: u16) -> bool {
            #is_error
        }

        /// The token after the one that was taken last.
        #[inline(always)]
        fn read_token(m: &mut Machine<'_>) -> Token {
            let start = if m.has_given_tokens() { m.next_given_token() } else { next_token::<false>(m) };
            m.token(start)
        }

        #tables
    }
}

/// The expression that goes with the current mode, which is in one of the lists.
pub(super) fn by_mode(arms: Vec<(Vec<ModeId>, TokenStream)>) -> TokenStream {
    by_given_mode(quote!(m.context.mode), arms)
}

fn by_given_mode(mode: TokenStream, mut arms: Vec<(Vec<ModeId>, TokenStream)>) -> TokenStream {
    let (_, last) = arms.pop().unwrap_or_default();
    if arms.is_empty() {
        return last;
    }
    let arms = arms.into_iter().map(|(modes, value)| {
        let numbers = modes.iter().map(|mode| mode.0.constant());
        quote!(#(#numbers)|* => #value,)
    });
    quote!(match #mode.0 { #(#arms)* _ => #last, })
}

/// Writes what follows from a token's kind. Tests see that as `kind`.
#[derive(Clone, Copy)]
pub(super) struct Effects<'a> {
    lexing: &'a Lexing,
    infos: &'a [TokenInfo],
}

impl<'a> Effects<'a> {
    pub fn new(model: &'a Model, fast: &'a FastPlan) -> Self {
        Self { lexing: &fast.lexing, infos: &model.lexicon.vocabulary.kinds }
    }

    fn kinds(self) -> impl Iterator<Item = TokenKind> {
        (0..self.infos.len()).map(TokenKind::new)
    }

    fn test(self, symbols: &mut Symbols, holds: impl Fn(&TokenInfo) -> bool) -> TokenStream {
        let kinds = self.kinds().filter(|kind| holds(&self.infos[kind.index()]));
        symbols.is_one_of(quote!(kind), &Set::of(self.infos.len(), kinds.map(|it| it.index())))
    }

    pub fn is_trivia(self, symbols: &mut Symbols) -> TokenStream {
        self.test(symbols, |info| info.trivia)
    }

    pub fn is_error(self, symbols: &mut Symbols) -> TokenStream {
        self.test(symbols, |info| info.error.is_some())
    }

    /// Whether a token is trivia or has an effect.
    pub fn does_more(self, kind: TokenKind) -> bool {
        self.lexing.applies[kind.index()] || self.infos[kind.index()].trivia
    }

    /// Whether some trivia set a bit of `Context::trivia`.
    pub fn marks_trivia(self) -> bool {
        self.infos.iter().zip(&self.lexing.applies).any(|(info, &applies)| info.trivia && applies)
    }

    /// Whether any token changes the mode.
    pub fn has_moves(self) -> bool {
        self.infos.iter().any(|info| !info.moves.is_empty())
    }

    pub fn keep_previous(self) -> Option<TokenStream> {
        self.lexing.keeps_previous.then(|| quote!(m.keep_as_previous(start);))
    }

    /// The one small call that is all that a token needs of `Machine::apply_token`, if any is.
    fn short_effect(self, kind: TokenKind) -> Option<TokenStream> {
        match self.lexing.sole_moves.iter().find(|it| it.0 == kind) {
            Some((_, ModeMove::Push(mode))) => {
                let mode = mode.constant();
                Some(quote!(m.push_mode(#mode)))
            }
            Some((_, ModeMove::Pop)) => Some(quote!(m.pop_mode())),
            None => self.lexing.only_noted.contains(&kind).then(|| quote!(m.note_trivia())),
        }
    }

    /// The statement that carries out the effects of the next token, which begins at `start`.
    pub fn apply(self, symbols: &mut Symbols) -> Option<TokenStream> {
        let mut arms: IndexMap<String, (TokenStream, Vec<_>)> = IndexMap::new();
        for kind in self.kinds().filter(|kind| self.lexing.applies[kind.index()]) {
            let effect = self.short_effect(kind).unwrap_or_else(|| quote!(m.apply_token(start)));
            let arm = arms.entry(effect.to_string()).or_insert((effect, Vec::new()));
            arm.1.push(symbols.token(kind.index()));
        }
        let has_any = !arms.is_empty();
        let arms = arms.into_values().map(|(effect, kinds)| quote!(#(#kinds)|* => #effect,));
        has_any.then(|| quote!(match m.kind() { #(#arms)* _ => {} }))
    }

    /// The statements that end a reader which has found `kind`, up to `at`.
    pub fn found(self, kind: TokenKind, symbols: &mut Symbols) -> TokenStream {
        let (name, effect) = (symbols.token(kind.index()), self.short_effect(kind));
        let next = if self.lexing.applies[kind.index()] && effect.is_none() {
            quote!(finish_token(m, start, skips))
        } else if self.infos[kind.index()].trivia {
            quote!(after_trivia(m, start, at, skips))
        } else {
            quote!(start)
        };
        let effect = effect.into_iter();
        quote!(m.put_token(#name, at); #(#effect;)* return #next;)
    }
}
