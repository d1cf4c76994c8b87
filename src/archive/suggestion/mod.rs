//! Suggested labels and their review.
