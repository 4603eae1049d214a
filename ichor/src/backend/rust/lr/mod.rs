//! Writes the fast path of `lr` and `glr`: as code if the automaton is small, else as a call of the
//! runtime's driver, which is then compiled together with this grammar's tables and lexer.

mod direct;
mod paths;

use super::Constant;
use super::symbols::Symbols;
use ichor_runtime::internal::lr::Tables;
use proc_macro2::TokenStream;
use quote::quote;

/// `Fast`, and the functions that it calls.
pub(super) fn items(tables: &Tables, has_contextual: bool, symbols: &mut Symbols) -> TokenStream {
    let has_lexer = tables.ranges.is_empty();
    let read = if has_lexer { quote!(read_token) } else { quote!(read_character) };
    let lex = has_lexer.then(super::lexer::method);
    let read_character = (!has_lexer).then(|| {
        quote! {
            #[inline(always)]
            fn read_character(m: &mut Machine<'_>) -> Token {
                m.next_character(tables())
            }
        }
    });
    // Only the runtime's driver has a stack on which a contextual token can be tried out.
    let direct = (!has_contextual && !tables.are_forecast())
        .then(|| direct::drive(tables, &read, symbols))
        .flatten();
    let (drive, call) = match direct {
        None if tables.are_forecast() => (
            None,
            quote!(::ichor_runtime::internal::glr::run_with_forecast::<BUILD>(tables(), m, entry, #read)),
        ),
        Some((drive, states)) => {
            let (root, states) = (tables.starts[0].0.constant(), states.constant());
            let call = quote! {
                if m.root() != #root {
                    return drive_from_any_rule::<BUILD>(tables(), m, entry, #read);
                }
                run::<BUILD>(tables(), m, entry, #states, drive::<BUILD>)
            };
            (Some(drive), call)
        }
        None => (
            None,
            quote!(run::<BUILD>(tables(), m, entry, 1, |m, stack, state| drive_by_tables(tables(), m, stack, state, #read))),
        ),
    };
    quote! {
        struct Fast;

        impl FastPath for Fast {
            fn run(&self, m: &mut Machine<'_>, entry: Entry, builds: bool) -> Outcome {
                if builds { start::<true>(m, entry) } else { start::<false>(m, entry) }
            }

            #lex
        }

        #[inline]
        fn start<const BUILD: bool>(m: &mut Machine<'_>, entry: Entry) -> Outcome {
            #call
        }

        #[inline(always)]
        fn tables() -> &'static Tables {
            Tables::of(&PLAN)
        }

        #read_character
        #drive
    }
}
