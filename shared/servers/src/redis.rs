//! A private Redis or Valkey in `DIR/redis`.

use anyhow::Result;
use url::Url;

use crate::{Directory, Probe, Recipe, Server, files, free_port, programs};

const ADVICE: &str = "Install Redis 7 or later, or Valkey (`./dev up` does, as does `apt install \
                      redis-server`), or give the URL of a running server.";

/// Starts the server, and returns it with its URL.
pub async fn start(directory: &Directory) -> Result<(Server, Url)> {
    let program = programs::find(&["redis-server", "valkey-server"], ADVICE)?;
    let folder = directory.folder("redis")?;
    let password = files::stored_secret(&folder.join("password"))?;
    let port = free_port()?;
    // In a file, because every user can read a command line.
    let settings = format!(
        "bind 127.0.0.1\nport {port}\nrequirepass {password}\nappendonly yes\nsave \"\"\n\
                 maxmemory 512mb\nmaxmemory-policy volatile-lru\n"
    );
    files::replace_private(&folder.join("redis.conf"), &settings)?;

    let ping = format!("AUTH {password}\r\nPING\r\n");
    let mut recipe = Recipe::new(directory, "redis", program)?
        .args(["redis.conf"])
        // Redis exits if LANG names a locale that is not installed.
        .env("LC_ALL", "C")
        .ready_when(Probe::loopback(port, ping.as_bytes(), b"+OK\r\n+PONG"));
    recipe.folder = folder;
    let url = format!("redis://default:{password}@127.0.0.1:{port}").parse()?;
    Ok((Server::start(directory, recipe).await?, url))
}
