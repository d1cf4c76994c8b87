//! What the recipes ask of a batch of embeddings.

use crate::neural::{Dense, Matrix, cross_entropy};
use crate::recording::vector::dot;
use crate::stats::vector::add_scaled;

/// What InfoNCE divides the cosines by.
const TEMPERATURE: f32 = 0.2;
/// The paper's margin between the cosine of a slice's partner and that of any other.
const MARGIN: f32 = 0.4;
/// Added to the square of a length, so that an embedding of zeros can be divided by it.
const SQUARE_FLOOR: f32 = 1e-12;

/// A loss, and its gradient at the matrix that it was worked out from.
pub(super) struct Loss {
    pub value: f32,
    pub gradient: Matrix,
}

/// The loss in naming each embedding's region. The classifier gathers its gradient too.
pub(super) fn classification(embeddings: &Matrix, regions: &[usize], classifier: &mut Dense) -> Loss {
    let Loss { value, gradient } = mean_cross_entropy(classifier.forward(embeddings), regions);
    Loss { value, gradient: classifier.backward(embeddings, &gradient) }
}

/// A loss on the cosine of each embedding in the first half with each in the second. The halves have the same
/// songs in the same order, so a song meets itself on the diagonal.
pub(super) fn contrastive(embeddings: &Matrix, loss: fn(&Matrix) -> Loss) -> Loss {
    let width = embeddings.width();
    let lengths: Vec<f32> = embeddings.rows().map(|row| (dot(row, row) + SQUARE_FLOOR).sqrt()).collect();
    let mut directions = Matrix::zeros(embeddings.height(), width);
    for (row, length) in lengths.iter().enumerate() {
        add_scaled(directions.row_mut(row), length.recip(), embeddings.row(row));
    }
    let (first, second) = directions.values().split_at(directions.values().len() / 2);
    let first = Matrix::new(width, first.to_vec());
    let second = Matrix::new(width, second.to_vec());
    let Loss { value, gradient: at_cosines } = loss(&first.times(&second.transposed()));

    let at_first = at_cosines.times(&second);
    let at_second = at_cosines.transposed().times(&first);
    let mut gradient = Matrix::zeros(embeddings.height(), width);
    for (row, at_direction) in at_first.rows().chain(at_second.rows()).enumerate() {
        // Moving an embedding along itself does not change its direction.
        let along = dot(at_direction, directions.row(row));
        add_scaled(gradient.row_mut(row), lengths[row].recip(), at_direction);
        add_scaled(gradient.row_mut(row), -along / lengths[row], directions.row(row));
    }
    Loss { value, gradient }
}

/// The loss in picking each slice's partner out of the other half (van den Oord, Li and Vinyals, 2018).
pub(super) fn info_nce(cosines: &Matrix) -> Loss {
    let mut scores = cosines.clone();
    scores.scale(TEMPERATURE.recip());
    let partners: Vec<usize> = (0..scores.height()).collect();
    let by_column = mean_cross_entropy(scores.transposed(), &partners);
    let by_row = mean_cross_entropy(scores, &partners);

    let mut gradient = by_row.gradient;
    add_scaled(gradient.values_mut(), 1.0, by_column.gradient.transposed().values());
    gradient.scale(0.5 / TEMPERATURE);
    Loss { value: 0.5 * (by_row.value + by_column.value), gradient }
}

/// The mean amount by which another song's slice comes within the margin of a slice's partner.
pub(super) fn hinge(cosines: &Matrix) -> Loss {
    let songs = cosines.height();
    let share = 1.0 / (songs * (songs - 1)) as f32;
    let mut total = 0.0;
    let mut gradient = Matrix::zeros(songs, songs);
    for (song, (cosines, slopes)) in cosines.rows().zip(gradient.rows_mut()).enumerate() {
        for other in (0..songs).filter(|&other| other != song) {
            let shortfall = cosines[other] - cosines[song] + MARGIN;
            if shortfall > 0.0 {
                total += shortfall;
                slopes[other] += share;
                slopes[song] -= share;
            }
        }
    }
    Loss { value: share * total, gradient }
}

fn mean_cross_entropy(mut scores: Matrix, classes: &[usize]) -> Loss {
    let share = 1.0 / classes.len() as f32;
    let mut total = 0.0;
    for (scores, &class) in scores.rows_mut().zip(classes) {
        total += cross_entropy(scores, class);
    }
    scores.scale(share);
    Loss { value: share * total, gradient: scores }
}
