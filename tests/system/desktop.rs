//! A display server of a test's own, with the real window on it.

use crate::support::*;
use serde_json::Value;
use std::any::Any;
use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// Large enough for the window to have its usual size, in the top left corner.
pub const SCREEN_WIDTH: usize = 1280;
pub const SCREEN_HEIGHT: usize = 960;

pub struct Process(Child);

impl Process {
    /// Starts an X server, and gives the name of its display once that is ready.
    pub fn x_server(command: &mut Command) -> (Self, String) {
        command.args(["-displayfd", "1", "-noreset"]);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Self(command.spawn().unwrap());
        let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
        let number = lines.next().expect("the X server has ended").unwrap();
        (server, format!(":{number}"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    window: Option<Process>,
    _server: Box<dyn Any>,
    /// The variable that leads a program to the server, and its value.
    display: (&'static str, OsString),
    folder: TempDir,
}

impl Desktop {
    /// On Xvfb, whose pixels can be read.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let screen = format!("{SCREEN_WIDTH}x{SCREEN_HEIGHT}x24");
        let mut command = Command::new("Xvfb");
        command
            .args(["-screen", "0", &screen, "-fbdir"])
            .arg(folder.path());
        let (server, display) = Process::x_server(&mut command);
        Self::on(server, ("DISPLAY", display.into()), folder)
    }

    pub fn on(server: impl Any, display: (&'static str, OsString), folder: TempDir) -> Self {
        Self {
            window: None,
            _server: Box::new(server),
            display,
            folder,
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Kills the window that is open, and starts another.
    pub fn start(&mut self, arguments: &str) {
        self.start_with(arguments, |_| {});
    }

    pub fn start_with(&mut self, arguments: &str, prepare: impl FnOnce(&mut Command)) {
        self.window = None;
        let log = self.folder().join("frames");
        std::fs::write(&log, "").unwrap();
        let mut command = program(self.folder(), arguments);
        command
            .env(self.display.0, &self.display.1)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            // With no desktop portal and no zenity to be found, a path is asked for by our own
            // dialog.
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("PATH", "")
            .env("LIFEBOARD_FRAME_LOG", log)
            .stderr(File::create(self.folder().join("complaints")).unwrap());
        prepare(&mut command);
        let mut window = Process(command.spawn().unwrap());
        wait_until("the board is up", || {
            assert_eq!(window.0.try_wait().unwrap(), None, "the program has ended");
            self.last_frame()["ready"] == true
        });
        self.window = Some(window);
        if self.display.0 == "DISPLAY" {
            self.drive("search --name lifeboard windowfocus");
        }
    }

    /// Runs xdotool, and gives what it prints.
    pub fn drive(&self, arguments: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool
            .args(arguments.split(' '))
            .env(self.display.0, &self.display.1);
        let output = xdotool.output().unwrap();
        assert!(output.status.success(), "{arguments}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn last_frame(&self) -> Value {
        let log = std::fs::read_to_string(self.folder().join("frames")).unwrap_or_default();
        let mut lines = log.lines().rev();
        lines
            .find_map(|line| serde_json::from_str(line).ok())
            .unwrap_or_default()
    }

    /// Waits for a frame of which something is true.
    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut last = Value::Null;
        wait_until(what, || {
            last = self.last_frame();
            holds(&last)
        });
        last
    }

    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        self.row(y)[x]
    }

    pub fn row(&self, y: usize) -> Vec<[u8; 3]> {
        let screen = std::fs::read(self.folder().join("Xvfb_screen0")).unwrap();
        let start = screen.len() - 4 * SCREEN_WIDTH * (SCREEN_HEIGHT - y);
        let pixels = screen[start..].chunks(4).take(SCREEN_WIDTH);
        pixels.map(|bgra| [bgra[2], bgra[1], bgra[0]]).collect()
    }

    /// What the window has written to standard error.
    pub fn mapping_count(&self) -> usize {
        let id = self.window.as_ref().unwrap().0.id();
        let mappings = std::fs::read_to_string(format!("/proc/{id}/maps"));
        mappings.unwrap().lines().count()
    }

    pub fn complaints(&self) -> String {
        std::fs::read_to_string(self.folder().join("complaints")).unwrap_or_default()
    }

    pub fn send_signal(&self, name: &str) {
        let process = self.window.as_ref().unwrap().0.id();
        let kill = format!("kill -s {name} {process}");
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Gives the exit status, or none after a signal that was not caught.
    pub fn wait_for_exit(&mut self) -> Option<i32> {
        let window = &mut self.window.as_mut().unwrap().0;
        wait_until("the window closes", || window.try_wait().unwrap().is_some());
        window.wait().unwrap().code()
    }

    pub fn quit(&mut self) {
        self.drive("key ctrl+q");
        assert_eq!(self.wait_for_exit(), Some(0));
    }

    pub fn pause(&self) {
        self.drive("key p");
        self.until("it pauses", |frame| frame["playing"] == false);
    }

    /// Presses a key that opens a dialog, and waits until that has dimmed the menu bar.
    pub fn open_dialog(&self, key: &str) {
        let menu_bar = self.pixel(1100, 8);
        self.drive(&format!("key {key}"));
        wait_until("the dialog shows", || self.pixel(1100, 8) != menu_bar);
    }

    pub fn store(&self) -> Store {
        Store::new(Some(self.folder().join("data")))
    }

    pub fn autosaved_population(&self) -> Option<usize> {
        let store = self.store();
        let options = formats::ReadOptions::within(&Budget::new(1 << 30));
        let save = store.load(store.recent_paths().first()?, &options).ok()?;
        Some(live_in(&save.now?).len())
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!(
                "the last frame: {}\n{}",
                self.last_frame(),
                self.complaints()
            );
        }
    }
}

/// Whether a live cell of any age has this colour, in the default dark or light theme.
pub fn is_live_colour(colour: Colour) -> bool {
    let is_near =
        |other: Colour| (0..3).all(|channel| colour[channel].abs_diff(other[channel]) <= 3);
    [Theme::Midnight, Theme::Paper].iter().any(|theme| {
        (0..=100u8).any(|percent| is_near(theme.palette().by_age(f32::from(percent) / 100.0)))
    })
}
