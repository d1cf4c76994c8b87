//! Humdrum kern.
use super::{Error, Options, Tune};
pub fn read(_: &str, _: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    Err(Error::unsupported("kern"))
}
