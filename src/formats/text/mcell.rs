//! MCell's format: settings such as `#RULE 23/3`, and runs as in RLE on lines that start with `#L`.

use super::header::Header;
use super::higher_states::HigherStates;
use super::lines::Line;
use super::parser::Parser;
use super::rle::Decoder;
use super::strings::excerpt;
use crate::formats::canvas::{Canvas, Outcome};
use crate::life::{Cell, Error, Result, Size, Topology};

#[derive(Default)]
pub struct Reader {
    /// In the family "Vote for Life", a rule is the counts, of all nine cells, that give a live one.
    is_voting: bool,
    board: Option<Size>,
    wraps: bool,
    decoder: Option<Decoder>,
}

impl Reader {
    fn set_family(&mut self, family: &str, header: &Header<'_>) -> Result<()> {
        self.is_voting = family.eq_ignore_ascii_case("Vote for Life");
        if self.is_voting || family.eq_ignore_ascii_case("Life") || header.is_rule_replaced() {
            return Ok(());
        }
        let family = excerpt(family).replace("Rules table", "rule table");
        Err(Error::unsupported(format!(
            "this is an MCell file of the {family} family, which is not supported"
        )))
    }
}

/// A voting rule in B/S form.
fn with_centre_left_out(counts: &str) -> String {
    let counts_between = |least: u32, most: u32| {
        let all = counts.chars().filter_map(|digit| digit.to_digit(10));
        let wanted = all.filter(|count| (least..=most).contains(count));
        wanted
            .map(|count| (count - least).to_string())
            .collect::<String>()
    };
    format!("B{}/S{}", counts_between(0, 8), counts_between(1, 9))
}

/// A setting's name, in capitals, and its value.
fn setting(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('#')?;
    let (name, value) = text.split_once(' ').unwrap_or((text, ""));
    let is_setting =
        name == "L" || (name.len() > 1 && name.chars().all(|c| c.is_ascii_uppercase()));
    is_setting.then_some((name, value.trim()))
}

impl Parser for Reader {
    fn claims(&self, text: &str) -> bool {
        setting(text).is_some() || text.starts_with("#L")
    }

    fn read<'a>(
        &mut self,
        line: &Line<'a>,
        header: &mut Header<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let Some((name, value)) = setting(line.text) else {
            let text = excerpt(line.text);
            return Err(Error::invalid(format!(
                "'{text}' is not a line of an MCell file"
            )));
        };
        match name {
            "L" => {
                // In these families the higher states are only the ages of live cells.
                let new_decoder = || Decoder::new(Cell::default(), HigherStates::Alive);
                return self
                    .decoder
                    .get_or_insert_with(new_decoder)
                    .decode(value, canvas);
            }
            "GAME" => self.set_family(value, header)?,
            "RULE" if self.is_voting && value.chars().all(|c| c.is_ascii_digit()) => {
                header.set_rule(&with_centre_left_out(value))?;
            }
            "RULE" => header.set_rule(value)?,
            "BOARD" => self.board = Some(value.parse()?),
            "WRAP" => self.wraps = value == "1",
            "DIV" if value.contains("act=1") && !value.starts_with("#SYSTEM") => {
                header.notice("its diversities, such as noise, are not run".to_owned());
            }
            "SPEED" | "CCOLORS" | "COLORING" | "PALETTE" | "DIV" => {}
            _ => header.notice(format!("the setting #{} was ignored", excerpt(name))),
        }
        Ok(None)
    }

    fn finish(self: Box<Self>, header: &mut Header<'_>, canvas: Canvas) -> Result<Outcome> {
        match self.board {
            Some(size) if self.wraps => header.set_topology(Topology::Wrap(size)),
            Some(size) => header.set_topology(Topology::Dead(size)),
            None => {}
        }
        match &self.decoder {
            None => header.notice_cut_short("it has no #L line"),
            Some(decoder) if decoder.has_loose_count() => {
                header.notice_cut_short("it ends in the middle of a run");
            }
            Some(_) => {}
        }
        canvas.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vote_counts_the_cell_itself() {
        assert_eq!(with_centre_left_out("56789"), "B5678/S45678");
        assert_eq!(with_centre_left_out("46789"), "B4678/S35678");
    }
}
