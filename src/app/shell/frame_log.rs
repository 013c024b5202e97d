//! A line of JSON for each frame, for tests and benchmarks to read.

use crate::app::application::App;
use crate::host::Instant;

pub struct FrameLog {
    pub write_line: Box<dyn FnMut(serde_json::Value)>,
    pub program_began: Instant,
}

impl FrameLog {
    pub fn write(&mut self, app: &App, frame_began: Instant, was_shown: bool) {
        let status = &app.board.status;
        let camera = &app.board.viewport.camera;
        let compared = status.verdict.as_ref().map(|verdict| {
            let populations = [verdict.own.population, verdict.partner.population];
            populations.map(|population| population.map(|population| population as f64))
        });
        let headings = app.tabs.headings(&app.board);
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
            "tabs": Vec::from_iter(headings.iter().map(|heading| &heading.title)),
            "compared": compared,
            "engine": status.engine,
            "zoom": camera.zoom(),
            "centre": camera.centre(),
            "pointer": app.board.viewport.input.hovered,
            "asks": app.dialogs.is_open(),
            "notices": app.notices.texts(),
        });
        (self.write_line)(line);
    }
}
