//! Xorg with no real screen, and with devices of its `inputtest` driver, which take their events
//! from sockets. The messages are the C structs of xf86-input-inputtest-protocol.h.

use super::{Hands, Touch};
use crate::desktop::{Desktop, Process, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::support::wait_until;
use bytemuck::{Pod, Zeroable, bytes_of};
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Command;

pub const VIDEO_DRIVER: &str = "/usr/lib/xorg/modules/drivers/dummy_drv.so";

const PROTOCOL_VERSION: [u16; 2] = [1, 1];
const SCROLL_AXIS: usize = 3;
const SCROLL_PER_LINE: f64 = 120.0;
const TOUCH_AXIS_END: f64 = 65535.0;

#[derive(Clone, Copy)]
enum Message {
    Version = 0,
    Sync = 1,
    Motion = 2,
    Touch = 6,
    Pinch = 7,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Valuators {
    has_unaccelerated: u32,
    mask: [u8; 8],
    padding: u32,
    values: [f64; 64],
    unaccelerated: [f64; 64],
}

impl Valuators {
    fn of(axes: &[(usize, f64)]) -> Self {
        let mut valuators = Self::zeroed();
        for &(axis, value) in axes {
            valuators.mask[0] |= 1 << axis;
            valuators.values[axis] = value;
        }
        valuators
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Pinch {
    event_type: u16,
    fingers: u16,
    flags: u32,
    deltas: [f64; 4],
    scale: f64,
    angle: f64,
}

struct Device(UnixStream);

impl Device {
    fn connect(socket: &Path) -> Self {
        let mut stream = None;
        wait_until("the device listens", || {
            stream = UnixStream::connect(socket).ok();
            stream.is_some()
        });
        let mut device = Self(stream.unwrap());
        device.write(Message::Version, bytes_of(&PROTOCOL_VERSION));
        device.read_answer();
        device
    }

    fn write(&mut self, kind: Message, body: &[u8]) {
        let header = [8 + body.len() as u32, kind as u32];
        self.0
            .write_all(&[bytes_of(&header), body].concat())
            .unwrap();
    }

    fn read_answer(&mut self) {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).unwrap();
        let mut rest = vec![0; u32::from_ne_bytes(length) as usize - length.len()];
        self.0.read_exact(&mut rest).unwrap();
    }

    /// Returns when the server has dealt with the event.
    fn send(&mut self, kind: Message, body: &[u8]) {
        self.write(kind, body);
        self.write(Message::Sync, &[]);
        self.read_answer();
    }

    fn move_by(&mut self, axes: &[(usize, f64)]) {
        let is_absolute = 0_u64;
        let valuators = Valuators::of(axes);
        self.send(
            Message::Motion,
            &[bytes_of(&is_absolute), bytes_of(&valuators)].concat(),
        );
    }
}

pub struct Xorg {
    mouse: Device,
    trackpad: Device,
    screen: Device,
}

const DEVICE_TYPES: [&str; 3] = ["Pointer", "PointerGesture", "Touch"];

fn configuration(folder: &Path) -> String {
    let mut layout = String::new();
    let mut devices = String::new();
    for kind in DEVICE_TYPES {
        let socket = folder.join(kind);
        layout += &format!("InputDevice \"{kind}\"\n");
        devices += &format!(
            r#"Section "InputDevice"
                Identifier "{kind}"
                Driver "inputtest"
                Option "DeviceType" "{kind}"
                Option "SocketPath" {socket:?}
                Option "AccelerationScheme" "none"
            EndSection
            "#
        );
    }
    format!(
        r#"Section "ServerFlags"
            Option "AutoAddDevices" "false"
            Option "AutoAddGPU" "false"
        EndSection
        Section "Device"
            Identifier "card"
            Driver "dummy"
            VideoRam 16384
        EndSection
        Section "Screen"
            Identifier "screen"
            Device "card"
            DefaultDepth 24
            SubSection "Display"
                Virtual {SCREEN_WIDTH} {SCREEN_HEIGHT}
            EndSubSection
        EndSection
        Section "ServerLayout"
            Identifier "layout"
            Screen "screen"
            {layout}
        EndSection
        {devices}"#
    )
}

impl Xorg {
    pub fn start() -> (Desktop, Self) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path();
        std::fs::write(path.join("xorg.config"), configuration(path)).unwrap();
        let mut command = Command::new("Xorg");
        command.arg("-config").arg(path.join("xorg.config"));
        command.arg("-configdir").arg(path);
        command.arg("-logfile").arg(path.join("xorg.log"));

        // The server is not ready until each of its devices has been connected to.
        let ((server, display), [mouse, trackpad, screen]) = std::thread::scope(|scope| {
            let connect = |kind| scope.spawn(move || Device::connect(&path.join(kind)));
            let connecting = DEVICE_TYPES.map(connect);
            let server = Process::x_server(&mut command);
            (server, connecting.map(|thread| thread.join().unwrap()))
        });
        let desktop = Desktop::on(server, ("DISPLAY", display.into()), folder);
        let hands = Self {
            mouse,
            trackpad,
            screen,
        };
        (desktop, hands)
    }
}

impl Hands for Xorg {
    fn point_at(&mut self, x: f64, y: f64) {
        let into_the_corner = [(0, -1e4), (1, -1e4)];
        self.mouse.move_by(&into_the_corner);
        self.mouse.move_by(&[(0, x), (1, y)]);
    }

    fn pinch(&mut self, scales: &[f64]) {
        const BEGIN: u16 = 27;
        const UPDATE: u16 = 28;
        const END: u16 = 29;
        let mut send = |event_type, scale| {
            let pinch = Pinch {
                event_type,
                fingers: 2,
                scale,
                ..Pinch::zeroed()
            };
            self.trackpad.send(Message::Pinch, bytes_of(&pinch));
        };
        send(BEGIN, 1.0);
        for &scale in scales {
            send(UPDATE, scale);
        }
        send(END, *scales.last().unwrap());
    }

    fn swipe_down(&mut self) {
        for _ in 0..12 {
            self.trackpad
                .move_by(&[(SCROLL_AXIS, SCROLL_PER_LINE / 4.0)]);
        }
    }

    fn turn_wheel_up(&mut self) {
        self.mouse.move_by(&[(SCROLL_AXIS, -SCROLL_PER_LINE)]);
    }

    fn touch(&mut self, finger: u32, touch: Touch, x: f64, y: f64) {
        let event_type = match touch {
            Touch::Down => 18,
            Touch::Move => 19,
            Touch::Up => 20,
        };
        let valuators = Valuators::of(&[
            (0, x / SCREEN_WIDTH as f64 * TOUCH_AXIS_END),
            (1, y / SCREEN_HEIGHT as f64 * TOUCH_AXIS_END),
        ]);
        let body = [bytes_of(&[finger, event_type]), bytes_of(&valuators)].concat();
        self.screen.send(Message::Touch, &body);
    }
}
