//! Netpbm's bitmaps, plain (`P1`) and raw (`P4`). A 1 is black, and alive.

use crate::formats::canvas::{Canvas, draw_within};
use crate::formats::input::Input;
use crate::formats::reader::{ReadOptions, Reading};
use crate::life::{Cell, Error, Pattern, Result};
use std::io::{BufReader, Bytes, Read};

pub fn read(input: &Input, options: &ReadOptions) -> Result<Pattern> {
    let (mut pattern, cells) = draw_within(&options.budget, |mut canvas| {
        let mut reader = PbmReader(BufReader::new(input.clone()).bytes());
        let pattern = reader.draw(&mut canvas, options)?;
        Ok((pattern, canvas.finish()?))
    })?;
    pattern.cells = cells;
    if !pattern.notices.is_empty() {
        pattern.partly_read_file = input.path();
    }
    Ok(pattern)
}

struct PbmReader(Bytes<BufReader<Input>>);

impl PbmReader {
    /// Gives all of the pattern but its cells.
    fn draw(&mut self, canvas: &mut Canvas, options: &ReadOptions) -> Result<Pattern> {
        let magic = [self.byte()?, self.byte()?];
        let is_raw = magic[1] == Some(b'4');
        let width = self.number()?;
        let height = self.number()?;
        let pixels_at_once = if is_raw { 8 } else { 1 };
        for y in 0..height {
            options.progress.check()?;
            options.progress.report(y.into(), height.into());
            for x in (0..width).step_by(pixels_at_once) {
                let pixels = if is_raw {
                    self.raw_pixels(width - x)?
                } else {
                    self.plain_pixel()?
                };
                let Some(pixels) = pixels else {
                    let message = format!("the image is cut short, in row {} of {height}", y + 1);
                    return Err(Error::invalid(message));
                };
                canvas.add_allowance(1);
                canvas.draw_bits(Cell::new(x.into(), y.into()), pixels.into())?;
            }
        }
        let mut pattern = Pattern::framed(width, height);
        let notice = match self.symbol()? {
            None => return Ok(pattern),
            Some(b'P') => "more images follow; only the first was read",
            Some(_) => {
                let why =
                    "the image has more pixels than its header says, so its width may be wrong";
                options.pick(why, &[Reading::AsIs])?;
                why
            }
        };
        pattern.notices.push(notice.to_owned());
        Ok(pattern)
    }

    fn byte(&mut self) -> Result<Option<u8>> {
        Ok(self.0.next().transpose()?)
    }

    /// As in Netpbm, a comment may stand anywhere in the text, and counts as the line end after it.
    fn text_byte(&mut self) -> Result<Option<u8>> {
        let mut byte = self.byte()?;
        if byte == Some(b'#') {
            while !matches!(byte, None | Some(b'\n' | b'\r')) {
                byte = self.byte()?;
            }
        }
        Ok(byte)
    }

    /// The next byte that is neither a space nor in a comment.
    fn symbol(&mut self) -> Result<Option<u8>> {
        loop {
            match self.text_byte()? {
                Some(byte) if byte.is_ascii_whitespace() => {}
                symbol => return Ok(symbol),
            }
        }
    }

    /// Reads a number, and the one space after it.
    fn number(&mut self) -> Result<u32> {
        const MOST_DIGITS: usize = 10;
        let mut digits = String::new();
        let mut next = self.symbol()?;
        while let Some(byte) = next
            && !byte.is_ascii_whitespace()
            && digits.len() <= MOST_DIGITS
        {
            digits.push(byte.into());
            next = self.text_byte()?;
        }
        match digits.parse() {
            Ok(number @ 1..) => Ok(number),
            _ => Err(Error::invalid(
                "the image's width and height are not two whole numbers from 1 up",
            )),
        }
    }

    /// The next eight pixels, with the leftmost as the lowest bit. A row's last byte is padded.
    fn raw_pixels(&mut self, left_in_row: u32) -> Result<Option<u8>> {
        let in_row = u8::MAX >> (8 - left_in_row.min(8));
        Ok(self.byte()?.map(|byte| byte.reverse_bits() & in_row))
    }

    fn plain_pixel(&mut self) -> Result<Option<u8>> {
        match self.symbol()? {
            None => Ok(None),
            Some(digit @ (b'0' | b'1')) => Ok(Some(digit - b'0')),
            Some(other) => Err(Error::invalid(format!(
                "'{}' is not a pixel, which is 0 or 1",
                other.escape_ascii()
            ))),
        }
    }
}
