//! The types of a plan that all engines share.
//!
//! Types are written by their bare names. Generated code has in scope all that the runtime exports
//! from `plan`, `fast`, `lexer` and the module of its engine.

use super::{Constant, Literal, record, tuple};
use ichor_runtime::internal::fast::{Blocks, Keyword, QuickTokens, Tag, Words};
use ichor_runtime::internal::lexer::{Automata, Depends, Dfa, DfaId, ModeTable, PatternOp, Winner};
use ichor_runtime::internal::plan::Content;
use ichor_runtime::internal::plan::{
    CallbackId, CallbackInfo, CallbackRole, CaptureInfo, KindClass, KindId, KindInfo, ListId,
    ModeId, ModeMove, NameId, PatternId, RuleId, RuleInfo, Schema, Shape, StackOperation,
    TokenInfo, TokenKind, Vocabulary,
};
use ichor_runtime::internal::plan::{
    CharClass, ContextualToken, Engine, Need, Nonassoc, Phrase, Plan, Pushdown, PushdownOp,
    StringRest,
};

constant_index!(DfaId, CallbackId, KindId, ListId, ModeId, NameId, PatternId, RuleId, TokenKind);

constant_struct! {
    Plan { schema, vocabulary, automata, engine, phrases, needs, nonassoc, root }
    Nonassoc { operators, others, operands }
    StringRest { place, text, closes }
    Phrase { name, leaves }
    Automata { dfas, modes, pushdowns, contextual, renames, code, entries }
    ContextualToken { kind, pattern, regular, first }
    ModeTable { regular, winners, beaten, irregular, native }
    Pushdown { tokens, first, recursive_first, code, classes }
    CharClass { ascii, wide }
    Winner { kind, rank }
    Words { rest, escapes, name, has_long_keywords, fold, multiplier, buckets, keywords }
    Keyword { text, fold, kind, next }
    QuickTokens { kinds, has_prefixes, opens, continues, words, blocks }
    Blocks { blanks, word, kinds }
    Dfa { ascii, wide, classes, next, accepts, run_of, runs }
    Schema { name, fingerprint, kinds, names, rules, literals, fellow_captures, signed, kind_contents, rule_contents }
    RuleInfo { name, display_name, hidden }
    KindInfo { name, class, capture, expected, fixed_text, captures }
    CaptureInfo { name, shape }
    Tag { kind, label }
    Vocabulary { scannerless, bytes, has_trivia, start_mode, kinds, callbacks }
    TokenInfo { leaf, trivia, error, moves, exports, continues, refine }
    CallbackInfo { module, function, role, rules, kinds, names, nullable }
}

constant_enum! {
    Engine { Peg(program), Lr(tables) }
    PatternOp {
        Text(text), Class(ranges), Longest(dfa), Try(to), Commit(to), Rewind(to), Refute, Fail,
        Repeat { min, max, exit, depends }, Again, Call(pattern), Return, Mark, Remember(slot),
        Recall(slot), Inherited(slot), Bof, LineStart, Eof,
    }
    PushdownOp { Take(class), End, Fork(first, second), Jump(to), NonGreedy, Call(to), Return }
    Need { Always, AsName, Sometimes, Never }
    Depends { Offset, Slots, More }
    KindClass { Rule, Group, TextGroup, Token, Anonymous, Reserved }
    Content { Child(kind, label), Token(kind), Rule(rule, label), Anything, Nothing }
    Shape { One, Optional, List }
    ModeMove { Push(mode), Pop }
    CallbackRole { Rule, Token, Refine, Predicate, Stack(operation) }
    StackOperation { Mark, Push, PushPlace, PushLiteral, StartTurn, EndTurn, Drop, Peek, Pop, PeekAll, PopAll, PeekSlice(start, end) }
}
