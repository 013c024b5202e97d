//! The programs of lesson 3, which are the files of listings/.
//!
//! Each is a whole program, but the lesson shows only its step: what lies between a comment that
//! ends "The step." and one that says "Reads cells". A line that ends in the comment `name`,
//! `count` or `keep` does that part of the step, and is shown without the comment.

const COMMENT_MARKS: [&str; 4] = ["//", "--", "#", ";"];

/// The three parts of a step, which are the same in every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepPart {
    Name,
    Count,
    Keep,
}

impl StepPart {
    pub const ALL: [Self; 3] = [Self::Name, Self::Count, Self::Keep];

    /// The word on its button, and in the comments that mark its lines.
    pub fn word(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Count => "count",
            Self::Keep => "keep",
        }
    }
}

/// A program that reads cells as lines of `x y`, and prints the next generation.
pub struct CodeListing {
    pub language: &'static str,
    pub file: &'static str,
    pub source: &'static str,
    on_naming: &'static str,
    on_counting: &'static str,
    on_keeping: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeLine {
    pub code: &'static str,
    pub part: Option<StepPart>,
}

impl CodeListing {
    /// A sentence on how the language does one part.
    pub fn remark(&self, part: StepPart) -> &'static str {
        match part {
            StepPart::Name => self.on_naming,
            StepPart::Count => self.on_counting,
            StepPart::Keep => self.on_keeping,
        }
    }

    /// The lines of the step itself, with no two blank lines together and none at the end.
    pub fn lines(&self) -> Vec<CodeLine> {
        let mut lines: Vec<CodeLine> = self
            .source
            .lines()
            .skip_while(|line| !line.ends_with("The step."))
            .skip(1)
            .take_while(|line| !line.contains("The test:") && !line.contains("Reads cells"))
            .map(CodeLine::parse)
            .collect();
        lines.dedup_by(|a, b| a.code.is_empty() && b.code.is_empty());
        lines.pop_if(|last| last.code.is_empty());
        lines
    }

    /// The test that the program makes of its step before it reads any cells. It may be empty.
    pub fn test(&self) -> String {
        let from_heading = self
            .source
            .lines()
            .skip_while(|line| !line.contains("The test:"));
        Vec::from_iter(from_heading.skip(1).take_while(|line| !line.is_empty())).join("\n")
    }
}

impl CodeLine {
    fn parse(text: &'static str) -> Self {
        for part in StepPart::ALL {
            if let Some(code) = strip_comment(text, part.word()) {
                let part = Some(part);
                return Self { code, part };
            }
        }
        Self {
            code: text,
            part: None,
        }
    }
}

/// The code of a line that ends in a comment of this one word.
fn strip_comment<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let with_mark = line.strip_suffix(word)?.trim_end();
    let code = COMMENT_MARKS
        .iter()
        .find_map(|mark| with_mark.strip_suffix(mark))?;
    Some(code.trim_end())
}

pub static LISTINGS: [CodeListing; 8] = [
    CodeListing {
        language: "Clojure",
        file: "step.clj",
        source: include_str!("listings/step.clj"),
        on_naming: "for is a list comprehension, and mapcat joins the lists.",
        on_counting: "frequencies is the whole tally, straight from the core library.",
        on_keeping: "A set can be called like a function, to ask whether it holds something.",
    },
    CodeListing {
        language: "Elixir",
        file: "step.exs",
        source: include_str!("listings/step.exs"),
        on_naming: "One comprehension with three generators makes every name.",
        on_counting: "Enum.frequencies tallies whatever it is piped.",
        on_keeping: "Each case of the rule is a function clause, chosen by pattern matching.",
    },
    CodeListing {
        language: "JavaScript",
        file: "step.js",
        source: include_str!("listings/step.js"),
        on_naming: "A Set compares arrays by identity, so cells are kept as strings.",
        on_counting: "?? supplies the zero for a name's first mention.",
        on_keeping: "Spreading a Map gives its pairs, ready for filter.",
    },
    CodeListing {
        language: "Rust",
        file: "step.rs",
        source: include_str!("listings/step.rs"),
        on_naming: "Iterators are lazy: the names are never all in memory at once.",
        on_counting: "entry finds a counter or makes it, in one look-up.",
        on_keeping: "The borrow &live is the compiler's promise that the old set is not changed.",
    },
    CodeListing {
        language: "Python",
        file: "step.py",
        source: include_str!("listings/step.py"),
        on_naming: "Tuples can be set members, so a cell is just (x, y).",
        on_counting: "Counter is a dictionary that counts.",
        on_keeping: "A set comprehension reads almost as the rule does.",
    },
    CodeListing {
        language: "Ruby",
        file: "step.rb",
        source: include_str!("listings/step.rb"),
        on_naming: "product pairs up the offsets, and subtracting an array removes the centre.",
        on_counting: "tally is named for just this.",
        on_keeping: "select takes a block, which unpacks each pair.",
    },
    CodeListing {
        language: "Lua",
        file: "step.lua",
        source: include_str!("listings/step.lua"),
        on_naming: "Tables are the only collection; a set is a table of keys.",
        on_counting: "A missing key is nil, so 'or 0' starts a counter.",
        on_keeping: "The new table is the only thing written to.",
    },
    CodeListing {
        language: "SQL",
        file: "step.sql",
        source: include_str!("listings/step.sql"),
        on_naming: "A cross join pairs every cell with every offset.",
        on_counting: "GROUP BY with COUNT is the tally.",
        on_keeping: "A query cannot change its table: SQL is pure by nature.",
    },
];

/// The usual first attempt, for contrast: an array of a fixed size.
pub static WHOLE_BOARD: CodeListing = CodeListing {
    language: "The whole-board way, in Python",
    file: "whole_board.py",
    source: include_str!("listings/whole_board.py"),
    on_naming: "Every neighbour needs a check against the edges.",
    on_counting: "Every cell is counted, however empty the board.",
    on_keeping: "The size is fixed; whatever grows past it is lost.",
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_that_names_a_part_is_taken_off_its_line() {
        let expected = CodeLine {
            code: "  GROUP BY x, y",
            part: Some(StepPart::Count),
        };
        assert_eq!(CodeLine::parse("  GROUP BY x, y   -- count"), expected);
    }

    #[test]
    fn code_that_only_ends_in_such_a_word_belongs_to_no_part() {
        assert_eq!(CodeLine::parse("return count").part, None);
    }

    #[test]
    fn only_the_step_is_shown_and_without_spare_blank_lines() {
        let listing = CodeListing {
            source: "import x\n# The step.\na\n\n\nb  # keep\n\n\n# Reads cells.\nmain()",
            ..WHOLE_BOARD
        };
        let code: Vec<&str> = listing.lines().iter().map(|line| line.code).collect();
        assert_eq!(code, ["a", "", "b"]);
    }
}
