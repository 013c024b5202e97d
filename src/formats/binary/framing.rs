//! What our own binary formats share: the version stamp, sections of JSON, and how damage is
//! detected.

use crate::formats::input::{Input, is_bad_data};
use crate::life::{Budget, Cause, Error, ErrorKind, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, Read, Write};

fn cut_short() -> Error {
    Error::damaged("it is cut short")
}

/// `Cause::Damaged` if the bytes are at fault. Any other failure keeps its own cause.
fn read_error(error: io::Error) -> Error {
    if !is_bad_data(&error) {
        error.into()
    } else if error.kind() == io::ErrorKind::UnexpectedEof {
        cut_short()
    } else {
        Error::damaged(error)
    }
}

/// Writes a stored format's first bytes. The version is there twice, the second time inverted, so
/// that damage is not mistaken for a newer version.
pub fn write_stamp(magic: &[u8], version: u32, out: &mut dyn Write) -> Result<()> {
    let stamp = [magic, &version.to_le_bytes(), &(!version).to_le_bytes()].concat();
    Ok(out.write_all(&stamp)?)
}

/// Accepts versions from 1 to `newest`, gives the one that it finds, and leaves `input` after the
/// stamp.
pub fn read_stamp(magic: &[u8], newest: u32, input: &mut Input) -> Result<u32> {
    let magic_length = magic.len() as u64;
    let found_magic = input.split_off(magic_length).peek(magic_length)?;
    let found = u32::from_le_bytes(read_array(input)?);
    let inverted = u32::from_le_bytes(read_array(input)?);
    if found_magic != magic || found != !inverted || found == 0 {
        return Err(Error::damaged("its first bytes are wrong"));
    }
    if found > newest {
        return Err(Cause::NewerVersion { found, newest }.into());
    }
    Ok(found)
}

/// The next `N` bytes.
pub fn read_array<const N: usize>(reader: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map_err(read_error)?;
    Ok(bytes)
}

/// Writes a section: its length, and then that many bytes of JSON.
pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> Result<()> {
    let json = serde_json::to_vec(value).map_err(|error| Error::new(ErrorKind::Io, error))?;
    out.write_all(&(json.len() as u64).to_le_bytes())?;
    Ok(out.write_all(&json)?)
}

/// Reads a section whose format fixes its greatest length, so that a longer one is damage.
pub fn read_json<T: DeserializeOwned>(reader: &mut impl Read, longest: u64) -> Result<T> {
    let length = u64::from_le_bytes(read_array(reader)?);
    if length > longest {
        return Err(Error::damaged("a section is longer than any that we write"));
    }
    parse_json(reader, length)
}

/// Reads a section that may have any length, and reserves that length while it does.
///
/// A section that does not fit is `OverBudget`. It is first skipped, which takes no memory: if its
/// bytes are not all there, then it is the length that is wrong, and that is damage.
pub fn read_json_within<T: DeserializeOwned>(reader: &mut impl Read, budget: &Budget) -> Result<T> {
    let length = u64::from_le_bytes(read_array(reader)?);
    match budget.reserve(length, "a section of the file") {
        Ok(_held) => parse_json(reader, length),
        Err(over_budget) => {
            skip(reader, length)?;
            Err(over_budget)
        }
    }
}

fn parse_json<T: DeserializeOwned>(reader: &mut impl Read, length: u64) -> Result<T> {
    let mut section = reader.take(length);
    let value = serde_json::from_reader(&mut section).map_err(|error| {
        if error.is_io() {
            read_error(error.into())
        } else {
            Error::damaged(error)
        }
    })?;
    if section.limit() > 0 {
        return Err(cut_short());
    }
    Ok(value)
}

fn skip(reader: &mut impl Read, length: u64) -> Result<()> {
    let skipped = io::copy(&mut reader.take(length), &mut io::sink()).map_err(read_error)?;
    if skipped < length {
        return Err(cut_short());
    }
    Ok(())
}

/// Reads to the end of a gzip stream, which checks its checksum.
pub fn expect_end(reader: &mut impl Read) -> Result<()> {
    let extra = io::copy(&mut reader.take(1), &mut io::sink()).map_err(read_error)?;
    if extra > 0 {
        return Err(Error::damaged("it goes on past its end"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seven bytes of JSON.
    const LIST: &str = "[1,2,3]";

    fn section(length: u64, json: &str) -> Input {
        Input::bytes("test", [&length.to_le_bytes(), json.as_bytes()].concat())
    }

    fn read_within(mut input: Input, limit: u64) -> Result<Vec<u8>> {
        read_json_within(&mut input, &Budget::new(limit))
    }

    #[track_caller]
    fn assert_damaged<T: std::fmt::Debug>(outcome: Result<T>) {
        let error = outcome.unwrap_err();
        assert!(matches!(error.cause(), Cause::Damaged { .. }), "{error:?}");
    }

    #[test]
    fn a_section_longer_than_its_format_allows_is_damaged() {
        assert_eq!(read_json(&mut section(7, LIST), 7), Ok([1, 2, 3]));
        assert_damaged(read_json::<Vec<u8>>(&mut section(7, LIST), 6));
    }

    #[test]
    fn a_section_longer_than_the_budget_allows_is_not_damaged() {
        assert_eq!(read_within(section(7, LIST), 7), Ok(vec![1, 2, 3]));
        let error = read_within(section(7, LIST), 6).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::OverBudget { needed: 7, .. }),
            "{error:?}"
        );
    }

    #[test]
    fn a_length_with_too_few_bytes_behind_it_is_damaged_under_any_budget() {
        assert_damaged(read_within(section(8, LIST), 100));
        assert_damaged(read_within(section(1 << 60, LIST), 100));
    }

    #[test]
    fn json_that_is_malformed_or_of_the_wrong_shape_is_damaged() {
        assert_damaged(read_within(section(7, "[1,2,3?"), 100));
        assert_damaged(read_within(section(4, "true"), 100));
    }

    #[test]
    fn bytes_past_the_end_are_damage() {
        assert_damaged(expect_end(&mut Input::bytes("test", "x")));
    }

    #[test]
    fn only_a_whole_stamp_can_tell_of_a_newer_version() {
        let mut stamp = Vec::new();
        write_stamp(b"MAGIC", 3, &mut stamp).unwrap();
        let error = read_stamp(b"MAGIC", 2, &mut Input::bytes("test", stamp.clone())).unwrap_err();
        assert!(
            matches!(error.cause(), Cause::NewerVersion { found: 3, .. }),
            "{error:?}"
        );
        stamp[5] = 4;
        assert_damaged(read_stamp(b"MAGIC", 2, &mut Input::bytes("test", stamp)));
    }
}
