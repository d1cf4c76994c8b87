//! ABC.
use super::{Error, Options, Tune};
pub fn book(_: &str, _: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    Err(Error::unsupported("ABC"))
}
/// A bare fragment of ABC.
pub fn fragment(_: &str) -> Result<crate::music::Melody, Error> {
    Err(Error::unsupported("ABC"))
}
