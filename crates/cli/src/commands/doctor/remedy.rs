//! What to try for each fault, on each kind of agent.

use record::{Fault, FaultKind};

use crate::agent::Kind;

const READ_THE_LOG: &str = "read the agent's own log for this conversation";
const START_IT: &str = "start the agent, and check the host, port and path";

pub(super) fn for_text(kind: Kind, fault: &Fault) -> &'static str {
    match (fault.kind, kind) {
        (FaultKind::Connection, _) if fault.detail.contains("closed the socket") => READ_THE_LOG,
        (FaultKind::Connection, _) => "start the agent, and check the host and port",
        (FaultKind::Timeout, _) => "look for what the agent is waiting on, or raise the time limit",
        (FaultKind::HttpStatus | FaultKind::CallRefused, _) if is_forbidden(fault) => credentials(kind),
        (FaultKind::HttpStatus, Kind::OpenaiChat) if has_status(fault, &["400", "404"]) => {
            "give the base URL, which mostly ends in /v1, and name the model with --assistant-id"
        }
        (FaultKind::HttpStatus, Kind::Openclaw) if has_status(fault, &["400", "404"]) => {
            "for a gateway, turn its responses endpoint on, and give /v1/responses with --openclaw-mode responses"
        }
        (FaultKind::HttpStatus, _) if has_status(fault, &["3", "404", "405"]) => {
            "give the full URL of the route that takes the POST"
        }
        (FaultKind::CallRefused, Kind::RetellLlm) => "give the socket's URL without a call id, which is added to it",
        (FaultKind::CallRefused, _) => START_IT,
        (FaultKind::BadReply, _) if fault.detail.starts_with("it has no words at") => {
            "point --reply-spoken at the words"
        }
        (FaultKind::BadReply, Kind::Http | Kind::Openclaw | Kind::Sip) => {
            "answer with one JSON object and nothing else"
        }
        (FaultKind::BadReply, Kind::OpenaiChat) => "answer with a chat completion, or a stream of its chunks",
        (FaultKind::Protocol | FaultKind::NoReply, Kind::RetellLlm) => {
            "answer each response_required with JSON text that has its response_id, content and content_complete"
        }
        (FaultKind::Protocol | FaultKind::NoReply, Kind::TwilioRelay) => {
            r#"name the socket in <Connect><ConversationRelay>, and answer each prompt with {"type": "text", "token": "…", "last": true}"#
        }
        (FaultKind::TranscriptEnded, _) => "give a call in which the agent answers the customer's first line",
        _ => READ_THE_LOG,
    }
}

pub(super) fn for_call(kind: Kind, fault: &Fault) -> &'static str {
    match fault.kind {
        FaultKind::CallRefused | FaultKind::HttpStatus if is_forbidden(fault) => credentials(kind),
        FaultKind::CallRefused => refused(kind),
        FaultKind::Busy => "end the agent's other calls, or let it take more at once",
        FaultKind::NoAnswer => unanswered(kind),
        FaultKind::NoCall => "check that the suite's trigger has the agent dial the address in --listen",
        FaultKind::OneWayAudio => {
            "let UDP through to --sip-rtp-ports, and behind NAT give --sip-public-address and --listen"
        }
        FaultKind::Protocol => wire_format(kind),
        FaultKind::NoReply | FaultKind::OnlyCheckIn => unheard(kind),
        FaultKind::NoWords => garbled(kind),
        FaultKind::HungUpMidReply => "have the agent wait until its last words have played before it hangs up",
        FaultKind::EndlessSpeech => "listen to the recording; if the reply is meant to be so long, raise maxReplyMs",
        FaultKind::Flood => "send each reply once, in smaller messages, and read what comes back",
        _ => READ_THE_LOG,
    }
}

fn has_status(fault: &Fault, codes: &[&str]) -> bool {
    let status = fault.detail.split_once("HTTP ").map_or("", |(_, rest)| rest);
    codes.iter().any(|code| status.starts_with(code))
}

fn is_forbidden(fault: &Fault) -> bool {
    has_status(fault, &["401", "403"])
}

fn credentials(kind: Kind) -> &'static str {
    match kind {
        Kind::TwilioWs | Kind::TwilioRelay => {
            "if the agent checks signatures, give --twilio-auth-token, and --signed-url for its public URL"
        }
        Kind::Openclaw => "pass the gateway's token with --api-key or OPENCLAW_API_KEY",
        Kind::Http => "pass the agent's key with --api-key or --header",
        // Frameworks also answer 403 to an upgrade for which they have no route.
        _ => "check the path, and pass the agent's key with --api-key or --header",
    }
}

fn refused(kind: Kind) -> &'static str {
    match kind {
        Kind::Sip => "check the address and its transport, the credentials, and that the agent takes PCMU or PCMA",
        Kind::TwilioOutbound => "check --to, and that your Twilio account may call that country",
        Kind::VapiWs => "read this call's log in Vapi's dashboard",
        Kind::Livekit | Kind::Discord | Kind::Stdio => unanswered(kind),
        _ => START_IT,
    }
}

fn unanswered(kind: Kind) -> &'static str {
    match kind {
        Kind::Livekit => "start the agent's worker on this server, and give its agent_name, if any, as --assistant-id",
        Kind::Discord => "have the agent join the voice channel before the run",
        Kind::Stdio => "run the --line-command by hand, and see what it says of the agent",
        _ => "check that this address is routed to the agent, or raise the time limit",
    }
}

fn wire_format(kind: Kind) -> &'static str {
    match kind {
        Kind::TwilioWs => "send JSON text with the call's streamSid, and audio as base64 of bare 8 kHz mu-law",
        Kind::TelnyxWs => "send JSON text `media` events, with audio as base64 of bare 8 kHz mu-law",
        Kind::PlivoWs => "send JSON text `playAudio` events, with their contentType and sampleRate and base64 audio",
        Kind::ExotelWs => "send JSON text `media` events, with audio as base64 of bare 16-bit PCM",
        Kind::PipecatWs => {
            "use ProtobufFrameSerializer, or else the kind of the bot's own serializer, such as twilio-ws"
        }
        _ => READ_THE_LOG,
    }
}

fn unheard(kind: Kind) -> &'static str {
    match kind {
        Kind::TwilioWs | Kind::TelnyxWs | Kind::PlivoWs => {
            "check that the agent decodes the caller's 8 kHz mu-law, and gets the --param values that it needs"
        }
        Kind::ExotelWs => {
            "check that the agent reads 16-bit PCM at the sample-rate in the URL, or 8 kHz if it has none"
        }
        Kind::PipecatWs => {
            "check that the bot has audio in and out on, and give its input rate as --pipecat-sample-rate"
        }
        Kind::VapiWs => "read this call's log in Vapi's dashboard, for errors of its transcriber, model or voice",
        Kind::Livekit => "check that the agent listens to the caller's track, and publishes one of its own",
        Kind::Discord => "check that the agent listens to other bots and is not muted, and any --target-user",
        Kind::Stdio => "check that the bridge passes audio both ways, as 16-bit PCM at --line-rate",
        _ => "listen to the recording, and read the agent's own log for whether it heard the caller",
    }
}

fn garbled(kind: Kind) -> &'static str {
    match kind {
        Kind::TwilioWs | Kind::TelnyxWs => {
            "listen to the recording: the audio must be 8 kHz mu-law, in the suite's language"
        }
        Kind::PlivoWs | Kind::PipecatWs | Kind::Sip => {
            "listen to the recording: the audio must be in the format that the agent declares, and the suite's language"
        }
        Kind::ExotelWs | Kind::Stdio => {
            "listen to the recording: the audio must be 16-bit PCM at the line's rate, in the suite's language"
        }
        _ => "listen to the recording: the agent must speak the suite's language",
    }
}
