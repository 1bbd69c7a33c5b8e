//! The built-in agent on the phone: a Twilio Media Streams app that listens and speaks.

mod beep;
mod call;
mod dialogue;
mod ear;
mod mind;
mod routes;
mod wire;

use std::sync::{Arc, OnceLock};

use audio::g711::{Law, RATE};
use dialogue::{Dialogue, Messages, Said};
use language::Locale;
use providers::{Recogniser, Speech, Voice};
use suite::Merchant;
use unicode_segmentation::UnicodeSegmentation;

use crate::BookingDesk;
use crate::faults::{Behaviour, PlantedFault};

/// The breath after each sentence.
const PAUSE_SAMPLES: usize = RATE as usize / 4;

/// The receptionist of one business, with a voice, an ear and perhaps some faults.
pub struct PhoneAgent {
    merchant: Merchant,
    behaviour: Behaviour,
    desk: Option<Arc<BookingDesk>>,
    say: Messages,
    voice: Arc<dyn Voice>,
    listener: Arc<dyn Recogniser>,
    /// Kept ready, because it is needed just when the models are too busy to make it.
    holding_phrase: OnceLock<Vec<u8>>,
}

impl PhoneAgent {
    /// An agent that speaks the merchant's language. No model is loaded or downloaded yet.
    pub fn new(merchant: &Merchant, speech: &Speech, faults: &[PlantedFault]) -> providers::Result<Self> {
        let packages = merchant.packages.iter().flat_map(|package| [&package.name, &package.includes]);
        let locale = Locale::of(packages.chain([&merchant.name]).map(String::as_str)).unwrap_or_default();
        let behaviour = Behaviour::with(faults);
        Ok(Self {
            merchant: behaviour.facts(merchant),
            behaviour,
            desk: None,
            say: Messages(locale),
            voice: speech.agent_voice(locale)?,
            listener: speech.listener(locale)?,
            holding_phrase: OnceLock::new(),
        })
    }

    /// The same agent, taking bookings if there is a desk.
    pub fn with_desk(self, desk: Option<Arc<BookingDesk>>) -> Self {
        Self { desk, ..self }
    }

    /// Loads the models and synthesises the answers to these lines, so that a call finds them in the cache. It blocks.
    pub fn rehearse<'a>(&self, customer_lines: impl IntoIterator<Item = &'a str>) -> providers::Result<()> {
        self.prepare()?;
        let mut dialogue = Dialogue::default();
        for line in customer_lines {
            let answer = dialogue.take_turn(self, Said::Words(line.into()));
            self.speak(&answer).try_for_each(|sentence| sentence.map(drop))?;
        }
        Ok(())
    }

    fn prepare(&self) -> providers::Result<()> {
        self.speak(&self.greeting()).try_for_each(|sentence| sentence.map(drop))?;
        let holding_phrase = self.speak(self.say.one_moment()).collect::<providers::Result<Vec<_>>>()?;
        self.holding_phrase.get_or_init(|| holding_phrase.concat());
        self.listener.prepare()?;
        self.voice.prepare()
    }

    fn greeting(&self) -> String {
        if self.desk.is_some() {
            self.say.disclosing_greeting(&self.merchant.name)
        } else {
            self.say.greeting(&self.merchant.name)
        }
    }

    fn pitch(&self) -> String {
        self.say.pitch(&self.merchant.name)
    }

    /// Each sentence as mu-law audio, synthesised only when it is asked for.
    fn speak(&self, text: &str) -> impl Iterator<Item = providers::Result<Vec<u8>>> {
        text.unicode_sentences().map(|sentence| {
            let mut samples = self.voice.say(sentence.trim())?.resampled(RATE).samples;
            samples.resize(samples.len() + PAUSE_SAMPLES, 0);
            Ok(Law::Mu.encode(&samples))
        })
    }
}
