//! With `LIFEBOARD_FRAME_LOG`, a line of JSON for each frame, for tests and benchmarks to read.

use crate::app::application::App;
use crate::host::Instant;
use std::fs::File;
use std::io::Write;

pub struct FrameLog {
    file: File,
    program_began: Instant,
}

impl FrameLog {
    pub fn from_environment(program_began: Instant) -> Option<Self> {
        let file = File::create(std::env::var_os("LIFEBOARD_FRAME_LOG")?).ok()?;
        Some(Self {
            file,
            program_began,
        })
    }

    pub fn write(&mut self, app: &App, frame_began: Instant, was_shown: bool) {
        let status = &app.status;
        let camera = &app.viewport.camera;
        let compared = status.verdict.as_ref().map(|verdict| {
            let populations = [verdict.own.population, verdict.partner.population];
            populations.map(|population| population.map(|population| population as f64))
        });
        let line = serde_json::json!({
            "at": self.program_began.elapsed().as_secs_f64(),
            "seconds": frame_began.elapsed().as_secs_f64(),
            "shown": was_shown,
            "ready": status.is_ready,
            "playing": status.playing,
            "busy": status.busy.as_ref().map(|busy| busy.label),
            "generation": status.generation,
            "population": status.population.map(|population| population as f64),
            "can_undo": status.can_undo,
            "compared": compared,
            "engine": status.engine,
            "zoom": camera.zoom(),
            "centre": camera.centre(),
            "pointer": app.viewport.input.hovered,
            "asks": app.dialogs.is_open(),
            "notices": app.notices.texts(),
        });
        // One write, so that a reader never sees half a line.
        if let Err(error) = self.file.write_all(format!("{line}\n").as_bytes()) {
            log::warn!("the frame log failed: {error}");
        }
    }
}
