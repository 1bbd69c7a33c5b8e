//! The ways to reach an agent.

use clap::ValueEnum;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// The built-in demo agent
    #[value(alias = "local")]
    LocalReceptionist,
    /// Text: one JSON POST for each turn
    Http,
    /// Text: an OpenClaw gateway, or a bridge to one
    Openclaw,
    /// Text: an OpenAI-compatible chat completions endpoint
    OpenaiChat,
    /// Text: a Vapi assistant, by its chat API
    VapiChat,
    /// Text: a Retell agent, by its chat API
    RetellChat,
    /// Text: your custom LLM socket, with us as Retell
    RetellLlm,
    /// Text: your ConversationRelay socket, with us as Twilio
    TwilioRelay,
    /// The agent's side of a past call, replayed
    Transcript,
    /// A call, with us as Twilio: a Media Streams URL, or the voice webhook that names one
    TwilioWs,
    /// A call, with us as Telnyx
    TelnyxWs,
    /// A call, with us as Plivo
    PlivoWs,
    /// A call, with us as Exotel
    ExotelWs,
    /// A call to a Pipecat bot's protobuf socket
    PipecatWs,
    /// A paid call to a Vapi assistant, over its socket
    VapiWs,
    /// A paid call to a phone number, through your Twilio account
    TwilioOutbound,
    /// A SIP call, made by us or by your own driver command
    Sip,
    /// A call in a LiveKit room
    Livekit,
    /// A call in a Discord voice channel
    Discord,
    /// A call through your own command, as PCM on its standard streams
    Stdio,
}
