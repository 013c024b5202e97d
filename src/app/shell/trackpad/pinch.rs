//! X11 and Wayland both give a pinch's scale since it began. egui wants each change of it.

pub struct Pinch {
    scale: f64,
    on_change: Box<dyn Fn(f32) + Send>,
}

impl Pinch {
    pub fn new(on_change: impl Fn(f32) + Send + 'static) -> Self {
        Self {
            scale: 1.0,
            on_change: Box::new(on_change),
        }
    }

    pub fn begin(&mut self) {
        self.scale = 1.0;
    }

    pub fn update(&mut self, scale: f64) {
        // Fingers that meet would otherwise ask for an infinite zoom.
        if scale > 0.0 {
            (self.on_change)((scale / self.scale) as f32);
            self.scale = scale;
        }
    }
}
