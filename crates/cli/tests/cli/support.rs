//! A scratch folder to run the binary in, and a scripted HTTP agent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_voice-testops");

/// No test may depend on, or spend, the keys of whoever runs it.
const AMBIENT_SETTINGS: [&str; 10] = [
    "VOICE_TESTOPS_SIP",
    "OPENCLAW",
    "ANTHROPIC",
    "OPENAI",
    "DEEPGRAM",
    "TWILIO",
    "VAPI",
    "RETELL",
    "LIVEKIT",
    "DISCORD",
];

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder whose `suite.json` has these scenarios.
    pub fn with_scenarios(scenarios: Value) -> Self {
        let folder = Self::new();
        folder.write_suite(scenarios);
        folder
    }

    /// A folder whose `suite.json` has one scenario, `a`, with these turns.
    pub fn with_turns(turns: Value) -> Self {
        Self::with_scenarios(json!([{"id": "a", "turns": turns}]))
    }

    pub fn write_suite(&self, scenarios: Value) {
        self.write(
            "suite.json",
            format!("{:#}", json!({"name": "Gate", "merchant": merchant(), "scenarios": scenarios})),
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn report(&self) -> Value {
        self.json(".voice-testops/report.json")
    }

    /// For each turn of the report, its failure codes and then, after `?`, its inconclusive ones.
    pub fn codes(&self) -> Vec<String> {
        let report = self.report();
        let turns = items(&report["scenarios"]).iter().flat_map(|scenario| items(&scenario["turns"]));
        let codes = |turn: &Value, key: &str, mark: &str| -> Vec<_> {
            items(&turn[key]).iter().map(|finding| format!("{mark}{}", finding["code"].as_str().unwrap())).collect()
        };
        turns.map(|turn| [codes(turn, "failures", ""), codes(turn, "inconclusive", "?")].concat().join(" ")).collect()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for (name, _) in
            std::env::vars().filter(|(name, _)| AMBIENT_SETTINGS.iter().any(|prefix| name.starts_with(prefix)))
        {
            command.env_remove(name);
        }
        command.env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(self.command(arguments).spawn().unwrap())
    }

    /// Runs `suite.json` against the mock.
    pub fn run_against(&self, agent: &Mock, more: &str) -> Ran {
        self.run(&format!("run --suite suite.json --agent http --endpoint {} {more}", agent.url))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert_holds(&self.stdout, text);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert_holds(&self.stderr, text);
        self
    }
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

#[track_caller]
pub fn wait_until(mut is_ready: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_ready() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

pub fn merchant() -> Value {
    json!({
        "name": "Larch Street Dental", "slug": "larch-street", "industry": "dental_clinic", "address": "4 Larch Street",
        "serviceArea": "Downtown", "businessHours": "9:00-17:00", "contactPhone": "2025550100",
        "feishuWebhookUrl": "https://hooks.example.test/hook-77",
        "packages": [
            {"name": "Cleaning", "priceRange": "$49", "includes": "scale and polish", "bestFor": "everyone"},
            {"name": "Whitening", "priceRange": "$199-$299", "includes": "two visits", "bestFor": "stains"},
        ],
        "faqs": [{"question": "Late fee?", "answer": "A missed visit costs $25."}],
        "bookingRules": {"requiresManualConfirm": true, "requiredFields": ["name", "phone"]},
    })
}

/// `voice-testops serve` on a free port.
pub struct Served {
    child: Child,
    pub log: BufReader<std::process::ChildStdout>,
    pub address: String,
}

impl Served {
    pub fn start(flags: &str) -> Self {
        let mut child = Folder::new().command(&format!("serve --port 0 {flags}")).current_dir(".").spawn().unwrap();
        let (mut log, mut first) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        log.read_line(&mut first).unwrap();
        Self { child, log, address: first.trim().rsplit_once("http://").expect(&first).1.into() }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub enum Answer {
    Json(Value),
    /// A status, perhaps followed by headers, and a body.
    Raw(String, Vec<u8>),
    Drop,
    Hang,
}

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` gets each request and how many came before it.
    pub fn new(answer: impl Fn(&Request, usize) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}/turn", listener.local_addr().unwrap()), requests: Arc::default() };
        let (answer, requests) = (Arc::new(answer), mock.requests.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (answer, requests) = (answer.clone(), requests.clone());
                std::thread::spawn(move || {
                    let request = read_request(&stream);
                    let mut all = requests.lock().unwrap();
                    all.push(request.clone());
                    let before = all.len() - 1;
                    drop(all);
                    let (status, body) = match answer(&request, before) {
                        Answer::Json(json) => ("200 OK".into(), json.to_string().into_bytes()),
                        Answer::Raw(status, body) => (status, body),
                        Answer::Drop => return,
                        Answer::Hang => return drop(stream.read(&mut [0])),
                    };
                    let head =
                        format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
                    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
                });
            }
        });
        mock
    }

    /// Gives these replies in turn, starting over after the last.
    pub fn replying(replies: Value) -> Self {
        Self::new(move |_, n| Answer::Json(items(&replies)[n % items(&replies).len()].clone()))
    }

    pub fn saying(lines: &[&str]) -> Self {
        Self::replying(lines.iter().map(|line| json!({"spoken": line})).collect())
    }

    /// An OpenAI-compatible server whose model gives these answers in turn.
    pub fn language_model(answers: Value) -> Self {
        let completion = |answer: &Value| json!({"choices": [{"message": {"content": answer.to_string()}, "finish_reason": "stop"}]});
        Self::replying(items(&answers).iter().map(completion).collect())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> Request {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).map_or(0, |n| n.parse().unwrap());
    let mut body = vec![0; length];
    reader.read_exact(&mut body).unwrap();
    Request { head, body: serde_json::from_slice(&body).unwrap_or_default() }
}
