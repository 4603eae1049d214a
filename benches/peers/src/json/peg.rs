//! On bytes, with no backtracking past the first byte of a value.

use super::Json;

pub fn parse(text: &str) -> Option<Json<'_>> {
    grammar::document(text.as_bytes()).ok()
}

peg::parser! {
    grammar grammar() for [u8] {
        pub rule document() -> Json<'input> = _ v:value() { v }

        rule value() -> Json<'input> = v:bare() _ { v }

        rule bare() -> Json<'input>
            = s:string() { Json::String(s) }
            / n:number() { Json::Number(n) }
            / [b'['] _ items:value() ** ([b','] _) [b']'] { Json::Array(items) }
            / [b'{'] _ members:member() ** ([b','] _) [b'}'] { Json::Object(members) }
            / "true" { Json::Boolean(true) }
            / "false" { Json::Boolean(false) }
            / "null" { Json::Null }

        rule member() -> (&'input [u8], Json<'input>) = k:string() _ [b':'] _ v:value() { (k, v) }

        rule string() -> &'input [u8] = $([b'"'] plain() ([b'\\'] escape() plain())* [b'"'])
        rule plain() = [^ b'"' | b'\\' | 0..=0x1f]*
        rule escape()
            = [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't']
            / [b'u'] [b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F']*<4>

        rule number() -> &'input [u8] = $(
            [b'-']? ([b'0'] / digits()) ([b'.'] digits())? ([b'e' | b'E'] [b'+' | b'-']? digits())?
        )
        rule digits() = [b'0'..=b'9']+

        rule _ = [b' ' | b'\t' | b'\r' | b'\n']*
    }
}
