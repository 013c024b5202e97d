//! What the page opens with.

use super::gpu::open_devices;
use super::show_failure;
use crate::app::action::Action;
use crate::app::context::WindowMode;
use crate::app::shell::{Handler, Launch, board_beside_link, last_board};
use crate::document::{Start, Store};
use crate::engine::{Pace, Setup};
use crate::formats::library;
use crate::host::{data_folder, host_memory, page};
use crate::life::{Budget, Density, Error, Pattern, Result, Size, Soup};
use crate::timeline::Recipe;
use std::process::ExitCode;
use winit::event_loop::EventLoop;
use winit::platform::web::EventLoopExtWebSys;

/// WebAssembly has 4 GiB of addresses, and no one block of memory may take half of them.
const LARGEST_BUDGET: u64 = 3 << 29;
/// The first soup's side: with a real GPU, with a phone's, and with none.
const GPU_SIDE: u32 = 8192;
const PHONE_SIDE: u32 = 2048;
const CPU_SIDE: u32 = 1024;

/// Returns at once. The browser calls the window from then on.
pub fn program() -> ExitCode {
    page::report_problems();
    // A fiber could be suspended in the middle of reading these, and a frame could not wait for it.
    library::entries();
    page::spawn_local(async {
        if let Err(error) = open().await {
            show_failure(&error);
        }
    });
    ExitCode::SUCCESS
}

async fn open() -> Result<()> {
    let setup = Setup {
        devices: open_devices().await?,
        // A browser ends a page that takes much more, with no warning.
        budget: Budget::new((host_memory() / 4).min(LARGEST_BUDGET)),
        pace: Pace::INTERACTIVE,
        ..Setup::default()
    };
    let link = page::link_in_address();
    let has_link = link.is_some();
    let launch = Launch {
        setup: setup.clone(),
        store: Store::new(data_folder()),
        mode: WindowMode::Board,
        action: link.map(Action::OpenLink),
        start: Box::new(move |store, failures| {
            Ok(if has_link {
                board_beside_link(store, &setup.budget, failures)
            } else {
                first_board(&setup, store, failures)
            })
        }),
        on_open: Box::new(drop),
    };
    let event_loop = EventLoop::with_user_event().build();
    let event_loop = event_loop.map_err(|error| Error::unsupported(error.to_string()))?;
    let handler = Handler::new(launch, &event_loop);
    event_loop.spawn_app(handler);
    Ok(())
}

/// The last one, or else a soup.
fn first_board(setup: &Setup, store: &Store, failures: &mut Vec<Error>) -> Start {
    if let Some(start) = last_board(store, &setup.budget, failures) {
        return start;
    }
    let side = if setup.devices.gpu().map_or(true, |gpu| gpu.is_software()) {
        CPU_SIDE
    } else if page::has_touch_screen() {
        PHONE_SIDE
    } else {
        GPU_SIDE
    };
    let soup = Pattern::soup(Size::square(side), Density::HALF, Soup::fresh_seed());
    Start::Fresh {
        recipe: Recipe::new(soup),
        plays: true,
        // A soup that stands in for a board that did not open must not become the last board.
        is_kept: failures.is_empty(),
    }
}
