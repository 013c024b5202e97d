//! What all the work of one Python process shares.

use crate::api::Options;
use crate::engine::EngineKind;
use parking_lot::Mutex;
use pyo3::Python;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use std::io;

pub struct Process {
    id: u32,
    /// Only in a child of `fork`, which inherits rayon's global pool but none of its threads.
    pool: Option<ThreadPool>,
    /// By adapter, so that each GPU is opened and tuned once.
    options: Mutex<FxHashMap<Option<String>, Options>>,
}

impl Process {
    /// Python forks only while it holds the GIL, so requiring the GIL here keeps a child from
    /// inheriting a held lock.
    pub fn current(_gil: Python<'_>) -> io::Result<&'static Self> {
        static LATEST: Mutex<Option<&Process>> = Mutex::new(None);
        let mut latest = LATEST.lock();
        let id = std::process::id();
        let pool = match *latest {
            Some(process) if process.id == id => return Ok(process),
            Some(_parent) => Some(ThreadPoolBuilder::new().build().map_err(io::Error::other)?),
            None => None,
        };
        // The `Process` is leaked, since a child must not close its parent's threads and devices.
        let process = Box::leak(Box::new(Self {
            id,
            pool,
            options: Mutex::default(),
        }));
        *latest = Some(process);
        Ok(process)
    }

    pub fn options(
        &self,
        engine: EngineKind,
        adapter: Option<String>,
        max_memory: Option<u64>,
    ) -> Options {
        let mut known = self.options.lock();
        let shared = known.entry(adapter).or_insert_with_key(|name| match name {
            Some(name) => Options::default().adapter(name),
            None => Options::default(),
        });
        let options = shared.clone().engine(engine);
        match max_memory {
            Some(bytes) => options.max_memory(bytes),
            None => options,
        }
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
