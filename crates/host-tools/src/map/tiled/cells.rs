//! Checking that the data of a layer has one tile id for each of its cells.

use std::io::{self, Read};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use crate::{
    map::MapError,
    text::{grouped, quoted},
};

const BYTES_OF_AN_ID: u64 = 4;

/// Numbers with commas between them.
pub(super) fn check_csv(text: &str, sides: [u64; 2]) -> Result<(), MapError> {
    let mut count = 0;
    for id in text.split(',').map(str::trim) {
        if id.parse::<u32>().is_err() {
            return Err(at(count, sides, format!("expected a tile id, not {}", quoted(id))));
        }
        count += 1;
    }
    check_count(count, sides)
}

/// What is compressed is inflated into nothing, and no further than the layer can go.
pub(super) fn check_base64(text: &str, compression: &str, sides: [u64; 2]) -> Result<(), MapError> {
    let bytes = BASE64_STANDARD
        .decode(text)
        .map_err(|error| MapError::new(format_args!("its data is not base64: {error}")))?;
    let damaged = |error| MapError::new(format_args!("its {compression} data is damaged: {error}"));
    let inflated: Box<dyn Read> = match compression {
        "" => Box::new(&bytes[..]),
        "gzip" => Box::new(GzDecoder::new(&bytes[..])),
        "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
        "zstd" => Box::new(zstd::Decoder::with_buffer(&bytes[..]).map_err(damaged)?),
        other => {
            let other = quoted(other);
            return Err(MapError::new(format_args!(
                "expected the compression `gzip`, `zlib` or `zstd`, not {other}"
            )));
        }
    };
    let most = (sides[0] * sides[1] + 1) * BYTES_OF_AN_ID;
    let len = io::copy(&mut inflated.take(most), &mut io::sink()).map_err(damaged)?;
    check_count(len / BYTES_OF_AN_ID, sides)
}

fn check_count(count: u64, sides @ [columns, rows]: [u64; 2]) -> Result<(), MapError> {
    let expected = format!("{} for {columns} by {rows}", grouped(columns * rows));
    if count < columns * rows {
        Err(at(count, sides, format!("the tiles end here; expected {expected}")))
    } else if count > columns * rows {
        Err(MapError::new(format_args!("its data has too many tiles; expected {expected}")))
    } else {
        Ok(())
    }
}

fn at(cell: u64, [columns, _]: [u64; 2], problem: String) -> MapError {
    MapError::at((cell / columns) as usize, (cell % columns) as usize, problem)
}
