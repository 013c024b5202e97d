//! The file of winning kernel shapes. It only saves time, so a failure to read or write it is
//! logged and is no error.

use crate::engine::gpu::device::Gpu;
use crate::engine::gpu::step::Shape;
use crate::engine::gpu::storage::BoardLayout;
use crate::life::{Rule, Size};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FILE_NAME: &str = "kernels.json";
/// Rises when the kernels change enough that old timings mislead.
const CACHE_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct CacheFile {
    version: u32,
    shapes: BTreeMap<String, Shape>,
}

/// The winners of this process's races, for setups that have no cache folder. Clones share
/// them.
#[derive(Clone, Default)]
pub struct KnownShapes(Arc<Mutex<BTreeMap<String, Shape>>>);

/// The cache's entry for one adapter, its driver, boards of about one size, and rules of one kind.
pub struct ShapeCache {
    known: KnownShapes,
    folder: Option<PathBuf>,
    key: String,
}

impl ShapeCache {
    pub fn new(
        known: KnownShapes,
        folder: Option<PathBuf>,
        gpu: &Gpu,
        layout: &BoardLayout,
        rule: Rule,
    ) -> Self {
        let info = &gpu.info;
        let adapter = format!("{}, {} {}", gpu.name(), info.driver, info.driver_info);
        let mut key = key_of(&adapter, layout.size);
        if !rule.is_totalistic() {
            key += ", gates";
        }
        if layout.border.twist().is_some() {
            key += &format!(", twisted, passes up to {}", layout.longest_pass(rule));
        }
        Self { known, folder, key }
    }

    pub fn shape(&self) -> Option<Shape> {
        match &self.folder {
            Some(folder) => all_shapes(folder).get(&self.key).copied(),
            None => self.known.0.lock().get(&self.key).copied(),
        }
    }

    pub fn keep(&self, shape: Shape) {
        let Some(folder) = &self.folder else {
            self.known.0.lock().insert(self.key.clone(), shape);
            return;
        };
        let mut shapes = all_shapes(folder);
        shapes.insert(self.key.clone(), shape);
        let file = CacheFile {
            version: CACHE_VERSION,
            shapes,
        };
        if let Err(error) = write(folder, &file) {
            log::warn!(
                "{FILE_NAME} was not written in {}: {error}",
                folder.display()
            );
        }
    }
}

fn key_of(adapter: &str, size: Size) -> String {
    let log_width = size.width().ilog2();
    let log_height = size.height().ilog2();
    format!("{adapter}, 2^{log_width} x 2^{log_height}")
}

fn all_shapes(folder: &Path) -> BTreeMap<String, Shape> {
    match read(folder) {
        Ok(file) if file.version == CACHE_VERSION => file.shapes,
        Ok(_) => BTreeMap::new(),
        Err(error) => {
            log::debug!("{FILE_NAME} was not read in {}: {error}", folder.display());
            BTreeMap::new()
        }
    }
}

fn read(folder: &Path) -> io::Result<CacheFile> {
    let bytes = std::fs::read(folder.join(FILE_NAME))?;
    Ok(serde_json::from_slice(&bytes)?)
}

/// Replaces the file in one step, since another lifeboard may be reading it.
fn write(folder: &Path, file: &CacheFile) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(&serde_json::to_vec_pretty(file)?)?;
    temporary.persist(folder.join(FILE_NAME))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(folder: &Path, adapter: &str, side: u32) -> ShapeCache {
        ShapeCache {
            known: KnownShapes::default(),
            folder: Some(folder.to_owned()),
            key: key_of(adapter, Size::square(side)),
        }
    }

    #[test]
    fn a_shape_is_kept_for_its_adapter_and_boards_of_about_its_size() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let shape = "plain,4,2,64".parse().unwrap();
        entry(folder, "one", 1024).keep(shape);
        entry(folder, "two", 1024).keep("patch,16,1,96".parse().unwrap());
        assert_eq!(entry(folder, "one", 2047).shape(), Some(shape));
        assert_eq!(entry(folder, "one", 2048).shape(), None);
    }

    #[test]
    fn a_damaged_file_or_one_of_another_version_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let entry = entry(folder.path(), "one", 1024);
        let file_of_version = |version: u32| {
            format!(r#"{{"version": {version}, "shapes": {{"one, 2^10 x 2^10": "plain,4,2,64"}}}}"#)
        };
        let is_found_in = |text: &str| {
            std::fs::write(folder.path().join(FILE_NAME), text).unwrap();
            entry.shape().is_some()
        };
        assert!(is_found_in(&file_of_version(1)));
        assert!(!is_found_in(&file_of_version(2)));
        assert!(!is_found_in("{"));
    }
}
