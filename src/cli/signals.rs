//! Requests to stop: Ctrl+C, a kill, and the closing of the terminal.

use std::sync::Arc;

/// Calls `handler` on another thread at each request. A process can do this only once.
pub fn on_stop_request(handler: impl Fn() + Send + Sync + 'static) {
    let handler = Arc::new(handler);
    let for_ctrlc = handler.clone();
    // Without a handler Ctrl+C still ends the program, and files are still replaced whole.
    let catch = move || {
        if let Err(error) = ctrlc::set_handler(move || for_ctrlc()) {
            log::warn!("Ctrl+C cannot be caught: {error}");
        }
    };
    #[cfg(unix)]
    keeping_nohup(catch);
    #[cfg(windows)]
    {
        catch();
        super::windows_console::on_close(handler);
    }
}

/// `nohup` starts a program with the hang-up ignored, and ctrlc would catch it all the same.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only libc tells what a signal is set to do")]
fn keeping_nohup(catch: impl FnOnce()) {
    // SAFETY: ignoring a signal installs no code.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    catch();
    if was_ignored {
        ignore_hang_up();
    }
}
