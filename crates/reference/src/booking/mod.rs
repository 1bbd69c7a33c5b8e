//! A front desk that takes bookings, and the small backend that keeps them.

mod calendar;
mod dialogue;
mod routes;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use calendar::Calendar;

use crate::faults::{Behaviour, PlantedFault};

/// The calendar of a conversation that names none. It is open every day for a fortnight.
const HOUSE_CALENDAR: u64 = 0;

/// The booking flow, for text and calls alike.
pub struct BookingDesk {
    seed: u64,
    behaviour: Behaviour,
    calendars: Mutex<Calendars>,
}

struct Calendars {
    by_id: BTreeMap<u64, Calendar>,
    last_id: u64,
}

/// Which conversation it is, and the calendar that it books into.
#[derive(Debug, Clone, Default)]
pub(crate) struct Visit {
    pub call_id: String,
    calendar: u64,
}

impl Visit {
    pub(crate) fn new(call_id: String, parameters: &BTreeMap<String, String>) -> Self {
        Self { call_id, calendar: parameters.get("calendar").and_then(|id| id.parse().ok()).unwrap_or(HOUSE_CALENDAR) }
    }
}

impl BookingDesk {
    /// The seed and a calendar's id together decide the order of the questions.
    pub fn new(seed: u64, faults: &[PlantedFault]) -> Self {
        let calendars =
            Calendars { by_id: BTreeMap::from([(HOUSE_CALENDAR, Calendar::fortnight())]), last_id: HOUSE_CALENDAR };
        Self { seed, behaviour: Behaviour::with(faults), calendars: Mutex::new(calendars) }
    }

    fn calendars(&self) -> MutexGuard<'_, Calendars> {
        self.calendars.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
