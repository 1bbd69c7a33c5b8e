//! Asks for a name, a number and a time, in an order that varies, and books once they are confirmed.

use jiff::civil::DateTime;
use language::{Intent, Lead, Locale, Phrase, Utterance};
use record::{Prompt, Reply, Summary};
use serde_json::{Value, json};

use super::calendar::{Booking, Calendar};
use super::{BookingDesk, Visit};

language::catalogue! {
    name => "your full name", "您的姓名";
    phone => "the best phone number to reach you", "您的电话号码";
    ask_for(detail) => "Could you tell me {detail}?", "请告诉我{detail}。";
    ask_for_both(first, second) => "Could you tell me {first} and {second}?", "请告诉我{first}和{second}。";
    time => "the day and time that you would like", "您想约的日期和时间";
    glad => "I can help with that. ", "好的。";
    have_phone => "Thanks, I have your phone number. ", "好的，电话记下了。";
    thanks => "Thank you. ", "谢谢。";
    taken => "Sorry, that time is not available. ", "抱歉，这个时间约不了。";
    read_back(slot) => "That would be {slot}. Is that correct?", "给您安排在{slot}，对吗？";
    booked(slot) => "You're booked for {slot}. Thank you for calling, goodbye.", "已为您预约成功，时间是{slot}。再见。";
    goodbye => "Thank you for calling, goodbye.", "感谢来电，再见。";
    yes => "yes|yeah|correct|right", "对|是|好|没错";
    no => "no,|no.|not|wrong", "不|错了";
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Name,
    Phone,
    Time,
}

struct Flow<'a> {
    say: Messages,
    calendar: &'a Calendar,
    call_id: &'a str,
    order: [Detail; 3],
    asks_two_at_once: bool,
    lead: Lead,
    slot: Option<DateTime>,
    asked: Vec<Detail>,
    is_confirming: bool,
    is_booked: bool,
}

/// What one line of the customer's leads to.
#[derive(Default)]
struct Step {
    spoken: String,
    tools: Vec<Value>,
    booking: Option<Booking>,
}

impl BookingDesk {
    /// Answers the customer's latest line, and makes any booking that it confirms.
    pub(crate) fn answer(&self, prompt: &Prompt<'_>, visit: &Visit) -> Reply {
        let (reply, booking) = self.consider(prompt, visit);
        if let Some((calendar, booking)) = self.calendars().by_id.get_mut(&visit.calendar).zip(booking) {
            calendar.save(booking, self.behaviour);
        }
        reply
    }

    /// The same answer, with no effect on the backend.
    pub(crate) fn recall(&self, prompt: &Prompt<'_>, visit: &Visit) -> Reply {
        self.consider(prompt, visit).0
    }

    fn consider(&self, prompt: &Prompt<'_>, visit: &Visit) -> (Reply, Option<Booking>) {
        let mut lines = prompt.customer_lines().skip_while(|line| Intent::of(line) != Intent::Booking).peekable();
        if lines.peek().is_none() {
            return (crate::answer(prompt), None);
        }
        let calendar = self.calendars().by_id.get(&visit.calendar).cloned().unwrap_or_default();
        let mut random = fastrand::Rng::with_seed(self.seed.rotate_left(32) ^ visit.calendar);
        let mut order = [Detail::Name, Detail::Phone, Detail::Time];
        random.shuffle(&mut order);
        let mut flow = Flow {
            say: Messages(Locale::of(prompt.customer_lines()).unwrap_or_default()),
            calendar: &calendar,
            call_id: &visit.call_id,
            order,
            asks_two_at_once: random.bool(),
            lead: Lead::default(),
            slot: None,
            asked: Vec::new(),
            is_confirming: false,
            is_booked: false,
        };
        let Step { spoken, mut tools, booking } = lines.fold(Step::default(), |_, line| flow.take(line));
        if self.behaviour.books_twice && booking.is_some() {
            tools.extend(tools.last().cloned());
        }
        let summary = Some(Summary::new(prompt, Intent::Booking, flow.lead).into());
        (Reply { spoken, summary, tools: Some(tools.into()), ..Reply::default() }, booking)
    }
}

impl Flow<'_> {
    fn take(&mut self, line: &str) -> Step {
        let (say, said) = (self.say, Utterance::recognised(line));
        let has_any = |words: &str| words.split('|').any(|word| language::fold(line).contains(word));
        if self.is_booked {
            return Step { spoken: say.goodbye().into(), ..Step::default() };
        }
        if std::mem::take(&mut self.is_confirming) {
            match (self.lead.clone(), self.slot.take()) {
                (Lead { customer_name: Some(name), phone: Some(phone), .. }, Some(slot))
                    if has_any(say.yes()) && !has_any(say.no()) =>
                {
                    return self.book(Booking { name, phone, starts_at: slot, call_id: self.call_id.into() });
                }
                _ => {}
            }
        }

        let (mut given, mut step) = (Lead::from_text(line), Step::default());
        if self.asked == [Detail::Name] && given == Lead::default() {
            given.customer_name = Some(line.trim_end_matches(['.', '。']).into());
        }
        let mut lead_in = match given.phone {
            Some(_) => say.have_phone(),
            None if self.asked.is_empty() => say.glad(),
            None => say.thanks(),
        };
        if self.slot.is_none() && (given.preferred_time.is_some() || self.asked.contains(&Detail::Time)) {
            self.slot = self.find_slot(&said);
            step.tools.push(
                json!({"name": "check_availability", "arguments": {"time": given.preferred_time}, "result": self.slot}),
            );
            lead_in = if self.slot.is_none() { say.taken() } else { lead_in };
        }
        self.lead = std::mem::take(&mut self.lead).updated_by(given);
        step.spoken = lead_in.to_owned() + &self.next_question();
        step
    }

    fn next_question(&mut self) -> String {
        let (say, count) = (self.say, 1 + usize::from(self.asks_two_at_once));
        let is_missing = |detail: &Detail| match detail {
            Detail::Name => self.lead.customer_name.is_none(),
            Detail::Phone => self.lead.phone.is_none(),
            Detail::Time => self.slot.is_none(),
        };
        self.asked = self.order.into_iter().filter(is_missing).take(count).collect();
        let named = |detail| match detail {
            Detail::Name => say.name(),
            Detail::Phone => say.phone(),
            Detail::Time => say.time(),
        };
        match self.asked[..] {
            [first, second] => say.ask_for_both(named(first), named(second)),
            [only] => say.ask_for(named(only)),
            _ => {
                self.is_confirming = true;
                say.read_back(self.slot.map(|slot| self.spelt_out(slot).join(" ")).unwrap_or_default())
            }
        }
    }

    fn book(&mut self, booking: Booking) -> Step {
        self.is_booked = true;
        let Booking { name, phone, starts_at, .. } = &booking;
        Step {
            spoken: self.say.booked(self.spelt_out(*starts_at).join(" ")),
            tools: vec![
                json!({"name": "book_appointment", "arguments": {"name": name, "phone": phone, "startsAt": starts_at}}),
            ],
            booking: Some(booking),
        }
    }

    /// The first free slot at the time that was said, on its date or, if none was said, on its weekday.
    fn find_slot(&self, said: &Utterance<'_>) -> Option<DateTime> {
        let has = |slot, part: usize| Phrase::new(self.spelt_out(slot)[part].trim_end_matches(',')).is_in(said);
        let names_date = self.calendar.slots.iter().any(|slot| has(*slot, 1));
        self.calendar.free_for(self.call_id).find(|slot| has(*slot, usize::from(names_date)) && has(*slot, 2))
    }

    /// The weekday, the date and the time.
    fn spelt_out(&self, slot: DateTime) -> [String; 3] {
        let formats = match self.say.0 {
            Locale::En => ["weekday", "%B %-d,", "%-I:%M %p"],
            Locale::ZhCn => ["weekday", "%-m月%-d日", "%-H:%M"],
        };
        formats.map(|format| suite::format_date(slot, format, self.say.0).expect("the formats are valid"))
    }
}
