//! Voices that are other programs: text on standard input, a WAV file on standard output.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use audio::Clip;
use language::Locale;
use sha2::{Digest, Sha256};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::{levelled, spoken_words};
use crate::{Error, Result, Voice};

const MAX_OUTPUT_BYTES: u64 = 128 << 20;
const COMPLAINT_CHARACTERS: usize = 400;

/// The user's own program, which is given the text as written.
pub(crate) struct CommandVoice {
    name: String,
    program: Program,
}

impl CommandVoice {
    pub(crate) fn new(line: &str, timeout: Duration) -> Result<Self> {
        let words = shlex::split(line).unwrap_or_default();
        let (name, arguments) = words.split_first().ok_or_else(|| Error::Program {
            program: "--tts-command".to_owned(),
            problem: "is empty or has an unclosed quote".to_owned(),
        })?;
        let program =
            Program { name: name.clone(), arguments: arguments.to_vec(), timeout, remedy: "check --tts-command" };
        // Arguments may hold a key, and a voice's name is shown in reports.
        let digest = Sha256::digest(line);
        Ok(Self { name: format!("{name} ({})", crate::store::hex(&digest[..6])), program })
    }
}

impl Voice for CommandVoice {
    fn name(&self) -> &str {
        &self.name
    }

    fn say(&self, text: &str) -> Result<Clip> {
        self.program.speak(text)
    }
}

/// Mandarin from espeak-ng, which is GPL and so is never linked.
pub(crate) struct Espeak {
    name: &'static str,
    program: Program,
}

impl Espeak {
    pub(crate) const NAMES: [&'static str; 2] = ["espeak-male", "espeak-female"];

    pub(crate) fn new(name: &'static str, timeout: Duration) -> Self {
        // Plain `cmn` reads its own pinyin as English.
        let voice = if name == Self::NAMES[0] { "cmn-latn-pinyin" } else { "cmn-latn-pinyin+f2" };
        let arguments = ["-v", voice, "-s", "160", "-b", "1", "--stdin", "--stdout"].map(str::to_owned).to_vec();
        let remedy = "Mandarin speech needs it: install the espeak-ng package, or use --tts-command";
        Self { name, program: Program { name: "espeak-ng".to_owned(), arguments, timeout, remedy } }
    }
}

impl Voice for Espeak {
    fn name(&self) -> &str {
        self.name
    }

    fn prepare(&self) -> Result<()> {
        self.say("好").map(drop)
    }

    fn say(&self, text: &str) -> Result<Clip> {
        self.program.speak(&spoken_words(text, Locale::ZhCn)?)
    }
}

struct Program {
    name: String,
    arguments: Vec<String>,
    timeout: Duration,
    /// What to do when it cannot be started.
    remedy: &'static str,
}

impl Program {
    fn speak(&self, text: &str) -> Result<Clip> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let wav = runtime.map_err(|error| self.failed(error))?.block_on(self.run(text))?;
        let clip = Clip::decode(&wav).map_err(|error| self.failed(format!("did not write a WAV file: {error}")))?;
        levelled(clip.rate, &clip.to_f32()).ok_or_else(|| self.failed(format!("wrote only silence for \"{text}\"")))
    }

    async fn run(&self, text: &str) -> Result<Vec<u8>> {
        let mut command = Command::new(&self.name);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let mut child =
            command.spawn().map_err(|error| self.failed(format!("could not be started: {error}; {}", self.remedy)))?;
        let id = child.id();
        let problem = match tokio::time::timeout(self.timeout, exchange(&mut child, text)).await {
            Ok(Ok((status, wav, _))) if status.success() => return Ok(wav),
            Ok(Ok((status, _, complaint))) => {
                let complaint = String::from_utf8_lossy(&complaint);
                let start = complaint.char_indices().nth_back(COMPLAINT_CHARACTERS).map_or(0, |(index, _)| index);
                return Err(self.failed(format!("failed ({status}): {}", complaint[start..].trim())));
            }
            Ok(Err(error)) => format!("failed: {error}"),
            Err(_) => format!("did not finish within {:?}", self.timeout),
        };
        if let Some(group) = id {
            kill_descendants(group);
        }
        child.kill().await.ok();
        Err(self.failed(problem))
    }

    fn failed(&self, problem: impl ToString) -> Error {
        Error::Program { program: self.name.clone(), problem: problem.to_string() }
    }
}

/// Feeds `text` to `child` while draining its output and its complaints.
async fn exchange(child: &mut Child, text: &str) -> io::Result<(ExitStatus, Vec<u8>, Vec<u8>)> {
    let input = child.stdin.take();
    let feed = async {
        // A program that does not read its input is judged by its exit status and its output.
        if let Some(mut input) = input {
            input.write_all(format!("{text}\n").as_bytes()).await.ok();
        }
        Ok(())
    };
    let ((), wav, complaint) = tokio::try_join!(feed, drain(child.stdout.take()), drain(child.stderr.take()))?;
    Ok((child.wait().await?, wav, complaint))
}

async fn drain(pipe: Option<impl AsyncRead + Unpin>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe
        && pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await? as u64 == MAX_OUTPUT_BYTES
    {
        return Err(io::Error::other(format!("it wrote {} MB or more", MAX_OUTPUT_BYTES >> 20)));
    }
    Ok(bytes)
}

/// A wrapper script's children would otherwise outlive it.
#[cfg_attr(not(unix), allow(unused_variables))]
fn kill_descendants(group: u32) {
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(group as i32) {
        rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
    }
}
