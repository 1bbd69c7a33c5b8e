//! Runs a command with its output in a file, and prints what it cost as JSON.
//!
//! A script cannot do this itself: a child's peak memory starts from its parent's, and an interpreter's own delays
//! would be added to an empty program's time.

#[cfg(unix)]
fn main() -> anyhow::Result<()> {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    const MAX_RSS_UNIT: f64 = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };

    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [log, program, arguments @ ..] = &arguments[..] else { anyhow::bail!("usage: bench-stopwatch LOG COMMAND...") };
    let log = std::fs::File::create(log)?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);

    // Usage survives exec, so a wrapper's earlier children are taken out.
    let before = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let start = std::time::Instant::now();
    let status = command.status()?;
    let wall = start.elapsed();
    let after = getrusage(UsageWho::RUSAGE_CHILDREN)?;

    let cpu = after.user_time() + after.system_time() - before.user_time() - before.system_time();
    let cost = serde_json::json!({
        "exit_code": status.code(),
        "wall_seconds": wall.as_secs_f64(),
        "cpu_seconds": cpu.num_microseconds() as f64 / 1e6,
        "peak_mb": after.max_rss() as f64 * MAX_RSS_UNIT / 1e6,
    });
    Ok(writeln!(std::io::stdout(), "{cost}")?)
}

#[cfg(not(unix))]
fn main() -> anyhow::Result<()> {
    anyhow::bail!("the benchmark needs a Unix system")
}
