//! Gestures came with XInput 2.4, and winit's connection has asked for 2.3. So this module opens a
//! connection of its own.

use super::Pinch;
use crate::host::Task;
use std::error::Error;
use std::sync::Arc;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xinput::{ConnectionExt, DeviceType, XIDeviceInfo};
use x11rb::protocol::{Event, xinput};
use x11rb::rust_connection::RustConnection;

const FIRST_WITH_GESTURES: (u16, u16) = (2, 4);
/// The server requires all three events to be selected together.
const PINCH_EVENTS: u32 = 1 << xinput::GESTURE_PINCH_BEGIN_EVENT
    | 1 << xinput::GESTURE_PINCH_UPDATE_EVENT
    | 1 << xinput::GESTURE_PINCH_END_EVENT;
/// Scales are fixed-point numbers.
const SCALE_ONE: f64 = 65536.0;

/// The server's input devices.
pub struct InputDevices(Arc<RustConnection>);

pub fn listen(window: u32, mut pinch: Pinch) -> Result<InputDevices, Box<dyn Error>> {
    let (connection, _screen) = RustConnection::connect(None)?;
    let (major, minor) = FIRST_WITH_GESTURES;
    let version = connection.xinput_xi_query_version(major, minor)?.reply()?;
    if (version.major_version, version.minor_version) < FIRST_WITH_GESTURES {
        return Err("the server's XInput is older than 2.4".into());
    }
    let mask = xinput::EventMask {
        deviceid: xinput::Device::ALL_MASTER.into(),
        mask: vec![PINCH_EVENTS.into()],
    };
    connection
        .xinput_xi_select_events(window, &[mask])?
        .check()?;

    let connection = Arc::new(connection);
    let devices = InputDevices(connection.clone());
    Task::spawn(move || {
        while let Ok(event) = connection.wait_for_event() {
            match event {
                Event::XinputGesturePinchBegin(_) => pinch.begin(),
                Event::XinputGesturePinchUpdate(update) => {
                    pinch.update(f64::from(update.scale) / SCALE_ONE);
                }
                _ => {}
            }
        }
    });
    Ok(devices)
}

impl InputDevices {
    /// False under Xwayland, which sends every wheel's and trackpad's scroll through one virtual
    /// device.
    pub fn are_real(&self) -> bool {
        matches!(self.0.extension_information("XWAYLAND"), Ok(None))
    }

    /// The pointer takes on the classes of the device that last drove it, and only a trackpad has
    /// gestures.
    pub fn is_trackpad_in_use(&self) -> bool {
        let devices = self.list().unwrap_or_default();
        let has_gestures = |device: &&XIDeviceInfo| {
            device
                .classes
                .iter()
                .any(|class| class.data.as_gesture().is_some())
        };
        let drives_pointer = |source: &XIDeviceInfo| {
            devices
                .iter()
                .filter(|device| device.type_ == DeviceType::MASTER_POINTER)
                .flat_map(|pointer| &pointer.classes)
                .any(|class| {
                    class.data.as_valuator().is_some() && class.sourceid == source.deviceid
                })
        };
        devices.iter().filter(has_gestures).any(drives_pointer)
    }

    fn list(&self) -> Option<Vec<XIDeviceInfo>> {
        let request = self.0.xinput_xi_query_device(xinput::Device::ALL).ok()?;
        Some(request.reply().ok()?.infos)
    }
}
