//! How other threads wake the window, which draws only when it is asked to.

use crate::host::{Duration, Task};
use egui::Context;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::task::{Wake, Waker};

/// Asks for a frame each time that it is woken.
pub fn repaint_waker(egui: &Context) -> Waker {
    Arc::new(Repaint(egui.clone())).into()
}

struct Repaint(Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        // egui answers a request without a delay with two frames.
        self.0.request_repaint_after(Duration::from_micros(1));
    }
}

/// The result of a `Task` that asks for a frame when it is done.
///
/// The result comes by a channel, because that frame may begin before the task's thread has ended.
pub struct PendingResult<T>(Receiver<T>);

impl<T: Send + 'static> PendingResult<T> {
    pub fn of(egui: &Context, work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let egui = egui.clone();
        Task::spawn(move || {
            // The result may no longer be wanted.
            sender.send(work()).ok();
            egui.request_repaint();
        });
        Self(receiver)
    }

    /// Gives the result once, when it is ready.
    pub fn take(&mut self) -> Option<T> {
        self.0.try_recv().ok()
    }
}
