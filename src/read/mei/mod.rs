//! MEI.
use super::{Error, Options, Tune};
pub fn read(_: &[u8], _: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    Err(Error::unsupported("MEI"))
}
pub fn tunes(_: super::xml::Element, _: &Options) -> Result<Vec<Result<Tune, Error>>, Error> {
    Err(Error::unsupported("MEI"))
}
