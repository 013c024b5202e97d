//! The page round the canvas, through site/page.js.

use serde::Deserialize;
use std::path::PathBuf;
use wasm_bindgen::prelude::{Closure, JsValue, wasm_bindgen};
use web_sys::HtmlCanvasElement;

pub use js_sys::futures::spawn_local;

/// What winit does not report.
#[derive(Deserialize)]
pub enum PageEvent {
    Pasted(String),
    /// A phone's keyboard has taken back some characters, and then typed others.
    Typed {
        deleted: usize,
        text: String,
    },
    /// That keyboard's Enter, or another key that types nothing, by its name.
    Pressed(String),
    /// Files that were dropped or picked, which can now be read.
    FilesGiven(Vec<PathBuf>),
    /// The address has been changed to this link.
    LinkFollowed(String),
    /// Safari's pinch on a trackpad, with the factor by which the fingers have spread.
    Pinched(f32),
    /// The page may be closed at any moment, with no further warning.
    Hidden,
    WebGlLost,
    Notice(String),
}

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn canvas() -> HtmlCanvasElement;
    /// The page's own address, without a fragment.
    pub fn address() -> String;
    /// The link that the page was opened by, if that has a board.
    #[wasm_bindgen(js_name = linkInAddress)]
    pub fn link_in_address() -> Option<String>;
    /// Call it once the link's board has its tab, or a reload would open that again.
    #[wasm_bindgen(js_name = forgetLink)]
    pub fn forget_link();
    #[wasm_bindgen(js_name = isEmbedded)]
    pub fn is_embedded() -> bool;
    #[wasm_bindgen(js_name = isApple)]
    pub(super) fn is_apple() -> bool;
    /// Whether the canvas has a WebGL2 context that is not lost. From then on it can have no other
    /// kind.
    #[wasm_bindgen(js_name = hasWebGl)]
    pub fn has_webgl() -> bool;
    #[wasm_bindgen(js_name = hasTouchScreen)]
    pub fn has_touch_screen() -> bool;
    #[wasm_bindgen(js_name = memoryInGibibytes)]
    pub(super) fn memory_in_gibibytes() -> f64;
    /// Also takes the picture away that stands in until the first frame.
    #[wasm_bindgen(js_name = showTitle)]
    pub fn show_title(title: &str);
    #[wasm_bindgen(js_name = showFailure)]
    pub fn show_failure(message: &str);
    /// Whether a text field has the focus, and so needs a phone's keyboard.
    #[wasm_bindgen(js_name = wantKeyboard)]
    pub fn want_keyboard(is_wanted: bool);
    /// Whether the browser is to ask before the page is left, while its storage is blocked or full.
    #[wasm_bindgen(js_name = relyOnStorage)]
    pub fn rely_on_storage(has_work: bool);
    pub fn copy(text: &str);
    /// The answer is `PageEvent::Pasted`.
    #[wasm_bindgen(js_name = requestPaste)]
    pub fn request_paste();
    /// The answer, if any, is `PageEvent::FilesGiven`.
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files();
    #[wasm_bindgen(js_name = wantsFrameLog)]
    pub fn wants_frame_log() -> bool;
    #[wasm_bindgen(js_name = logFrame)]
    pub fn log_frame(json: &str);
    fn log(level: &str, message: &str);
    #[wasm_bindgen(js_name = listen)]
    fn listen_for_json(listener: JsValue);
}

/// The events that came before this call are given first.
pub fn listen(listener: impl Fn(PageEvent) + 'static) {
    let on_json = move |json: String| match serde_json::from_str(&json) {
        Ok(event) => listener(event),
        Err(error) => log::warn!("an event of the page was dropped: {error}"),
    };
    listen_for_json(Closure::<dyn Fn(String)>::new(on_json).into_js_value());
}

/// Sends the log to the browser's console, and tells of a panic on the page.
pub fn report_problems() {
    struct BrowserConsole;

    impl log::Log for BrowserConsole {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            log(record.level().as_str(), &record.args().to_string());
        }

        fn flush(&self) {}
    }

    log::set_logger(&BrowserConsole).ok();
    log::set_max_level(log::LevelFilter::Info);
    std::panic::set_hook(Box::new(|panic| {
        log::error!("{panic}");
        show_failure(
            "lifeboard has stopped unexpectedly. Reload the page to get your boards back.",
        );
    }));
}
