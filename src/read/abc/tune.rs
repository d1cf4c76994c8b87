//! The lines of one ABC tune: its fields, and which voice the music belongs to.

use super::fields::{self, Settings};
use super::voice::{Reach, Voice};
use super::{Line, text};
use crate::music::Quarters;
use crate::read::score::{Score, check_bars};
use crate::read::{Error, limits};

/// A tune being read.
#[derive(Default)]
pub struct Reader<'a> {
    pub score: Score,
    /// The header's settings, with which every voice starts.
    settings: Settings,
    pub reach: Reach,
    /// The decorations for which `U:` makes a letter stand.
    pub symbols: Vec<(u8, &'a str)>,
    pub line_number: usize,
    voices: Vec<Voice<'a>>,
    /// The `V:` fields of the header, which wait for its `K:`.
    declared: Vec<&'a str>,
    current: usize,
    in_body: bool,
    is_fragment: bool,
    /// Whether a `K:` line is to come, before which nothing is music.
    awaits_key: bool,
    order: Option<Vec<&'a str>>,
    /// The part that the latest `P:` in the body began, and how many have begun.
    label: Option<(&'a str, usize)>,
    last_field: char,
    /// How many `w:` lines have followed the last line of music.
    verse: usize,
}

impl<'a> Reader<'a> {
    pub fn for_fragment() -> Self {
        Self { is_fragment: true, ..Self::default() }
    }

    pub fn for_tune(lines: &[Line]) -> Self {
        Self {
            awaits_key: lines.iter().any(|(_, line)| line.trim_start().starts_with("K:")),
            ..Self::default()
        }
    }

    pub fn has_music(&self) -> bool {
        self.voices.iter().any(Voice::has_music)
    }

    pub fn line(&mut self, (number, line): Line<'a>) -> Result<(), Error> {
        self.line_number = number;
        let trimmed = line.trim_start();
        let field = fields::split(line).or_else(|| fields::split(trimmed).filter(|_| !self.in_body));
        match (line.strip_prefix("%%"), field) {
            (Some(directive), _) => self.field('%', directive),
            (_, Some((name, value))) => self.field(name, text::without_comment(value).trim()),
            _ if trimmed.is_empty() || trimmed.starts_with('%') => Ok(()),
            _ => self.music_line(trimmed),
        }
        .map_err(|error| error.at_line(number))
    }

    pub fn warn(&mut self, warning: impl std::fmt::Display) {
        self.score.warn(format!("line {}: {warning}", self.line_number));
    }

    fn music_line(&mut self, line: &'a str) -> Result<(), Error> {
        let is_music = self.in_body
            || self.is_fragment
            || line.starts_with('[')
            || line.contains('|') && !self.awaits_key;
        if !is_music || text::is_prose(line) {
            self.warn("this is neither a field nor music, and was left out");
            return Ok(());
        }
        if !self.in_body && !self.is_fragment && !line.starts_with('[') {
            self.warn("the music starts before any K: field, so it has no key signature");
        }
        self.begin_body()?;
        self.verse = 0;
        self.music(line)?;
        let is_continued = text::without_comment(line).trim_end().ends_with('\\');
        self.voice().end_line(is_continued);
        Ok(())
    }

    fn directive(&mut self, directive: &str) {
        let mut words = directive.split_whitespace();
        if words.next() == Some("propagate-accidentals") {
            self.reach = match words.next() {
                Some("not") => Reach::Note,
                Some("octave") => Reach::Octave,
                _ => Reach::AllOctaves,
            };
        }
    }

    /// The voice that is being written. The body always has one.
    pub fn voice(&mut self) -> &mut Voice<'a> {
        if self.voices.is_empty() {
            self.voices.push(Voice::new("", self.settings));
        }
        &mut self.voices[self.current]
    }

    fn begin_body(&mut self) -> Result<(), Error> {
        if !std::mem::replace(&mut self.in_body, true) {
            self.settings.unit = Some(self.settings.unit_or_default());
            std::mem::take(&mut self.declared).into_iter().try_for_each(|value| self.switch_voice(value))?;
            self.current = 0;
        }
        Ok(())
    }

    /// A field, on a line of its own or in brackets.
    pub fn field(&mut self, name: char, value: &'a str) -> Result<(), Error> {
        let continues = name == '+';
        let name = if continues { self.last_field } else { name };
        self.last_field = name;
        match name {
            'K' | 'L' | 'M' if !continues => self.setting(name, value)?,
            'V' if self.in_body => return self.switch_voice(value),
            'V' => self.declared.push(value),
            'P' if self.in_body => return self.begin_part(value),
            'P' => self.order = fields::part_order(value)?,
            'T' => self.score.offer_title(&text::unescape(value)),
            'I' | '%' => self.directive(value),
            'U' => self.define_symbol(value),
            'W' => self
                .score
                .stanzas
                .push(crate::read::lyrics::without_number(&text::unescape(value)).to_owned()),
            'w' if self.in_body => {
                self.verse += usize::from(!continues);
                text::sing(value, &self.verse.to_string(), &mut self.voice().part.verses);
            }
            _ => {}
        }
        let is_change = "KLMQ".contains(name) && self.has_music();
        let is_header = !is_change && !"XWwsrmU%\0".contains(name);
        match self.score.headers.last_mut() {
            Some((_, start)) if is_header && continues => start.extend([" ", &text::unescape(value)]),
            _ if is_header => self.score.header(name.encode_utf8(&mut [0; 4]), &text::unescape(value)),
            _ => {}
        }
        Ok(())
    }

    fn setting(&mut self, name: char, value: &str) -> Result<(), Error> {
        let for_all =
            !self.in_body || (!self.has_music() && self.voices.iter().all(|voice| voice.id.is_empty()));
        let mut settings = if for_all { self.settings } else { self.voice().settings };
        match name {
            'L' => settings.set_unit(value)?,
            'M' if !settings.set_metre(value) => self.warn(format!("`M:{value}` was read as free rhythm")),
            'K' => {
                if let Some(word) = settings.set_key(value)? {
                    self.warn(format!("`{word}` in `K:{value}` was not understood"));
                }
            }
            _ => {}
        }
        if for_all {
            self.settings = settings;
        }
        if self.in_body {
            self.voice().change(settings, name == 'K');
        }
        if name == 'K' { self.begin_body() } else { Ok(()) }
    }

    fn define_symbol(&mut self, value: &'a str) {
        if let Some((symbol, meaning)) = value.split_once('=')
            && let &[symbol] = symbol.trim().as_bytes()
        {
            self.symbols.retain(|(known, _)| *known != symbol);
            self.symbols.push((symbol, meaning.trim().trim_matches(['!', '+'])));
        }
    }

    fn switch_voice(&mut self, value: &'a str) -> Result<(), Error> {
        let id = value.split_whitespace().next().unwrap_or("1");
        // Music before the first `V:` belongs to voice 1.
        let is_same =
            |voice: &Voice| voice.id == id || voice.id.is_empty() && (id == "1" || !voice.has_music());
        self.current = self.voices.iter().position(is_same).unwrap_or(self.voices.len());
        if self.current == self.voices.len() {
            self.voices.push(Voice::new(id, self.settings));
            limits::check(self.voices.len(), limits::PARTS, "voices")?;
        }
        check_bars(self.voices.iter().map(|voice| &voice.part))?;
        let label = self.label;
        let voice = self.voice();
        voice.id = id;
        for word in value.split_whitespace().skip(1) {
            voice.settings.set_property(word);
        }
        if let Some((_, name)) = [" name=", " nm="].iter().find_map(|key| value.split_once(key)) {
            let name =
                name.strip_prefix('"').map_or(name.split(' ').next(), |quoted| quoted.split('"').next());
            voice.part.names = name.map(|name| text::unescape(name).into_owned()).into_iter().collect();
        }
        label.map_or(Ok(()), |label| voice.enter_part(label))
    }

    /// `P:` in the body. It holds for every voice, from where that is next written.
    fn begin_part(&mut self, value: &'a str) -> Result<(), Error> {
        let name = value.split([' ', '.', ':']).next().unwrap_or_default();
        if !matches!(name.as_bytes(), [b'A'..=b'Z']) || value.starts_with("D.") {
            return Ok(());
        }
        if self.order.is_none() {
            let voice = self.voice();
            voice.part.open.marks.section_start |= voice.now == Quarters::ZERO;
            return Ok(());
        }
        let label = (name, self.label.map_or(1, |(_, count)| count + 1));
        self.label = Some(label);
        self.voice().enter_part(label)
    }

    pub fn finish(mut self) -> Result<Score, Error> {
        let order = self.order.take();
        for (index, mut voice) in std::mem::take(&mut self.voices).into_iter().enumerate() {
            voice.finish(self.is_fragment)?;
            if let Some(order) = order.as_ref().filter(|_| voice.has_music())
                && let Err(missing) = voice.part.follow(order, &voice.labels)
            {
                self.score
                    .warn(format!("P: names a part {missing} that is not there, so it was not followed"));
            }
            if voice.has_uneven_pair {
                self.score.warn("a broken rhythm joins unequal notes, so its bar may not add up");
            }
            self.score.major_is_stated |= voice.settings.major_is_stated;
            voice.part.number = voice.id.parse().unwrap_or(index + 1);
            voice.part.names.push(voice.id.to_owned());
            self.score.parts.push(voice.part);
        }
        Ok(Score { noun: "voice", ..self.score })
    }
}
