//! Finding things by a few words, in any case and with any punctuation.

/// Where the words were found, the best first. A shorter name is a closer match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    StartOfName { length: usize },
    InName { length: usize },
    Elsewhere,
}

pub struct Search {
    words: Vec<String>,
}

/// Text with case, spaces and punctuation taken out.
pub fn simplified(text: &str) -> String {
    let letters = text.replace('&', "and");
    letters
        .chars()
        .filter(|letter| letter.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

impl Search {
    pub fn new(text: &str) -> Self {
        Self {
            words: text.split_whitespace().map(simplified).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// None unless every word is in one of the two, which must be `simplified`.
    pub fn rank(&self, name: &str, rest: &str) -> Option<Rank> {
        if self.is_empty() {
            return Some(Rank::Elsewhere);
        }
        if name.starts_with(&self.words.concat()) {
            return Some(Rank::StartOfName { length: name.len() });
        }
        if self.words.iter().all(|word| name.contains(word)) {
            return Some(Rank::InName { length: name.len() });
        }
        let is_anywhere = |word: &String| name.contains(word) || rest.contains(word);
        self.words
            .iter()
            .all(is_anywhere)
            .then_some(Rank::Elsewhere)
    }

    /// Those that match, the best first. `texts_of` gives a thing's name, and what else is said of
    /// it.
    pub fn ranked<T>(&self, things: Vec<T>, texts_of: impl Fn(&T) -> [String; 2]) -> Vec<T> {
        best_first(things, |thing| {
            let [name, rest] = texts_of(thing).map(|text| simplified(&text));
            self.rank(&name, &rest)
        })
    }
}

pub fn best_first<T>(things: Vec<T>, rank_of: impl Fn(&T) -> Option<Rank>) -> Vec<T> {
    let mut found = Vec::from_iter(
        things
            .into_iter()
            .filter_map(|thing| Some((rank_of(&thing)?, thing))),
    );
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().map(|(_, thing)| thing).collect()
}
