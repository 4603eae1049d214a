//! Writes a fast plan as functions: one for each rule, each larger token and each lexer mode.

use super::Constant;
use super::lexer::Effects;
use super::steps::Writer;
use super::symbols::Symbols;
use crate::fast::{FastPlan, Input, Origin, ProcedureId, Step};
use crate::front::model::Model;
use proc_macro2::TokenStream;
use quote::quote;

/// The functions, and `Fast`: the `FastPath` under `peg`.
pub(super) fn items(model: &Model, fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let entry = (!fast.entries.rules.is_empty()).then(|| entry(fast, symbols));
    let has_readers = has_readers(fast);
    // Readers have the steps of the modes in them.
    let is_written = |&id: &ProcedureId| {
        !(has_readers && matches!(fast.procedure(id).origin, Origin::Mode(_)))
            || fast.used.iter().any(|&it| fast.procedure(it).body.callees().contains(&id))
    };
    let procedures = fast.used.iter().rev().copied().filter(is_written);
    let procedures: TokenStream =
        procedures.map(|id| procedure(model, fast, id, symbols)).collect();
    let lexer = match has_readers {
        true => Some(TokenStream::from_iter([
            super::readers::items(model, fast, symbols),
            helpers(model, fast),
        ])),
        false => (!fast.lexing.modes.is_empty()).then(|| super::lexer::items(model, fast, symbols)),
    };
    quote!(#entry #lexer #procedures)
}

fn has_readers(fast: &FastPlan) -> bool {
    !fast.entries.rules.is_empty() && matches!(fast.input, Input::Tokens)
}

/// What rules over tokens call and do not copy. A language has thousands of such places, and its
/// parser is both quicker to compile and faster for being small.
fn helpers(model: &Model, fast: &FastPlan) -> TokenStream {
    let has = |is_wanted: fn(&Step) -> bool| {
        fast.used.iter().any(|&id| fast.procedure(id).body.any(&mut |step| is_wanted(step)))
    };
    let has_slots = fast.used.iter().any(|&id| fast.procedure(id).slot.is_some());
    // The fields of `Context` that this grammar changes. An `@indent` restores the column itself.
    let fields = [
        (quote!(edge), quote!(u32), has(|step| matches!(step, Step::Edge { .. }))),
        (quote!(trivia), quote!(u64), Effects::new(model, fast).marks_trivia()),
        (quote!(hidden_depth), quote!(u32), has_slots),
        (quote!(mode), quote!(ModeId), Effects::new(model, fast).has_moves()),
        (quote!(remembered), quote!(u32), model.remembers_text()),
    ];
    let (names, types): (Vec<_>, Vec<_>) =
        fields.into_iter().filter(|field| field.2).map(|field| (field.0, field.1)).unzip();
    quote! {
        #[inline(never)]
        fn close(m: &mut Machine<'_>, tag: Tag, first: Mark, start: usize) {
            if m.builds {
                m.close_solid::<true>(tag, first, start, m.last_end());
            }
        }

        /// `close`, which also labels the first child.
        #[inline(never)]
        fn wrap(m: &mut Machine<'_>, tag: Tag, first: Mark, start: usize, label: NameId) {
            if m.builds {
                m.label_first::<true>(first, label);
                m.close_solid::<true>(tag, first, start, m.last_end());
            }
        }

        struct Checkpoint {
            saved: Saved,
            #(#names: #types,)*
        }

        #[inline(always)]
        fn checkpoint(m: &Machine<'_>, at: usize) -> Checkpoint {
            Checkpoint { saved: m.save(at), #(#names: m.context.#names),* }
        }

        #[inline(never)]
        fn go_back(m: &mut Machine<'_>, to: &Checkpoint, reached: usize) -> Outcome {
            #(m.context.#names = to.#names;)*
            m.rewind(to.saved, reached)
        }
    }
}

fn entry(fast: &FastPlan, symbols: &mut Symbols) -> TokenStream {
    let (start, is_end) = match fast.input {
        Input::Bytes { trivia } => {
            let trivia = trivia.map(|trivia| symbols.procedure(fast, trivia));
            let start = trivia
                .map_or_else(|| quote!(m.token_end()), |skip| quote!(#skip(m, m.token_end())?));
            let start = quote!(if m.has_given_tokens() { return Err(m.give_up(FallBack::Unsupported, 0)) } else { #start });
            (start, quote!(m.byte(end).is_none()))
        }
        Input::Tokens => (quote!(first_token(m)), quote!(m.kind() == TokenKind::END.0)),
    };
    let (lex, generics, build, run) = match has_readers(fast) {
        true => {
            (Some(super::readers::method()), None, None, quote!(m.builds = builds; start(m, entry)))
        }
        false => (
            (!fast.lexing.modes.is_empty()).then(super::lexer::method),
            Some(quote!(<const BUILD: bool>)),
            Some(quote!(::<BUILD>)),
            quote!(if builds { start::<true>(m, entry) } else { start::<false>(m, entry) }),
        ),
    };
    let rules = fast.entries.rules.iter().map(|entry| entry.0.0.constant());
    let calls: Vec<_> =
        fast.entries.rules.iter().map(|entry| symbols.call(fast, entry.1, None)).collect();
    let no_prefix = (!fast.entries.takes_prefix)
        .then(|| quote!(Entry::Prefix(_) => return Err(m.give_up(FallBack::Unsupported, at)),));
    let lists = (0..fast.entries.turns.len()).map(|list| list.constant());
    let turns = fast.entries.turns.iter().map(|&turn| symbols.procedure(fast, turn));
    quote! {
        struct Fast;

        impl FastPath for Fast {
            fn run(&self, m: &mut Machine<'_>, entry: Entry, builds: bool) -> Outcome {
                #run
            }

            #lex
        }

        #[inline]
        fn start #generics(m: &mut Machine<'_>, entry: Entry) -> Outcome {
            let at = #start;
            let end = match entry {
                #no_prefix
                Entry::Whole(rule) | Entry::Prefix(rule) => match rule.0 {
                    #(#rules => #calls?,)*
                    _ => return Err(m.give_up(FallBack::Unsupported, at)),
                },
                Entry::List(list) => {
                    let turn: fn(&mut Machine<'_>, usize) -> Outcome = match list {
                        #(List::Repetition(ListId(#lists), _) => #turns #build,)*
                        _ => return Err(m.give_up(FallBack::Unsupported, at)),
                    };
                    return m.repeat(at, turn);
                }
            };
            if #is_end || matches!(entry, Entry::Prefix(_)) { Ok(end) } else { Err(end) }
        }
    }
}

fn procedure(
    model: &Model,
    fast: &FastPlan,
    id: ProcedureId,
    symbols: &mut Symbols,
) -> TokenStream {
    let procedure = fast.procedure(id);
    let name = symbols.procedure(fast, id);
    let docs = match procedure.origin {
        Origin::Rule(rule) | Origin::Nested(rule) => {
            let lines = super::rule_text::lines(model, rule);
            super::comment(&format!("{}\n\n{lines}", model.rule(rule).docs))
        }
        _ => TokenStream::new(),
    };
    // Forced inlining would only slow a debug build down, and swell its frames.
    let inline =
        procedure.inlined.then(|| quote!(#[cfg_attr(not(debug_assertions), inline(always))]));
    let inline = if procedure.checks_stack { Some(quote!(#[inline(never)])) } else { inline };
    let build = (fast.is_rule(id) && fast.reads_bytes(id)).then(|| quote!(<const BUILD: bool>));
    let bound = procedure.takes_bound.then(|| quote!(, bound: u16));
    let check = procedure.checks_stack.then(|| quote!(m.check_stack(at)?;));
    let frame = (procedure.nesting > 1).then(|| procedure.nesting.constant()).into_iter();
    let check = quote!(#(reserve_frames::<#frame>();)* #check);
    let mut body = Writer::new(fast, symbols, id).step(&procedure.body);
    if let Some(slot) = procedure.slot {
        let (slot, bound) =
            (slot.constant(), if procedure.takes_bound { quote!(bound) } else { quote!(bound: 0) });
        let visit = quote!(Visit { slot: #slot, #bound, depth: m.depth(), start });
        body = quote! {
            let (first, start, mut outer) = (m.mark(), at, 0);
            if m.is_reusing(#slot) {
                if let Some(end) = m.reuse(#visit) {
                    return Ok(end);
                }
                outer = m.enter();
            }
            #body
            if m.may_keep(#slot, at - start) {
                m.keep(#visit, first, outer, at);
            }
        };
    }
    quote! {
        #docs
        #inline
        fn #name #build(m: &mut Machine<'_>, mut at: usize #bound) -> Outcome {
            #check
            #body
            Ok(at)
        }
    }
}
