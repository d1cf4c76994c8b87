//! Bar lines with their repeat signs and endings.

use super::cursor::Cursor;
use super::voice::Voice;
use crate::music::Quarters;
use crate::read::Error;

/// Reads a run such as `|`, `:|2`, `::`, `|]` or `[1`.
pub fn read(cursor: &mut Cursor, voice: &mut Voice) -> Result<(), Error> {
    if let [b'|', b' ' | b'"' | b'A'..=b'Z' | b'a'..=b'z', ..] = cursor.rest.as_bytes() {
        cursor.eat(b'|');
        return voice.end_bar();
    }
    let start = cursor.rest;
    while cursor.eat(b'|')
        || cursor.eat(b':')
        || cursor.eat(b']')
        || cursor.rest.starts_with("[|") && cursor.eat(b'[')
    {}
    let run = &start[..start.len() - cursor.rest.len()];
    let lines = run.trim_matches(':');
    let (before, after) = match lines {
        // A lone colon is a dotted bar line, unless it is the rest of a `|:` that a line break has cut.
        "" if run.len() == 1 => (0, usize::from(voice.now == Quarters::ZERO)),
        "" => (run.len() / 2, run.len() / 2),
        _ => (run.len() - run.trim_start_matches(':').len(), run.len() - run.trim_end_matches(':').len()),
    };
    // `[|]:|` and the like hide the colon inside.
    let before = before.max(usize::from(lines.contains(":|") && !lines.starts_with("|:")));
    if before > 0 {
        voice.part.open.marks.repeat_times = before.saturating_add(1).min(99) as u32;
    }
    voice.end_bar()?;
    let marks = &mut voice.part.open.marks;
    marks.repeat_start |= after > 0 || lines.starts_with("|:");
    marks.section_start |= lines.len() > 1 && lines != "[|]";
    if let [b'[', b'0'..=b'9', ..] = cursor.rest.as_bytes() {
        cursor.eat(b'[');
    }
    if cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
        marks.set_ending(cursor.take_while(|byte| byte.is_ascii_digit() || b",-".contains(&byte)));
        cursor.eat(b'.');
    }
    Ok(())
}
