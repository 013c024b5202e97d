//! The files of site/files.js. Those in the kept folder outlive the page. Writing any other
//! downloads it.

use js_sys::Uint8Array;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::{SystemTime, UNIX_EPOCH};

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(js_name = keptFolder)]
    pub(super) fn kept_folder() -> String;
    fn paths() -> Vec<String>;
    #[wasm_bindgen(js_name = bytesOf)]
    fn bytes_of(path: &str) -> Option<Uint8Array>;
    /// In milliseconds since 1970.
    #[wasm_bindgen(js_name = timeOf)]
    fn time_of(path: &str) -> Option<f64>;
    fn put(path: &str, bytes: &Uint8Array, time: Option<f64>) -> bool;
    fn remove(path: &str);
    fn lock(path: &str) -> bool;
    fn unlock(path: &str);
}

fn contents_of(path: &Path) -> io::Result<Uint8Array> {
    bytes_of(&path.to_string_lossy()).ok_or_else(|| ErrorKind::NotFound.into())
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let contents = contents_of(path)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(contents.length() as usize)?;
    bytes.resize(contents.length() as usize, 0);
    contents.copy_to(&mut bytes);
    Ok(bytes)
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_stored = put(&path.to_string_lossy(), &bytes.into(), None);
    is_stored.then_some(()).ok_or(ErrorKind::StorageFull.into())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let time = time_of(&from.to_string_lossy());
    put(&to.to_string_lossy(), &contents_of(from)?, time);
    remove_file(from)
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    remove(&path.to_string_lossy());
    Ok(())
}

/// A folder is only the start of a path.
pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_file(path: &Path) -> bool {
    modified(path).is_some()
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    let milliseconds = time_of(&path.to_string_lossy())?;
    Some(UNIX_EPOCH + Duration::from_millis(milliseconds as u64))
}

pub fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    let milliseconds = time
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis();
    put(
        &path.to_string_lossy(),
        &contents_of(path)?,
        Some(milliseconds as f64),
    );
    Ok(())
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    let all = paths().into_iter().map(PathBuf::from);
    all.filter(|path| path.parent() == Some(folder)).collect()
}

/// Tells the site's other pages that a file is in use, until it is dropped or this page is closed.
pub struct FileLock(String);

impl FileLock {
    /// None if somebody else has it.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        let name = path.to_string_lossy().into_owned();
        Ok(lock(&name).then(|| Self(name)))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        unlock(&self.0);
    }
}
