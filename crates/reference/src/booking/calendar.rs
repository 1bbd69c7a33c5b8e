//! Slots, and who has booked them.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use crate::faults::Behaviour;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Calendar {
    pub slots: Vec<DateTime>,
    #[serde(default)]
    pub bookings: Vec<Booking>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Booking {
    pub name: String,
    pub phone: String,
    pub starts_at: DateTime,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub call_id: String,
}

impl Calendar {
    pub fn fortnight() -> Self {
        let days = TimeZone::UTC.to_datetime(Timestamp::now()).date().series(1.day()).take(15);
        Self {
            slots: days.flat_map(|day| [9, 10, 11, 14, 15].map(|hour| day.at(hour, 0, 0, 0))).collect(),
            bookings: Vec::new(),
        }
    }

    /// A conversation is replayed from its start each turn, so its own booking must not stand in its way.
    pub fn free_for<'a>(&'a self, call_id: &'a str) -> impl Iterator<Item = DateTime> + Clone + 'a {
        let is_taken =
            move |slot: &DateTime| self.bookings.iter().any(|it| it.starts_at == *slot && it.call_id != call_id);
        self.slots.iter().copied().filter(move |slot| !is_taken(slot))
    }

    pub fn save(&mut self, mut booking: Booking, behaviour: Behaviour) {
        self.bookings.retain(|earlier| (&earlier.call_id, earlier.starts_at) != (&booking.call_id, booking.starts_at));
        if behaviour.stores_wrong_digit {
            let last = booking.phone.pop();
            booking.phone.push(if last == Some('9') { '5' } else { '9' });
        }
        let copies = if behaviour.saves_nothing { 0 } else { 1 + usize::from(behaviour.books_twice) };
        self.bookings.extend(std::iter::repeat_n(booking, copies));
    }
}
