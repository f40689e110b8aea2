//! Whole files: read under a limit, and replaced so that a crash never destroys the previous copy.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result, ensure};

/// `verb` is what could not be done to the file: "read", "write".
pub(crate) fn file_error(verb: &str, path: &Path, error: io::Error) -> Error {
    ErrorKind::Io.because(format!("cannot {verb} {}: {error}", path.display()))
}

/// Reads a file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |error| file_error("read", path, error);
    let fitting = |size: u64| {
        let (name, mib) = (path.display(), limit >> 20);
        ensure!(size <= limit as u64, LimitExceeded, "{name} is over the limit of {mib} MiB");
        Ok(size as usize)
    };
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::with_capacity(fitting(file.metadata().map_err(unreadable)?.len())?);
    // A pipe or a device gives no size beforehand.
    fitting(file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64)?;
    Ok(bytes)
}

/// Starts a replacement for the file that `path` leads to, which must not be a device or a pipe,
/// and goes through with it if there are `bytes`.
#[cfg(not(target_os = "unknown"))]
#[cfg_attr(not(unix), expect(unused_variables))]
fn replace(path: &Path, bytes: Option<&[u8]>, is_secret: bool) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let options = &mut atomic_write_file::OpenOptions::new();
    #[cfg(unix)]
    if is_secret {
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(options, false);
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    }
    let mut file = options.open(path.canonicalize().as_deref().unwrap_or(path))?;
    match bytes {
        Some(bytes) => io::Write::write_all(&mut file, bytes).and_then(|()| file.commit()),
        None => file.discard(),
    }
}

/// Bare WebAssembly has no files.
#[cfg(target_os = "unknown")]
fn replace(_: &Path, _: Option<&[u8]>, _: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Fails as [`replace_file`] would, but leaves the file as it is.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    replace(path, None, false).map_err(|error| file_error("write", path, error))
}

/// Writes a file whole or not at all.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, Some(bytes), false).map_err(|error| file_error("write", path, error))
}

/// As [`replace_file`], for a file that only its owner may read.
pub(crate) fn replace_secret_file(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, Some(bytes), true).map_err(|error| file_error("write", path, error))
}
