//! Each language on both backends, from a clean text and from one as Windows saves it.

use example_gallery::{Error, forth, grammars, http, lists, logs, markdown, po, regex, sql};
use ichor_runtime::Parser;
use std::fmt::Debug;

/// The generated parser, and the same grammar on the VM.
struct Backends([Parser; 2]);

macro_rules! backends {
    ($name:ident) => {{
        let grammar = ichor::Grammar::load(concat!("src/", stringify!($name), ".aether")).unwrap();
        Backends([grammars::$name::PARSER.clone(), grammar.compile().unwrap()])
    }};
}

impl Backends {
    fn run<T: Debug + PartialEq>(
        &self,
        run: impl Fn(&Parser) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let [generated, vm] = self.0.each_ref().map(run);
        assert_eq!(generated, vm);
        generated
    }

    /// The value of `source`, which a byte-order mark, CRLF and no last newline must not change.
    fn value<T: Debug + PartialEq>(
        &self,
        source: &str,
        run: impl Fn(&Parser, &str) -> Result<T, Error>,
    ) -> T {
        let saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        let value = self.run(|parser| run(parser, &format!("{source}\n"))).unwrap();
        assert_eq!(self.run(|parser| run(parser, &saved)).unwrap(), value);
        value
    }

    /// The text that the error points at.
    fn culprit<'s, T>(
        &self,
        source: &'s str,
        run: impl Fn(&Parser, &'s str) -> Result<T, Error>,
    ) -> &'s str {
        &source[self.run(|parser| run(parser, source).map(drop)).unwrap_err().span().range()]
    }
}

#[test]
fn yaml_nests_by_column() {
    let (yaml, tree) =
        (backends!(yaml), |parser: &Parser, text: &str| Ok(parser.parse(text)?.to_string()));
    let source = "# top\na: http://b c # note\nd:\n- 1\n- e: 'f: g'\n  h:\n\ni:\n  j: -2";
    let expected = concat!(
        r#"(document (mapping (pair key:(PLAIN "a") value:(PLAIN "http://b c")) "#,
        r#"(pair key:(PLAIN "d") (list (item value:(PLAIN "1")) (item (mapping "#,
        r#"(pair key:(PLAIN "e") value:(QUOTED "'f: g'")) (pair key:(PLAIN "h")))))) "#,
        r#"(pair key:(PLAIN "i") (mapping (pair key:(PLAIN "j") value:(PLAIN "-2"))))))"#,
    );
    assert_eq!(yaml.value(source, tree), expected);
    assert_eq!(yaml.culprit("a:\n    b: 1\n  c: 2", tree), "c");
    assert_eq!(yaml.culprit("a: b: c", tree), ":");
    assert_eq!(yaml.culprit("a:\n\tb: 1", tree), "\n\t");
}

#[test]
fn sql_selects_rows() {
    use sql::Value::{Number, Text};
    let rows = [("Oslo", 0.7), ("L'Aquila", 0.07), ("Lima", 10.0), ("Rome", 2.8)];
    let rows = rows.map(|(name, millions)| vec![Text(name.into()), Number(millions)]).to_vec();
    let table =
        sql::Table { name: "cities".into(), columns: vec!["name".into(), "millions".into()], rows };
    let (sql, select) =
        (backends!(sql), |parser: &Parser, query: &str| sql::select(parser, query, &table));
    let query = "SELECT Name FROM cities -- big ones\nWhere millions > 1 and not name = 'Lima' OR name = 'L''Aquila'\norder by millions;";
    assert_eq!(sql.value(query, select), [[Text("L'Aquila".into())], [Text("Rome".into())]]);
    assert_eq!(
        sql.value("select * from CITIES order by millions desc limit 1", select),
        table.rows[2..3]
    );
    assert_eq!(sql.culprit("select name, size from cities", select), "size");
    assert_eq!(sql.culprit("select * from towns", select), "towns");
    assert_eq!(sql.culprit("select * from cities where name < 3", select), "name < 3");
}

#[test]
fn logs_flow_through_stages() {
    let log = "app=api level=error disk full\napp=web level=error timeout\r\napp=web level=info count=1\n\
               app=db level=error disk full\napp=api level=error bad gateway";
    let (logs, query) =
        (backends!(logs), |parser: &Parser, query: &str| logs::query(parser, query, log));
    let counts = logs.value("level=error\n| NOT \"timeout\"\n| Count By app", query);
    assert_eq!(counts, ["app=api count=2", "app=db count=1"]);
    assert_eq!(logs.value("\"disk full\" | last 1", query), ["app=db level=error disk full"]);
    assert_eq!(logs.value("count=1", query), ["app=web level=info count=1"]);
    assert_eq!(logs.culprit("last few", query), "few");
}

#[test]
fn an_http_body_is_cut_to_its_length() {
    let http = backends!(http);
    let source =
        "POST /a?b=c HTTP/1.1\r\nHost: localhost:80\r\ncontent-length:  5 \r\n\r\na: b!GET /";
    for source in [source, &source.replace('\r', "")] {
        let headers = vec![("Host", "localhost:80"), ("content-length", "5")];
        let expected =
            http::Request { method: "POST", path: "/a?b=c", headers, body: "a: b!", rest: "GET /" };
        assert_eq!(http.run(|parser| http::read(parser, source)), Ok(expected));
    }
    assert_eq!(http.culprit("GET  / HTTP/1.1\r\n\r\n", http::read), " ");
    for header in [
        "Content-Length: 9",
        "Content-Length: 1",
        "Content-Length: +2",
        "Transfer-Encoding: chunked",
    ] {
        assert_eq!(
            http.culprit(&format!("PUT / HTTP/1.1\r\n{header}\r\n\r\né"), http::read),
            header
        );
    }
}

#[test]
fn regexes_compile_and_match() {
    let backends = backends!(regex);
    for (pattern, matching, other) in [
        ("(ab|c)*d?", "abcab", "abb"),
        ("[a-c_-]+@[^.]\\..", "a_-@x.é", "a@..x"),
        ("a|", "", "aa"),
        ("(a*)*b", "aab", &"a".repeat(100)),
    ] {
        let regex = backends.run(|parser| regex::Regex::new(parser, pattern)).unwrap();
        assert!(regex.matches(matching) && !regex.matches(other), "{pattern}");
    }
    assert_eq!(backends.culprit("[0z-a]", regex::Regex::new), "z-a");
    assert_eq!(backends.culprit("a+*", regex::Regex::new), "*");
}

#[test]
fn forth_words_keep_the_meaning_that_they_had() {
    let (backends, output) = (backends!(forth), |parser: &Parser, source: &str| {
        let mut forth = forth::Forth::default();
        forth.run(parser, source).map(|()| forth.output)
    });
    assert_eq!(
        backends.value(": square ( n -- n ) DUP * ; \\ twice\n4 1 do i Square . loop", output),
        "1 4 9 "
    );
    assert_eq!(backends.value(": n 1 ; : old n ; : n n 1 + ; old . n .", output), "1 2 ");
    assert_eq!(
        backends.value(": 0< 0 < ; : sign 0< IF -1 ELSE 1 THEN ; -5 sign . 5 sign .", output),
        "-1 1 "
    );
    assert_eq!(backends.culprit("1 2 + swap", output), "swap");
    assert_eq!(backends.culprit("1 twice", output), "twice");
}

#[test]
fn markdown_becomes_html_with_its_text_escaped() {
    let backends = backends!(markdown);
    for (source, html) in [
        (
            "## A *b **c** d*\none \n two\n\nthree",
            "<h2>A <em>b <strong>c</strong> d</em></h2>\n<p>one\ntwo</p>\n<p>three</p>\n",
        ),
        (
            "- `<a>*`\n- 2 * 3 \\* [x",
            "<ul>\n<li><code>&lt;a&gt;*</code></li>\n<li>2 * 3 * [x</li>\n</ul>\n",
        ),
        ("```rust\n*a* & b\n\n```", "<pre><code>*a* &amp; b\n\n</code></pre>\n"),
        (
            "<script> [a](/b\"c) [d](JavaScript:e)",
            "<p>&lt;script&gt; <a href=\"/b&quot;c\">a</a> d</p>\n",
        ),
        ("", ""),
    ] {
        assert_eq!(backends.value(source, markdown::to_html), html);
    }
    let marks = ["*", "`", "```", "[", "](a)", "# ", "- ", "\\", "\n", "\r", " "];
    for text in
        marks.iter().flat_map(|a| marks.iter().flat_map(move |b| marks.map(|c| [a, b, c].concat())))
    {
        assert!(backends.run(|parser| markdown::to_html(parser, &text)).is_ok(), "{text:?}");
    }
}

#[test]
fn lists_nest() {
    use lists::Term::{Atom, Integer, List};
    let backends = backends!(lists);
    let expected =
        List(vec![Integer(1), Integer(2), List(vec![Atom("foo"), List(vec![Atom("bar")])])]);
    assert_eq!(
        backends.run(|parser| lists::read(parser, "[1, 2,\r\n [:foo, [:bar]]]")),
        Ok(expected)
    );
    assert_eq!(backends.culprit("[1,, 2]", lists::read), ",");
    assert_eq!(backends.culprit(&("[".repeat(5000) + &"]".repeat(5000)), lists::read), "[");
}

#[test]
fn po_files_keep_flags_and_drop_comments() {
    let source = r#"# A comment.
#, fuzzy
#~ msgid "old"
#~ msgstr "alt"

msgctxt "menu"
msgid ""
"Open \"all\"\n"
msgstr "Alle " "öffnen\n"

#: main.c:7
#, fuzzy, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien""#;
    let backends = backends!(po);
    let [open, files] = &backends.value(source, po::read)[..] else { panic!("two messages") };
    assert_eq!((open.context.as_deref(), &*open.id), (Some("menu"), "Open \"all\"\n"));
    assert!(open.flags.is_empty() && open.translations == ["Alle öffnen\n"]);
    assert!(
        files.flags == ["fuzzy", "c-format"] && files.translations == ["%d Datei", "%d Dateien"]
    );
    assert_eq!(backends.culprit(&source.replace("[1]", "[2]"), po::read), "2");
}
