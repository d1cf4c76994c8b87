use super::*;
use crate::recording::synthetic::{noise, sound, sung};

/// Eight seconds of a random tune from one of two performers.
fn verse(seed: u64) -> Vec<f32> {
    let (lowest, length, partials) =
        [(55.0, 0.5, &[1.0, 0.7, 0.2, 0.4][..]), (70.0, 0.2, &[1.0, 0.1, 0.5][..])][seed as usize % 2];
    let mut random = fastrand::Rng::with_seed(seed);
    let note = |_| (lowest + [0.0, 2.0, 4.0, 7.0, 9.0][random.usize(..5)], length);
    sound(&sung(&(0..(8.0 / length) as usize).map(note).collect::<Vec<_>>(), 15.0), partials)
}

fn pause(seconds: usize) -> Vec<f32> {
    vec![0.0; seconds * audio::RATE]
}

/// The parts one after another, over noise of the given colour.
fn tape(parts: &[Vec<f32>], memory: f32) -> Tape {
    let samples = parts.concat();
    let hiss = noise(samples.len() as f32 / audio::RATE as f32, memory);
    let mut listener = Listener::default();
    listener.push(&samples.iter().zip(hiss).map(|(sample, hiss)| sample + 0.03 * hiss).collect::<Vec<_>>());
    listener.finish()
}

fn assert_near(found: &[Span], expected: &[(f64, f64)]) {
    let is_near = |(span, (start, end)): (&Span, &(f64, f64))| {
        (span.start.0 - start).abs() <= 1.0 && (span.end.0 - end).abs() <= 1.0
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?}");
}

#[test]
fn cuts_between_songs_and_not_at_equal_pauses_between_verses() {
    let song = |seed| [pause(2), verse(seed), pause(2), verse(seed), pause(2), verse(seed)].concat();
    for memory in [0.0, 0.9] {
        assert_near(&tape(&[song(0), song(1), pause(3)], memory).songs(), &[(2.0, 30.0), (32.0, 60.0)]);
    }
}

#[test]
fn cuts_where_there_is_no_pause_and_always_at_a_long_one() {
    let parts = [verse(0), verse(2), verse(1), verse(3), pause(30), verse(1)];
    assert_near(&tape(&parts, 0.0).songs(), &[(0.0, 16.0), (16.0, 32.0), (62.0, 70.0)]);
}

#[test]
fn a_moment_of_sound_is_one_song() {
    assert_eq!(tape(&[verse(0)[..1600].to_vec()], 0.0).songs(), [Span::new(0.0, 0.1)]);
}

#[test]
fn the_trained_model_finds_a_change_on_another_tape() {
    let rows = [0.0, 8.0, 16.0, 24.0].map(|start| (Span::new(start, start + 8.0), String::new()));
    let example = (tape(&[0, 1, 2, 3].map(verse), 0.0), State::of_rows(&rows).unwrap());
    let model = Hmm::train(&[example]).unwrap();
    assert_near(&model.songs(&tape(&[5, 4].map(verse), 0.0)), &[(0.0, 8.0), (8.0, 16.0)]);

    let unmarked = (tape(&[verse(0)], 0.0), vec![(rows[0].0, State::Same)]);
    assert_eq!(Hmm::train(&[unmarked]), Err(TrainingError::TooFewExamples));
    assert!(State::of_rows(&[(rows[0].0, "verse".into())]).is_err());
}
