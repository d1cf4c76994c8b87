use super::loss::{Loss, classification, contrastive, hinge, info_nce};
use super::*;
use crate::music::contour::{Cents, Contour, Frame, Hertz};
use crate::neural::testing::{assert_gradient, assert_gradients, linear_loss};
use crate::neural::{Matrix, Sparse};
use crate::recording::synthetic::sung;

/// Forty seconds of a wandering melody with rests, which make two slices.
fn performance(song: usize) -> Performance {
    let frame = |index: usize| match index % 50 {
        0..4 => Frame::SILENT,
        _ => Frame::sure(Cents((6000 + index / (7 + song) * (3 + song) % 11 * 100 + index % 3 * 9) as f32)),
    };
    Performance::new(&Contour::at_rate(20, (0..800).map(frame).collect()), Some(Hertz(262.0))).unwrap()
}

/// A stored encoder with made-up weights. Real ones take two megabytes.
fn stored_weights(channels: usize) -> Vec<u8> {
    let gains_and_biases = (2 * 704, -0.5..1.5);
    let contexts = (256 * 8, -0.5..0.5);
    let convolutions = (3 * (channels * 64 + 64 * 128 + 128 * 256 + 256 * 256), -0.1..0.1);
    let keys = (256 * 256, -0.1..0.1);
    let moments = (2 * 704, 0.01..0.2);
    let output = (256 * 256, -0.1..0.1);
    let mut state = 1_u32;
    let mut bytes = Vec::new();
    for (count, range) in [gains_and_biases, contexts, convolutions, keys, moments, output] {
        for _ in 0..count {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let weight: f32 = range.start + (range.end - range.start) * (state as f32 / u32::MAX as f32);
            bytes.extend(weight.to_le_bytes());
        }
    }
    bytes
}

fn assert_close(actual: impl IntoIterator<Item = f32>, expected: &[f32], tolerance: f32) {
    let actual: Vec<f32> = actual.into_iter().collect();
    assert_eq!(actual.len(), expected.len());
    let is_close =
        actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < tolerance);
    assert!(is_close, "{actual:?} is not {expected:?}");
}

/// The expected numbers are every 32nd of those that version 0.1.0 gives.
#[test]
fn a_stored_encoder_keeps_its_embeddings() {
    let pitch_class = [-0.111422, 0.037553, 0.012914, -0.027842, -0.030727, -0.045400, -0.092649, -0.068225];
    let paper = [0.052349, -0.091842, 0.061722, -0.056380, 0.092563, 0.051451, 0.019953, -0.106738];
    for (recipe, expected) in [(Recipe::PitchClass, pitch_class), (Recipe::Paper, paper)] {
        let bytes = stored_weights(recipe.channels());
        let encoder = Encoder::from_bytes(recipe, &bytes).unwrap();
        assert_close(encoder.embed(&performance(0)).into_iter().step_by(32), &expected, 1e-5);
        assert!(encoder.to_bytes() == bytes);
        assert!(matches!(Encoder::from_bytes(recipe, &[bytes, vec![0]].concat()), Err(Error::Foreign)));
    }
}

/// The expected losses come from candle 0.9's automatic differentiation and AdamW, on the same weights and slices.
#[test]
fn training_takes_the_steps_that_a_tensor_library_takes() {
    let performances = [0, 1, 2].map(performance);
    for (recipe, expected) in [
        (Recipe::PitchClass, [0.72791, 0.04504, 0.00338, 0.06146]),
        (Recipe::Paper, [0.20911, 0.19522, 0.30447, 0.06746]),
        (Recipe::Region, [0.67275, 0.67614, 0.29880, 0.26885]),
    ] {
        let mut losses = Vec::new();
        let training = Training { recipe, steps: 4, seed: 1 };
        Encoder::train(&performances, &[Some(0), Some(1), Some(0)], training, |loss| losses.push(loss))
            .unwrap();
        assert_close(losses, &expected, 1e-3);
    }
}

#[test]
fn the_gradient_of_the_network_agrees_with_finite_differences() {
    // The poolings leave frames over, and three for attention.
    const LENGTH: usize = 263;
    let mut random = fastrand::Rng::with_seed(1);
    let frames: Vec<Sparse> =
        (0..2 * LENGTH).map(|_| [(0, random.f32()), (random.usize(1..3), random.f32())]).collect();
    let slopes = Matrix::random(2, OUTPUTS, 1.0, &mut random);
    let mut network = Network::random(3, &mut random);

    let pass = network.forward(&frames, LENGTH, Moments::Batch);
    network.backward(&pass, &slopes);
    let loss = |network: &Network| {
        linear_loss(&network.forward(&frames, LENGTH, Moments::Batch).embeddings, &slopes)
    };
    // All but the running moments of the four blocks.
    assert_eq!(assert_gradients(&mut network, Network::parameters, loss), network.parameters().len() - 4);
}

#[test]
fn the_gradient_of_each_loss_agrees_with_finite_differences() {
    // With this seed no pair lies on the kink of the hinge, where there is no gradient.
    let mut random = fastrand::Rng::with_seed(2);
    let embeddings = Matrix::random(6, 5, 1.0, &mut random);
    let classifier = Dense::random(5, 3, &mut random);
    let losses: [&dyn Fn(&Matrix) -> Loss; 3] = [
        &|embeddings| contrastive(embeddings, info_nce),
        &|embeddings| contrastive(embeddings, hinge),
        &|embeddings| classification(embeddings, &[0, 1, 2, 2, 1, 1], &mut classifier.clone()),
    ];
    for loss in losses {
        assert_gradient(&embeddings, &loss(&embeddings).gradient, |moved| loss(moved).value);
    }
}

#[test]
fn the_hinge_counts_only_other_songs_within_the_margin() {
    assert_close([hinge(&Matrix::new(2, vec![0.9, 0.7, 0.1, 0.8])).value], &[0.1], 1e-6);
}

#[test]
fn every_recipe_lowers_its_loss_and_survives_storage() {
    let perform =
        |step: f32| Performance::new(&sung(&[(60.0 + step, 1.0), (60.0, 2.0)], 20.0), None).unwrap();
    let performances = [3.0, 7.0].map(perform);
    for recipe in Recipe::ALL {
        let mut losses = Vec::new();
        let training = Training { recipe, steps: 4, seed: 1 };
        let encoder =
            Encoder::train(&performances, &[Some(0), Some(1)], training, |loss| losses.push(loss)).unwrap();
        assert!(losses[3] < losses[0] || losses[3] == 0.0, "{recipe:?}: {losses:?}");
        let stored = Encoder::from_bytes(recipe, &encoder.to_bytes()).unwrap();
        assert_eq!(stored.embed(&performances[0]), encoder.embed(&performances[0]));
    }
    let regional = Training { recipe: Recipe::Region, ..Training::default() };
    assert!(matches!(Encoder::train(&performances, &[], regional, |_| {}), Err(Error::TooFewRegions)));
    assert!(matches!(Encoder::from_bytes(Recipe::Paper, &[0; 8]), Err(Error::Foreign)));
}
