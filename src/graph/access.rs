//! Who is looking.

/// Who is looking.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Access {
    /// Anyone.
    #[default]
    Public,
    /// The archive's own staff, who see everything.
    Private,
}
