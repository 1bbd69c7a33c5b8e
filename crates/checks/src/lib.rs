//! Assertions and judges: functions of a scenario and a conversation.
