//! Finds the grammar that an open Aether file belongs to, among the open texts and on disk.

use super::server::Files;
use super::text::Text;
use super::utf16::Utf16Text;
use crate::input::{Stamp, stamp};
use ichor::ir::{Sources, Span};
use ichor::workbench::Document;
use ichor::{Code, Loader};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The path of a `file:` URI.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = uri.strip_prefix("file://")?;
    let mut parts = path.strip_prefix("localhost").unwrap_or(path).strip_prefix('/')?.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.extend([u8::from_str_radix(digits, 16).ok()?].iter().chain(rest.as_bytes()));
    }
    let path = String::from_utf8(bytes).ok()?;
    Some(if cfg!(windows) { path.into() } else { Path::new("/").join(path) })
}

fn uri_of(path: &str) -> String {
    let escape = |byte: u8| match byte {
        b'\\' if cfg!(windows) => "/".into(),
        _ if byte.is_ascii_alphanumeric() || b"/.-_~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
}

/// The protocol's location of a place in one of `sources`.
pub fn location(sources: &Sources, span: Span) -> Value {
    let file = sources.file(span.file);
    let text = Text::new(&Utf16Text::from_units(file.text.encode_utf16().collect()));
    json!({ "uri": uri_of(&file.path), "range": text.range(span.range()) })
}

/// Whether a file is no grammar by itself.
fn is_part(document: &Document) -> bool {
    document.problems().iter().any(|it| it.code == Code::MissingPragma)
}

/// The open files that have a path, with their texts, which count in place of those on disk.
#[derive(Default)]
pub struct OpenTexts(Vec<(PathBuf, String)>);

impl OpenTexts {
    pub fn new<State>(files: &Files<State>) -> Self {
        let open =
            files.values().filter_map(|it| Some((path_of(&it.uri)?, it.text.content().into())));
        Self(open.collect())
    }

    pub fn supply(&self, loader: Loader) -> Loader {
        self.0.iter().fold(loader, |loader, (path, text)| loader.import_text(path, text))
    }

    fn text(&self, path: &Path) -> Option<&str> {
        self.0.iter().find(|open| open.0 == path).map(|open| open.1.as_str())
    }

    /// The document of `text`. One that is no grammar alone is read as a part of its first importer.
    pub fn document(&self, loader: &Loader, uri: &str, text: &str) -> Document {
        let Some(path) = path_of(uri) else { return Document::new(text) };
        let alone = Document::with_imports(loader, &path.to_string_lossy(), text);
        if is_part(&alone) { self.importers(loader, &path).next().unwrap_or(alone) } else { alone }
    }

    /// The file at `path` as a part of each grammar that imports it, and is open, beside it or one folder up.
    pub fn importers(&self, loader: &Loader, path: &Path) -> impl Iterator<Item = Document> {
        let folders = path.ancestors().skip(1).take(2).filter_map(|folder| folder.read_dir().ok());
        let mut saved: Vec<_> = folders.flatten().flatten().map(|entry| entry.path()).collect();
        saved.retain(|it| it.extension().is_some_and(|it| it == "aether") && it.is_file());
        saved.sort();
        let as_part_of = move |importer: PathBuf| {
            let text = self
                .text(&importer)
                .map(String::from)
                .or_else(|| ichor::files::read_text(&importer).ok());
            let text = text.filter(|text| text.contains("@import"))?;
            let importer = importer.to_string_lossy();
            let document =
                Document::imported_by(loader, &importer, &text, &path.to_string_lossy())?;
            (!is_part(&Document::with_imports(loader, &importer, &text))).then_some(document)
        };
        self.0.iter().map(|open| open.0.clone()).chain(saved).filter_map(as_part_of)
    }

    /// For each of `sources`, what changes when it is saved. It is all that can be known of a file
    /// that is not open.
    pub fn stamps(&self, sources: &Sources) -> Vec<Option<Stamp>> {
        let paths = sources.iter().map(|(_, file)| Path::new(&file.path));
        paths.map(|path| self.text(path).is_none().then(|| stamp(path))).collect()
    }

    /// Whether one of `sources` is open with another text.
    pub fn differ_from(&self, sources: &Sources) -> bool {
        sources
            .iter()
            .any(|(_, file)| self.text(file.path.as_ref()).is_some_and(|it| it != file.text))
    }
}
