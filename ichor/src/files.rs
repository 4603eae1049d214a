//! Reads text files as the `ichor` command does, and writes them all at once or not at all.

use crate::Error;
use encoding_rs::UTF_8;
use ichor_runtime::LineIndex;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark is dropped.
///
/// # Errors
/// If it cannot be read, is longer than 4 GiB, or holds bytes that do not decode.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    read_at_most(path.as_ref(), u32::MAX.into())
}

pub(crate) fn read_at_most(path: &Path, most: u64) -> Result<String, Error> {
    let read = || {
        let file = File::open(path)?;
        let mut bytes = Vec::new();
        let length = file.metadata()?.len();
        if length <= most {
            bytes.try_reserve_exact(length as usize)?;
            file.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
        }
        match length.max(bytes.len() as u64) > most {
            true => Err(io::Error::other(format!("it is longer than {most} bytes"))),
            false => Ok(bytes),
        }
    };
    decode(path, &read().map_err(|source| Error::Read { path: path.into(), source })?)
}

/// As [`read_text`], for the bytes of the file at `path`.
///
/// # Errors
/// If the bytes do not decode.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    let mut decoder = UTF_8.new_decoder();
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = vec![0; room.unwrap_or(bytes.len())];
    let (result, _, offset) = decoder.decode_to_utf8_without_replacement(bytes, &mut text, true);
    text.truncate(offset);
    let text = String::from_utf8(text).expect("the decoder writes UTF-8");
    if result == encoding_rs::DecoderResult::InputEmpty {
        return Ok(text);
    }
    let position = LineIndex::new(&text).position(&text, offset as u32);
    Err(Error::Encoding { path: path.into(), offset, position })
}

/// Whether a text that should start in ASCII was UTF-16 without a byte-order mark.
pub fn is_unmarked_utf16(text: &str) -> bool {
    text.trim_start().bytes().take(2).any(|byte| byte == 0)
}

/// Replaces a file's contents in one step, unless it holds `text` already, line ends aside.
pub(crate) fn write_text(path: &Path, text: &str) -> Result<(), Error> {
    if path.is_file() && holds(path, text).unwrap_or(false) {
        return Ok(());
    }
    replace(path, text.as_bytes()).map_err(|source| Error::Write { path: path.into(), source })
}

/// Replaces a file's text in one step, and keeps its encoding and its byte-order mark.
///
/// # Errors
/// If it cannot be read or written. It is then as it was.
#[cfg(feature = "workbench")]
pub fn rewrite_text(path: &Path, text: &str) -> Result<(), Error> {
    let rewrite = || {
        let mut head = Vec::new();
        if path.is_file() {
            File::open(path)?.take(3).read_to_end(&mut head)?;
        }
        let marked = format!("\u{feff}{text}");
        let bytes = match head[..] {
            [0xef, 0xbb, 0xbf] => marked.into_bytes(),
            [0xff, 0xfe, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        };
        replace(path, &bytes)
    };
    rewrite().map_err(|source| Error::Write { path: path.into(), source })
}

/// A link is followed, and permissions are kept.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);

    let old = fs::metadata(path).ok();
    match &old {
        // A device or a pipe must not be renamed over.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".ichor-{}-{serial}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = (old.map_or(Ok(()), |old| file.set_permissions(old.permissions())))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Whether a file holds `text`, also if a checkout has turned its line ends into CRLF.
pub(crate) fn holds(path: &Path, text: &str) -> Result<bool, Error> {
    match read_text(path) {
        Ok(old) => Ok(old == text || old.replace("\r\n", "\n") == text),
        Err(Error::Read { source, .. }) if source.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(Error::Encoding { .. }) => Ok(false),
        Err(error) => Err(error),
    }
}

/// Whether two paths lead to one file that exists.
pub(crate) fn same(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
