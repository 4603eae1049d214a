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
    let quick = if has_lexer { quote!(quick_tokens) } else { quote!(|_| None) };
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
    let (memory, run) = match tables.are_forecast() {
        true => (quote!(glr::ForecastMemory), quote!(glr::run_with_forecast)),
        false => (quote!(lr::Memory), quote!(lr::run_by_tables)),
    };
    let by_tables = quote!(by_tables::<BUILD>(m, entry));
    let (drive, call) = match direct {
        Some((drive, states)) => {
            let (root, states) = (tables.starts[0].0.constant(), states.constant());
            let call = quote! {
                if m.root() != #root {
                    return #by_tables;
                }
                run::<BUILD>(tables(), m, entry, #states, drive::<BUILD>)
            };
            (Some(drive), call)
        }
        None => (None, by_tables),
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

        /// What earlier parses have worked out from the tables.
        static POOL: ::ichor_runtime::internal::Pool<::ichor_runtime::internal::#memory> = ::ichor_runtime::internal::Pool::new();

        #[inline(never)]
        fn by_tables<const BUILD: bool>(m: &mut Machine<'_>, entry: Entry) -> Outcome {
            ::ichor_runtime::internal::#run::<BUILD>(tables(), &POOL, m, entry, #quick, #[inline(always)] |m| #read(m))
        }

        #[inline(always)]
        fn tables() -> &'static Tables {
            Tables::of(&PLAN)
        }

        #read_character
        #drive
    }
}
