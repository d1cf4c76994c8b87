use super::layers::{Sparse, SparseConvolution, Unfold};
use super::pooling::{NormalisedPooling, moments};
use super::*;
use crate::recording::synthetic::sung;

fn assert_close(ours: &Tensor, theirs: &Tensor) {
    let gap: f32 = (ours - theirs).unwrap().abs().unwrap().max_all().unwrap().to_scalar().unwrap();
    assert!(gap < 1e-3, "{gap}");
}

/// Two slices of seven frames go through two blocks, once by our operations and once by candle's.
#[test]
fn the_layers_and_their_gradients_agree_with_candles_own() -> candle_core::Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let frames: Vec<Sparse> =
        (0..14).map(|_| [(0, random.f32()), (random.usize(1..3), random.f32())]).collect();
    let mut variable = |rows, columns| Var::from_tensor(&random_weights(rows, columns, &mut random)?);
    let (first, affine, second) = (variable(9, 4)?, variable(2, 4)?, variable(12, 5)?);

    let table = first.apply_op1(SparseConvolution { frames: frames.clone(), length: 7 })?;
    let moments = with_values(&table, |values| moments(values, 4))?;
    let pooled = table.apply_op2(&affine, NormalisedPooling { moments, length: 7, pool: 2 })?;
    let ours = pooled.apply_op1(Unfold { length: 3 })?.matmul(&second)?;

    let convolve = |table: &Tensor, weights: &Tensor| {
        let (length, padded) =
            (table.dim(0)? / 2, table.reshape((2, (), table.dim(1)?))?.pad_with_zeros(1, 1, 1)?);
        let taps =
            (0..3).map(|tap| padded.narrow(1, tap, length)).collect::<candle_core::Result<Vec<_>>>()?;
        Tensor::cat(&taps, 2)?.reshape((2 * length, ()))?.matmul(weights)
    };
    let cells = frames.iter().flat_map(|[a, b]| [a.1, f32::from(b.0 == 1) * b.1, f32::from(b.0 == 2) * b.1]);
    let table = convolve(&Tensor::from_iter(cells, &Device::Cpu)?.reshape((14, 3))?, &first)?;
    let centred = table.broadcast_sub(&table.mean_keepdim(0)?)?;
    let standard = centred.broadcast_div(&(centred.sqr()?.mean_keepdim(0)? + 1e-5)?.sqrt()?)?;
    let active = standard.broadcast_mul(&affine.get(0)?)?.broadcast_add(&affine.get(1)?)?.relu()?;
    let theirs = convolve(&active.reshape((2, 7, 4))?.narrow(1, 0, 6)?.reshape((6, 2, 4))?.max(1)?, &second)?;

    assert_close(&ours, &theirs);
    let (ours, theirs) = (ours.sqr()?.sum_all()?.backward()?, theirs.sqr()?.sum_all()?.backward()?);
    for weights in [&first, &affine, &second] {
        assert_close(ours.get(weights).unwrap(), theirs.get(weights).unwrap());
    }
    Ok(())
}

#[test]
fn the_hinge_counts_only_other_songs_within_the_margin() {
    let cosines = Tensor::new(&[[0.9_f32, 0.7], [0.1, 0.8]], &Device::Cpu).unwrap();
    assert!((hinge(&cosines).unwrap().to_scalar::<f32>().unwrap() - 0.1).abs() < 1e-6);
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
        let stored = Encoder::from_bytes(recipe, &encoder.to_bytes().unwrap()).unwrap();
        assert_eq!(stored.embed(&performances[0]).unwrap(), encoder.embed(&performances[0]).unwrap());
    }
    let regional = Training { recipe: Recipe::Region, ..Training::default() };
    assert!(matches!(Encoder::train(&performances, &[], regional, |_| {}), Err(Error::TooFewRegions)));
    assert!(matches!(Encoder::from_bytes(Recipe::Paper, &[0; 8]), Err(Error::Foreign)));
}
