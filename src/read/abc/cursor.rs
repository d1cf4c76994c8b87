//! Taking signs and numbers from the start of a line of music code.

use super::voice::Ratio;

/// What is left of a line. Every test on a byte here is for ASCII, so it always stops between characters.
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    pub fn take_while(&mut self, test: impl Fn(u8) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.bytes().take_while(|&byte| test(byte)).count());
        self.rest = rest;
        taken
    }

    pub fn next(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Passes an opening sign, and takes what stands before `close`, if that comes soon enough.
    pub fn enclosed(&mut self, close: u8) -> Option<&'a str> {
        self.next();
        let end = memchr::memchr(close, &self.rest.as_bytes()[..self.rest.len().min(1000)])?;
        let inside = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        Some(inside)
    }

    pub fn number(&mut self) -> Option<i64> {
        self.peek().filter(u8::is_ascii_digit)?;
        let digits = self.take_while(|byte| byte.is_ascii_digit()).bytes();
        Some(digits.fold(0, |sum: i64, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into())))
    }

    /// A multiplier such as `3`, `/`, `3/2` or `//`.
    pub fn length(&mut self) -> Ratio {
        let (times, mut over) = (self.number().unwrap_or(1), 1_i64);
        while self.eat(b'/') {
            over = over.saturating_mul(self.number().unwrap_or(2));
        }
        (times, over)
    }
}
