//! Writes the loop around the lexer's modes.

use super::Constant;
use super::symbols::Symbols;
use crate::fast::FastPlan;
use crate::front::model::Model;
use ichor_runtime::internal::plan::{ModeId, ModeMove};
use indexmap::IndexMap;
use proc_macro2::TokenStream;
use quote::quote;

/// The method `FastPath::lex`, over what [`items`] writes.
pub(super) fn method() -> TokenStream {
    quote! {
        fn lex(&self, m: &mut Machine<'_>, keeps_trivia: bool, batch: &mut [Lexed]) -> usize {
            if keeps_trivia { m.fill(batch, is_error, next_token::<true>) } else { m.fill(batch, is_error, next_token::<false>) }
        }
    }
}

/// `next_token`, and the two ways in which a parser calls it.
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
    let first_mode = model.lexicon.vocabulary.start_mode;
    let usual_modes =
        groups.iter().find(|group| group.contains(&first_mode)).cloned().unwrap_or_default();
    let usual_tables = (symbols.run(&plan(first_mode).blanks), symbols.quick(usual_modes[0]));
    let (mut tables, mut arms) = (TokenStream::new(), Vec::new());
    for group in groups {
        let (quick, table) = (symbols.quick(group[0]), plan(group[0]).quick.constant());
        tables.extend(quote!(static #quick: QuickTokens = #table;));
        let blanks = symbols.run(&plan(group[0]).blanks);
        let call = |&id: &ModeId| {
            let lex = symbols.procedure(fast, plan(id).procedure);
            (vec![id], quote!(#lex(m, start)))
        };
        let lex = by_mode(group.iter().map(call).collect());
        arms.push((
            group,
            quote! {{
                start = if TRIVIA { m.token_end() } else { m.skip_blanks(m.token_end(), &#blanks) };
                if !m.quick_token(start, &#quick) {
                    let outcome = #lex;
                    m.set_token(start, outcome);
                }
            }},
        ));
    }
    let lex = by_mode(arms);
    let moves = sole_moves(fast, symbols);
    let noted: Vec<_> = fast.lexing.only_noted.iter().map(|it| symbols.token(it.index())).collect();
    let note = (!noted.is_empty()).then(|| quote!(#(#noted)|* => m.note_trivia(),));
    let infos = &model.lexicon.vocabulary.kinds;
    let mut is_one_where = |holds: &dyn Fn(usize) -> bool| {
        let kinds: Vec<_> =
            (0..infos.len()).filter(|&kind| holds(kind)).map(|kind| symbols.token(kind)).collect();
        if kinds.is_empty() { quote!(false) } else { quote!(matches!(kind, #(#kinds)|*)) }
    };
    let is_trivia = is_one_where(&|kind| infos[kind].trivia);
    let is_error = is_one_where(&|kind| infos[kind].error.is_some());
    let only_moves = |kind| fast.lexing.sole_moves.iter().any(|it| it.0.index() == kind);
    let only_noted = |kind| fast.lexing.only_noted.iter().any(|it| it.index() == kind);
    let applies =
        is_one_where(&|kind| fast.lexing.applies[kind] && !only_moves(kind) && !only_noted(kind));
    let apply = fast.lexing.applies.contains(&true).then(
        || quote!(match m.kind() { #moves #note kind => if #applies { m.apply_token(start); } }),
    );
    let does_more = is_one_where(&|kind| fast.lexing.applies[kind] || infos[kind].trivia);
    let marks_trivia =
        infos.iter().zip(&fast.lexing.applies).any(|(info, &applies)| info.trivia && applies);
    let clear = marks_trivia.then(|| quote!(m.context.trivia = 0;));
    let keep = fast.lexing.keeps_previous.then(|| quote!(m.keep_as_previous(start);));
    let short_way = {
        let (modes, (blanks, quick)) =
            (usual_modes.iter().map(|mode| mode.0.constant()), usual_tables);
        let is_usual = (usual_modes.len() < fast.lexing.modes.len())
            .then(|| quote!(&&matches!(m.context.mode.0, #(#modes)|*)));
        quote! {
            let is_usual = !m.has_given_tokens() #is_usual;
            if let Some(start) = if is_usual { m.next_quick_token(&#blanks, &#quick) } else { None } {
                let kind = m.kind();
                if #does_more {
                    return finish_token(m, start);
                }
                #keep
                return start;
            }
        }
    };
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

        /// Takes the current token, and gives the start of the next. Most need only a table, and
        /// with all else in other functions they need not save registers either.
        #[inline(never)]
        fn advance(m: &mut Machine<'_>) -> usize {
            m.take_token();
            #clear
            #short_way
            find_token(m)
        }

        #[inline(never)]
        fn find_token(m: &mut Machine<'_>) -> usize {
            if m.has_given_tokens() { m.next_given_token() } else { next_token::<false>(m) }
        }

        /// The rest of `advance`, for a token that has effects or is trivia.
        #[inline(never)]
        fn finish_token(m: &mut Machine<'_>, start: usize) -> usize {
            #apply
            let kind = m.kind();
            if #is_trivia {
                return find_token(m);
            }
            #keep
            start
        }

        /// Lexes a token without taking the one before it, and gives its start.
        #[inline(never)]
        fn first_token(m: &mut Machine<'_>) -> usize {
            let last_end = m.last_end();
            let start = advance(m);
            m.end_token(last_end);
            start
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
fn by_mode(mut arms: Vec<(Vec<ModeId>, TokenStream)>) -> TokenStream {
    let (_, last) = arms.pop().unwrap_or_default();
    if arms.is_empty() {
        return last;
    }
    let arms = arms.into_iter().map(|(modes, value)| {
        let numbers = modes.iter().map(|mode| mode.0.constant());
        quote!(#(#numbers)|* => #value,)
    });
    quote!(match m.context.mode.0 { #(#arms)* _ => #last, })
}

/// An arm for each move that is all that some tokens do.
fn sole_moves(fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
    for &(kind, change) in &fast.lexing.sole_moves {
        let pushed = if let ModeMove::Push(mode) = change { Some(mode) } else { None };
        kinds.entry(pushed).or_default().push(symbols.token(kind.index()));
    }
    let arm = |(pushed, kinds): (Option<ModeId>, Vec<_>)| match pushed.map(|mode| mode.constant()) {
        Some(mode) => quote!(#(#kinds)|* => m.push_mode(#mode),),
        None => quote!(#(#kinds)|* => m.pop_mode(),),
    };
    kinds.into_iter().map(arm).collect()
}
