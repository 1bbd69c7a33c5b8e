//! The one reader of transcripts and exports. A format is told by its content, never by a file's name.
//!
//! JSON and CSV become records, each of them a call or one message of a call. Subtitles become labelled text.

mod call;
mod choice;
mod fields;
mod input;
mod json;
mod messages;
mod plain;
mod records;
mod rejection;
mod rows;
mod speakers;
mod subtitles;
pub(crate) mod table;
mod text;
mod tools;

pub(crate) use self::call::Call;
pub use self::choice::{Choice, read_call};
pub(crate) use self::fields::is_named;
pub use self::input::{Input, ReadError};
pub(crate) use self::input::{Opened, Problem};
use self::records::Records;
pub(crate) use self::rejection::Rejection;
use self::speakers::Cast;

/// How to read each call.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Options<'a> {
    pub(crate) agent_speakers: &'a [String],
    pub(crate) with_tools: bool,
}

/// Gives `visit` each call, or the reason why a record is none, with the record's position from 0.
pub(crate) fn each_call(
    input: Input<'_>,
    options: Options<'_>,
    visit: &mut dyn FnMut(usize, Result<Call<'_>, Rejection>),
) -> Result<(), Problem> {
    let opened = Opened::new(input)?;
    let cast = Cast::new(options.agent_speakers);
    if let Some(layout) = json::Layout::of(opened.head(), opened.is_whole()) {
        let mut records = Records::new(cast, options.with_tools, visit);
        layout.split(opened.into_reader(), &mut |record| records.add_json(record))?;
        records.finish();
    } else if let Some(header) = table::Header::find(opened.head(), records::is_header) {
        let mut records = Records::new(cast.strict(), options.with_tools, visit);
        header.read(opened.into_reader(), &mut |row| records.add_row(&header.names, row))?;
        records.finish();
    } else {
        let written = opened.into_text()?;
        let read = subtitles::read(&written, cast).unwrap_or_else(|| text::read(&written, cast));
        visit(0, Ok(Call::of_text(read.map_err(Problem::Unusable)?)));
    }
    Ok(())
}
