//! Turns a chosen file into text, by the rules of the command line.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use broodmate_base::{Error, Lines};
use serde::Deserialize;

use crate::http::{HttpResult, MAX_BODY_MEBIBYTES, Response};

#[derive(Deserialize)]
pub(crate) struct Upload {
    name: String,
    base64: String,
}

/// The text may be no longer than the page can send back.
pub(crate) fn text(Upload { name, base64 }: Upload) -> HttpResult {
    let bytes = BASE64_STANDARD.decode(base64).map_err(Error::new)?;
    let (mut lines, mut text) = (Lines::from_bytes(&name, bytes)?, String::new());
    while lines.advance()? {
        text.extend([lines.line(), "\n"]);
        if text.len() > MAX_BODY_MEBIBYTES << 20 {
            let error = Error::new(format!("this unpacks to more than {MAX_BODY_MEBIBYTES} MiB"));
            return Err(error.at(name).help("choose a smaller file").into());
        }
    }
    Ok(Response::json(&text))
}
