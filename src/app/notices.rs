//! The notices that show over the board for a few seconds, and the wording of errors in the window.

use crate::document::Command;
use crate::host::{Duration, Instant, System};
use crate::life::{Cause, Error};

const MOST_NOTICES: usize = 3;
const SHORTEST_NOTICE: Duration = Duration::from_secs(4);
const TIME_PER_LETTER: Duration = Duration::from_millis(60);

struct Notice {
    text: String,
    until: Instant,
}

/// Oldest first.
#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn tell(&mut self, text: &str) {
        let text = sentence(text);
        let time_to_read = SHORTEST_NOTICE + TIME_PER_LETTER * text.len() as u32;
        self.dismiss(&text);
        self.0.push(Notice {
            text,
            until: Instant::now() + time_to_read,
        });
        if self.0.len() > MOST_NOTICES {
            self.0.remove(0);
        }
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(|notice| notice.text.clone()).collect()
    }

    pub fn dismiss(&mut self, text: &str) {
        self.0.retain(|notice| notice.text != text);
    }

    pub fn expire(&mut self, now: Instant) {
        self.0.retain(|notice| now < notice.until);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The notice for work that failed. Cancelled work gets none, unless the user might otherwise think
/// that a file was written.
pub fn failure_text(command: Option<&Command>, error: &Error) -> Option<String> {
    match (command.and_then(Command::output), error.is_cancelled()) {
        (Some(output), true) => Some(format!(
            "Saving was cancelled, so {output} was not written."
        )),
        (None, true) => None,
        (Some(_), false) => Some(format!("Not saved: {}", with_advice(error))),
        (None, false) => Some(with_advice(error)),
    }
}

pub fn unkept_search_text(error: &Error) -> String {
    format!(
        "A search's latest finds are not saved: {}",
        with_advice(error)
    )
}

/// An error's message, followed by what can be done about it in the window.
pub fn with_advice(error: &Error) -> String {
    let is_page = System::CURRENT == System::Browser;
    let advice = match error.cause() {
        Cause::OverBudget { .. } if is_page => "the desktop program can take more",
        Cause::RuleNotFound { .. } if is_page => "open that file together with the pattern",
        Cause::OverBudget { .. } => "start lifeboard with a larger --max-memory to allow more",
        Cause::NeedsPlane { .. } => "choose Unbounded under Board first",
        Cause::NeedsBoundedBoard { .. } => "give it edges under Board first",
        Cause::NeedsOtherEngine { .. } => "choose the engine auto under Board",
        Cause::RuleNotFound { .. } => "put that file beside the pattern",
        Cause::NoAdapter => return error.to_string(),
        _ if error.is_gpu_failure() && !is_page => {
            "if it keeps happening, start lifeboard with another --adapter or WGPU_BACKEND"
        }
        _ => return error.to_string(),
    };
    format!("{error}; {advice}")
}

/// An error's message as the window shows it: with a capital, unless it starts with a file's name.
pub fn sentence(message: &str) -> String {
    let first_word = message.split(' ').next().unwrap_or_default();
    let is_plain_word = first_word.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut sentence = message.to_owned();
    if is_plain_word && let Some(first_letter) = sentence.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_gets_a_capital_but_the_name_of_a_file_does_not() {
        assert_eq!(sentence("the board is full"), "The board is full");
        assert_eq!(sentence("gun.rle: no pattern"), "gun.rle: no pattern");
        assert_eq!(sentence("été: no pattern"), "été: no pattern");
        assert_eq!(sentence(""), "");
    }

    #[test]
    fn only_the_last_three_different_notices_show() {
        let mut notices = Notices::default();
        for text in ["A", "B", "C", "A", "D"] {
            notices.tell(text);
        }
        assert_eq!(notices.texts(), ["C", "A", "D"]);
    }

    #[test]
    fn a_cancel_is_told_only_if_it_cost_a_file() {
        let save = Command::WriteFile("a.rle".into());
        let told = failure_text(Some(&save), &Error::cancelled());
        assert_eq!(
            told.as_deref(),
            Some("Saving was cancelled, so a.rle was not written.")
        );
        assert_eq!(
            failure_text(Some(&Command::Census), &Error::cancelled()),
            None
        );
    }
}
