//! Threads for a page, which has only one. Each is a *fiber*: a WebAssembly stack that JSPI can
//! suspend. So the code that waits is the same as on a desktop, where ../desktop/threads.rs
//! explains it.
//!
//! The window's own callbacks are no fiber, and cannot wait. A fiber must not wait while it holds a
//! lock that another takes, nor inside a `LazyLock`, and nothing may point into its stack
//! meanwhile.
//!
//! Without JSPI there are no fibers. A loop then runs as a future, other work is done as it is
//! spawned, and nothing can wait for a GPU.

#![expect(deprecated, reason = "so wasm-bindgen marks its JSPI as experimental")]

use js_sys::Promise;
use js_sys::futures::{JsFuture, jspi_block_on_promise, spawn_local};
use parking_lot::Mutex;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

/// How long a fiber works before the page gets a turn.
const LONGEST_TURN: Duration = Duration::from_millis(8);
/// A timer this short costs nothing, and `wake_all` nearly always comes first.
const SHORTEST_NAP: Duration = Duration::from_millis(4);

#[wasm_bindgen(raw_module = "./turns.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasFibers)]
    pub fn has_fibers() -> bool;
    #[wasm_bindgen(js_name = wakeAll)]
    pub fn wake_all();
    /// Calls `run_fiber` soon.
    #[wasm_bindgen(js_name = startFiber)]
    fn start_fiber();
    /// Settles after this long or at `wake_all`, and never before the page has had a turn.
    fn pause(milliseconds: f64) -> Promise;
}

thread_local! {
    static UNSTARTED: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    static SHORT_TURNS: Cell<u8> = const { Cell::new(0) };
    /// None unless a fiber is running.
    static TURN_BEGAN: Cell<Option<Instant>> = const { Cell::new(None) };
}

#[wasm_bindgen(jspi, js_name = runFiber)]
pub fn run_fiber() {
    if let Some(work) = UNSTARTED.with_borrow_mut(VecDeque::pop_front) {
        TURN_BEGAN.set(Some(Instant::now()));
        work();
        TURN_BEGAN.set(None);
    }
}

/// With no limit, only `wake_all` ends it.
fn pause_for(longest: Option<Duration>) -> Promise {
    pause(longest.map_or(f64::INFINITY, |time| time.as_secs_f64() * 1000.0))
}

fn suspend(longest: Option<Duration>) {
    assert!(can_wait(), "only a fiber can wait");
    TURN_BEGAN.set(None);
    jspi_block_on_promise(&pause_for(longest)).ok();
    TURN_BEGAN.set(Some(Instant::now()));
}

/// As `suspend`, for a loop, which may or may not be on a fiber.
async fn rest(longest: Option<Duration>) {
    if can_wait() {
        suspend(longest);
    } else {
        JsFuture::from(pause_for(longest)).await.ok();
    }
}

/// Holds the work's result, once it has one.
pub struct Thread<T>(Arc<Mutex<Option<T>>>);

impl<T> Thread<T> {
    /// Gives the thread, and what ends it.
    fn running() -> (Self, impl FnOnce(T)) {
        let slot = Arc::new(Mutex::new(None));
        let thread = Self(slot.clone());
        let finish = move |result| {
            *slot.lock() = Some(result);
            wake_all();
        };
        (thread, finish)
    }

    pub fn is_finished(&self) -> bool {
        self.0.lock().is_some()
    }

    /// It never fails, since a panic ends the whole program.
    pub fn join(self) -> std::thread::Result<T> {
        loop {
            let result = self.0.lock().take();
            match result {
                Some(result) => return Ok(result),
                None => suspend(None),
            }
        }
    }
}

pub fn spawn_thread<T: 'static>(work: impl FnOnce() -> T + 'static) -> Thread<T> {
    let (thread, finish) = Thread::running();
    if has_fibers() {
        UNSTARTED.with_borrow_mut(|queue| queue.push_back(Box::new(|| finish(work()))));
        start_fiber();
    } else {
        finish(work());
    }
    thread
}

pub fn spawn_loop<T: 'static>(work: impl AsyncFnOnce() -> T + 'static) -> Thread<T> {
    if has_fibers() {
        return spawn_thread(|| block_on(work()));
    }
    let (thread, finish) = Thread::running();
    spawn_local(async { finish(work().await) });
    thread
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    struct WakeAll;

    impl Wake for WakeAll {
        fn wake(self: Arc<Self>) {
            wake_all();
        }
    }

    let waker = Waker::from(Arc::new(WakeAll));
    let mut future = pin!(future);
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(result) => return result,
            Poll::Pending => suspend(None),
        }
    }
}

pub fn can_wait() -> bool {
    TURN_BEGAN.get().is_some()
}

pub fn sleep(duration: Duration) {
    block_on(delay(duration));
}

pub fn nap(duration: Duration) {
    suspend(Some(duration.max(SHORTEST_NAP)));
}

pub fn let_others_run() {
    if TURN_BEGAN
        .get()
        .is_some_and(|began| began.elapsed() > LONGEST_TURN)
    {
        suspend(Some(Duration::ZERO));
    }
}

#[inline]
pub fn let_others_run_now_and_then() {
    SHORT_TURNS.set(SHORT_TURNS.get().wrapping_add(1));
    if SHORT_TURNS.get() == 0 {
        let_others_run();
    }
}

pub async fn delay(duration: Duration) {
    let end = Instant::now() + duration;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        rest(Some(left)).await;
    }
}

/// Even when its time has come already, the page gets a turn first.
pub(in crate::host) async fn receive<T>(
    receiver: &Receiver<T>,
    until: Option<Instant>,
) -> Result<T, RecvTimeoutError> {
    let mut is_overdue = false;
    loop {
        match receiver.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) if is_overdue => return Err(RecvTimeoutError::Timeout),
            Err(TryRecvError::Empty) => {}
        }
        rest(until.map(|due| due.saturating_duration_since(Instant::now()))).await;
        is_overdue = until.is_some_and(|due| due <= Instant::now());
    }
}
