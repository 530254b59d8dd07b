//! The bytes of a recording, in memory or in a file.

use std::{borrow::Cow, io::Read};
#[cfg(feature = "file")]
use std::{
    fs::File,
    io::{Seek, SeekFrom},
    sync::{Mutex, PoisonError},
};

use super::ReplayError;

pub(super) enum Source<'a> {
    Bytes(&'a [u8]),
    /// The lock keeps a seek and its read together.
    #[cfg(feature = "file")]
    File(Mutex<File>),
}

impl Source<'_> {
    /// So many bytes from `offset` on, which were there when it was opened.
    pub(super) fn bytes(&self, offset: u64, len: u64) -> Result<Cow<'_, [u8]>, ReplayError> {
        match self {
            Self::Bytes(bytes) => Ok(bytes[offset as usize..][..len as usize].into()),
            #[cfg(feature = "file")]
            Self::File(file) => {
                let (mut file, mut bytes) =
                    (file.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
                file.seek(SeekFrom::Start(offset)).map_err(ReplayError::from_io)?;
                fill(&mut bytes, len, &mut *file)?;
                Ok(bytes.into())
            }
        }
    }
}

/// Reads on until `bytes` are `len` long, and says whether there were so many.
pub(super) fn fill(
    bytes: &mut Vec<u8>,
    len: u64,
    from: &mut dyn Read,
) -> Result<bool, ReplayError> {
    from.take(len - bytes.len() as u64).read_to_end(bytes).map_err(ReplayError::from_io)?;
    Ok(bytes.len() as u64 == len)
}
