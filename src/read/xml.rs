//! An XML document as a flat list of elements that point into its text.
//!
//! quick-xml does the parsing. Attributes and text are decoded only when asked for, since a score is
//! mostly layout that nobody asks for. No DTD is read, so no entity is fetched or expanded.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};
use quick_xml::reader::Reader;

use super::{Error, limits};

/// The text of an XML file, in the encoding that its byte-order mark or declaration gives.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(120)]);
    let declared = match Reader::from_str(&start).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => quick_xml::encoding::detect_encoding(bytes).map(|detected| detected.encoding()),
    };
    declared.unwrap_or(UTF_8).decode(bytes).0
}

struct Record {
    /// The name without its prefix. The attributes follow, up to `tag_end`.
    name: Range<u32>,
    tag_end: u32,
    content: Range<u32>,
    /// The index of the first element that is not inside this one.
    after: u32,
}

/// A well-formed document.
pub struct Document<'a> {
    text: &'a str,
    records: Vec<Record>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        // quick-xml counts its positions from after a byte-order mark.
        let text = text.trim_start_matches('\u{feff}');
        let mut document = Self { text, records: Vec::with_capacity(text.len() / 32) };
        let mut reader = Reader::from_str(text);
        reader.config_mut().trim_text_start = true;
        reader.config_mut().allow_dangling_amp = true;
        match document.fill(&mut reader) {
            Ok(()) => Ok(document),
            Err(error) => Err(error.at_line(document.line_at(reader.buffer_position() as usize))),
        }
    }

    fn fill(&mut self, reader: &mut Reader<&[u8]>) -> Result<(), Error> {
        let mut open = Vec::new();
        loop {
            let event = reader.read_event().map_err(|error| Error::malformed(format!("bad XML: {error}")))?;
            let position = reader.buffer_position() as u32;
            match event {
                Event::Start(tag) => {
                    open.push(self.records.len());
                    limits::check(open.len(), limits::NESTING, "levels of XML elements")?;
                    self.push(&tag, position - 1, position)?;
                }
                Event::Empty(tag) => self.push(&tag, position - 2, position)?,
                Event::End(tag) => {
                    let after = self.records.len() as u32;
                    if let Some(record) = open.pop().map(|index| &mut self.records[index]) {
                        let before = &self.text.as_bytes()[..position as usize - tag.len()];
                        let end = before.iter().rposition(|&byte| byte == b'<').unwrap_or(0);
                        (record.content.end, record.after) = (end as u32, after);
                    }
                }
                Event::Eof if self.records.is_empty() => return Err(Error::malformed("this is not XML")),
                Event::Eof if open.is_empty() => return Ok(()),
                Event::Eof => {
                    return Err(Error::malformed("the file is cut short: an element is still open"));
                }
                _ => {}
            }
        }
    }

    fn push(&mut self, tag: &BytesStart, tag_end: u32, content: u32) -> Result<(), Error> {
        let start = tag_end - tag.len() as u32;
        let name = tag.name().0;
        let prefix = name.bytes().position(|byte| byte == b':').map_or(0, |colon| colon as u32 + 1);
        let after = self.records.len() as u32 + 1;
        let name = start + prefix..start + name.len() as u32;
        self.records.push(Record { name, tag_end, content: content..content, after });
        limits::check(self.records.len(), limits::ELEMENTS, "XML elements")
    }

    pub fn root(&self) -> Element<'_> {
        Element { document: self, index: 0 }
    }

    fn line_at(&self, position: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..position.min(self.text.len())]).count()
    }
}

/// One element of a [`Document`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document<'a>,
    index: u32,
}

impl<'a> Element<'a> {
    fn record(self) -> &'a Record {
        &self.document.records[self.index as usize]
    }

    fn slice(self, start: u32, end: u32) -> &'a str {
        self.document.text.get(start as usize..end as usize).unwrap_or_default()
    }

    /// The name, without any namespace prefix.
    pub fn name(self) -> &'a str {
        self.slice(self.record().name.start, self.record().name.end)
    }

    /// Places an error at this element's line.
    pub fn blame(self, error: Error) -> Error {
        match error.line {
            Some(_) => error,
            None => error.at_line(self.document.line_at(self.record().name.start as usize)),
        }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index| (index < self.record().after).then_some(Self { index, ..self });
        std::iter::successors(inside(self.index + 1), move |child| inside(child.record().after))
    }

    /// Everything inside, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.record().after).map(move |index| Self { index, ..self })
    }

    /// The children of one name.
    pub fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    /// The first child of a name.
    pub fn child(self, name: &str) -> Option<Self> {
        self.all(name).next()
    }

    /// The first element of a name at any depth.
    pub fn find(self, name: &str) -> Option<Self> {
        self.descendants().find(|element| element.name() == name)
    }

    /// The names and undecoded values of the attributes.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut attributes = Attributes::new(self.slice(self.record().name.end, self.record().tag_end), 0);
        attributes.with_checks(false);
        attributes.map_while(Result::ok).filter_map(|attribute| match attribute.value {
            Cow::Borrowed(value) => Some((attribute.key.0, value)),
            Cow::Owned(_) => None,
        })
    }

    /// An attribute that holds a keyword, number or identifier.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(key, _)| *key == name).map(|(_, value)| value.trim())
    }

    /// An attribute that holds prose.
    pub fn label(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name).map(|value| unescape(value).unwrap_or(value.into()))
    }

    /// Whether `word` stands anywhere inside, in the markup or the text.
    pub fn mentions(self, word: &str) -> bool {
        self.slice(self.record().content.start, self.record().content.end).contains(word)
    }

    /// All the text inside, at any depth. A `<lb/>` is a line break.
    pub fn text(self) -> Cow<'a, str> {
        let content = self.slice(self.record().content.start, self.record().content.end);
        if !content.bytes().any(|byte| byte == b'<' || byte == b'&') {
            return content.into();
        }
        let mut reader = Reader::from_str(content);
        let mut text = String::new();
        reader.config_mut().allow_dangling_amp = true;
        loop {
            match reader.read_event() {
                Ok(Event::Text(piece)) => text.push_str(&piece),
                Ok(Event::CData(piece)) => text.push_str(&piece),
                Ok(Event::GeneralRef(name)) => {
                    text.push_str(&unescape(&format!("&{};", &*name)).unwrap_or_default());
                }
                Ok(Event::Empty(tag)) if tag.name().0 == "lb" => text.push('\n'),
                Ok(Event::Eof) | Err(_) => return text.into(),
                Ok(_) => {}
            }
        }
    }

    /// The text as a number or letter.
    pub fn value<T: FromStr>(self) -> Result<T, Error> {
        let text = self.text();
        let bad = || self.blame(Error::malformed(format!("<{}> cannot hold `{}`", self.name(), text.trim())));
        text.trim().parse().map_err(|_| bad())
    }

    /// The [`value`](Self::value) of a child, if there is one.
    pub fn child_value<T: FromStr>(self, name: &str) -> Result<Option<T>, Error> {
        self.child(name).map(Self::value).transpose()
    }
}
