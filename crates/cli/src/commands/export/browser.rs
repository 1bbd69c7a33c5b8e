//! A headless Chromium, and as much of the DevTools protocol as it takes to use one tab.

use std::io::{self, BufRead, BufReader, ErrorKind};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::stream::MaybeTlsStream;
use tungstenite::{Message, WebSocket};

use crate::terminal::Plain;

const USUAL_PROGRAMS: [&str; 9] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

const FLAGS: [&str; 11] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
    // Nothing in a page, and nothing in the browser, has a reason to reach a server.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-port=0",
];

pub struct Browser {
    process: Child,
    _profile: TempDir,
}

impl Browser {
    /// Starts the chosen program, or else the first usual one that is there. Its log is for [`connect`].
    pub fn start(chosen: Option<PathBuf>) -> Result<(Self, ChildStderr)> {
        let profile = tempfile::tempdir().context("cannot make a temporary folder for the browser")?;
        let is_installed =
            |tried: &io::Result<Child>| !matches!(tried, Err(error) if error.kind() == ErrorKind::NotFound);
        let started = match &chosen {
            Some(program) => spawn(program, &profile).with_context(|| format!("cannot run {}", program.display())),
            None => match USUAL_PROGRAMS.iter().map(|name| spawn(name.as_ref(), &profile)).find(is_installed) {
                Some(tried) => tried.context("cannot run the browser"),
                None => bail!(
                    "printing needs Chromium, Chrome or Edge, and none is on PATH. Install one, for example with \
                     `apt install chromium` or `brew install --cask google-chrome`, or name it with --chromium \
                     or VOICE_TESTOPS_CHROMIUM"
                ),
            },
        };
        let mut process = started?;
        let log = process.stderr.take().expect("it is piped");
        Ok((Self { process, _profile: profile }, log))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn spawn(program: &Path, profile: &TempDir) -> io::Result<Child> {
    let mut command = Command::new(program);
    command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
    // What it would leave behind when it is killed goes with the profile.
    command.env("TMPDIR", profile.path());
    // Chromium refuses to start as root with its sandbox. We have just made the folder, so its owner is us.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
        command.arg("--no-sandbox");
    }
    command.arg("about:blank").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
}

/// A blank tab.
pub struct Tab {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    session: Option<Value>,
    calls: u64,
}

/// Waits for the browser to give its address, and opens a tab in it.
pub fn connect(log: ChildStderr) -> Result<Tab> {
    let (mut lines, mut last) = (BufReader::new(log).lines().map_while(Result::ok), String::new());
    let address = loop {
        let line =
            lines.next().with_context(|| format!("the browser did not start as Chromium does. {}", Plain(&last)))?;
        match line.strip_prefix("DevTools listening on ") {
            Some(address) => break address.to_owned(),
            None => last = line,
        }
    };
    // A full pipe would stop it.
    std::thread::spawn(move || lines.count());
    let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
    let (socket, _) = tungstenite::client::connect_with_config(address, Some(unlimited), 0)?;
    let mut tab = Tab { socket, session: None, calls: 0 };
    let target = tab.call("Target.createTarget", json!({"url": "about:blank"}))?["targetId"].take();
    tab.session =
        Some(tab.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))?["sessionId"].take());
    Ok(tab)
}

impl Tab {
    /// Calls a DevTools method, and waits for its result.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.socket.send(request.to_string().into()).context("the browser has closed")?;
        loop {
            let Message::Text(text) = self.socket.read().context("the browser has closed")? else { continue };
            let mut message: Value = serde_json::from_str(&text)?;
            if message["method"] == "Inspector.targetCrashed" {
                bail!("the browser crashed in {method}; the report may be too large for this machine");
            } else if let Some(error) = message["error"]["message"].as_str() {
                bail!("the browser refused {method}: {error}");
            } else if message["id"] == self.calls {
                return Ok(message["result"].take());
            }
        }
    }
}
