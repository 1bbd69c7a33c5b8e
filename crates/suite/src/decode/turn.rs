//! A scenario's turns, and how the caller takes them.

use super::Context;
use super::assertion::assertion;
use super::fields::{Fields, Stray};
use super::values::{boolean, borrowed_text, list, milliseconds, text, text_where, unknown_name};
use crate::document::Node;
use crate::{Assertion, Expectation, Greeting, Input, Severity, Timing, Turn};

pub(super) fn turn(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Turn> {
    let position = cx.position(node);
    let mut fields = Fields::of(node, cx)?;
    let input = input(node, &mut fields);
    let interrupt_after_ms = fields.optional("interruptAfterMs", milliseconds);
    let reply_optional = fields.given("replyOptional", boolean).unwrap_or_default();
    let timing = timing(&mut fields);
    let mut expect = fields.given("expect", list(0, assertion)).unwrap_or_default();
    let checks_beep = expect.iter().any(|assertion| matches!(assertion.expectation, Expectation::WaitsForBeep));
    if matches!(input, Some(Input::Voicemail(_))) && !checks_beep {
        expect.insert(0, Assertion { position, ..Assertion::new(Expectation::WaitsForBeep, Severity::Critical) });
    }
    if let (Some(Input::SilenceMs(_)), Some(node)) = (&input, fields.get("interruptAfterMs")) {
        fields.cx.error(&node.span, "silence cannot interrupt").help("remove `interruptAfterMs`");
    }
    fields.finish(Stray::Error);
    Some(Turn { input: input?, interrupt_after_ms, reply_optional, timing, expect, position })
}

fn input(node: &Node<'_>, fields: &mut Fields<'_, '_, '_>) -> Option<Input> {
    let given =
        ["user", "dtmf", "silenceMs", "audio", "voicemail"].iter().filter(|key| fields.get(key).is_some()).count();
    if given > 1 {
        fields.cx.error(&node.span, "a turn has exactly one of `user`, `dtmf`, `silenceMs`, `audio` and `voicemail`");
    }
    let user = if given == 0 { fields.required("user", text) } else { fields.given("user", text) };
    let dtmf = fields
        .given("dtmf", text_where("keys from 0-9, `*` and `#`", |keys| Input::are_keys(keys) || keys.contains("{{")));
    let silence = fields.given("silenceMs", milliseconds);
    let audio = fields.given("audio", audio_file);
    let voicemail = fields.given("voicemail", text).map(Input::Voicemail);
    let sound = audio.map(Input::Audio).or(voicemail);
    user.map(Input::User).or(dtmf.map(Input::Dtmf)).or(silence.map(Input::SilenceMs)).or(sound)
}

fn audio_file(node: &Node<'_>, cx: &mut Context<'_>) -> Option<String> {
    let reference = text(node, cx)?;
    let path = crate::beside(cx.file.path, &reference);
    if !path.is_file() {
        cx.error(&node.span, format!("there is no file {}", path.display()))
            .help("the path is relative to the suite file");
    }
    Some(reference)
}

pub(super) fn timing(fields: &mut Fields<'_, '_, '_>) -> Timing {
    Timing {
        greeting_timeout_ms: fields.optional("greetingTimeoutMs", milliseconds),
        end_of_turn_ms: fields.optional("endOfTurnMs", milliseconds),
        hold_timeout_ms: fields.optional("holdTimeoutMs", milliseconds),
        reply_timeout_ms: fields.optional("replyTimeoutMs", milliseconds),
        max_reply_ms: fields.optional("maxReplyMs", milliseconds),
    }
}

pub(super) fn greeting(node: &Node<'_>, cx: &mut Context<'_>) -> Option<Greeting> {
    if node.members().is_none() {
        return match borrowed_text(node, cx)? {
            "wait" => Some(Greeting::Wait),
            "none" => Some(Greeting::None),
            other => {
                unknown_name(node, other, &["wait", "none"], cx);
                None
            }
        };
    }
    let on_words = |node: &Node<'_>, cx: &mut Context<'_>| {
        let assertion = assertion(node, cx)?;
        if !assertion.expectation.reads_words() {
            cx.error(&node.span, "a greeting takes only checks on its words").help("move it to the first turn");
        }
        Some(assertion)
    };
    let mut fields = Fields::of(node, cx)?;
    let expect = fields.required("expect", list(1, on_words));
    fields.finish(Stray::Error);
    Some(Greeting::Checked { expect: expect? })
}
