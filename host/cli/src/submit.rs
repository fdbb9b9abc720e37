//! `broodmate submit`.

use std::io::Write;

use broodmate_base::{Error, Result};
use broodmate_model::Individual;
use broodmate_serve::Submission;
use clap::Args;
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::serve::{DEFAULT_PORT, Token};

const TIMEOUT_SECONDS: u64 = 60;

/// Send a genome to the league of a `broodmate serve`
#[derive(Args)]
pub(crate) struct Arguments {
    /// A genome file, a run folder, or champion
    player: String,
    /// Its name in the league
    #[arg(long)]
    name: String,
    /// The link that `serve` printed
    #[arg(long, value_name = "URL", default_value_t = format!("http://127.0.0.1:{DEFAULT_PORT}"))]
    to: String,
    #[command(flatten)]
    token: Token,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let genome = Individual::load(&self.player, catalogue)?.text().to_string();
        let (link, token) = match self.to.split_once("#token=") {
            Some((link, token)) => (link, Some(token.to_owned())),
            None => (&*self.to, self.token.read()?),
        };
        let address = link.strip_prefix("http://").unwrap_or(link);
        if address.contains("://") {
            let error = Error::new("only http:// is supported").at("--to").usage();
            return Err(
                error.help("give the link that `serve` printed, or submit from the league's page")
            );
        }
        let server = format!("http://{}", address.split('/').next().unwrap_or_default());
        let request = minreq::post(format!("{server}/api/league/players"))
            .with_header("Content-Type", "application/json")
            .with_headers(token.map(|token| ("Authorization", format!("Bearer {token}"))))
            .with_body(json!(Submission { name: self.name.clone(), genome }).to_string())
            .with_follow_redirects(false)
            .with_timeout(TIMEOUT_SECONDS);
        let response = request.send().map_err(|error| {
            Error::new(error).at(&server).help("check that `serve --league DIR` is running there")
        })?;
        if response.status_code != 200 {
            let message = String::from_utf8_lossy(response.as_bytes());
            let message = message.replace(|letter: char| letter.is_control() && letter != '\n', "");
            return Err(Error::new(format!("{message:.1000}")).at(server));
        }
        Ok(writeln!(out, "{} has joined the league at {server}/league", self.name)?)
    }
}
