//! The real window, under an X server of its own.

use crate::Need;
use crate::desktop::{Desktop, is_live_colour};
use crate::support::*;
use std::process::Command;

fn the_wheel_a_drag_and_keys_work_in_the_real_window() {
    let mut desktop = Desktop::new();
    desktop.start("--size 2000 --seed 1");
    desktop.until("it plays on the GPU", |frame| {
        frame["engine"] == "gpu" && frame["generation"].as_u64() > Some(3)
    });
    desktop.drive("mousemove 700 300 key p");
    let paused = desktop.until("it pauses", |frame| {
        frame["playing"] == false && !frame["pointer"].is_null()
    });
    let generation = paused["generation"].as_u64().unwrap();
    let zoom = paused["zoom"].as_f64().unwrap();
    desktop.drive("key n n n b");
    desktop.until("it steps", |frame| frame["generation"] == generation + 2);

    desktop.drive("mousedown 1 mousemove 800 350 mouseup 1");
    let dragged = desktop.until("a drag pans", |frame| {
        frame["centre"]["x"].as_i64() < Some(-250) && frame["pointer"] == paused["pointer"]
    });
    desktop.drive("click --repeat 6 --delay 20 4");
    desktop.until("the wheel zooms about the pointer", |frame| {
        frame["zoom"].as_f64() > Some(zoom + 2.9) && frame["pointer"] == dragged["pointer"]
    });

    desktop.drive("key 0");
    desktop.until(&format!("the whole board shows, at zoom {zoom}"), |frame| {
        frame["zoom"] == zoom
    });
    desktop.drive("key c plus plus plus plus plus plus");
    desktop.until("it is empty and close", |frame| {
        frame["population"] == 0.0 && frame["zoom"].as_f64() > Some(zoom + 5.99)
    });
    // The server draws its pointer into the picture, so that moves off the cell.
    desktop.drive("mousemove 610 405 click 1 mousemove 100 600");
    wait_until("the cell shows", || {
        (605..616).any(|x| is_live_colour(desktop.pixel(x, 405)))
    });
    desktop.quit();
}

/// Each shader that lavapipe compiles takes some mappings, which other memory does not.
fn the_first_screen_makes_the_driver_compile_nothing_for_each_frame() {
    const STEPS: u64 = 60;
    let mut desktop = Desktop::new();
    desktop.start("");
    desktop.until("it plays", |frame| frame["generation"].as_u64() > Some(3));
    desktop.pause();
    let mut generation = desktop.until("it shows", |_| true)["generation"]
        .as_u64()
        .unwrap();
    let [before, after] = [(); 2].map(|()| {
        for _ in 0..STEPS {
            generation += 1;
            desktop.drive("key n");
            desktop.until("it steps", |frame| frame["generation"] == generation);
        }
        desktop.mapping_count()
    });
    assert!(after < before + STEPS as usize, "from {before} to {after}");
}

fn every_tab_comes_back_after_a_kill() {
    let mut desktop = Desktop::new();
    desktop.start("block");
    desktop.drive("key ctrl+t");
    desktop.until("it is blank", |frame| {
        frame["ready"] == true && frame["population"] == 0.0
    });
    desktop.drive("mousemove 200 500 click 1");
    desktop.until("it is drawn", |frame| frame["population"] == 1.0);
    wait_until("both are saved", || {
        desktop.autosaved_population() == Some(1) && desktop.store().recent_paths().len() == 2
    });
    desktop.send_signal("KILL");
    desktop.wait_for_exit();

    desktop.start("");
    let frame = desktop.until("the drawing is back", |frame| frame["population"] == 1.0);
    assert_eq!(frame["tabs"], serde_json::json!(["Block", "Drawing"]));
    desktop.drive("key ctrl+Tab");
    desktop.until("the block is back", |frame| frame["population"] == 4.0);
    desktop.quit();
}

fn work_comes_back_after_a_kill_and_after_another_start() {
    let mut desktop = Desktop::new();
    desktop.start("block");
    desktop.drive("key p");
    desktop.until("it pauses", |frame| frame["playing"] == false);
    desktop.drive("mousemove 200 600 mousedown 1 mousemove 400 600 mouseup 1");
    let drawn = desktop.until("it is drawn", |frame| {
        frame["population"].as_f64() > Some(10.0)
    });
    wait_until("it is saved", || {
        desktop
            .autosaved_population()
            .is_some_and(|cells| drawn["population"] == cells as f64)
    });

    desktop.start("gosper-glider-gun");
    desktop.drive("key g");
    desktop.until("the gun plays", |frame| {
        frame["generation"].as_u64() > Some(20)
    });
    // Not far enough to count as work, so the drawing stays the board to come back to.
    desktop.drive("key 9 0 0 Return");
    desktop.until("it gets there", |frame| frame["generation"] == 900);
    desktop.quit();

    desktop.start("");
    desktop.until("the drawing is back", |frame| {
        ["population", "generation", "zoom", "centre"]
            .iter()
            .all(|field| frame[field] == drawn[field])
    });
}

fn the_windows_size_and_cells_that_were_cut_come_back_after_a_restart() {
    let mut desktop = Desktop::new();
    desktop.start("beehive");
    desktop.pause();
    desktop.drive("search --name lifeboard windowsize 900 640");
    desktop.drive("key ctrl+a ctrl+x");
    desktop.until("it is cut", |frame| frame["population"] == 0.0);
    desktop.quit();

    desktop.start("");
    let geometry = desktop.drive("search --name lifeboard getwindowgeometry");
    assert!(geometry.contains("900x640"), "{geometry}");
    // A click does nothing until there is a pattern in hand.
    desktop.drive("key h ctrl+v");
    desktop.until("it is pasted", |frame| {
        desktop.drive("mousemove 400 300 click 1");
        frame["population"] == 6.0
    });
}

fn what_is_typed_at_once_after_l_or_ctrl_o_fires_no_key() {
    let mut desktop = Desktop::new();
    std::fs::write(desktop.folder().join("c"), "x = 2, y = 2\n2o$2o!").unwrap();
    desktop.start("beehive");
    desktop.pause();
    desktop.drive("key --delay 0 l a c o r n Return");
    desktop.until("the acorn opens", |frame| frame["population"] == 7.0);
    desktop.drive("key --delay 0 ctrl+o c Return");
    desktop.until("the file opens", |frame| frame["population"] == 4.0);
}

fn a_save_is_finished_when_quit_follows_at_once() {
    let mut desktop = Desktop::new();
    // The board is large, so that it is still being written when the window is told to close.
    desktop.start("--size 16384 --seed 1 --engine tiles");
    desktop.pause();
    desktop.open_dialog("ctrl+s");
    let dimmed = desktop.pixel(1100, 8);
    desktop.drive("key Return");
    wait_until("the dialog closes", || desktop.pixel(1100, 8) != dimmed);
    desktop.quit();
    let saved = Pattern::open(desktop.folder().join("board.rle")).unwrap();
    assert_eq!(saved.topology(), Topology::Wrap(size(16_384, 16_384)));
}

fn a_long_run_shows_on_its_way_and_stays_when_it_is_cleared() {
    let mut desktop = Desktop::new();
    desktop.start("--size 512 --rule B34/S34 --seed 1 --engine tiles");
    desktop.pause();
    desktop.open_dialog("g");
    desktop.drive("key 1 e 1 2 Return");
    desktop.until("the jump shows", |frame| {
        frame["generation"].as_u64() > Some(5000)
    });
    desktop.drive("key Escape c");
    desktop.until("it is cleared", |frame| frame["population"] == 0.0);
    desktop.quit();
    let saves = driver::recent_saves(&desktop.store());
    assert!(saves.iter().any(|save| save.label.generation > 5000));
}

fn a_small_budget_leaves_the_autosaves_alone() {
    let mut desktop = Desktop::new();
    let store = desktop.store();
    let mut drawing = driver::Driver::with(named("block"), &on(EngineKind::Tiles), &store);
    for step in 0..20 {
        drawing.flip(9, 2 * step);
    }
    drawing.quit();
    let kept = store.recent_paths();
    desktop.start("--max-memory 256");
    desktop.quit();
    assert!(kept[0].exists());
}

fn a_pasted_board_stays_when_it_is_cleared() {
    let mut desktop = Desktop::new();
    desktop.start("block");
    desktop.pause();
    desktop.open_dialog("ctrl+i");
    let dimmed = desktop.pixel(1100, 8);
    desktop.drive("key --delay 100 2 o dollar 2 o 2 b 2 o dollar 4 b 2 o exclam Tab Return");
    desktop.until("it opens", |frame| frame["population"] != 4.0);
    wait_until("the dialog closes", || desktop.pixel(1100, 8) != dimmed);
    desktop.drive("key c");
    desktop.until("it is cleared", |frame| frame["population"] == 0.0);
    desktop.quit();
    let saves = driver::recent_saves(&desktop.store());
    assert!(
        saves
            .iter()
            .any(|save| live_in(&save.recipe.origin).len() == 8)
    );
}

fn the_window_goes_on_after_a_copy_of_a_vast_pattern_is_refused() {
    // A block in every 8×8 square, 2^40 cells across.
    let mut macrocell = "[M2]\n$$$...**$...**$\n".to_owned();
    for level in 4..=40 {
        let child = level - 3;
        macrocell += &format!("{level} {child} {child} {child} {child}\n");
    }
    let mut desktop = Desktop::new();
    std::fs::write(desktop.folder().join("vast.mc"), macrocell).unwrap();
    desktop.start("vast.mc --max-memory 500M");
    desktop.drive("key --delay 300 ctrl+a ctrl+c");
    desktop.pause();
    let is_refusal = |notice: &serde_json::Value| {
        let text = notice.as_str().unwrap();
        text.starts_with("A copy of those cells would take more than the limit")
    };
    desktop.until("the refusal shows", |frame| {
        let notices = frame["notices"].as_array();
        notices.is_some_and(|notices| notices.iter().any(is_refusal))
    });
    desktop.quit();
}

fn shift_turns_a_drag_into_a_pan_and_a_setting_makes_the_wheel_pan() {
    let mut desktop = Desktop::new();
    let settings = settings::Settings {
        wheel_pans: true,
        ..Default::default()
    };
    desktop.store().write_settings(&settings).unwrap();
    desktop.start("block");
    desktop.pause();
    let first = desktop.until("it is still", |frame| frame["playing"] == false);
    let centre = |frame: &serde_json::Value, axis: &str| frame["centre"][axis].as_i64();

    desktop.drive(
        "mousemove 700 300 keydown shift mousedown 1 mousemove 400 300 mouseup 1 keyup shift",
    );
    desktop.until("the drag pans", |frame| {
        centre(frame, "x") > centre(&first, "x")
    });
    desktop.drive("click --repeat 4 5");
    let panned = desktop.until("the wheel pans", |frame| {
        centre(frame, "y") > centre(&first, "y")
    });
    assert_eq!(panned["zoom"], first["zoom"]);
    assert_eq!(panned["can_undo"], false);
    desktop.drive("keydown ctrl click 5 keyup ctrl");
    desktop.until("with Ctrl it zooms", |frame| {
        frame["zoom"].as_f64() < first["zoom"].as_f64()
    });
}

/// If the tests run under `nohup`, the window would inherit that, and rightly ignore a hang-up.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only libc resets a signal")]
fn without_nohup(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            Ok(())
        });
    }
}

#[cfg(not(unix))]
fn without_nohup(_: &mut Command) {}

fn a_signal_closes_the_window_with_its_last_save() {
    for signal in ["INT", "TERM", "HUP"] {
        let mut desktop = Desktop::new();
        desktop.start_with(
            "--size 64 --seed 1 --rule B2/S --engine tiles",
            without_nohup,
        );
        desktop.drive("key m");
        // Play is saved only every five seconds.
        let seen = desktop.until("it has run long", |frame| {
            frame["generation"].as_u64() > Some(1000)
        });
        desktop.send_signal(signal);
        assert_eq!(desktop.wait_for_exit(), Some(130), "{signal}");
        let saved = driver::recent_saves(&desktop.store())[0].label.generation;
        assert!(Some(saved) >= seen["generation"].as_u64(), "{signal}");
    }
}

pub fn trials() -> Vec<libtest_mimic::Trial> {
    trials! {
        [Need::Adapter, Need::Program("Xvfb"), Need::Program("xdotool")] =>
            the_wheel_a_drag_and_keys_work_in_the_real_window,
            the_first_screen_makes_the_driver_compile_nothing_for_each_frame,
            every_tab_comes_back_after_a_kill,
            work_comes_back_after_a_kill_and_after_another_start,
            the_windows_size_and_cells_that_were_cut_come_back_after_a_restart,
            what_is_typed_at_once_after_l_or_ctrl_o_fires_no_key,
            a_save_is_finished_when_quit_follows_at_once,
            a_long_run_shows_on_its_way_and_stays_when_it_is_cleared,
            a_pasted_board_stays_when_it_is_cleared,
            the_window_goes_on_after_a_copy_of_a_vast_pattern_is_refused,
            shift_turns_a_drag_into_a_pan_and_a_setting_makes_the_wheel_pan,
            a_signal_closes_the_window_with_its_last_save,
            a_small_budget_leaves_the_autosaves_alone;
    }
}
