//! Recordings that stay in their files.

use std::{
    fs::File,
    io::{self, Read, Write},
    sync::Mutex,
};

use super::{Replay, ReplayError, contents::Contents, source::Source};
use crate::Loader;

/// Writes down all that is read from it.
struct Tee<'a, R> {
    input: R,
    copy: &'a File,
}

impl<R: Read> Read for Tee<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.copy.write_all(&buffer[..len]).map(|()| len)
    }
}

impl Replay<'static> {
    /// `start` has been read from the file already. A pipe is read only once, and so is copied to a
    /// temporary file.
    pub(crate) fn in_file(start: &[u8], file: File, loader: Loader) -> Result<Self, ReplayError> {
        let input = start.chain(&file);
        let (found, file) = if file.metadata().map_err(ReplayError::from_io)?.is_file() {
            (Contents::of(input)?, file)
        } else {
            let copy = tempfile::tempfile().map_err(ReplayError::from_io)?;
            (Contents::of(Tee { input, copy: &copy })?, copy)
        };
        Self::new(Source::File(Mutex::new(file)), found.0, found.1, loader)
    }
}
