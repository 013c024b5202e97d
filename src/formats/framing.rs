//! What our own binary formats share: the version stamp, sections of JSON, and how damage is told.

use super::Input;
use crate::life::{Cause, Error, ErrorKind, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{Read, Write};

pub fn damaged(why: impl std::fmt::Display) -> Error {
    Error::damaged(why)
}

/// Writes a stored format's first bytes. The version is there twice, the second time inverted, so
/// that damage is not mistaken for a newer version.
pub fn write_stamp(magic: &[u8], version: u32, out: &mut dyn Write) -> Result<()> {
    Ok(out.write_all(&[magic, &version.to_le_bytes(), &(!version).to_le_bytes()].concat())?)
}

pub fn read_stamp(magic: &[u8], newest: u32, input: &mut Input) -> Result<()> {
    let start = input.split_off(magic.len() as u64).peek(64)?;
    let [version, check] = [take(input)?, take(input)?].map(u32::from_le_bytes);
    match version {
        _ if start != magic || version != !check || version == 0 => {
            Err(damaged("its first bytes are wrong"))
        }
        _ if version > newest => Err(Cause::NewerVersion {
            found: version,
            newest,
        }
        .into()),
        _ => Ok(()),
    }
}

pub fn take<const N: usize>(reader: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map_err(|error| {
        if error.kind() == std::io::ErrorKind::UnexpectedEof {
            damaged("it is cut short")
        } else {
            damaged(error)
        }
    })?;
    Ok(bytes)
}

pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> Result<()> {
    let json = serde_json::to_vec(value).map_err(|error| Error::new(ErrorKind::Io, error))?;
    out.write_all(&(json.len() as u64).to_le_bytes())?;
    Ok(out.write_all(&json)?)
}

pub fn read_json<T: DeserializeOwned>(reader: &mut impl Read, longest: u64) -> Result<T> {
    let length = u64::from_le_bytes(take(reader)?).min(longest);
    serde_json::from_reader(reader.take(length)).map_err(damaged)
}

/// Reads to the end of a gzip stream, which checks its checksum.
pub fn expect_end(reader: &mut impl Read) -> Result<()> {
    if reader.read(&mut [0]).map_err(damaged)? == 0 {
        Ok(())
    } else {
        Err(damaged("it goes on past its end"))
    }
}
