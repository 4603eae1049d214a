//! Writes a compiled grammar as Rust.

mod comment;
mod constant;
mod fast_path;
mod lexer;
mod lr;
mod readers;
mod rule_text;
mod steps;
mod symbols;
mod views;

use crate::fast::{Backend, FastPlan};
use crate::files::GENERATED;
use crate::tables::Compiled;
pub(crate) use comment::comment;
use constant::Constant;
use ichor_runtime::internal::plan::Engine;
use proc_macro2::TokenStream;
use quote::quote;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The source of the generated module. It serves as a file of its own and under `include!` alike.
pub(crate) fn module(compiled: &Compiled, with_views: bool) -> String {
    let views = with_views.then(|| views::items(&compiled.model));
    let (functions, machinery) = (functions(compiled.plan.vocabulary.bytes), machinery(compiled));
    let file = quote! {
           ::ichor_runtime::require_parser_format!(2, #VERSION);

           #[allow(unused_imports, unreachable_pub)]
    pub use self::generated::*;

           #[rustfmt::skip]
           #[allow(dead_code, unreachable_pub, unused_qualifications, unused_results, rustdoc::all)]
           #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::indexing_slicing)]
           mod generated {
               #functions
               #views

               #[allow(unused, unreachable_code, unreachable_patterns, elided_lifetimes_in_paths)]
               mod machinery {
                   #machinery
               }
           }
       };
    let file = syn::parse2(file).expect("the generator writes valid Rust");
    let code = spaced(&prettyplease::unparse(&file));
    let (before, after) = code.rsplit_once("..").expect("the plan's place comes last");
    let (name, plan) =
        (compiled.model.schema.name.escape_default(), compiled.plan.literal().text(2));
    format!(
        "{GENERATED} {VERSION} from the grammar \"{name}\". Do not edit.\n\n{before}{plan}{after}"
    )
}

/// Puts a blank line between items, which the printer does not.
fn spaced(source: &str) -> String {
    const ITEM_STARTS: [&str; 8] =
        ["///", "#[", "pub", "fn ", "impl", "struct ", "static ", "mod "];
    let (mut text, mut after_item) = (String::new(), false);
    for line in source.lines() {
        let code = line.trim_ascii_start();
        let is_apart = after_item && ITEM_STARTS.iter().any(|start| code.starts_with(start));
        text.extend([if is_apart { "\n" } else { "" }, line, "\n"]);
        after_item = matches!(code.as_bytes(), [.., b'}' | b';']) && !code.starts_with("///");
    }
    text
}

/// What a module offers besides its typed views: the parser, and short ways to call it.
fn functions(takes_bytes: bool) -> TokenStream {
    let (input, given) = match takes_bytes {
        true => (
            quote!((impl ::core::convert::AsRef<[u8]> + ?::core::marker::Sized)),
            quote!(source.as_ref()),
        ),
        false => (quote!(str), quote!(source)),
    };
    let [parse, recognize, tokenize, recover] = match takes_bytes {
        true => ["parse_bytes", "recognize_bytes", "tokenize_bytes", "parse_bytes_recovering"],
        false => ["parse", "recognize", "tokenize", "parse_recovering"],
    }
    .map(|method| quote::format_ident!("{method}"));
    let run = match takes_bytes {
        true => quote!(::core::result::Result::Ok(PARSER.parse_bytes(#given)?.eval(actions)?)),
        false => quote!(PARSER.run(source, actions)),
    };
    quote! {
        /// The parser. Its `setup()` starts from another rule, sets limits, supplies callbacks and reuses memory.
        pub static PARSER: ::ichor_runtime::Parser = machinery::parser();

        /// Parses all of `source` to a tree, or gives the first syntax error.
        #[inline]
        pub fn parse(source: &#input) -> ::core::result::Result<::ichor_runtime::Tree<'_>, ::ichor_runtime::SyntaxError> {
            PARSER.#parse(#given)
        }

        /// Checks `source` without building a tree.
        #[inline]
        pub fn recognize(source: &#input) -> ::core::result::Result<(), ::ichor_runtime::SyntaxError> {
            PARSER.#recognize(#given)
        }

        /// The tokens of `source`, trivia included.
        pub fn tokenize(source: &#input) -> ::core::result::Result<::ichor_runtime::internal::plan::Vec<::ichor_runtime::Lexeme<'_>>, ::ichor_runtime::SyntaxError> {
            PARSER.#tokenize(#given)
        }

        /// Parses `source` and evaluates its tree.
        #[inline]
        pub fn run<'s, A: ::ichor_runtime::Actions<'s> + ?::core::marker::Sized>(
            source: &'s #input,
            actions: &mut A,
        ) -> ::core::result::Result<A::Value, ::ichor_runtime::RunError<A::Error>> {
            #run
        }

        /// Takes `source` as the root repeated, and evaluates each form.
        pub fn run_sequence<'s, A: ::ichor_runtime::Actions<'s> + ?::core::marker::Sized>(
            source: &'s str,
            actions: &mut A,
        ) -> ::core::result::Result<::ichor_runtime::internal::plan::Vec<A::Value>, ::ichor_runtime::RunError<A::Error>> {
            PARSER.run_sequence(source, actions)
        }

        /// A tree of `source`, however broken that is, and all its syntax errors.
        #[inline]
        #[must_use]
        pub fn parse_recovering(source: &#input) -> ::ichor_runtime::Recovered<'_> {
            PARSER.#recover(#given)
        }

        /// Parses `source` as the caller's own lexer has cut it: each token is a kind and a range of bytes.
        pub fn parse_tokens<K: ::core::convert::AsRef<str>>(
            source: &str,
            tokens: impl ::core::iter::IntoIterator<Item = (K, ::core::ops::Range<usize>)>,
        ) -> ::core::result::Result<::ichor_runtime::Tree<'_>, ::ichor_runtime::SyntaxError> {
            PARSER.parse_tokens(source, tokens)
        }

        /// A tree of the caller's own tokens, however broken those are, and all their syntax errors.
        #[must_use]
        pub fn parse_tokens_recovering<K: ::core::convert::AsRef<str>>(
            source: &str,
            tokens: impl ::core::iter::IntoIterator<Item = (K, ::core::ops::Range<usize>)>,
        ) -> ::ichor_runtime::Recovered<'_> {
            PARSER.parse_tokens_recovering(source, tokens)
        }
    }
}

/// The fast path and the plan.
fn machinery(compiled: &Compiled) -> TokenStream {
    let fast = FastPlan::new(compiled, Backend::Rust);
    let mut symbols = symbols::Symbols::new(&compiled.model);
    let functions = fast.as_ref().map(|fast| fast_path::items(&compiled.model, fast, &mut symbols));
    let has_fast_path = fast.is_some() || compiled.drives_characters();
    let (module, engine, driver) = match &compiled.plan.engine {
        Engine::Peg(_) => (quote!(peg), quote!(Peg), None),
        Engine::Lr(tables) => {
            let engine = if tables.has_conflicts {
                quote!(::ichor_runtime::internal::glr::Glr)
            } else {
                quote!(Lr)
            };
            let has_driver =
                has_fast_path && fast.as_ref().is_none_or(|fast| fast.entries.rules.is_empty());
            (
                quote!(lr),
                engine,
                has_driver.then(|| {
                    lr::items(tables, !compiled.plan.automata.contextual.is_empty(), &mut symbols)
                }),
            )
        }
    };
    let constants = symbols.constants();
    let fast_path = if has_fast_path { quote!(Some(Shared::Static(&Fast))) } else { quote!(None) };

    quote! {
        use ::ichor_runtime::internal::{fast::*, lexer::*, plan::*, #module::*};
        use ::ichor_runtime::Parser;

        pub(super) const fn parser() -> Parser {
            ::ichor_runtime::internal::parser(Shared::Static(&PLAN), &#engine, #fast_path)
        }

        #driver
        #functions
        #constants

        /// The tables from which the runtime reports errors, and parses what the code above leaves to it.
        pub(super) static PLAN: Plan = ..;
    }
}
