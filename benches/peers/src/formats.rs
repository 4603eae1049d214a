//! The best-known parser of each of several formats, every one written for its format alone.

pub use {fluent_uri, httparse, roxmltree};

/// A TOML document that borrows its text. Strings are decoded, and tables are built and checked.
pub fn toml(text: &str) -> Option<toml::de::DeTable<'_>> {
    Some(toml::de::DeTable::parse(text).ok()?.into_inner())
}

/// How many fields the text has. Each row is copied, without its quotes, to one reused record.
pub fn csv(text: &str) -> Option<usize> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let (mut record, mut fields) = (csv::ByteRecord::new(), 0);
    while reader.read_byte_record(&mut record).ok()? {
        fields += record.len();
    }
    Some(fields)
}
