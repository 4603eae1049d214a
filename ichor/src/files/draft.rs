//! Replaces the contents of files, so that a failure leaves them as they were.

use crate::Error;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// New contents that are ready to replace those of a file. Dropping it changes nothing.
///
/// What can be foreseen to fail does so when a draft is made. So a command that writes several
/// files makes all their drafts before it commits one.
#[derive(Debug)]
#[must_use]
pub struct Draft {
    path: PathBuf,
    method: Method,
}

#[derive(Debug)]
enum Method {
    /// A temporary file takes the place of the target, in one step.
    Rename { temporary: Temporary, target: PathBuf },
    /// The file itself is written, as a new one could not have its hard links or its owner.
    Overwrite(Vec<u8>),
    /// A device or a pipe is written to.
    Send(Vec<u8>),
}

impl Draft {
    /// Prepares to make `bytes` the contents of `path`, which keeps its links, owner and permissions.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn new(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        match Method::new(path, bytes) {
            Ok(method) => Ok(Self { path: path.into(), method }),
            Err(source) => Err(Error::Write { path: path.into(), source }),
        }
    }

    /// Replaces the contents.
    ///
    /// # Errors
    /// If the file cannot be written after all. It is then as it was.
    pub fn commit(self) -> Result<(), Error> {
        let written = match &self.method {
            Method::Rename { temporary, target } => fs::rename(&temporary.0, target),
            Method::Overwrite(bytes) => overwrite(&self.path, bytes),
            Method::Send(bytes) => fs::write(&self.path, bytes),
        };
        written.map_err(|source| Error::Write { path: self.path, source })
    }
}

impl Method {
    fn new(path: &Path, bytes: Vec<u8>) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(old) if !old.is_file() => return Ok(Self::Send(bytes)),
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            // A rename would also replace a file that this user may not write.
            Ok(old) => OpenOptions::new().write(true).open(path).map(|_| Some(old))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = final_target(path);
        let (temporary, mut file) = match Temporary::beside(&target) {
            Err(error) if old.is_some() && error.kind() == io::ErrorKind::PermissionDenied => {
                return Ok(Self::Overwrite(bytes));
            }
            created => created?,
        };
        if let Some(old) = &old {
            if !takes_identity(&file, old) {
                return Ok(Self::Overwrite(bytes));
            }
            file.set_permissions(old.permissions())?;
        }
        file.write_all(&bytes)?;
        if old.is_some() {
            // Otherwise a crash could leave neither the old contents nor the new.
            file.sync_all()?;
        }
        Ok(Self::Rename { temporary, target })
    }
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fn final_target(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS + 1).last().unwrap_or_default()
}

/// Gives `file` the owner of `old`, and says whether it can then stand for that file.
#[cfg(unix)]
fn takes_identity(file: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(file, Some(old.uid()), Some(old.gid())).is_ok()
}

/// Elsewhere the standard library tells neither the links of a file nor its owner.
#[cfg(not(unix))]
fn takes_identity(_file: &File, _old: &Metadata) -> bool {
    false
}

/// Writes a file in place, and puts its old contents back if that fails.
fn overwrite(path: &Path, new: &[u8]) -> io::Result<()> {
    let (old, mut file) = (fs::read(path)?, OpenOptions::new().write(true).open(path)?);
    let mut fill = |bytes: &[u8]| {
        // The file grows first, so that a full disk shows before any old byte is gone.
        let (head, tail) = bytes.split_at(old.len().min(bytes.len()));
        file.seek(SeekFrom::Start(head.len() as u64))?;
        file.write_all(tail)?;
        file.rewind()?;
        file.write_all(head)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    fill(new).inspect_err(|_| drop(fill(&old)))
}

/// A file that is removed when this is dropped, unless it has been renamed.
#[derive(Debug)]
struct Temporary(PathBuf);

impl Temporary {
    fn beside(path: &Path) -> io::Result<(Self, File)> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let path = path.with_file_name(format!(".ichor-{}-{serial}.tmp", std::process::id()));
        File::create_new(&path).map(|file| (Self(path), file))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
