//! Fixed languages, one for each way of reading input, and texts of them that a fuzzer edits.

use ichor::{Engine, Grammar};
use ichor_runtime::internal::with_segment_bytes;
use ichor_runtime::{Options, Parser};
use std::ops::Range;
use std::sync::OnceLock;

pub struct Language {
    /// A file's name, for its notation, and its text.
    grammar: (&'static str, &'static str),
    engine: Option<Engine>,
    /// The name of the nodes that a stream hands over.
    pub item: &'static str,
    /// What opens a text, a part that may be repeated, and what closes it.
    sample: [&'static str; 3],
}

macro_rules! example {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../examples/", $path)))
    };
}

/// A small Aether grammar whose root is `s`, and whose `N` is a word.
macro_rules! small {
    ($pragmas:literal, $rules:literal) => {
        ("g.aether", concat!("@grammar \"g\" @root s ", $pragmas, " N := [a-zé]+ ", $rules))
    };
}

const JSON: Language = Language {
    grammar: example!("json/src/json.aether"),
    engine: None,
    item: "object",
    sample: ["[", "{\"a\": [1, -2.5e3, true], \"é\\n\": {\"b\": null}},\n", "{}]"],
};
const LUA: Language = Language {
    grammar: example!("lua/src/lua.aether"),
    engine: None,
    item: "local_function",
    sample: [
        "",
        "local function f(a, ...)\n  if a then g{1, 'b'} end -- c\n  x = -a .. [[d]]\nend\n",
        "",
    ],
};
const SLASHES: Language = Language {
    grammar: small!(
        "",
        r#"R := "/" [^/\n]+ "/" @contextual  s := item*  item := e ";"
           e := (N | R) -> _ | "(" e ")" -> group > e "/" e -> quotient"#
    ),
    engine: None,
    item: "item",
    sample: ["", "a / /b c/ / (é /d);\n", ""],
};

const fn on(engine: Engine, language: Language) -> Language {
    Language { engine: Some(engine), ..language }
}

const fn items(grammar: (&'static str, &'static str), part: &'static str) -> Language {
    Language { grammar, engine: None, item: "item", sample: ["", part, ""] }
}

pub const COUNT: usize = 14;
static LANGUAGES: [Language; COUNT] = [
    JSON,
    on(Engine::Lr, JSON),
    LUA,
    on(Engine::Lr, LUA),
    SLASHES,
    on(Engine::Lr, SLASHES),
    Language {
        grammar: example!("python/src/python.aether"),
        engine: None,
        item: "function_definition",
        sample: [
            "",
            "def f(a, b=1):\n    if a:\n        return f'{b!r} c'\n    x = [1,\n 2]\n",
            "",
        ],
    },
    items(example!("gallery/src/yaml.aether"), "- a: b\n  c:\n    - 'd' # e\n"),
    items(
        small!(
            "",
            r#"OPEN := "<" @push(quoted)  LEAVE := "}" @pop
               @mode quoted { TEXT := [^>{]+  ENTER := "{" @push(main)  CLOSE := ">" @pop }
               s := item*  item := N OPEN (TEXT | ENTER N* LEAVE)* CLOSE"#
        ),
        "key <one {two é} three>\n",
    ),
    items(
        small!(
            "",
            r#"s := item*  item := "<" name:N ">" (inner | N)* "</" $name ">"  inner := item"#
        ),
        "<key> one <b> two </b> </key>\n",
    ),
    items(small!("@scannerless", r#"s := item*  item := N? ("," N?)* "\r"? "\n""#), "a,é,,b\r\n"),
    items(
        (
            "g.aether",
            r#"@grammar "g" @root s @bytes  W := [a-z\x80-\xFF]+  s := item*  item := W+ ";""#,
        ),
        "one café;\n",
    ),
    items(
        (
            "G.g4",
            "grammar G; s : item* EOF ; item : e N? ';' | N N ';' ; e : e '+' e | '(' e ')' | N ; N : [a-z]+ ; W : [ \\n]+ -> skip ;",
        ),
        "a + (b + c) d; e f;\n",
    ),
    items(("g.abnf", "s = *item\nitem = 1*ALPHA *SP *(\",\" *SP *ALPHA) LF\n"), "ab , c,\n"),
];

impl Language {
    /// The language that a byte chooses, and its parser.
    pub fn chosen(byte: u8) -> (&'static Self, &'static Parser) {
        static PARSERS: [OnceLock<Parser>; COUNT] = [const { OnceLock::new() }; COUNT];
        let index = usize::from(byte) % COUNT;
        let language = &LANGUAGES[index];
        (language, PARSERS[index].get_or_init(|| language.compile()))
    }

    fn compile(&self) -> Parser {
        let loader = self.engine.into_iter().fold(Grammar::loader(), ichor::Loader::engine);
        let parser = loader.load_text(self.grammar.0, self.grammar.1).unwrap().compile().unwrap();
        parser.parse(&self.text(2)).expect("the sample is valid");
        parser
    }

    /// A valid text with so many parts.
    pub fn text(&self, parts: usize) -> String {
        let [open, part, close] = self.sample;
        [open, &part.repeat(parts), close].concat()
    }
}

/// A fuzzer's bytes, read as a text of a language and edits to it.
///
/// Three bytes choose the language, the text's length and the length of a segment. Edits follow,
/// with 0xFF between them. Each has two bytes for its place, one for the length that it replaces,
/// and then its text.
pub struct Script<'a> {
    pub language: &'static Language,
    pub parser: &'static Parser,
    pub options: Options,
    pub text: String,
    pub edits: Vec<Edit<'a>>,
}

impl<'a> Script<'a> {
    pub fn read(case: &'a [u8]) -> Option<Self> {
        let (&[language, parts, segment], edits) = case.split_first_chunk()?;
        let (language, parser) = Language::chosen(language);
        let options = Options::new().with_max_errors(5).with_max_work(200_000);
        let edits = edits.split(|&byte| byte == 0xFF).filter_map(|edit| {
            let (&[high, low, length], text) = edit.split_first_chunk()?;
            let (start, text) =
                (u16::from_be_bytes([high, low]).into(), str::from_utf8(text).ok()?);
            Some(Edit { start, length: length.into(), text })
        });
        Some(Self {
            language,
            parser,
            options: with_segment_bytes(options, u32::from(segment) + 1),
            text: language.text(usize::from(parts % 48)),
            edits: edits.take(8).collect(),
        })
    }
}

pub struct Edit<'a> {
    start: usize,
    length: usize,
    pub text: &'a str,
}

impl Edit<'_> {
    /// What it replaces in `text`.
    pub fn range_in(&self, text: &str) -> Range<usize> {
        let start = text.floor_char_boundary(self.start % (text.len() + 1));
        start..text.floor_char_boundary(start + self.length)
    }
}
