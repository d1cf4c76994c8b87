//! How much sound was lost before a packet.

use std::fs::File;
use std::io::{self, Read};

use memchr::memmem;
use symphonia::core::packet::Packet;

/// MP3 and ADTS frames carry no time, and Symphonia passes over a broken one without a word. This follows
/// it through the file and counts the bytes that gave no sound.
pub(super) struct ByteTrail {
    file: File,
    ahead: Vec<u8>,
    /// How much of `ahead` lies behind.
    passed: usize,
    packets: u64,
    packet_bytes: u64,
}

impl ByteTrail {
    const READ: usize = 1 << 16;

    pub fn new(file: File) -> Self {
        Self { file, ahead: Vec::new(), passed: 0, packets: 0, packet_bytes: 0 }
    }

    /// The number of packets lost between the last one given here and `packet`. It is exact at a constant
    /// bit rate, and otherwise judged from the mean size of a packet.
    pub fn lost_before(&mut self, packet: &Packet) -> io::Result<u64> {
        /// An ADTS header, which is not part of its packet.
        const HEADER: u64 = 9;
        let (skipped, is_tag) = self.advance_past(&packet.data)?;
        let lost = if self.packets == 0 || is_tag || skipped <= HEADER {
            0
        } else {
            ((skipped * self.packets + self.packet_bytes / 2) / self.packet_bytes.max(1)).max(1)
        };
        self.packets += 1;
        self.packet_bytes += packet.data.len() as u64;
        Ok(lost)
    }

    /// The number of bytes before `data`, and whether they are tags, as where two files were joined.
    fn advance_past(&mut self, data: &[u8]) -> io::Result<(u64, bool)> {
        if self.ahead.len() - self.passed < Self::READ / 2 {
            self.refill()?;
        }
        let next = &self.ahead[self.passed..];
        let is_tag = [&b"ID3"[..], b"TAG", b"APETAGEX"].iter().any(|tag| next.starts_with(tag))
            || [b"Xing", b"Info"].iter().any(|tag| memmem::find(&next[..next.len().min(40)], *tag).is_some());
        let mut skipped = 0;
        loop {
            let next = &self.ahead[self.passed..];
            let found = if next.starts_with(data) { Some(0) } else { memmem::find(next, data) };
            if let Some(offset) = found {
                self.passed += offset + data.len();
                return Ok((skipped + offset as u64, is_tag));
            }
            let searched = next.len().saturating_sub(data.len());
            self.passed += searched;
            skipped += searched as u64;
            if self.refill()? == 0 {
                return Ok((0, false));
            }
        }
    }

    fn refill(&mut self) -> io::Result<usize> {
        self.ahead.drain(..std::mem::take(&mut self.passed));
        (&self.file).take(Self::READ as u64).read_to_end(&mut self.ahead)
    }
}
