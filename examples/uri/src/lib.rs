//! Splits a URI into its parts, with a parser generated from `uri.abnf`.
//!
//! ```
//! use example_uri::{Host, Parts, split};
//!
//! let parts = Parts {
//!     scheme: "https",
//!     user: Some("me"),
//!     host: Some(Host::Name("example.com")),
//!     port: Some("8080"),
//!     path: "/a/b",
//!     query: Some("q=1"),
//!     fragment: Some("top"),
//! };
//! assert_eq!(split("https://me@example.com:8080/a/b?q=1#top")?, parts);
//! assert_eq!(split("mailto:me@example.com")?.path, "me@example.com");
//! assert_eq!(split("ldap://[2001:db8::7]")?.host, Some(Host::Address("2001:db8::7")));
//!
//! // A PEG would commit to the address, and fail at the rest of the name.
//! assert_eq!(split("ftp://192.0.2.16")?.host, Some(Host::Address("192.0.2.16")));
//! assert_eq!(split("ftp://192.0.2.16.example")?.host, Some(Host::Name("192.0.2.16.example")));
//! assert!(split("http://exa mple.com").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use uri::views;

ichor_runtime::include_parser!(pub uri);

/// The parts of a URI, with their escapes as they were written.
#[derive(Debug, PartialEq, Eq)]
pub struct Parts<'s> {
    /// Before the first `:`.
    pub scheme: &'s str,
    /// Before the `@`.
    pub user: Option<&'s str>,
    /// After the `//`.
    pub host: Option<Host<'s>>,
    /// After the host's `:`.
    pub port: Option<&'s str>,
    /// May be empty.
    pub path: &'s str,
    /// After the `?`.
    pub query: Option<&'s str>,
    /// After the `#`.
    pub fragment: Option<&'s str>,
}

/// Where a URI points.
#[derive(Debug, PartialEq, Eq)]
pub enum Host<'s> {
    /// An IP address, without brackets.
    Address(&'s str),
    /// A name to look up.
    Name(&'s str),
}

/// The parts of `text`, which must be a whole URI with a scheme.
pub fn split(text: &str) -> Result<Parts<'_>, Box<dyn std::error::Error>> {
    let tree = uri::parse(text)?;
    let uri: views::Uri = tree.view()?;
    let authority = uri.authority();
    let path = uri.rooted().map(|path| path.text()).or(uri.path().map(|path| path.text()));
    Ok(Parts {
        scheme: uri.scheme().text(),
        user: authority.and_then(|authority| authority.user()).map(|user| user.text()),
        host: authority.map(|authority| host(authority.host())),
        port: authority.and_then(|authority| authority.port()).map(|port| port.text()),
        path: path.unwrap_or(""),
        query: uri.query().map(|query| query.text()),
        fragment: uri.fragment().map(|fragment| fragment.text()),
    })
}

fn host<'s>(host: views::Host<'_, 's>) -> Host<'s> {
    match host {
        views::Host::Ipv4(address) => Host::Address(address.text()),
        views::Host::Ipv6(address) => Host::Address(address.text()),
        views::Host::IpFuture(address) => Host::Address(address.text()),
        views::Host::Name(name) => Host::Name(name.text()),
    }
}
