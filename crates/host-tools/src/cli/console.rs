//! Standard output, standard error and the exit status. A closed pipe is not an error.

use std::{
    fmt::{self, Display},
    io::{self, BufWriter, ErrorKind, Write},
    path::Path,
    process::ExitCode,
};

use crate::{ScenarioError, text::printable};

/// More warnings of one sort than this are only counted.
pub(crate) const MOST_WARNINGS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Success = 0,
    /// A check found something.
    Found = 1,
    BadInput = 2,
    /// What a shell reports for SIGINT.
    Interrupted = 130,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

/// What ends a command with [`Outcome::BadInput`].
pub(crate) struct Failure(String);

impl Failure {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    pub(crate) fn of_file(path: &Path, problem: impl Display) -> Self {
        Self(format!("{}: {problem}", printable(&path.to_string_lossy())))
    }
}

impl From<ScenarioError> for Failure {
    fn from(error: ScenarioError) -> Self {
        Self::new(error)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn tell(label: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

pub(crate) fn tell_warnings(warnings: &[impl Display]) {
    warnings.iter().take(MOST_WARNINGS).for_each(|warning| tell("warning", warning));
    if warnings.len() > MOST_WARNINGS {
        tell("warning", format_args!("and {} more", warnings.len() - MOST_WARNINGS));
    }
}

pub(crate) fn print_result(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format_args!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}
