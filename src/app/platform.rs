//! What the user's desktop can do, and the words for it in the help and the hints.

use crate::document::FrameCost;
use crate::host::{System, keyboard_system};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    /// Decides the names of keys.
    pub system: System,
    /// A trackpad's pinch reaches the program.
    pub has_pinch: bool,
    /// If this is false, a scroll with two fingers does whatever the wheel does.
    pub tells_trackpad_from_wheel: bool,
    /// Fingers are the usual pointer.
    pub is_touched: bool,
    /// The window is inside another site's page, and shows only the board and Play.
    pub is_embedded: bool,
    pub frame_cost: FrameCost,
}

impl Default for Platform {
    fn default() -> Self {
        Self {
            system: keyboard_system(),
            ..Self::of(System::CURRENT)
        }
    }
}

impl Platform {
    /// The most that a system can offer. On Linux the window then asks the display server.
    pub fn of(system: System) -> Self {
        Self {
            system,
            has_pinch: true,
            is_touched: false,
            is_embedded: false,
            frame_cost: FrameCost::default(),
            tells_trackpad_from_wheel: matches!(system, System::Linux | System::MacOs),
        }
    }

    pub fn command_key(self) -> &'static str {
        match self.system {
            System::MacOs => "Cmd",
            System::Linux | System::Windows | System::Browser => "Ctrl",
        }
    }

    /// The start of a sentence.
    pub fn click(self) -> &'static str {
        if self.is_touched { "Tap" } else { "Click" }
    }

    /// The label of the setting that makes the wheel pan.
    pub fn wheel_setting(self) -> &'static str {
        if self.tells_trackpad_from_wheel {
            "The wheel pans"
        } else {
            "Scrolling pans, as suits a trackpad"
        }
    }

    /// The start of a sentence that goes on "to zoom".
    pub fn way_to_zoom(self, wheel_pans: bool) -> String {
        let with_key = format!("{}+scroll", self.command_key());
        if self.is_touched {
            return "Pinch".to_owned();
        }
        if !wheel_pans && !self.tells_trackpad_from_wheel {
            return "Scroll".to_owned();
        }
        match (wheel_pans, self.has_pinch) {
            (false, true) => "Pinch or turn the wheel".to_owned(),
            (false, false) => format!("Turn the wheel or {with_key}"),
            (true, true) => format!("Pinch or {with_key}"),
            (true, false) => with_key,
        }
    }

    /// The one way of moving the view that works with every tool and at every zoom.
    pub fn way_to_move(self) -> &'static str {
        if self.is_touched {
            "two fingers move"
        } else {
            "Shift+drag moves"
        }
    }

    /// What the pointer, fingers, Space and the arrows do.
    pub fn gestures(self, wheel_pans: bool) -> Vec<(String, &'static str)> {
        let owned = |(input, effect): (&str, &'static str)| (input.to_owned(), effect);
        let mut rows = Vec::from(BUTTONS.map(owned));
        rows.extend(self.scrolls(wheel_pans).iter().copied().map(owned));
        let with_key = format!("{}+scroll", self.command_key());
        if self.has_pinch {
            rows.push((format!("Trackpad pinch, or {with_key}"), ZOOM));
        } else {
            rows.push((
                with_key,
                "Zoom. This desktop does not pass on a trackpad's pinch",
            ));
        }
        rows.extend(FINGERS_AND_KEYS.map(owned));
        rows
    }

    fn scrolls(self, wheel_pans: bool) -> &'static [(&'static str, &'static str)] {
        const EITHER: &str = "Wheel, or trackpad scroll";
        if wheel_pans {
            &[(EITHER, "Pan")]
        } else if self.tells_trackpad_from_wheel {
            &[("Wheel", ZOOM), ("Trackpad scroll", "Pan")]
        } else {
            &[(
                EITHER,
                "Zoom. The two look alike here; Settings can have them pan instead",
            )]
        }
    }
}

const ZOOM: &str = "Zoom about the pointer";

const BUTTONS: [(&str, &str); 4] = [
    (
        "Left button, or one finger",
        "The chosen tool. With Draw, a stroke that starts on a dead cell draws, and one that starts on a live cell erases",
    ),
    ("Right button", "Erase"),
    ("Shift+drag, or the middle button", "Pan"),
    (
        "Any drag, when cells are smaller than a pixel",
        "Pan, unless the tool is Select",
    ),
];

const FINGERS_AND_KEYS: [(&str, &str); 5] = [
    ("Two fingers on a touch screen", "Zoom and move"),
    (
        "Space",
        "Play or pause; with the cell cursor showing, flip its cell or drop the pattern in hand",
    ),
    (
        "Arrows, after a click on the board",
        "Nudge the pattern in hand or the selection, further with Shift; or else pan",
    ),
    (
        "Arrows, after J or a Tab to the board",
        "Move the cell cursor, further with Shift. With Select, Space sets one corner and then the other",
    ),
    ("Right arrow, away from the board", "Step"),
];

#[cfg(test)]
mod tests {
    use super::*;

    fn all_words(platform: Platform, wheel_pans: bool) -> String {
        let gestures = platform.gestures(wheel_pans);
        format!("{gestures:?} {}", platform.way_to_zoom(wheel_pans))
    }

    #[test]
    fn a_mac_is_never_told_of_ctrl() {
        for wheel_pans in [false, true] {
            let words = all_words(Platform::of(System::MacOs), wheel_pans);
            assert!(!words.contains("Ctrl"), "{words}");
        }
    }

    #[test]
    fn windows_is_told_that_a_trackpad_pans_only_once_it_is_set_to() {
        let effect_of_scroll = |wheel_pans| {
            let rows = Platform::of(System::Windows).gestures(wheel_pans);
            let is_scroll = |(input, _): &&(String, _)| input.contains("rackpad scroll");
            rows.iter().find(is_scroll).unwrap().1
        };
        assert!(effect_of_scroll(false).starts_with("Zoom"));
        assert_eq!(effect_of_scroll(true), "Pan");
    }

    #[test]
    fn nobody_is_told_to_pinch_where_that_does_not_arrive() {
        let platform = Platform {
            has_pinch: false,
            ..Platform::of(System::Linux)
        };
        for wheel_pans in [false, true] {
            let words = all_words(platform, wheel_pans);
            assert!(!words.contains("Pinch"), "{words}");
            assert!(!words.contains("Trackpad pinch"), "{words}");
        }
    }
}
