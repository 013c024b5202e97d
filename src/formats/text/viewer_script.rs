//! LifeViewer's scripts: commands between `[[` and `]]`, in comments or on lines of their own.
//!
//! Most only move the camera. They are never run, so those that change cells must be found, and the
//! RLE inside a script must not be taken for the pattern.

use super::classify::is_comment;
use super::rle;

const COMMANDS_THAT_CHANGE_CELLS: [&str; 4] = ["PASTE", "KILLGLIDERS", "RANDOMIZE", "RANDCELLS"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ScriptState {
    #[default]
    Outside,
    /// After `[[`, which also starts a matrix. The next word tells.
    Opened,
    Inside,
    /// In the text of a label or a message.
    Quoted,
}

/// What a line has of a script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScriptPart {
    /// The line is script, and is not a comment.
    pub fills_line: bool,
    /// A command on it that changes cells.
    pub command: Option<&'static str>,
}

/// Follows the scripts of a text, line by line.
#[derive(Default)]
pub struct ViewerScript {
    state: ScriptState,
    began_in_comment: bool,
}

impl ViewerScript {
    pub fn is_open(&self) -> bool {
        self.state != ScriptState::Outside
    }

    pub fn scan(&mut self, text: &str) -> ScriptPart {
        let is_comment = is_comment(text);
        // A script that is never closed must not hide the pattern.
        let has_left_comments = self.began_in_comment && !is_comment && !text.is_empty();
        if has_left_comments || rle::is_header(text) {
            self.state = ScriptState::Outside;
        }
        let begins_in_script = self.is_open() || text.starts_with("[[");

        let mut has_script = false;
        let mut command = None;
        let words = text.split_whitespace().skip_while(|word| is_tag(word));
        let mut previous = "";
        for word in words {
            if !self.is_open() {
                self.began_in_comment = is_comment;
            }
            let names_a_colour =
                previous.eq_ignore_ascii_case("COLOR") || previous.eq_ignore_ascii_case("COLOUR");
            previous = word;
            if matches!(self.state, ScriptState::Opened | ScriptState::Inside) && !names_a_colour {
                let is_this = |name: &&str| name.eq_ignore_ascii_case(word);
                command = command.or(COMMANDS_THAT_CHANGE_CELLS.into_iter().find(is_this));
            }
            has_script |= self.is_among_commands();
            self.state = self.state_after(word);
        }
        has_script |= self.is_among_commands();
        ScriptPart {
            fills_line: begins_in_script && has_script && !is_comment,
            command,
        }
    }

    fn is_among_commands(&self) -> bool {
        matches!(self.state, ScriptState::Inside | ScriptState::Quoted)
    }

    fn state_after(&self, word: &str) -> ScriptState {
        let has_one_quote = word.matches('"').count() % 2 == 1;
        match self.state {
            ScriptState::Outside if word.trim_start_matches('!') == "[[" => ScriptState::Opened,
            ScriptState::Outside => ScriptState::Outside,
            _ if word == "]]" => ScriptState::Outside,
            ScriptState::Opened if !self.began_in_comment && !could_be_command(word) => {
                ScriptState::Outside
            }
            ScriptState::Opened | ScriptState::Inside if has_one_quote => ScriptState::Quoted,
            ScriptState::Quoted if !has_one_quote => ScriptState::Quoted,
            ScriptState::Opened | ScriptState::Inside | ScriptState::Quoted => ScriptState::Inside,
        }
    }
}

fn is_tag(word: &str) -> bool {
    matches!(word, "#C" | "#c" | "#D" | "!")
}

/// The first cell of a matrix is a digit, one symbol or a truth value.
fn could_be_command(word: &str) -> bool {
    let is_truth_value = word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false");
    word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic()) && !is_truth_value
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scanned(text: &str) -> Vec<ScriptPart> {
        let mut script = ViewerScript::default();
        text.lines().map(|line| script.scan(line)).collect()
    }

    fn filled_lines(text: &str) -> Vec<bool> {
        scanned(text).iter().map(|part| part.fills_line).collect()
    }

    #[test]
    fn a_script_fills_its_lines_up_to_its_end() {
        let found = filled_lines("[[ RLE ship\n3o!\n]]\n3o!");
        assert_eq!(found, [true, true, true, false]);
    }

    #[test]
    fn a_matrix_is_no_script() {
        assert_eq!(filled_lines("[[ 0 1 ]\n[ 1 1 ]]"), [false, false]);
        assert_eq!(
            filled_lines("[[ True False]\n[ True True]]"),
            [false, false]
        );
    }

    #[test]
    fn a_script_without_an_end_stops_at_the_pattern() {
        assert_eq!(filled_lines("#C [[ ZOOM 4\n3o!"), [false, false]);
        assert_eq!(filled_lines("[[ ZOOM 4\nx = 3, y = 1"), [true, false]);
    }

    #[test]
    fn a_command_counts_only_inside_a_script_and_outside_its_labels() {
        let text = "#C Paste it [[ LABEL 0 0 4 \"then paste it\"\n#C paste o! 1 1 ]]";
        let commands: Vec<_> = scanned(text).iter().map(|part| part.command).collect();
        assert_eq!(commands, [None, Some("PASTE")]);
    }
}
