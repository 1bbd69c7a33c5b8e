//! Hosted voices and recognisers, and how they are chosen.

use audio::Clip;
use language::Locale;
use serde_json::json;
use voice_testops_providers::{Api, SpeechOptions, Transcript};

use super::server::{Act, Server};
use super::{SPOKEN, speech};
use crate::failure;

#[test]
fn a_line_is_paid_for_once_in_each_voice() {
    for (api, parameter, usual) in [(Api::Deepgram, "model", "aura-asteria-en"), (Api::OpenAi, "voice", "alloy")] {
        let server = Server::start(api, []);
        let (speech, _folder) = speech(&server.service, SpeechOptions::default());
        let say = |voice| speech.voice(Locale::En, voice).unwrap().say("It is $49.").unwrap();
        let clip = say(None);
        assert_eq!((clip.rate, &clip), (24_000, &say(None)));
        say(Some("other"));
        let voices: Vec<_> = server.requests().iter().map(|request| request[parameter].clone()).collect();
        assert_eq!(voices, [usual, "other"]);
    }
}

#[test]
fn an_openai_voice_is_given_its_model_and_any_language() {
    let server = Server::start(Api::OpenAi, []);
    let options = SpeechOptions { tts_model: Some("kokoro".into()), ..SpeechOptions::default() };
    let (speech, _folder) = speech(&server.service, options);
    speech.voice(Locale::ZhCn, None).unwrap().say("多少钱？").unwrap();
    let sent = json!({"input": "多少钱？", "voice": "alloy", "response_format": "wav", "model": "kokoro"});
    assert_eq!(server.requests(), [sent]);
}

#[test]
fn silence_and_overlong_lines_are_refused() {
    for (api, limit) in [(Api::Deepgram, 2000), (Api::OpenAi, 4096)] {
        let server = Server::start(api, [Act::Reply(200, Clip { rate: 8000, samples: vec![0; 8000] }.to_wav())]);
        let (speech, _folder) = speech(&server.service, SpeechOptions::default());
        let voice = speech.voice(Locale::En, None).unwrap();
        assert!(failure(voice.say("Hello")).ends_with("only silence"));
        assert!(failure(voice.say(&"é".repeat(limit + 1))).contains(&format!("at most {limit} characters")));
        voice.say(&"é".repeat(limit)).unwrap();
    }
}

#[test]
fn the_speech_in_a_clip_is_sent_and_its_final_words_come_back() {
    for (api, language, confidence) in [(Api::Deepgram, "zh-CN", Some(80.0)), (Api::OpenAi, "zh", None)] {
        let server = Server::start(api, []);
        let (speech, _folder) = speech(&server.service, SpeechOptions::default());
        let padded = Clip { rate: SPOKEN.rate, samples: [&[0; 24_000][..], &SPOKEN.samples, &[0; 24_000]].concat() };
        let heard = speech.listener(Locale::ZhCn).unwrap().hear(&padded).unwrap();
        assert_eq!(heard.text, "A cleaning costs $49.");
        assert_eq!(heard.confidence.map(|share| (share * 100.0).round()), confidence);
        assert_eq!(server.requests()[0]["language"], language);
        let sent = server.log.lock().unwrap().heard.remove(0);
        assert_eq!(sent.rate, SPOKEN.rate);
        assert!(sent.samples.len() < SPOKEN.samples.len() + 8000);
        assert!(sent.samples.windows(SPOKEN.samples.len()).any(|window| window == SPOKEN.samples));
    }
}

#[test]
fn silence_and_tones_are_not_sent() {
    let tone: Vec<_> = (0..16_000).map(|n| 0.2 * (n as f32 * 440.0 / 8000.0 * std::f32::consts::TAU).sin()).collect();
    for api in [Api::Deepgram, Api::OpenAi] {
        let server = Server::start(api, []);
        let (speech, _folder) = speech(&server.service, SpeechOptions::default());
        for samples in [&tone[..], &[0.0; 16_000], &[]] {
            let heard = speech.listener(Locale::En).unwrap().hear(&Clip::from_f32(8000, samples));
            assert_eq!(heard.unwrap(), Transcript::default());
        }
        assert!(server.events().is_empty());
    }
}

#[test]
fn the_second_listener_is_hosted_unless_a_local_one_is_named() {
    for (api, first, second, expected) in [
        (Api::Deepgram, None, None, ["deepgram nova-3", "deepgram nova-2"]),
        (Api::Deepgram, Some("nova-2-phonecall"), None, ["deepgram nova-2-phonecall", "deepgram nova-3"]),
        (Api::Deepgram, None, Some("whisper-base"), ["deepgram nova-3", "whisper-base"]),
        (Api::Deepgram, Some("moonshine-base"), None, ["moonshine-base", "whisper-small"]),
        (Api::Deepgram, Some("moonshine-base"), Some("nova-3"), ["moonshine-base", "deepgram nova-3"]),
        (Api::OpenAi, Some("large"), None, ["openai large", "openai large"]),
    ] {
        let server = Server::start(api, []);
        let (listener, second_listener) = (first.map(Into::into), second.map(Into::into));
        let (speech, _folder) = speech(&server.service, SpeechOptions { listener, second_listener, ..<_>::default() });
        let listeners = [speech.listener(Locale::En).unwrap(), speech.second_listener(Locale::En).unwrap()];
        assert_eq!(listeners.each_ref().map(|listener| listener.name().split(" at ").next().unwrap()), expected);
    }
}

#[test]
fn local_voices_speak_when_named_and_where_aura_cannot() {
    let server = Server::start(Api::Deepgram, []);
    let (speech, _folder) = speech(&server.service, SpeechOptions::default());
    assert_eq!(speech.voice(Locale::En, Some("norman")).unwrap().name(), "norman");
    assert_eq!(speech.voice(Locale::ZhCn, Some("aura-asteria-en")).unwrap().name(), "espeak-male");
    assert_eq!(speech.agent_voice(Locale::En).unwrap().name(), "kristin");
}
