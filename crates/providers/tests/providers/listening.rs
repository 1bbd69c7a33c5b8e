//! Moonshine and Whisper base on telephone audio.

use std::f32::consts::TAU;
use std::sync::Arc;

use audio::Clip;
use language::Locale::{En, ZhCn};
use voice_testops_providers::{Recogniser, Transcript};

use crate::{SPEECH, holds, over_the_phone, said_by_agent};

fn listeners() -> [Arc<dyn Recogniser>; 2] {
    [SPEECH.listener(En).unwrap(), SPEECH.second_listener(En).unwrap()]
}

/// Four seconds of `sound`, a function of the time in seconds.
fn made(mut sound: impl FnMut(f32) -> f32) -> Clip {
    over_the_phone(&Clip::from_f32(8000, &(0..32_000).map(|n| sound(n as f32 / 8000.0)).collect::<Vec<_>>()))
}

#[test]
fn both_listeners_hear_the_right_price_from_several_threads() {
    let clip = said_by_agent("A cleaning is $49.");
    std::thread::scope(|scope| {
        for listener in [listeners(), listeners()].concat() {
            let clip = &clip;
            scope.spawn(move || {
                let Transcript { text, confidence } = listener.hear(clip).unwrap();
                assert!(holds(&text, "$49") && !holds(&text, "$59"), "{text}");
                assert!(confidence.is_some_and(|it| (0.5..=1.0).contains(&it)), "{confidence:?}");
            });
        }
    });
}

#[test]
fn silence_noise_and_tones_are_never_words() {
    let chord = |t: f32, low: f32, high: f32| 0.2 * ((TAU * low * t).sin() + (TAU * high * t).sin());
    let mut random = fastrand::Rng::with_seed(1);
    let sounds = [
        ("nothing", Clip { rate: 8000, samples: Vec::new() }),
        ("silence", made(|_| 0.0)),
        ("hiss", made(|_| 0.01 * (random.f32() - 0.5))),
        ("a burst of noise", made(|t| if (1.0..2.0).contains(&t) { 0.6 * (random.f32() - 0.5) } else { 0.0 })),
        ("ringback", made(|t| if (0.5..2.5).contains(&t) { chord(t, 440.0, 480.0) } else { 0.0 })),
        ("keys", made(|t| if t % 0.2 < 0.1 { chord(t, 770.0, 1336.0) } else { 0.0 })),
        // A buzz that swells like a voice, so that only the models can reject it.
        ("a siren", made(|t| 0.3 * (TAU * t).sin().max(0.0) * ((150.0 * t + 8.0 * (TAU * t).sin()).fract() - 0.5))),
    ];
    for listener in listeners() {
        for (name, clip) in &sounds {
            assert_eq!(listener.hear(clip).unwrap(), Transcript::default(), "{name} for {}", listener.name());
        }
    }
}

#[test]
fn nothing_is_lost_from_a_long_reply_or_after_a_long_pause() {
    let mut clip = said_by_agent("We are open on Monday and Tuesday, and parking is free for all of our patients.");
    clip.samples = clip.samples.repeat(8);
    clip.samples.extend([0; 24_000]);
    clip.samples.extend(said_by_agent("A cleaning is $49.").samples);
    assert!(clip.duration().as_secs() > 35);
    let heard = SPEECH.listener(En).unwrap().hear(&clip).unwrap().text;
    assert_eq!(heard.to_lowercase().matches("parking").count(), 8, "{heard}");
    assert!(holds(&heard, "$49"), "{heard}");
}

#[test]
fn every_digit_of_a_flat_low_voice_is_heard() {
    for number in ["784-555-0951", "319-916-6988"] {
        let clip = SPEECH.voice(En, Some("norman")).unwrap().say(&format!("You can reach us at {number}.")).unwrap();
        let heard = SPEECH.listener(En).unwrap().hear(&over_the_phone(&clip)).unwrap().text;
        assert!(holds(&heard, number), "{heard}");
    }
}

#[test]
#[ignore = "needs espeak-ng"]
fn mandarin_is_heard_in_simplified_characters() {
    let clip = over_the_phone(&SPEECH.voice(ZhCn, None).unwrap().say("请问这个多少钱？").unwrap());
    let heard = SPEECH.second_listener(ZhCn).unwrap().hear(&clip).unwrap().text;
    assert!(heard.contains("这个多少钱"), "{heard}");
}
