//! An HTTP request. Every part of it borrows the source, which lives for `'s`.

use crate::grammars::http::{TypedActions, views};
use crate::{Error, Outcome};
use ichor_runtime::Parser;

/// A request.
#[derive(Debug, PartialEq)]
pub struct Request<'s> {
    /// `GET`
    pub method: &'s str,
    /// `/search?q=a`
    pub path: &'s str,
    /// Names and values, in order.
    pub headers: Vec<(&'s str, &'s str)>,
    /// As many bytes as `Content-Length` says.
    pub body: &'s str,
    /// What follows the body, such as the next request.
    pub rest: &'s str,
}

/// The request at the start of `source`.
pub fn read<'s>(parser: &Parser, source: &'s str) -> Result<Request<'s>, Error> {
    parser.run(source, &mut Reader.typed())
}

struct Reader;

impl<'s> TypedActions<'s> for Reader {
    type Value = Request<'s>;
    type Error = String;

    fn request(&mut self, request: views::Request<'_, 's>) -> Outcome<Request<'s>> {
        let after_headers = request.rest().map_or("", |rest| rest.text());
        let (mut headers, mut cut) = (Vec::new(), None);
        for header in request.header() {
            let (name, value) =
                (header.name().text(), header.value().text()[1..].trim_matches([' ', '\t']));
            let refuse = |message: &str| header.node().error(message);
            if name.eq_ignore_ascii_case("Transfer-Encoding") {
                return Err(refuse("transfer codings are not supported"));
            }
            if name.eq_ignore_ascii_case("Content-Length") {
                let length =
                    value.parse().ok().filter(|_| !value.starts_with('+') && cut.is_none());
                let length = length.ok_or_else(|| refuse("expected one length, in digits"))?;
                let parts = after_headers.split_at_checked(length);
                cut = Some(parts.ok_or_else(|| refuse("the body has no end at this length"))?);
            }
            headers.push((name, value));
        }
        let (body, rest) = cut.unwrap_or(("", after_headers));
        Ok(Request {
            method: request.method().text(),
            path: request.path().text(),
            headers,
            body,
            rest,
        })
    }
}
