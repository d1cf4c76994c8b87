//! Tune books in ABC 2.1, and in the older dialects that the standard asks readers to put up with.
//!
//! This file cuts a book into tunes. [`tune`] reads their lines, [`music`] the music code, and [`voice`]
//! keeps each voice's time and accidentals.

mod bar_line;
mod cursor;
mod fields;
mod music;
mod text;
mod tune;
mod voice;

use rustc_hash::FxHashMap;

use super::tune::Book;
use super::{Error, Options, Tune, limits};
use crate::music::Melody;
use tune::Reader;

/// A line and its number.
type Line<'a> = (usize, &'a str);

/// Every tune of a book. A tune runs from `X:` to an empty line, and fields before the first apply to all.
pub fn book(text: &str, options: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    let lines = lines(text)?;
    let mut blocks: Vec<_> = lines.chunk_by(|_, (_, next)| !next.trim_start().starts_with("X:")).collect();
    let mut defaults = Vec::new();
    if blocks.first().is_some_and(|block| !block[0].1.trim_start().starts_with("X:")) {
        // People leave `X:` out when a file has only one tune.
        let has_key = blocks[0].iter().any(|(_, line)| line.starts_with("K:"));
        if !has_key || blocks.len() > 1 && !blocks[0].iter().any(|(_, line)| looks_like_music(line)) {
            defaults.extend(blocks.remove(0).iter().filter(|(_, line)| is_default(line)));
            limits::check(defaults.len(), limits::PARTS, "fields before the first tune")?;
        }
    }
    if blocks.is_empty() {
        return Err(Error::malformed("there is no tune: no line starts with X: or K:"));
    }
    let mut book = Book::default();
    let mut seen = FxHashMap::default();
    for block in &blocks {
        let number = unique_number(block[0].1, &mut seen);
        let tune = read(&defaults, block, options).map_err(|error| error.at_line(block[0].0));
        book.push(tune.map(|tune| Tune { number: (blocks.len() > 1).then_some(number), ..tune }))?;
    }
    Ok(book.tunes)
}

/// The melody of a few notes typed in ABC, such as `GAB c2`. Header fields may precede them.
///
/// What a tune book would get away with and a warning is an error here.
pub fn fragment(text: &str) -> Result<Melody, Error> {
    let mut reader = Reader::for_fragment();
    lines(text)?.into_iter().try_for_each(|line| reader.line(line))?;
    let tune = reader.finish()?.into_tune(&Options::default())?;
    tune.warnings.first().map_or(Ok(tune.melody), |warning| Err(Error::malformed(warning)))
}

fn read(defaults: &[Line], block: &[Line], options: &Options) -> Result<Tune, Error> {
    let mut reader = Reader::for_tune(block);
    defaults.iter().try_for_each(|&line| reader.line(line))?;
    let inherited = std::mem::take(&mut reader.score.headers);
    let mut lines = block.iter();
    for &line in lines.by_ref() {
        if line.1.is_empty() && reader.has_music() {
            break;
        }
        reader.line(line)?;
    }
    if let Some((number, _)) = lines.find(|(_, line)| looks_like_music(line)) {
        reader.score.warn(format!("line {number} looks like music, but an empty line has ended the tune"));
    }
    let mut score = reader.finish()?;
    let own = score.headers.len();
    for field in inherited {
        if score.headers[..own].iter().all(|(name, _)| *name != field.0) {
            score.headers.push(field);
        }
    }
    score.into_tune(options)
}

/// The numbered lines.
fn lines(text: &str) -> Result<Vec<Line<'_>>, Error> {
    let lines = super::text::lines(text);
    let lines: Vec<_> = (1..).zip(lines.map(str::trim_end)).take(limits::LINES + 1).collect();
    limits::check(lines.len(), limits::LINES, "lines").map(|()| lines)
}

fn is_default(line: &str) -> bool {
    line.starts_with("%%") || fields::split(line).is_some_and(|(name, _)| !"KPQTVWXsw+".contains(name))
}

fn looks_like_music(line: &str) -> bool {
    !line.starts_with('%') && fields::split(line).is_none() && line.matches('|').count() > 1
}

/// The `X:` number without leading zeros. A second tune numbered 7 is `7-2`.
fn unique_number(first_line: &str, seen: &mut FxHashMap<String, usize>) -> String {
    let written = first_line.trim_start().strip_prefix("X:").map_or("", text::without_comment).trim();
    let plain = match written.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) if written.is_empty() => (seen.len() + 1).to_string(),
        Err(_) => written.to_owned(),
    };
    let mut number = plain.clone();
    while seen.contains_key(&number) {
        let count = seen.entry(plain.clone()).or_default();
        *count += 1;
        number = format!("{plain}-{count}");
    }
    seen.insert(number.clone(), 1);
    number
}
