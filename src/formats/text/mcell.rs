//! MCell's format: settings such as `#RULE 23/3`, and runs as in RLE on lines that start with `#L`.

use super::comments::NotePrefixes;
use super::format::Parser;
use super::lines::{TextLine, excerpt};
use super::metadata::Metadata;
use super::rle::{RunDecoder, RunSpelling, write_runs};
use crate::formats::canvas::{Canvas, CanvasOutcome};
use crate::life::{Cell, Cells, Error, Family, Pattern, Progress, Rect, Result, Size, Topology};
use std::io::Write;

#[derive(Default)]
pub struct MCellParser {
    /// What `#GAME` names; empty stands for Life.
    family: String,
    /// As in Golly, the first rule counts.
    has_rule: bool,
    board_size: Option<Size>,
    wraps: bool,
    are_diversities_off: bool,
    decoder: Option<RunDecoder>,
}

impl MCellParser {
    /// Takes MCell's own `#RULE`, whose notation depends on the family.
    fn set_rule(&self, text: &str, metadata: &mut Metadata<'_>) -> Result<()> {
        let is_numbers = text.chars().all(|c| c.is_ascii_digit());
        if self.family.eq_ignore_ascii_case("Vote for Life") && is_numbers {
            return metadata.set_rule(&with_centre_left_out(text));
        }
        self.check_family(metadata)?;
        metadata.set_rule(text)
    }

    fn check_family(&self, metadata: &Metadata<'_>) -> Result<()> {
        let is_this = |name: &&str| self.family.eq_ignore_ascii_case(name);
        const FAMILIES: [&str; 5] = [
            "",
            "Life",
            "Vote for Life",
            "Generations",
            "Larger than Life",
        ];
        if FAMILIES.iter().any(is_this) || metadata.is_rule_replaced() {
            return Ok(());
        }
        let family = excerpt(&self.family).replace("Rules table", "rule table");
        Err(Error::unsupported(format!(
            "this is an MCell file of the {family} family, which is not supported"
        )))
    }

    fn decode(&mut self, runs: &str, metadata: &Metadata<'_>, canvas: &mut Canvas) -> Result<()> {
        if !self.has_rule {
            self.check_family(metadata)?;
        }
        let new_decoder = || RunDecoder::new(metadata.position.unwrap_or_default(), None);
        let decoder = self.decoder.get_or_insert_with(new_decoder);
        decoder.decode(&with_rle_prefixes(runs), canvas)?;
        Ok(())
    }
}

/// Before a state's letter, MCell has `a` to `j` where RLE has `p` to `y`.
fn with_rle_prefixes(runs: &str) -> String {
    let followers = runs.chars().skip(1).chain([' ']);
    let translate = |(symbol, next): (char, char)| match symbol {
        'a'..='j' if next.is_ascii_uppercase() => char::from(symbol as u8 - b'a' + b'p'),
        _ => symbol,
    };
    runs.chars().zip(followers).map(translate).collect()
}

/// Moves the cells to where MCell and Golly put them: from the board's top-left corner, by half of
/// the room that is left, rounded up. Cells that do not fit there are left to be centred.
fn placed_on(
    board_size: Size,
    outcome: CanvasOutcome,
    metadata: &mut Metadata<'_>,
) -> Result<CanvasOutcome> {
    let CanvasOutcome::Drawn(Cells::Tiles(tiles)) = &outcome else {
        return Ok(outcome);
    };
    let Some(bounds) = tiles.bounds() else {
        return Ok(outcome);
    };
    let area = board_size.centred();
    let across = area.left + (area.width() + 1 - bounds.width()) / 2;
    let down = area.top + (area.height() + 1 - bounds.height()) / 2;
    if !area.covers(bounds.moved(across, down)) {
        return Ok(outcome);
    }
    metadata.position = Some(Cell::default());
    Ok(CanvasOutcome::Drawn(
        tiles.moved_within_budget(across, down)?.into(),
    ))
}

/// In the family "Vote for Life", a rule is the counts, of all nine cells, that give a live one.
/// This is such a rule in B/S form.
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

impl Parser for MCellParser {
    fn continues_block(&self, text: &str) -> bool {
        setting(text).is_some() || text.starts_with("#L")
    }

    fn read<'a>(
        &mut self,
        line: &TextLine<'a>,
        metadata: &mut Metadata<'_>,
        canvas: &mut Canvas,
    ) -> Result<Option<&'a str>> {
        let Some((name, value)) = setting(line.text) else {
            let text = excerpt(line.text);
            return Err(Error::invalid(format!(
                "'{text}' is not a line of an MCell file"
            )));
        };
        match name {
            "L" => self.decode(value, metadata, canvas)?,
            "GAME" => value.clone_into(&mut self.family),
            "RULE" | "GOLLY" if self.has_rule => {}
            "RULE" => {
                self.set_rule(value, metadata)?;
                self.has_rule = true;
            }
            "GOLLY" => {
                metadata.set_rule(value)?;
                self.has_rule = true;
            }
            "CXRLE" => metadata.add_comment(line.text)?,
            "BOARD" => self.board_size = Some(value.parse()?),
            "WRAP" => self.wraps = value == "1",
            "DIV" if value.starts_with("#SYSTEM") => {
                self.are_diversities_off = value.contains("act=0")
            }
            "DIV" if value.contains("act=1") && !self.are_diversities_off => {
                let why = "MCell's diversities, such as noise and black holes, are not supported";
                metadata.refuse_unless_as_is(why.to_owned())?;
            }
            "SPEED" | "CCOLORS" | "COLORING" | "PALETTE" | "DIV" => {}
            _ => metadata.notice(format!("the setting #{} was ignored", excerpt(name))),
        }
        Ok(None)
    }

    fn finish(
        self: Box<Self>,
        metadata: &mut Metadata<'_>,
        canvas: Canvas,
    ) -> Result<CanvasOutcome> {
        match &self.decoder {
            None => metadata.refuse_cut_short("it has no #L line")?,
            Some(decoder) if decoder.has_loose_count() => {
                metadata.refuse_cut_short("it ends in the middle of a run")?;
            }
            Some(_) => {}
        }
        metadata.has_ages = true;
        let outcome = canvas.finish()?;
        let Some(size) = self.board_size else {
            return Ok(outcome);
        };
        let least = metadata.rule_to_run().least_side();
        let [width, height] = [size.width(), size.height()].map(|side| side.max(least).into());
        let size = Size::new(width, height)?;
        metadata.set_topology(if self.wraps {
            Topology::Wrap(size)
        } else {
            Topology::Dead(size)
        });
        if metadata.position.is_some() {
            return Ok(outcome);
        }
        placed_on(size, outcome, metadata)
    }
}

/// MCell has no field for a position or a generation. We add RLE's, which other programs skip.
pub fn write(pattern: &Pattern, out: &mut dyn Write, progress: &Progress) -> Result<()> {
    const PREFIXES: NotePrefixes = NotePrefixes {
        name: "#D Name: ",
        author: "#D Author: ",
        remark: "#D ",
    };
    const SPELLING: RunSpelling = RunSpelling {
        first_prefix: b'a',
        has_two_state_letters: false,
        line_start: b"#L ",
        end_mark: None,
    };
    let rule = pattern.rule;
    writeln!(out, "#MCell 4.20")?;
    match rule.family() {
        Family::Generations { .. } => writeln!(out, "#GAME Generations\n#RULE {rule}")?,
        // Golly gives this family a small board if the file has none.
        Family::Range(_) if pattern.topology != Topology::Plane => {
            writeln!(out, "#GAME Larger than Life\n#RULE {rule}")?
        }
        _ => writeln!(out, "#GOLLY {rule}")?,
    }
    if let Some(size) = pattern.topology.size() {
        let wraps = u8::from(pattern.topology.has_joins());
        writeln!(
            out,
            "#BOARD {}x{}\n#WRAP {wraps}",
            size.width(),
            size.height()
        )?;
    }
    let area = pattern.cells.bounds().unwrap_or(Rect::ORIGIN);
    writeln!(
        out,
        "#CXRLE Pos={},{} Gen={}",
        area.left, area.top, pattern.generation
    )?;
    PREFIXES.write(&pattern.notes, out)?;
    write_runs(pattern, area, SPELLING, out, progress)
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
