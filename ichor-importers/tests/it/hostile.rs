//! No text panics, hangs or overflows the stack of a reader.

use ichor_importers::{Request, import, to_aether};
use ichor_ir::{Code, Diagnostic, Limits, Sources, Style};

/// Imports `text`, and checks that every span can be shown.
fn problems(style: Style, text: &str) -> Vec<Diagnostic> {
    let (mut sources, mut styles) = (Sources::default(), vec![style]);
    if style == Style::Leex {
        sources.add("main", "Terminals a. s -> a.");
        styles.insert(0, Style::Yecc);
    }
    if style == Style::Flex {
        sources.add("main", "%token A\n%%\ns: A;");
        styles.insert(0, Style::Yacc);
    }
    sources.add("g", text);
    let limits = &Limits::default();
    let request = Request { sources: &sources, styles: &styles, aether: &[], root: None, limits };
    let mut diagnostics = Vec::new();
    let grammar = import(&request, &mut diagnostics);
    assert_eq!(grammar.is_none(), diagnostics.iter().any(Diagnostic::is_error), "{text:?}");
    for rule in grammar.iter().flat_map(|grammar| &grammar.rules) {
        for part in rule.branches().flat_map(|branch| branch.body.descendants()) {
            sources.text(part.span);
        }
    }
    let grammar = grammar.filter(|_| style != Style::Antlr);
    diagnostics.extend(grammar.and_then(|grammar| to_aether(&grammar).err()));
    for diagnostic in &diagnostics {
        sources.text(diagnostic.span);
    }
    diagnostics
}

const SAMPLES: [(Style, &str); 12] = [
    (
        Style::Antlr,
        "grammar G; options { a = 'b'; } tokens { T } @x { '}' } s[i] : <assoc=right> s x+='é'*? s # L | ~(A | 'b') . EOF? {f} ; A : ('a'..'\\u{7a}' | ~[\\p{L}-] A)+? -> type(T), mode(M) ; mode M; B : 'b' -> more ;",
    ),
    (Style::Abnf, "; c\na = 1*2(b / %x41-5A) [%s\"é\" #b] <b>\nb = \"k\" DIGIT\nb =/ %d1.2"),
    (Style::Bnf, "; c\n<a> ::= <b c> \"x\" | y ; z\n<b c> ::= '' | < | ε;"),
    (Style::Ebnf, "(* c *) a = 2 * b c, {'x'}- | [b c - \"y\"]; b c = (/ ? z ? /) ! 'y'."),
    (
        Style::EbnfW3c,
        "[1] a ::= (B* - 'xy')+ [^#x41a-z] [VC: x]\n@pass ' '\n@terminals\nB ::= [x-y] B?",
    ),
    (Style::Peg, "# c\na <- &b !'\\n' [^a-z\\]]* / .\nb <- (\"é\" b)?"),
    (
        Style::Pest,
        "a = { #t = b+ ~ ^\"k\"{1,2} | !'a'..'z' ~ EOI } b = @{ \"\\u{41}\" ~ (ANY ~ b)? } COMMENT = _{ \"#\" }",
    ),
    (
        Style::Peggy,
        "{ x } a \"A\" = l:$b|1..2, ','| @'k'i !{ z } { y } / ![\\uD800][\\uDC00]\nb = [^\\p{L}a-z]i;",
    ),
    (
        Style::Yacc,
        "%{ c %}\n%token <t> A 0 \"a\" B\n%left '+'\n%%\ns[x] : s '+' { '}' } B %prec '+' | error \"a\" ;",
    ),
    (
        Style::Yecc,
        "Terminals a '+'. Left 1 '+'. Rootsymbol s.\ns -> s '+' a : $\\n. s -> '$empty'.",
    ),
    (
        Style::Flex,
        "%{\n#define R(t) return t\n%}\n%x X\nD [^]é\\x80-\\377[:alpha:]]\n%%\n^{D}{2}/\"a\" { BEGIN(X); R('b'); }\n\
        <X>{\n(?i:.)$ |\n\\n f();\n<<EOF>> return (int) A;\n}\n%%\nf() { input(); }",
    ),
    (
        Style::Leex,
        "Definitions.\nD = [^]0-9]\nRules.\n({D}|\\x{41})+. : {token, {a, 1}}.\nb : skip_token.",
    ),
];

#[test]
fn mutated_grammars() {
    let mut random = fastrand::Rng::with_seed(5);
    for (style, sample) in SAMPLES {
        let sample: Vec<char> = sample.chars().collect();
        for _ in 0..600 {
            let mut text = sample.clone();
            for _ in 0..random.usize(1..4) {
                let (at, other) =
                    (random.usize(..text.len()), sample[random.usize(..sample.len())]);
                match random.u8(..8) {
                    0 => text.truncate(at + 4),
                    1 => text.insert(at, ['\u{a0}', '“', '😀', '\r', '\0'][random.usize(..5)]),
                    2..5 => _ = text.remove(at),
                    _ => text.insert(at, other),
                }
            }
            problems(style, &String::from_iter(text));
        }
    }
}

#[test]
fn nesting_is_taken_up_to_the_limit_and_refused_past_it() {
    let shapes = [
        (Style::Abnf, "a = ", "*(\"x\" / \"y\" ", "\"x\"", ")", ""),
        (Style::Ebnf, "a = ", "{'x' | 'y', ", "'x'", "}", ";"),
        (Style::EbnfW3c, "a ::= 'z' - ", "('x' | 'y' ", "'x'", ")*", ""),
        (Style::Antlr, "grammar G; a : ", "('x' | 'y' ", "", ")*?", ";"),
        (Style::Peg, "a <- ", "('x' / 'y' ", "'x'", ")?", ""),
        (Style::Pest, "COMMENT = { \"#\" } a = { ", "(\"x\" | \"y\" ~ ", "\"x\"", ")+", " }"),
        (Style::Peggy, "a = ", "l:('x' / 'y' ", "'x'", ")?", ""),
        (Style::Leex, "Definitions.\nRules.\n", "(x|y", "x", ")?", " : skip_token."),
        (Style::Flex, "%%\n", "(x|y", "x", ")?", " return A;"),
    ];
    for (style, head, open, middle, close, foot) in shapes {
        let nested =
            |depth| [head, &open.repeat(depth), middle, &close.repeat(depth), foot].concat();
        assert!(!problems(style, &nested(200)).iter().any(Diagnostic::is_error), "{style:?}");
        assert_eq!(problems(style, &nested(50_000))[0].code, Code::Limit, "{style:?}");
    }
}

#[test]
fn what_would_explode_is_refused() {
    let long = "x".repeat(9000);
    let doubling: String = (0..60).map(|n| format!("D{} = {{D{n}}}{{D{n}}}\n", n + 1)).collect();
    for (style, text) in [
        (Style::Abnf, format!("a = {}\"x\"{}", "#(".repeat(60), ")".repeat(60))),
        (Style::Abnf, "a = 99999999999999\"x\"".to_owned()),
        (Style::Peg, format!("a <- 'x'{}", "?".repeat(50_000))),
        (Style::Peg, format!("a <- {}'x'", "!".repeat(50_000))),
        (Style::EbnfW3c, format!("a ::= 'x'{}", " - 'y'".repeat(50_000))),
        (Style::EbnfW3c, format!("a ::= [ab]* - ([ab]* 'a'{})", " [ab]".repeat(30))),
        (Style::Leex, format!("Definitions.\n{doubling}Rules.\n{{D60}} : skip_token.")),
        (
            Style::Leex,
            format!(
                "Definitions.\nD = {}\nRules.\n{}",
                ".".repeat(9000),
                "{D} : skip_token. ".repeat(99)
            ),
        ),
        (Style::Abnf, format!("a = {}%s\"{long}\"{}", "#(".repeat(14), ")".repeat(14))),
        (Style::Flex, "D {D}{D}\n%%\n{D} ;".to_owned()),
        (Style::Abnf, format!("{long} = \"x\"")),
        (Style::Yacc, format!("%token {long} \"a\"\n%%\ns: \"a\";")),
        (Style::Pest, format!("a = {{ {}ANY }}", "LETTER ~ ".repeat(4000))),
        (Style::Peggy, format!("a = {}", "[\\p{L}] ".repeat(4000))),
        (Style::Peggy, format!("a = {}", "[\\u{30000}-\\u{10ffff}]i ".repeat(400))),
    ] {
        assert_eq!(problems(style, &text)[0].code, Code::Limit, "{}", &text[..20]);
    }
}

#[test]
fn a_long_chain_of_rules_needs_no_stack() {
    let chain: String = (0..5_000).map(|n| format!("r{n} ::= r{}\n", n + 1)).collect();
    let text = format!("a ::= r0 - (r0 - 'x')\n@terminals\n{chain}r5000 ::= [xy]");
    assert_eq!(problems(Style::EbnfW3c, &text), []);
}
