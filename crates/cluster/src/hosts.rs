//! The hosts file: one `HOST:PORT` on each line, in the order of `--host-index`.

use std::path::Path;

use bogorvm_base::Error;

use super::MAX_WORKERS;

pub fn read_hosts(file: &Path) -> Result<Vec<String>, Error> {
    let bytes = std::fs::read(file).map_err(|error| error.to_string());
    bytes
        .and_then(|bytes| parse(&encoding_rs::UTF_8.decode(&bytes).0))
        .map_err(|cause| Error::File { file: file.to_owned(), cause })
}

fn parse(text: &str) -> Result<Vec<String>, String> {
    let mut hosts: Vec<String> = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let host = line.split('#').next().unwrap_or_default().trim().to_lowercase();
        let is_address = host.rsplit_once(':').is_some_and(|(name, port)| {
            !name.is_empty() && !name.contains(char::is_whitespace) && matches!(port.parse::<u16>(), Ok(1..))
        });
        match () {
            _ if host.is_empty() => {}
            _ if !is_address => return Err(format!("line {number} is not HOST:PORT")),
            _ if hosts.contains(&host) => return Err(format!("line {number} repeats {host}")),
            _ if hosts.len() == MAX_WORKERS => return Err(format!("it lists more than {MAX_WORKERS} hosts")),
            _ => hosts.push(host),
        }
    }
    if hosts.is_empty() { Err("it lists no host".to_owned()) } else { Ok(hosts) }
}
