//! Writes the values of a plan as constant expressions.
//!
//! Types are written by their bare names. Generated code has in scope all that the runtime exports
//! from `plan`, `fast`, `lexer` and the module of its engine.

use crate::fast::Set;
use ichor_runtime::fast::{ByteSet, Keyword, QuickTokens, Tag, Words};
use ichor_runtime::lexer::{Automata, Depends, Dfa, DfaId, ModeTable, PatternOp, Winner};
use ichor_runtime::plan::{
    CallbackId, CallbackInfo, CallbackRole, CaptureInfo, KindClass, KindId, KindInfo, ModeId,
    ModeMove, NameId, PatternId, RuleId, RuleInfo, Schema, Shape, Table, Text, TokenInfo,
    TokenKind, Vocabulary,
};
use ichor_runtime::plan::{Engine, Plan};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// A value that can be written as a constant expression.
pub(crate) trait Constant {
    fn constant(&self) -> TokenStream;
}

/// Implements [`Constant`] for structs with named fields: `constant_struct!(Type { a, b })`.
macro_rules! constant_struct {
    ($($type:ident { $($field:ident),* $(,)? })*) => {$(
        impl $crate::codegen::Constant for $type {
            fn constant(&self) -> proc_macro2::TokenStream {
                let Self { $($field),* } = self;
                $(let $field = $crate::codegen::Constant::constant($field);)*
                quote::quote!($type { $($field: #$field),* })
            }
        }
    )*};
}

/// Implements [`Constant`] for enums: `constant_enum!(Type { Unit, Tuple(a, b), Named { c } })`.
macro_rules! constant_enum {
    ($($type:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)? })*) => {$(
        impl $crate::codegen::Constant for $type {
            fn constant(&self) -> proc_macro2::TokenStream {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        $($(let $item = $crate::codegen::Constant::constant($item);)*)?
                        $($(let $field = $crate::codegen::Constant::constant($field);)*)?
                        quote::quote!($type::$variant $(($(#$item),*))? $({ $($field: #$field),* })?)
                    }
                )*}
            }
        }
    )*};
}

/// Implements [`Constant`] for index types.
macro_rules! constant_index {
    ($($type:ident),* $(,)?) => {$(
        impl $crate::codegen::Constant for $type {
            fn constant(&self) -> proc_macro2::TokenStream {
                let index = $crate::codegen::Constant::constant(&self.0);
                quote::quote!($type(#index))
            }
        }
    )*};
}

pub(crate) use {constant_enum, constant_index, constant_struct};

macro_rules! constant_integer {
    ($($type:ty),*) => {$(
        impl Constant for $type {
            fn constant(&self) -> TokenStream {
                proc_macro2::TokenTree::from(Literal::i128_unsuffixed(*self as i128)).into()
            }
        }
    )*};
}

constant_integer!(u8, u16, u32, u64, u128, usize, i16, i32);

impl Constant for bool {
    fn constant(&self) -> TokenStream {
        quote!(#self)
    }
}

impl Constant for char {
    fn constant(&self) -> TokenStream {
        quote!(#self)
    }
}

impl Constant for Text {
    fn constant(&self) -> TokenStream {
        let text = &**self;
        quote!(Borrowed(#text))
    }
}

impl<T: Constant + Clone> Constant for Table<T> {
    fn constant(&self) -> TokenStream {
        let items = self.iter().map(T::constant);
        quote!(Borrowed(&[#(#items),*]))
    }
}

impl<T: Constant, const N: usize> Constant for [T; N] {
    fn constant(&self) -> TokenStream {
        let items = self.iter().map(T::constant);
        quote!([#(#items),*])
    }
}

impl<T: Constant> Constant for Option<T> {
    fn constant(&self) -> TokenStream {
        self.as_ref().map(T::constant).map_or_else(|| quote!(None), |value| quote!(Some(#value)))
    }
}

impl<A: Constant, B: Constant> Constant for (A, B) {
    fn constant(&self) -> TokenStream {
        let (a, b) = (self.0.constant(), self.1.constant());
        quote!((#a, #b))
    }
}

impl<A: Constant, B: Constant, C: Constant> Constant for (A, B, C) {
    fn constant(&self) -> TokenStream {
        let (a, b, c) = (self.0.constant(), self.1.constant(), self.2.constant());
        quote!((#a, #b, #c))
    }
}

impl Constant for ByteSet {
    fn constant(&self) -> TokenStream {
        let members = (0..=u8::MAX).filter(|&byte| self.contains(byte)).map(usize::from);
        let ranges = Set::bytes(members).byte_ranges().into_iter().map(|(low, high)| {
            let (low, high) = (Literal::byte_character(low), Literal::byte_character(high));
            quote!((#low, #high))
        });
        quote!(ByteSet::new(&[#(#ranges),*]))
    }
}

constant_index!(DfaId, CallbackId, KindId, ModeId, NameId, PatternId, RuleId, TokenKind);

constant_struct! {
    Plan { schema, vocabulary, automata, engine, phrases, needs, root }
    Automata { dfas, modes, renames, code, entries }
    ModeTable { regular, winners, irregular, native }
    Winner { kind, rank }
    Words { rest, escapes, name, multiplier, buckets, keywords }
    Keyword { text, fold, kind, next }
    QuickTokens { kinds, words }
    Dfa { ascii, wide, classes, next, accepts, run_of, runs }
    Schema { name, fingerprint, kinds, names, rules }
    RuleInfo { name, display_name, hidden }
    KindInfo { name, class, capture, expected, fixed_text, captures }
    CaptureInfo { name, shape }
    Tag { kind, label }
    Vocabulary { scannerless, has_trivia, start_mode, kinds, callbacks }
    TokenInfo { leaf, trivia, error, moves, refine }
    CallbackInfo { module, function, role, rules, kinds, nullable }
}

constant_enum! {
    Engine { Peg(program), Lr(tables) }
    PatternOp {
        Text(text), Class(ranges), Longest(dfa), Try(to), Commit(to), Rewind(to), Refute, Fail,
        Repeat { min, max, exit, depends }, Again, Call(pattern), Return, Mark, Remember(slot),
        Recall(slot), Bof, Eof,
    }
    Depends { Offset, Slots, More }
    KindClass { Rule, Group, TextGroup, Token, Anonymous, Reserved }
    Shape { One, Optional, List }
    ModeMove { Push(mode), Pop }
    CallbackRole { Rule, Token, Refine }
}
