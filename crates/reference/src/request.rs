//! A turn as it arrives on the wire, where any field may be left out.

use std::collections::BTreeMap;

use record::{Message, Prompt, Role, Time};
use serde::Deserialize;
use serde_json::{Value, json};
use suite::{Merchant, Source};

use crate::booking::Visit;

/// One turn, complete enough to be answered.
pub(crate) struct TurnRequest {
    fields: Fields,
    merchant: Option<Merchant>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a JSON object")]
struct Fields {
    suite_name: String,
    scenario_id: String,
    scenario_title: String,
    turn_index: usize,
    customer_text: String,
    source: Source,
    merchant: Option<Value>,
    messages: Vec<Message>,
    call_id: String,
    params: BTreeMap<String, String>,
}

impl TurnRequest {
    /// A missing field gets a blank value; one of the wrong type is an error.
    pub(crate) fn from_json(json: &Value) -> serde_json::Result<Self> {
        let mut fields = Fields::deserialize(json)?;
        let merchant = fields.merchant.take().map(merchant_with_blanks).transpose()?;
        let latest = fields.messages.last().filter(|message| message.role == Role::Customer);
        match latest {
            Some(message) if fields.customer_text.is_empty() => fields.customer_text.clone_from(&message.text),
            Some(message) if message.text == fields.customer_text => {}
            _ => fields.messages.push(Message {
                role: Role::Customer,
                text: fields.customer_text.clone(),
                at: Time::now(),
            }),
        }
        Ok(Self { fields, merchant })
    }

    pub(crate) fn visit(&self) -> Visit {
        Visit::new(self.fields.call_id.clone(), &self.fields.params)
    }

    pub(crate) fn prompt(&self) -> Prompt<'_> {
        Prompt {
            suite_name: &self.fields.suite_name,
            scenario_id: &self.fields.scenario_id,
            scenario_title: &self.fields.scenario_title,
            turn_index: self.fields.turn_index,
            customer_text: &self.fields.customer_text,
            source: self.fields.source,
            merchant: self.merchant.as_ref(),
            messages: &self.fields.messages,
        }
    }
}

fn merchant_with_blanks(mut merchant: Value) -> serde_json::Result<Merchant> {
    fill_in(&mut merchant, &serde_json::to_value(Merchant::default())?);
    let blank_package = json!({ "name": "", "priceRange": "", "includes": "", "bestFor": "" });
    for package in merchant.get_mut("packages").and_then(Value::as_array_mut).into_iter().flatten() {
        fill_in(package, &blank_package);
    }
    serde_json::from_value(merchant)
}

fn fill_in(given: &mut Value, blanks: &Value) {
    if let (Value::Object(given), Value::Object(blanks)) = (given, blanks) {
        for (key, blank) in blanks {
            fill_in(given.entry(key).or_insert_with(|| blank.clone()), blank);
        }
    }
}
