//! The files of a store: LMDB's two, the writers' lock, and a record of the data file's length.

use std::fs::{self, File};
use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use heed::{Env, EnvFlags, EnvOpenOptions, WithoutTls};
use tempfile::NamedTempFile;

use super::{Error, Tables};

const DATA: &str = "data.mdb";
const LENGTH: &str = "length";
const WRITER: &str = "writer.lock";

/// Address space only: the file grows as it is filled.
const MAP_SIZE: usize = if usize::BITS >= 64 { 1 << 38 } else { 1 << 30 };

pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub(super) fn has_data(&self) -> bool {
        self.0.join(DATA).exists()
    }

    pub(super) fn error(&self, source: io::Error) -> Error {
        Error::Folder { path: self.0.clone(), source }
    }

    pub(super) fn prepare(&self) -> Result<(), Error> {
        if self.has_data() {
            return Ok(());
        }
        let made = fs::create_dir_all(&self.0).and_then(|()| File::create(self.0.join(WRITER)));
        made.and_then(|_| self.record_length()).map_err(|error| self.error(error))
    }

    /// Opens LMDB, unless the file was cut short: touching a missing page would kill the process.
    ///
    /// LMDB's own page count does not settle that, since it leaves free pages at the end unwritten. So
    /// the file must also be shorter than it once was.
    pub(super) fn open_env(&self, is_read_only: bool) -> Result<Env<WithoutTls>, Error> {
        let recorded: Option<u64> = fs::read_to_string(self.0.join(LENGTH)).ok().and_then(|n| n.parse().ok());
        let truncated = || Error::Damaged(format!("{} has been cut short", self.0.join(DATA).display()));
        let has_shrunk = || recorded.is_none_or(|recorded| self.length() < recorded);
        if self.length() == 0 && has_shrunk() {
            return Err(truncated());
        }
        let mut options = EnvOpenOptions::new().read_txn_without_tls();
        options.map_size(MAP_SIZE).max_dbs(Tables::NAMES.len() as u32).max_readers(1024);
        let flags = if is_read_only { EnvFlags::READ_ONLY | EnvFlags::NO_LOCK } else { EnvFlags::empty() };
        #[expect(
            unsafe_code,
            reason = "only LMDB changes the mapped file, and without its lock a reader holds ours"
        )]
        let env = unsafe { options.flags(flags).open(&self.0) }.map_err(|error| match error {
            heed::Error::Io(error) => self.error(error),
            other => other.into(),
        })?;
        let pages = env.info().last_page_number as u64 + 1;
        if self.length() < pages * u64::from(env.unnamed_database_stat().page_size) && has_shrunk() {
            return Err(truncated());
        }
        Ok(env)
    }

    fn length(&self) -> u64 {
        fs::metadata(self.0.join(DATA)).map_or(0, |file| file.len())
    }

    pub(super) fn record_length(&self) -> io::Result<()> {
        let length = self.length().to_string();
        if fs::read_to_string(self.0.join(LENGTH)).is_ok_and(|recorded| recorded == length) {
            return Ok(());
        }
        let mut file = NamedTempFile::new_in(&self.0)?;
        file.write_all(length.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(LENGTH))?;
        Ok(())
    }

    /// Makes this the store that `write` makes in a scratch folder. Its data appears whole or not at all.
    pub(super) fn fill(&self, write: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
        if self.has_data() {
            return Err(Error::Occupied(self.0.clone()));
        }
        self.prepare()?;
        let scratch = tempfile::tempdir_in(&self.0).map_err(Error::Io)?;
        write(scratch.path())?;
        fs::rename(scratch.path().join(DATA), self.0.join(DATA)).map_err(Error::Io)?;
        self.record_length().map_err(Error::Io)
    }

    /// Waits for the right to write, which lasts as long as the file is open. LMDB has a lock of its own,
    /// but cannot say whether it is taken.
    pub(super) fn take_turn(&self) -> Result<File, Error> {
        let file = File::create(self.0.join(WRITER)).map_err(|error| self.error(error))?;
        file.lock().map_err(|error| self.error(error))?;
        Ok(file)
    }

    /// Whether this user may not write the store's files, and so cannot tell LMDB which pages are being read.
    pub(super) fn is_read_only(&self) -> bool {
        let is_refused = |name, create| {
            let file = File::options().append(true).create(create).open(self.0.join(name));
            file.is_err_and(|error| matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem))
        };
        is_refused(DATA, false) || is_refused(WRITER, true)
    }

    /// Waits for any writer, and keeps the next one waiting as long as the file is open.
    pub(super) fn hold_writers(&self) -> Result<Option<File>, Error> {
        let Ok(file) = File::open(self.0.join(WRITER)) else { return Ok(None) };
        file.lock_shared().map_err(|error| self.error(error))?;
        Ok(Some(file))
    }

    pub(super) fn is_taken(&self) -> bool {
        File::open(self.0.join(WRITER)).is_ok_and(|file| file.try_lock_shared().is_err())
    }
}
