//! The part of a pattern's comments that is meant for people.

use crate::life::Notes;

/// The comments that have words, less their scripts for LifeViewer. A script runs from a `[[` to a
/// `]]`, each a word of its own, over any number of lines.
pub fn prose_of(notes: &Notes) -> impl Iterator<Item = String> {
    let mut is_in_script = false;
    let without_scripts = move |line: &String| {
        let mut prose = String::new();
        for word in line.split_inclusive(char::is_whitespace) {
            match word.trim() {
                "[[" => is_in_script = true,
                "]]" if is_in_script => is_in_script = false,
                _ if is_in_script => {}
                _ => prose += word,
            }
        }
        prose.trim_end().to_owned()
    };
    let lines = notes.comments.iter().map(without_scripts);
    lines.filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_are_left_out_and_the_words_round_them_and_wiki_links_stay() {
        let comments = [
            "[[ THEME 6 ]]",
            "Smaller than [[51P384]]. [[ ZOOM 4",
            "GPS 20 ]] Found in 2020.",
        ];
        let notes = Notes {
            comments: comments.map(str::to_owned).into(),
            ..Notes::default()
        };
        let prose: Vec<String> = prose_of(&notes).collect();
        assert_eq!(prose, ["Smaller than [[51P384]].", "Found in 2020."]);
    }
}
