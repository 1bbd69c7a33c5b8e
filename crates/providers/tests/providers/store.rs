//! Downloads from a hub of our own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use tempfile::TempDir;
use voice_testops_providers::{Model, ModelFile, ModelStore, Progress, Role};

use crate::failure;

static MODEL: Model = Model {
    name: "tiny",
    purpose: "",
    licence: "MIT",
    role: Role::Piper,
    repository: "maker/tiny",
    revision: "abc123",
    files: &[ModelFile {
        path: "onnx/hello.txt",
        bytes: 11,
        sha256: "b94d27b9934d3e08a52e52d7da7dabfac484efe37a5380ee9088f7ace2efcde9",
    }],
};

const WHOLE: &str = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 11\r\n\r\nhello world";
const CUT: &str = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 11\r\n\r\nhello";
const CUT_WITH_NO_LENGTH: &str = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\nhello";
const CORRUPT: &str = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 11\r\n\r\nhello w0rld";
const NOT_FOUND: &str = "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
/// Without `Connection: close`, the hub keeps the connection open and sends no more.
const STALLED: &str = "HTTP/1.1 200 OK\r\nContent-Length: 11\r\n\r\nhello";

struct Hub {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
    folder: TempDir,
}

impl Hub {
    /// Gives `answers` in turn, and then the last one again.
    fn answering(answers: &'static [&'static str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let seen = requests.clone();
        thread::spawn(move || {
            for (index, mut stream) in listener.incoming().flatten().enumerate() {
                let head = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                seen.lock().unwrap().extend(head.filter(|line| line.starts_with("GET")));
                let answer = answers[index.min(answers.len() - 1)];
                stream.write_all(answer.as_bytes()).unwrap();
                if !answer.contains("Connection: close") {
                    thread::spawn(move || stream.read(&mut [0]));
                }
            }
        });
        Self { address, requests, folder: TempDir::new().unwrap() }
    }

    fn store(&self) -> ModelStore {
        self.store_waiting(Duration::from_secs(60))
    }

    fn store_waiting(&self, stall_timeout: Duration) -> ModelStore {
        let endpoint = format!("http://user:secret@{}/", self.address);
        ModelStore::new(Some(self.folder.path().into())).unwrap().with_endpoint(endpoint, stall_timeout)
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    fn put(&self, contents: &str) {
        fs::create_dir_all(self.folder.path().join("tiny")).unwrap();
        fs::write(self.folder.path().join("tiny/hello.txt"), contents).unwrap();
    }
}

#[test]
fn a_model_is_fetched_once_with_progress_and_can_be_removed() {
    let hub = Hub::answering(&[WHOLE]);
    let (sender, reports) = std::sync::mpsc::channel();
    let store = hub.store().with_progress(move |progress| sender.send(progress).unwrap());
    assert!(!store.has(&MODEL));
    for _ in 0..2 {
        assert_eq!(store.read(&MODEL).unwrap(), [b"hello world"]);
    }
    assert_eq!(hub.requests(), ["GET /maker/tiny/resolve/abc123/onnx/hello.txt HTTP/1.1"]);
    assert_eq!(reports.try_iter().last(), Some(Progress { model: "tiny", done: 11, total: 11 }));
    assert!(store.remove(&MODEL).unwrap());
    assert!(!store.has(&MODEL) && !store.remove(&MODEL).unwrap());
}

#[test]
fn a_failed_download_leaves_nothing_and_says_what_to_do() {
    let cases: [(&[&str], _, _); 4] = [
        (&[CUT], "end of file", 3),
        (&[CUT_WITH_NO_LENGTH], "ended after 5 of 11 bytes", 3),
        (&[CORRUPT], "SHA-256", 1),
        (&[NOT_FOUND], "404 Not Found", 1),
    ];
    for (answers, reason, attempts) in cases {
        let hub = Hub::answering(answers);
        let message = failure(hub.store().fetch(&MODEL));
        assert!(message.contains(reason) && message.contains("voice-testops models fetch tiny"), "{message}");
        assert!(!message.contains("secret"), "{message}");
        assert_eq!(hub.requests().len(), attempts, "{message}");
        assert_eq!(fs::read_dir(hub.folder.path().join("tiny")).unwrap().count(), 0);
    }
}

#[test]
fn a_cut_download_is_tried_again() {
    assert_eq!(Hub::answering(&[CUT, WHOLE]).store().read(&MODEL).unwrap(), [b"hello world"]);
}

#[test]
fn a_stalled_download_gives_up() {
    let message = failure(Hub::answering(&[STALLED]).store_waiting(Duration::from_millis(200)).fetch(&MODEL));
    assert!(message.contains("timed out"), "{message}");
}

#[test]
fn stores_that_share_only_a_folder_download_once() {
    let hub = Hub::answering(&[CUT, WHOLE]);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(hub.store().read(&MODEL).unwrap(), [b"hello world"]));
        }
    });
    assert_eq!(hub.requests().len(), 2);
}

#[test]
fn a_copy_of_the_users_own_is_used_with_no_request_and_no_write() {
    let hub = Hub::answering(&[NOT_FOUND]);
    hub.put("hello world");
    assert_eq!(hub.store().read(&MODEL).unwrap(), [b"hello world"]);
    assert!(hub.requests().is_empty());
    assert_eq!(fs::read_dir(hub.folder.path()).unwrap().count(), 1);
}

#[test]
fn a_short_file_is_replaced_and_a_damaged_one_is_refused() {
    let hub = Hub::answering(&[WHOLE]);
    hub.put("hello");
    assert_eq!(hub.store().read(&MODEL).unwrap(), [b"hello world"]);
    hub.put("hello w0rld");
    assert!(failure(hub.store().read(&MODEL)).contains("voice-testops models remove tiny"));
}

#[test]
fn a_folder_that_cannot_be_written_to_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let message = failure(ModelStore::new(Some(file.path().into())).unwrap().fetch(&MODEL));
    assert!(message.contains("cannot be written to") && message.contains("--models-dir"), "{message}");
}
