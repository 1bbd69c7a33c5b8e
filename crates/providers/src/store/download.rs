//! Fetches one file, which takes its real name only once it is whole and verified.

use std::error::Error;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::Client;
use sha2::{Digest, Sha256};

use super::{ModelFile, hex};

const ATTEMPTS: u32 = 3;
const RETRY_PAUSE: Duration = Duration::from_millis(250);

struct Failure {
    reason: String,
    worth_retrying: bool,
}

impl Failure {
    fn lasting(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), worth_retrying: false }
    }

    /// Only the innermost cause says what happened: the outer ones repeat the address.
    fn network(error: &(dyn Error + 'static)) -> Self {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        Self { reason: cause.to_string(), worth_retrying: true }
    }
}

/// Saves `url` as `path`, or gives the reason why not. The caller holds the model's lock.
pub(super) fn download(
    url: &str,
    file: &ModelFile,
    path: &Path,
    stall_timeout: Duration,
    report: &dyn Fn(u64),
) -> Result<(), String> {
    // The blocking client's timeout applies to each read, not to the whole transfer.
    let client = Client::builder().user_agent(concat!("voice-testops/", env!("CARGO_PKG_VERSION")));
    let client = client.timeout(stall_timeout).build().map_err(|error| Failure::network(&error).reason)?;
    let partial = path.with_added_extension("partial");
    let mut attempt = 1;
    loop {
        match transfer(&client, url, file, &partial, report) {
            Ok(()) => return fs::rename(&partial, path).map_err(|error| error.to_string()),
            Err(failure) if failure.worth_retrying && attempt < ATTEMPTS => std::thread::sleep(RETRY_PAUSE * attempt),
            Err(failure) => {
                fs::remove_file(&partial).ok();
                return Err(failure.reason);
            }
        }
        attempt += 1;
    }
}

fn transfer(client: &Client, url: &str, file: &ModelFile, to: &Path, report: &dyn Fn(u64)) -> Result<(), Failure> {
    report(0);
    let response = client.get(url).send().map_err(|error| Failure::network(&error.without_url()))?;
    let status = response.status();
    if !status.is_success() {
        return Err(Failure {
            reason: format!("the server answered {status}"),
            worth_retrying: status.is_server_error(),
        });
    }
    let mut body = response.take(file.bytes);
    let mut output = File::create(to).map_err(Failure::lasting)?;
    let (mut hash, mut done, mut buffer) = (Sha256::new(), 0, vec![0; 1 << 18]);
    while done < file.bytes {
        let count = body.read(&mut buffer).map_err(|error| Failure::network(&error))?;
        if count == 0 {
            return Err(Failure {
                reason: format!("it ended after {done} of {} bytes", file.bytes),
                worth_retrying: true,
            });
        }
        hash.update(&buffer[..count]);
        output.write_all(&buffer[..count]).map_err(Failure::lasting)?;
        done += count as u64;
        report(done);
    }
    if hex(&hash.finalize()) != file.sha256 {
        return Err(Failure::lasting("its SHA-256 is not the published one"));
    }
    output.sync_all().map_err(Failure::lasting)
}

/// `url` without the user name and password that a private mirror's address may hold.
pub(super) fn shown(url: &str) -> String {
    let Ok(mut parsed) = Url::parse(url) else { return url.to_owned() };
    parsed.set_username("").and(parsed.set_password(None)).ok();
    parsed.into()
}
