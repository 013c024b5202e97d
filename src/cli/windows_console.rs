//! The console on Windows. lifeboard is a console program, so that a shell waits for it, and so a
//! double-click gives it a console of its own.

#![expect(unsafe_code, reason = "the console is reached only through Win32")]

use std::sync::{Arc, OnceLock};
use windows_sys::Win32::System::Console::{
    CTRL_CLOSE_EVENT, FreeConsole, GetConsoleMode, GetConsoleProcessList, GetStdHandle,
    STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetConsoleCtrlHandler,
    SetStdHandle,
};
use windows_sys::core::BOOL;

static ON_CLOSE: OnceLock<Arc<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Closes the console if no other program uses it, as after a double-click. Says whether it did.
pub fn close_if_own() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the length is that of the array.
    let count = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    if count != 1 {
        return false;
    }
    for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
        forget_if_console(stream);
    }
    // SAFETY: `FreeConsole` takes no arguments.
    unsafe { FreeConsole() != 0 }
}

/// A closed console's handle may be given to a file next, which would then get our messages.
fn forget_if_console(stream: STD_HANDLE) {
    let mut mode = 0;
    // SAFETY: these take any handle, and the standard library takes a null one for no stream.
    unsafe {
        if GetConsoleMode(GetStdHandle(stream), &mut mode) != 0 {
            SetStdHandle(stream, std::ptr::null_mut());
        }
    }
}

/// Windows ends the process as soon as the handler of a closing console returns, and ctrlc's
/// returns at once. `handle_event` is called first and never returns, which gives the program the
/// few seconds that Windows allows.
pub fn on_close(handler: Arc<dyn Fn() + Send + Sync>) {
    if ON_CLOSE.set(handler).is_ok() {
        // SAFETY: `handle_event` lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(handle_event), true.into()) };
    }
}

extern "system" fn handle_event(event: u32) -> BOOL {
    let (CTRL_CLOSE_EVENT, Some(handler)) = (event, ON_CLOSE.get()) else {
        return false.into();
    };
    handler();
    loop {
        crate::host::sleep(crate::host::Duration::MAX);
    }
}
