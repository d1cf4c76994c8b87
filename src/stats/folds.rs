//! Folds for cross-validation.
