//! Files that are written whole or not at all.

use std::{
    ffi::OsStr,
    fs::{self, File, OpenOptions},
    io::{self, BufWriter, ErrorKind, Write},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

/// Written beside its target, and renamed over it by [`Draft::commit`]. Dropped before that,
/// it leaves the target as it was.
///
/// A pipe or a device, such as `/dev/stdout`, is written directly. Once the reader of a pipe has gone, all
/// further bytes are dropped, and that is no error.
#[derive(Debug)]
pub struct Draft {
    writer: BufWriter<File>,
    /// The draft and its target. A pipe or a device cannot be replaced, and is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

/// The file that writing to `path` would change, whether or not it exists yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let mut path = std::path::absolute(unless_a_folder(path)?)?;
        // A link whose target is yet to be written.
        if let Some((folder, target)) = path.parent().zip(fs::read_link(&path).ok()) {
            path = folder.join(unless_a_folder(&target)?);
        }
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidInput)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

/// `Path` takes `new/` and `new/.` for `new`, which would then be written as a file.
fn unless_a_folder(path: &Path) -> io::Result<&Path> {
    let ends_with =
        |name: &OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
    if path.file_name().is_some_and(ends_with) {
        Ok(path)
    } else {
        Err(io::Error::new(ErrorKind::IsADirectory, "that names a folder; give a file's name"))
    }
}

impl Draft {
    /// Starts writing what will be the file at `path`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        // Opened afresh it would have its own position, and the report would be written over it.
        #[cfg(unix)]
        if path == Path::new("/dev/stdout") {
            let shared = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
            return Ok(Self { writer: BufWriter::new(shared.into()), rename: None });
        }
        let existing = fs::metadata(path).ok();
        // `/dev/stderr` may lead to a file that the shell has open, which must not be replaced.
        let is_descriptor = path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev"));
        if existing.as_ref().is_some_and(|existing| is_descriptor || !existing.is_file()) {
            return Ok(Self {
                writer: BufWriter::new(OpenOptions::new().append(true).open(path)?),
                rename: None,
            });
        }

        let target = resolve(path)?;
        let folder = target.parent().ok_or(ErrorKind::InvalidInput)?;
        // Opened as any new file is, so that it gets the usual permissions.
        let draft = tempfile::Builder::new()
            .prefix(".thorp-")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(existing) = existing {
            // A rename would get round a file's being read-only.
            OpenOptions::new().append(true).open(&target)?;
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { writer: BufWriter::new(file), rename: Some((draft, target)) })
    }

    /// Takes the target's place at once, for a file that is of use before it is finished.
    #[doc(hidden)]
    pub fn published(mut self) -> io::Result<Self> {
        if let Some((draft, target)) = self.rename.take() {
            draft.persist(target)?;
        }
        Ok(self)
    }

    /// Puts it in the place of its target, once it is on the disk.
    pub fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        let Self { writer, rename } = self;
        let Some((draft, target)) = rename else { return Ok(()) };
        writer.into_inner()?.sync_all()?;
        Ok(draft.persist(target)?)
    }
}

/// A reader that has gone away wants no more, which is no reason to stop the run.
fn unless_closed<T>(outcome: io::Result<T>, instead: T) -> io::Result<T> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(instead),
        outcome => outcome,
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.writer.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.writer.flush(), ())
    }
}
