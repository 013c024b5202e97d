//! A link that carries a board in its fragment, which no server is ever sent. docs/formats.md has
//! the format.
//!
//! Anybody can make a link, so each part of one has a limit. Its last field is packed with a
//! checksum, by which a link that a forum has cut short is known.

use super::input::Input;
use super::reader::ReadOptions;
use super::{text, writer};
use crate::life::{
    Cells, Density, Error, Opening, Pattern, Rect, Result, Size, Soup, format_count,
};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use std::io::Read;
use std::str::FromStr;

const VERSION: u64 = 1;
const FRAGMENT_START: &str = "#v=";
/// Of the fragment. Forums and chat programs take no more.
const MOST_CHARACTERS: usize = 16_000;
const LONGEST_RLE: usize = 1 << 20;
/// The most memory that a link's cells may take.
const MOST_BYTES: u64 = 64 << 20;
const MOST_SOUP_CELLS: u64 = 1 << 32;
/// The cells that a soup may reach, times its generations: a 65536² torus to 32,768, or 1024² to
/// 134 million.
const MOST_CELL_UPDATES: u128 = 1 << 47;
/// What a post or a mail may put round a link.
const WRAPPERS: [char; 8] = ['<', '>', '(', ')', '"', '\'', '.', ','];

/// Whether the text is a link and nothing else.
pub fn is_link(text: &str) -> bool {
    fragment_of(text).is_some()
}

/// From its version on. The address before it may be of any site, or missing.
fn fragment_of(text: &str) -> Option<&str> {
    let link = text.trim().trim_matches(WRAPPERS);
    let (address, fragment) = link.split_once(FRAGMENT_START)?;
    let is_address = address.is_empty() || address.contains("://");
    let is_one_word = !link.contains([' ', '\t']) && !address.contains('\n');
    let has_version = fragment.starts_with(|first: char| first.is_ascii_digit());
    (is_address && is_one_word && has_version).then_some(fragment)
}

pub(super) fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    // Twice the limit leaves room for the address, and for any encoding of the text.
    let mut text = String::new();
    super::signature::as_text(input.clone())
        .take(2 * MOST_CHARACTERS as u64)
        .read_to_string(&mut text)?;
    // A mail program may have broken it into lines, and a web page may have escaped it.
    let fragment = fragment_of(&text).ok_or_else(damaged)?;
    let fragment = fragment.replace(['\r', '\n'], "").replace("&amp;", "&");
    check_length(&fragment)?;
    let fields = LinkFields::of(&fragment)?;

    let mut pattern = unpacked(fields.get("board").ok_or_else(damaged)?, options)?;
    let mut opening = Opening {
        generation: pattern.generation,
        view: fields.get("view").map(view_in).transpose()?,
        plays: fields.get("play").is_some(),
    };
    if let Some(size) = fields.parsed::<Size>("soup")? {
        opening.generation = fields.parsed("gen")?.unwrap_or(pattern.generation);
        let generations = opening.generation.checked_sub(pattern.generation);
        check_soup(size, &pattern, generations.ok_or_else(damaged)?)?;
        pattern.cells = Cells::Soup(Soup {
            seed: fields.parsed("seed")?.ok_or_else(damaged)?,
            density: fields.parsed("density")?.unwrap_or(Density::HALF),
            area: size.centred(),
        });
    }
    pattern.opening = Some(opening);
    Ok(pattern)
}

/// A link to the pattern at the site's `address`. A soup goes as its seed, and is run to the
/// opening's generation. Any other pattern must be at that generation already.
pub fn write(address: &str, pattern: &Pattern, opening: Opening) -> Result<String> {
    let mut fields = vec![VERSION.to_string()];
    let mut board = pattern.clone();
    if let Some((soup, size)) = whole_soup(pattern) {
        check_soup(
            size,
            pattern,
            opening.generation.saturating_sub(pattern.generation),
        )?;
        fields.push(format!("soup={}x{}", size.width(), size.height()));
        fields.push(format!("seed={}", soup.seed));
        if soup.density != Density::HALF {
            fields.push(format!("density={}", soup.density.fraction()));
        }
        fields.push(format!("gen={}", opening.generation));
        board.cells = Cells::default();
    }
    if let Some(view) = opening.view {
        let (width, height) = (view.width(), view.height());
        fields.push(format!("view={},{},{width},{height}", view.left, view.top));
    }
    if opening.plays {
        fields.push("play".to_owned());
    }
    fields.push(format!("board={}", packed(&board)?));
    let fragment = fields.join("&");
    check_length(&fragment)?;
    Ok(format!("{address}{FRAGMENT_START}{fragment}"))
}

/// Whether a link would name the pattern by its seed.
pub fn goes_as_seed(pattern: &Pattern) -> bool {
    whole_soup(pattern).is_some()
}

fn whole_soup(pattern: &Pattern) -> Option<(Soup, Size)> {
    let soup = pattern.as_soup()?;
    let size = Size::new(soup.area.width() as u64, soup.area.height() as u64).ok()?;
    (size.centred() == soup.area).then_some((soup, size))
}

fn packed(pattern: &Pattern) -> Result<String> {
    let rle = writer::rle_text(pattern, LONGEST_RLE);
    let rle = rle.map_err(in_terms_of_link)?;
    let mut bytes = Vec::new();
    ZlibEncoder::new(rle.as_bytes(), Compression::best()).read_to_end(&mut bytes)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}

fn unpacked(field: &str, options: &ReadOptions) -> Result<Pattern> {
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(field)
        .map_err(|_| damaged())?;
    let mut rle = Vec::new();
    ZlibDecoder::new(bytes.as_slice())
        .take(LONGEST_RLE as u64 + 1)
        .read_to_end(&mut rle)
        .map_err(|_| damaged())?;
    if rle.len() > LONGEST_RLE {
        return Err(too_large());
    }
    let options = ReadOptions {
        budget: options.budget.part(MOST_BYTES),
        ..options.clone()
    };
    let pattern = text::read(&Input::bytes("the link", rle), &options);
    pattern.map_err(in_terms_of_link)
}

/// Whichever limit was passed, it is the link that is too large.
fn in_terms_of_link(error: Error) -> Error {
    if error.is_too_large() {
        too_large()
    } else {
        error
    }
}

/// Its left, top, width and height.
fn view_in(field: &str) -> Result<Rect> {
    let numbers: Option<Vec<i64>> = field.split(',').map(|number| number.parse().ok()).collect();
    let Some(&[left, top, width @ 1..=i64::MAX, height @ 1..=i64::MAX]) = numbers.as_deref() else {
        return Err(damaged());
    };
    let view = Rect {
        left,
        top,
        right: left.saturating_add(width),
        bottom: top.saturating_add(height),
    };
    view.intersection(Rect::EVERYWHERE).ok_or_else(damaged)
}

fn check_length(fragment: &str) -> Result<()> {
    if fragment.len() > MOST_CHARACTERS {
        return Err(too_large());
    }
    Ok(())
}

fn check_soup(size: Size, board: &Pattern, generations: u64) -> Result<()> {
    if size.area() > MOST_SOUP_CELLS {
        return Err(Error::too_large(
            "a link's soup is at most as large as 65536×65536",
        ));
    }
    // The soup may spread over all of its board, or as far as light can go.
    let reach = u128::from(generations) * u128::from(board.rule.range());
    let span = |own: u32, whole: i64| (u128::from(own) + 2 * reach).min(whole as u128);
    let area = board.topology.area();
    let cells = span(size.width(), area.width()) * span(size.height(), area.height());
    if cells.saturating_mul(generations.into()) > MOST_CELL_UPDATES {
        return Err(Error::too_large(format!(
            "{} generations of this soup are more than a link may ask for",
            format_count(generations)
        )));
    }
    Ok(())
}

fn too_large() -> Error {
    Error::too_large("this board is too large for a link; it needs a file")
}

fn damaged() -> Error {
    Error::invalid("this link is cut short or damaged; copy the whole of it again")
}

/// Each name with its value, which is empty for a flag. A name that we do not know is passed over,
/// since sites add their own to links.
struct LinkFields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> LinkFields<'a> {
    fn of(fragment: &'a str) -> Result<Self> {
        let (version, rest) = fragment.split_once('&').ok_or_else(damaged)?;
        if version.parse::<u64>().map_err(|_| damaged())? > VERSION {
            return Err(Error::unsupported(
                "this link is from a newer version of lifeboard",
            ));
        }
        let name_and_value = |field: &'a str| field.split_once('=').unwrap_or((field, ""));
        Ok(Self(rest.split('&').map(name_and_value).collect()))
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(own, _)| *own == name)?;
        Some(value)
    }

    fn parsed<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |value: &str| value.parse().map_err(|_| damaged());
        self.get(name).map(parse).transpose()
    }
}
