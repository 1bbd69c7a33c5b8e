//! Which failures are worth another attempt, and after how long. These are the rules of the vendors' own clients.

use std::error::Error;
use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

pub(super) const ATTEMPTS: u32 = 3;
/// A server that wants a longer wait is down as far as a test run is concerned.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// Why one attempt failed. `problem` may hold whatever the server said, a key included.
pub(super) struct Failure {
    pub(super) problem: String,
    retry: Retry,
}

enum Retry {
    Never,
    WithBackoff,
    After(Duration),
}

impl Failure {
    pub(super) fn lasting(problem: impl ToString) -> Self {
        Self { problem: problem.to_string(), retry: Retry::Never }
    }

    pub(super) fn passing(problem: impl ToString) -> Self {
        Self { problem: problem.to_string(), retry: Retry::WithBackoff }
    }

    pub(super) fn too_large(limit: usize) -> Self {
        Self::lasting(format!("the answer is over the limit of {} MB", limit >> 20))
    }

    /// Only the innermost cause says what happened.
    pub(super) fn network(error: &(dyn Error + 'static)) -> Self {
        let cause = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
        Self::passing(format!("the connection failed: {cause}"))
    }

    /// An HTTP answer that is not a success.
    pub(super) fn status(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let code = status.as_u16();
        if let Some(target) = header("location").filter(|_| status.is_redirection()) {
            return Self::lasting(format!("HTTP {code}: redirects are not followed, and this one is to {target}"));
        }
        let advice = if matches!(code, 401 | 403) { " (check the key)" } else { "" };
        let problem = format!("HTTP {code}{advice}: {}", explanation(body)).trim_end_matches([':', ' ']).to_owned();
        let is_passing = matches!(code, 408 | 409 | 429 | 500..);
        if !header("x-should-retry").and_then(|value| value.parse().ok()).unwrap_or(is_passing) {
            return Self::lasting(problem);
        }
        let seconds = |text: &str, unit: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * unit).ok();
        let until = |text| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
        let asked = header("retry-after-ms")
            .and_then(|text| seconds(text, 0.001))
            .or_else(|| header("retry-after").and_then(|text| seconds(text, 1.0).or_else(|| until(text))));
        match asked {
            Some(wait) if wait > MAX_WAIT => Self::lasting(format!("{problem}; try again in {} s", wait.as_secs())),
            Some(wait) => Self { problem, retry: Retry::After(wait) },
            None => Self::passing(problem),
        }
    }

    /// How long to wait after attempt number `attempt`, or `None` to give up.
    pub(super) fn wait(&self, attempt: u32, backoff: Duration) -> Option<Duration> {
        match self.retry {
            _ if attempt >= ATTEMPTS => None,
            Retry::Never => None,
            Retry::After(wait) => Some(wait),
            // Calls that were refused together should not come back together.
            Retry::WithBackoff => Some((backoff * (1 << (attempt - 1))).mul_f64(1.0 - fastrand::f64() / 4.0)),
        }
    }
}

/// The message in any vendor's error body, or else the body.
pub(super) fn explanation(body: &[u8]) -> String {
    let json: Value = serde_json::from_slice(body).unwrap_or_default();
    let message = ["/error/message", "/err_msg", "/message"].iter().find_map(|path| json.pointer(path)?.as_str());
    message.map_or_else(|| String::from_utf8_lossy(body).into_owned(), str::to_owned)
}
