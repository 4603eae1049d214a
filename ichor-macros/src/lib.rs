//! [`grammar!`] turns a grammar in Rust source into an Ichor parser.

use ichor::Grammar;
use proc_macro2::TokenStream;
use quote::quote;
use std::path::Path;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitStr, Token, Visibility};

/// Declares the module of a grammar's parser. The crate must also depend on `ichor-runtime`.
///
/// ```
/// ichor_macros::grammar!(mod list = r#"
///     @grammar "list"
///     @root list
///     WORD := ALPHA+
///     list := WORD ("," WORD)*
/// "#);
///
/// assert_eq!(list::parse("a, b")?.to_string(), r#"(list (WORD "a") (WORD "b"))"#);
/// # Ok::<(), ichor_runtime::SyntaxError>(())
/// ```
///
/// The text is Aether, unless its first line is like `@style abnf`. With
/// `grammar!(pub mod uri = file("src/uri.abnf"))` it comes from a file, whose path starts at the
/// crate's `Cargo.toml`. More files, as in `file("a.yrl", "a.xrl")`, supply what the first lacks.
/// An `@import` in a file starts at that file's folder, and in a text at the crate's `Cargo.toml`.
///
/// A grammar that is refused does not compile:
///
/// ```compile_fail
/// ichor_macros::grammar!(mod broken = r#"@grammar "broken" @root nowhere"#);
/// ```
#[proc_macro]
pub fn grammar(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let call = syn::parse_macro_input!(input as Call);
    call.expand().unwrap_or_else(syn::Error::into_compile_error).into()
}

mod keyword {
    syn::custom_keyword!(file);
}

struct Call {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    /// The grammar, or its path.
    literal: LitStr,
    /// `Some` if `literal` is a path.
    other_files: Option<Vec<LitStr>>,
}

impl Parse for Call {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![mod]>()?;
        let name = input.parse()?;
        input.parse::<Token![=]>()?;
        let (literal, other_files) = if input.parse::<Option<keyword::file>>()?.is_some() {
            let paths;
            syn::parenthesized!(paths in input);
            let first = paths.parse()?;
            paths.parse::<Option<Token![,]>>()?;
            (first, Some(paths.parse_terminated(Parse::parse, Token![,])?.into_iter().collect()))
        } else {
            (input.parse()?, None)
        };
        input.parse::<Option<Token![;]>>()?;
        Ok(Self { attributes, visibility, name, literal, other_files })
    }
}

impl Call {
    fn expand(&self) -> syn::Result<TokenStream> {
        let Self { attributes, visibility, name, literal, .. } = self;
        let refused = |error: ichor::Error| syn::Error::new(literal.span(), error);
        let grammar = self.load().map_err(refused)?;
        let items: TokenStream = grammar.to_rust().map_err(refused)?.parse()?;

        // Only `include_bytes!` tells the compiler that the files matter.
        let files = grammar.sources().iter().skip(usize::from(self.other_files.is_none()));
        let files = files.map(|(_, file)| &file.path);
        // Nor has a macro a way to warn, but through a deprecation.
        let warnings = grammar.check().map_err(refused)?;
        let warns = warnings.iter().any(|warning| warning.severity == ichor::Severity::Warning);
        let warning = warns.then(|| {
            let note = format!("\n{warnings}");
            let used = Ident::new("GRAMMAR_HAS_WARNINGS", literal.span());
            quote! {
                #[deprecated = #note]
                const GRAMMAR_HAS_WARNINGS: () = ();
                const _: () = #used;
            }
        });
        Ok(quote! {
            #(#attributes)*
            #visibility mod #name {
                #items
                #(const _: &[u8] = include_bytes!(#files);)*
                #warning
            }
        })
    }

    fn load(&self) -> Result<Grammar, ichor::Error> {
        let folder = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let loader = Grammar::loader().imports_anywhere();
        let Some(other_files) = &self.other_files else {
            // Blank lines in front make the grammar's lines those of the Rust file.
            let place = self.literal.span().unwrap();
            let is_raw = self.literal.token().to_string().starts_with('r');
            let (name, lines_above) = match is_raw {
                true => (place.file(), place.line().saturating_sub(1)),
                false => (format!("<{}>", self.name), 0),
            };
            return loader
                .text_folder(folder)
                .load_text(&name, &("\n".repeat(lines_above) + &self.literal.value()));
        };
        let path = |literal: &LitStr| Path::new(&folder).join(literal.value());
        other_files.iter().map(path).fold(loader, ichor::Loader::with).load(path(&self.literal))
    }
}
