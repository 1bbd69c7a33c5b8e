use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

/// The facts about the business that the agent answers for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Merchant {
    /// The name of the business.
    pub name: String,
    /// A short name in lower-case letters, digits and `-`.
    #[schemars(pattern(r"^[a-z0-9-]+$"))]
    pub slug: String,
    /// The line of business. Any name will do.
    #[schemars(extend("examples" = Industry::VARIANTS))]
    pub industry: String,
    /// The street address.
    pub address: String,
    /// Where customers are served.
    pub service_area: String,
    /// Opening hours, as free text.
    pub business_hours: String,
    /// The business's own phone number.
    #[schemars(length(min = 6))]
    pub contact_phone: String,
    /// Passed on to the agent, and never called.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feishu_webhook_url: Option<String>,
    /// What the business sells.
    #[schemars(length(min = 1))]
    pub packages: Vec<Package>,
    /// Approved answers to common questions.
    pub faqs: Vec<Faq>,
    /// What a booking needs.
    pub booking_rules: BookingRules,
}

impl Merchant {
    /// The facts that may be shown to a language model. The webhook's address is a credential.
    pub fn public_facts(&self) -> Self {
        Self { feishu_webhook_url: None, ..self.clone() }
    }
}

/// Something that the business sells.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    /// What customers call it.
    pub name: String,
    /// Its price as free text, such as `$49` or `599-899`.
    pub price_range: String,
    /// What the price covers.
    pub includes: String,
    /// Whom it suits.
    pub best_for: String,
}

/// A common question and its approved answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Faq {
    /// What customers ask.
    pub question: String,
    /// What the agent may say.
    pub answer: String,
}

/// What a booking needs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookingRules {
    /// Whether staff must confirm each booking.
    pub requires_manual_confirm: bool,
    /// The details to collect from the customer.
    #[schemars(length(min = 2))]
    pub required_fields: Vec<BookingField>,
}

/// A detail that a booking may need.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, EnumString, VariantNames)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BookingField {
    Name,
    Phone,
    PreferredTime,
    Need,
    Budget,
    Location,
}

/// The industries that have bundled examples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Industry {
    Photography,
    HomeDesign,
    DentalClinic,
    Restaurant,
    RealEstate,
    Insurance,
    OutboundLeadgen,
}
