//! The JSON Schema of a suite file, derived from the types.

use schemars::Schema;
use serde_json::{Value, json};

use crate::Suite;

/// The schema that editors use to complete and check a suite.
pub fn json_schema() -> Value {
    schemars::schema_for!(Suite).to_value()
}

/// Forbids unknown keys, as the loader does, apart from those reserved for users' own notes.
pub(crate) fn closed(schema: &mut Schema) {
    schema.insert("patternProperties".into(), json!({ r"^(\$|_|x-)": true }));
    schema.insert("unevaluatedProperties".into(), false.into());
    // An alternative must leave room for the keys that stand beside it.
    for alternative in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
        alternative.as_object_mut().map(|keywords| keywords.remove("additionalProperties"));
    }
}

pub(crate) fn with_source_alias(schema: &mut Schema) {
    if let Some(names) = schema.get_mut("enum").and_then(Value::as_array_mut) {
        names.push("xhs".into());
    }
}
