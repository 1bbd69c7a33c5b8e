//! Pipecat's protobuf frames, less the fields that a call has no use for.

#[derive(prost::Message)]
pub struct Frame {
    #[prost(oneof = "Kind", tags = "2, 4, 5")]
    pub kind: Option<Kind>,
}

#[derive(prost::Oneof)]
pub enum Kind {
    #[prost(message, tag = "2")]
    Audio(Audio),
    #[prost(message, tag = "4")]
    Message(Json),
    #[prost(message, tag = "5")]
    Interruption(()),
}

#[derive(prost::Message)]
pub struct Audio {
    #[prost(bytes = "vec", tag = "3")]
    pub bytes: Vec<u8>,
    #[prost(uint32, tag = "4")]
    pub sample_rate: u32,
    #[prost(uint32, tag = "5")]
    pub channels: u32,
}

#[derive(prost::Message)]
pub struct Json {
    #[prost(string, tag = "1")]
    pub text: String,
}
