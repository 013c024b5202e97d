//! The file of winning kernel shapes. It only saves time, so a failure to read or write it is no error.

use super::device::Gpu;
use super::kernel::Shape;
use super::layout::Layout;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Rises when the kernels change enough that old timings mislead.
const CACHE_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
struct CacheFile {
    version: u32,
    shapes: BTreeMap<String, Shape>,
}

pub struct ShapeCache {
    path: PathBuf,
    key: String,
}

impl ShapeCache {
    pub fn new(folder: &Path, gpu: &Gpu, layout: &Layout) -> Self {
        let (width, height) = (layout.size.width().ilog2(), layout.size.height().ilog2());
        Self {
            path: folder.join("kernels.json"),
            key: format!(
                "{}, {} {}, 2^{width} x 2^{height}",
                gpu.name(),
                gpu.info.driver,
                gpu.info.driver_info
            ),
        }
    }

    fn file(&self) -> CacheFile {
        let file = std::fs::read(&self.path)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<CacheFile>(&bytes).ok());
        file.filter(|file| file.version == CACHE_VERSION)
            .unwrap_or_default()
    }

    pub fn shape(&self) -> Option<Shape> {
        self.file().shapes.get(&self.key).copied()
    }

    pub fn keep(&self, shape: Shape) -> Option<()> {
        let mut file = CacheFile {
            version: CACHE_VERSION,
            ..self.file()
        };
        file.shapes.insert(self.key.clone(), shape);
        let folder = self.path.parent()?;
        std::fs::create_dir_all(folder).ok()?;
        let mut draft = tempfile::NamedTempFile::new_in(folder).ok()?;
        draft
            .write_all(&serde_json::to_vec_pretty(&file).ok()?)
            .ok()?;
        draft.persist(&self.path).ok().map(drop)
    }
}
