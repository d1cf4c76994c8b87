//! The fixtures are one synthetic signal encoded by FFmpeg: 440 Hz for 1.5 s, then 660 Hz for 0.5 s.

use std::f32::consts::TAU;
use std::io::Cursor;

use super::*;

const MP3: &[u8] = include_bytes!("fixtures/tones.mp3");
const OGG: &[u8] = include_bytes!("fixtures/tones.ogg");
const FLAC: &[u8] = include_bytes!("fixtures/tones.flac");
const M4A: &[u8] = include_bytes!("fixtures/tones.m4a");
const AAC: &[u8] = include_bytes!("fixtures/tones.aac");

fn heard(bytes: &[u8]) -> Result<(Vec<f32>, Summary), Error> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    let mut all = Vec::new();
    let summary = listen(file.path(), |samples| all.extend_from_slice(samples))?;
    Ok((all, summary))
}

/// The same signal as a WAV file, with a gain for each channel.
fn wav(rate: u32, gains: &[f32]) -> Vec<u8> {
    let channels = gains.len() as u16;
    let sample_format = hound::SampleFormat::Int;
    let mut bytes = Cursor::new(Vec::new());
    let spec = hound::WavSpec { channels, sample_rate: rate, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for time in (0..2 * rate).map(|index| index as f32 / rate as f32) {
        let sample = (TAU * if time < 1.5 { 440.0 } else { 660.0 } * time).sin() * 16384.0;
        gains.iter().for_each(|gain| writer.write_sample((gain * sample) as i16).unwrap());
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// When the higher tone starts: the middle of the first 20 ms in which it has half its amplitude.
fn change(samples: &[f32]) -> f32 {
    let amplitude = |window: &[f32]| {
        let wave = |phase: f32| -> f32 {
            window
                .iter()
                .zip(0..)
                .map(|(x, i)| x * (TAU * 660.0 * i as f32 / RATE as f32 + phase).sin())
                .sum()
        };
        wave(0.0).hypot(wave(TAU / 4.0)) / 160.0
    };
    let start = (RATE * 5 / 4..).step_by(16).find(|&start| amplitude(&samples[start..start + 320]) > 0.25);
    (start.unwrap() + 160) as f32 / RATE as f32
}

#[test]
fn every_format_rate_and_layout_keeps_the_clock() {
    let waves =
        [wav(16_000, &[1.0]), wav(44_100, &[1.0, -1.0]), wav(8_000, &[1.0; 3]), wav(96_000, &[1.0; 2])];
    for (index, bytes) in waves.iter().map(Vec::as_slice).chain([MP3, OGG, FLAC]).enumerate() {
        let (samples, summary) = heard(bytes).unwrap();
        assert!((change(&samples) - 1.5).abs() < 0.004, "{index}: {}", change(&samples));
        assert!((samples.len() as f64 / RATE as f64 - summary.duration.0).abs() < 1e-3, "{index}");
        assert!(
            (summary.duration.0 - 2.0).abs() < 0.04 && summary.warnings.is_empty(),
            "{index}: {summary:?}"
        );
    }
    // AAC keeps its encoder's lead-in of 1,024 samples.
    for bytes in [M4A, AAC] {
        let (samples, summary) = heard(bytes).unwrap();
        assert!((1.495..1.55).contains(&change(&samples)) && summary.warnings.is_empty(), "{summary:?}");
    }
}

#[test]
fn damage_becomes_silence_and_a_warning() {
    let header = 3000 + MP3[3000..].windows(2).position(|sync| sync == [0xff, 0xf3]).unwrap();
    let cases =
        [(MP3, header, 4), (MP3, header, 400), (FLAC, FLAC.len() / 3, 40), (OGG, OGG.len() * 4 / 5, 8)];
    for (index, (bytes, start, length)) in cases.into_iter().enumerate() {
        let mut damaged = bytes.to_vec();
        damaged[start..start + length].fill(0x55);
        let (samples, summary) = heard(&damaged).unwrap();
        assert!((change(&samples) - 1.5).abs() < 0.004, "{index}: {}", change(&samples));
        assert!(summary.warnings[0].starts_with("damaged, first at"), "{index}: {summary:?}");
    }
}

#[test]
fn a_wrong_wav_length_loses_nothing() {
    let whole = wav(16_000, &[1.0]);
    let (expected, _) = heard(&whole).unwrap();
    for length in [0_u32, 1000, 1 << 30] {
        let mut bytes = whole.clone();
        bytes[4..8].copy_from_slice(&(length + 36).to_le_bytes());
        bytes[40..44].copy_from_slice(&length.to_le_bytes());
        let (samples, summary) = heard(&bytes).unwrap();
        assert!(samples == expected && summary.warnings[0].contains("wrong length"), "{length}");
    }
    let (samples, summary) = heard(&[&whole[..], b"LIST\x04\0\0\0INFO"].concat()).unwrap();
    assert!(samples == expected && summary.warnings.is_empty());
}

#[test]
fn joined_files_are_read_whole_and_short_ones_are_reported() {
    let (_, joined) = heard(&[MP3, MP3].concat()).unwrap();
    assert!((joined.duration.0 - 4.0).abs() < 0.15 && joined.warnings.is_empty(), "{joined:?}");
    for bytes in [MP3, FLAC] {
        assert!(heard(&bytes[..bytes.len() / 2]).unwrap().1.warnings[0].starts_with("cut short"));
    }
}

#[test]
fn files_without_sound_say_why() {
    let silent = wav(8_000, &[0.0]);
    for (bytes, why) in
        [(&[][..], "empty"), (b"title,genre", "not a WAV"), (&silent[..44], "no sound"), (&silent, "silent")]
    {
        let message = heard(bytes).unwrap_err().to_string();
        assert!(message.contains(why), "{message}");
    }
}
