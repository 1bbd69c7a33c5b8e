//! Prints for people: in colour on a terminal, plain elsewhere, and never a crash when the reader has gone.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::adapter::strip_str;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use record::Status;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

/// Prints a line. A closed pipe must not cost the run its reports or its exit code.
macro_rules! say {
    ($($format:tt)*) => { $crate::terminal::print(&(format!($($format)*) + "\n")) };
}
pub(crate) use say;

static STDOUT_IS_RESERVED: AtomicBool = AtomicBool::new(false);

/// Keeps standard output for a document, and sends what is said to people to standard error.
pub fn reserve_stdout() {
    STDOUT_IS_RESERVED.store(true, Ordering::Relaxed);
}

pub fn print(text: &str) {
    if STDOUT_IS_RESERVED.load(Ordering::Relaxed) {
        return print_to_stderr(text);
    }
    write_styled(io::stdout(), text);
}

pub fn print_to_stderr(text: &str) {
    write_styled(io::stderr(), text);
}

fn write_styled<S: RawStream + AsLockedWrite>(stream: S, text: &str) {
    // Left to the stream, stripping would cost a system call for each line.
    let _ = match AutoStream::choice(&stream) {
        ColorChoice::Never => AutoStream::always_ansi(stream).write_all(strip_str(text).to_string().as_bytes()),
        choice => AutoStream::new(stream, choice).write_all(text.as_bytes()),
    };
}

/// Prints a command's product, such as a schema. A reader that stops early is no error, but a full disk is.
pub fn print_document(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

pub fn error(message: impl Display) {
    let style = style_of(Status::Failed);
    print_to_stderr(&format!("{style}error{style:#}: {message}\n"));
}

pub fn style_of(status: Status) -> Style {
    match status {
        Status::Passed => AnsiColor::Green.on_default().bold(),
        Status::Failed => AnsiColor::Red.on_default().bold(),
        Status::Inconclusive => AnsiColor::Yellow.on_default().bold(),
        Status::Skipped => DIM,
    }
}

/// Somebody else's text on one line, unable to move the cursor or to pose as a line of ours or of the CI runner's.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (n, part) in self.0.replace("##[", "## [").split(char::is_control).enumerate() {
            write!(f, "{}{part}", if n == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}
