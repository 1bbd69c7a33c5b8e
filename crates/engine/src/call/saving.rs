//! Saves a call as a stereo WAV and an event log, and sketches its waveform for the report.

use std::io::Write;
use std::path::Path;

use audio::Clip;
use audio::call::Ended;
use record::{Conversation, Waveform};
use report::files::{self, FileError};
use serde_json::json;

use super::{off_task, ours};
use crate::run::Job;

pub(crate) const CALLS_FOLDER: &str = "calls";
/// About one to a pixel of a wide screen.
const MAX_WAVEFORM_POINTS: usize = 1200;

/// Returns the agent's side of the recording. A file that cannot be written makes the call inconclusive.
pub(super) async fn save(ended: Ended, report_folder: &Path, conversation: &mut Conversation, job: &Job<'_>) -> Clip {
    let repeat = job.repeat.map(|number| format!(".{number}")).unwrap_or_default();
    // A suite's path may be part of the id, and must not lead out of the folder.
    let stem = format!("{CALLS_FOLDER}/{}/{}{repeat}", job.run_id, job.case.id.replace(['/', ':', '#', '?', '%'], "~"));
    let (wav_name, log_name) = (format!("{stem}.wav"), format!("{stem}.events.json"));
    let (wav_path, log_path, calls) =
        (report_folder.join(&wav_name), report_folder.join(&log_name), report_folder.join(CALLS_FOLDER));
    let mut log = json!(ended.log);
    job.checker.secrets.mask_value(&mut log);
    let recording = ended.recording.expect("a run's calls keep their audio");

    let (saved, waveform, agent_audio) = off_task(move || {
        let write = || -> Result<(), FileError> {
            files::keep_out_of_git(&calls)?;
            files::write(&wav_path, |out| out.write_all(&recording.to_wav()))?;
            files::write(&log_path, |out| report::render::json(&log, out))
        };
        let length = recording.caller.samples.len().max(recording.agent.samples.len());
        (
            write(),
            Waveform { caller: peaks(&recording.caller, length), agent: peaks(&recording.agent, length) },
            recording.agent,
        )
    })
    .await;

    let call = conversation.call.as_mut().expect("the call was answered");
    call.waveform = waveform;
    match saved {
        Ok(()) => {
            (call.recording, call.events) = (Some(wav_name), Some(log_name));
            conversation.link_replies_to_recording();
        }
        Err(error) => conversation.exchanges[0].faults.push(ours(error)),
    }
    agent_audio
}

/// The square root keeps quiet speech visible beside loud.
pub(crate) fn peaks(clip: &Clip, length: usize) -> String {
    let step = length.div_ceil(MAX_WAVEFORM_POINTS).max(clip.rate as usize / 50);
    let letter = |from: usize| {
        let peak = clip.samples.iter().skip(from).take(step).map(|sample| sample.unsigned_abs()).max().unwrap_or(0);
        char::from(b'a' + ((f32::from(peak) / 32768.0).sqrt() * 25.0).round() as u8)
    };
    (0..length).step_by(step).map(letter).collect()
}
