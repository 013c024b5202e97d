//! Keeps the board of a long run whose result could not be written where it was asked for.

use super::checkpoint::save_snapshot;
use crate::cli::console::Console;
use crate::document::data_folder;
use crate::host::{Duration, SystemTime, UNIX_EPOCH};
use crate::life::{Error, Progress, Result};
use crate::timeline::Timeline;
use std::path::{Path, PathBuf};

/// A shorter run is quicker made again than cleared up after.
pub const SHORTEST_RUN: Duration = Duration::from_secs(2);

/// Tries the data folder and then the temporary one, which may be on different disks.
pub fn rescue(timeline: &mut Timeline, console: &Console) {
    let rescued = data_folder().map(|folder| folder.join("rescued"));
    for folder in rescued.into_iter().chain([std::env::temp_dir()]) {
        match save_in(&folder, timeline, console) {
            Ok(path) => {
                let path = path.display();
                return console.notice(format_args!("the board has been kept as {path}"));
            }
            Err(error) => console.print_error(&error),
        }
    }
}

fn save_in(folder: &Path, timeline: &mut Timeline, console: &Console) -> Result<PathBuf> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder))?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    let seconds = now.unwrap_or_default().as_secs();
    let process = std::process::id();
    let path = folder.join(format!("run-{seconds}-{process}.lifeboard"));

    let progress = Progress::default();
    console.show_progress("saving", &progress);
    timeline.with_recovery(&progress, |run| save_snapshot(run, None, &path, &progress))?;
    Ok(path)
}
