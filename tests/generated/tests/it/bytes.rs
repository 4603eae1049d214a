//! A generated parser over bytes, with its views, actions and serde.

use ichor_runtime::Defaults;
use serde::Deserialize;

ichor_macros::grammar!(mod log = r#"
    @grammar "log" @root line @bytes
    LEVEL := [A-Z]+
    TEXT := [a-z\x80-\xFF]+
    line := level:LEVEL ":" message:TEXT
"#);

const LINE: &[u8] = b"WARN: caf\xe9";

#[test]
fn it_takes_bytes_and_text() {
    let tree = log::parse(LINE).unwrap();
    let line: log::views::Line = tree.view().unwrap();
    assert_eq!((line.level().text(), line.message().node().bytes()), ("WARN", &b"caf\xe9"[..]));
    assert_eq!(line.node().span().range(), 0..LINE.len());
    assert_eq!(log::parse("WARN: café").unwrap().root().text(), "WARN: café");
    assert_eq!(log::recognize(b"\xe9").unwrap_err().span().range(), 0..1);
    assert!(log::run("WARN: café", &mut Defaults).is_ok());
    assert!(log::run(LINE, &mut Defaults).unwrap_err().to_string().contains("not UTF-8"));
}

#[test]
fn serde_gives_bytes_and_refuses_to_call_them_text() {
    #[derive(Debug, Deserialize)]
    struct Line<T> {
        level: String,
        message: T,
    }
    let tree = log::parse(LINE).unwrap();
    let line: Line<&[u8]> = tree.deserialize().unwrap();
    assert_eq!((&*line.level, line.message), ("WARN", &b"caf\xe9"[..]));
    let error = tree.deserialize::<Line<String>>().unwrap_err();
    assert!(error.message().contains("not UTF-8") && error.position().column == 7, "{error}");
}

#[test]
fn a_sign_is_not_lost_beside_a_byte_that_is_not_utf8() {
    #[derive(Debug, Deserialize)]
    struct Measure {
        value: i32,
    }
    let parser =
        crate::parser(r#"@bytes  N := [0-9]+  UNIT := [A-Z\x80-\xFF]+  root := "-"? value:N UNIT"#);
    let read = |source| parser.parse_bytes(source).unwrap().deserialize::<Measure>();
    assert_eq!(read(b"5 \xb0C").unwrap().value, 5);
    assert!(read(b"-5 \xb0C").unwrap_err().message().contains("would be lost"));
}
