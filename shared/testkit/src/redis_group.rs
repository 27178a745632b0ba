//! Several real Redis servers: a cluster, or a master and a replica under a sentinel.

use std::fs;

use nix::sys::signal::Signal;
use redis::FromRedisValue;
use servers::{Directory, Recipe, Server, free_port, programs};

use crate::{Scratch, eventually, processes};

const SLOTS: [(u16, u16); 3] = [(0, 5460), (5461, 10922), (10923, 16383)];

pub struct RedisGroup {
    /// The ports that a client is given: the nodes', or the sentinel's.
    pub entries: Vec<u16>,
    /// The ports of the servers that hold data, the master's first.
    pub nodes: Vec<u16>,
    servers: Vec<Server>,
    folder: (Directory, Scratch),
}

impl RedisGroup {
    pub const MASTER: &str = "main";
    pub const PASSWORD: &str = "of-the-data";
    pub const SENTINEL_PASSWORD: &str = "of the sentinel";

    pub async fn cluster() -> Self {
        let (mut group, mut first) = (Self::empty().await, None);
        for (from, to) in SLOTS {
            let bus = free_port().expect("a port");
            let port = group
                .add_node(&format!(
                    "cluster-enabled yes\ncluster-port {bus}\ncluster-config-file {bus}.nodes"
                ))
                .await;
            group.ask::<()>(port, &format!("CLUSTER ADDSLOTSRANGE {from} {to}")).await;
            let (other, other_bus) = *first.get_or_insert((port, bus));
            group.ask::<()>(port, &format!("CLUSTER MEET 127.0.0.1 {other} {other_bus}")).await;
        }
        for &port in &group.nodes {
            group.wait_until_it_says(port, "CLUSTER INFO", "cluster_state:ok").await;
        }
        group.entries.clone_from(&group.nodes);
        group
    }

    pub async fn sentinel() -> Self {
        let mut group = Self::empty().await;
        let master = group.add_node("repl-diskless-sync-delay 0").await;
        let replica = group.add_node(&format!("replicaof 127.0.0.1 {master}")).await;
        group.wait_until_it_says(replica, "INFO replication", "master_link_status:up").await;
        let (name, password, own) = (Self::MASTER, Self::PASSWORD, Self::SENTINEL_PASSWORD);
        let settings = format!(
            "requirepass \"{own}\"\nsentinel monitor {name} 127.0.0.1 {master} 1\nsentinel auth-pass {name} {password}\n\
             sentinel down-after-milliseconds {name} 2000\nsentinel failover-timeout {name} 5000"
        );
        let sentinel = group.launch(&settings, &["--sentinel"]).await;
        group.entries.push(sentinel);
        group.wait_until_it_says(sentinel, "INFO sentinel", "slaves=1").await;
        group
    }

    pub fn url(port: u16) -> String {
        format!("redis://default:{}@127.0.0.1:{port}", Self::PASSWORD)
    }

    /// From now on the replica misses what the master is told, as it may at any moment.
    pub async fn stop_replicating(&self) {
        self.ask::<()>(self.nodes[1], "CONFIG SET masterauth wrong").await;
        self.ask::<()>(self.nodes[0], "CLIENT KILL TYPE replica").await;
    }

    /// Kills the master, and waits until the replica has taken over.
    pub async fn fail_over(&mut self) {
        processes::signal(&[self.servers[0].pid()], Signal::SIGKILL);
        self.nodes.remove(0);
        self.wait_until_it_says(
            self.entries[0],
            "INFO sentinel",
            &format!("status=ok,address=127.0.0.1:{}", self.nodes[0]),
        )
        .await;
    }

    /// The keys that each node has.
    pub async fn keys(&self, pattern: &str) -> Vec<Vec<String>> {
        let mut keys = Vec::new();
        for &port in &self.nodes {
            keys.push(self.ask(port, &format!("KEYS {pattern}")).await);
        }
        keys
    }

    async fn empty() -> Self {
        let scratch = Scratch::new();
        Self {
            entries: Vec::new(),
            nodes: Vec::new(),
            servers: Vec::new(),
            folder: (scratch.directory().await, scratch),
        }
    }

    async fn add_node(&mut self, settings: &str) -> u16 {
        let password = Self::PASSWORD;
        let port = self
            .launch(
                &format!("requirepass {password}\nmasterauth {password}\nsave \"\"\n{settings}"),
                &[],
            )
            .await;
        self.nodes.push(port);
        port
    }

    async fn launch(&mut self, settings: &str, flags: &[&str]) -> u16 {
        let (directory, port) = (&self.folder.0, free_port().expect("a port"));
        let file = directory.path().join(format!("{port}.conf"));
        fs::write(&file, format!("bind 127.0.0.1\nport {port}\n{settings}\n"))
            .expect("a settings file");
        let program =
            programs::find(&["redis-server", "valkey-server"], "`./dev test` installs it.")
                .expect("Redis");
        let recipe = Recipe::new(directory, &format!("redis-{port}"), program).expect("a log");
        let recipe = recipe.args([file]).args(flags).env("LC_ALL", "C");
        self.servers.push(Server::launch(directory, recipe).await.expect("Redis starts"));
        port
    }

    async fn ask<T: FromRedisValue>(&self, port: u16, command: &str) -> T {
        let is_sentinel = !self.nodes.contains(&port);
        let url = Self::url(port).replace(
            Self::PASSWORD,
            if is_sentinel { Self::SENTINEL_PASSWORD } else { Self::PASSWORD },
        );
        let client = redis::Client::open(url).expect("a valid URL");
        let words: Vec<_> = command.split(' ').collect();
        eventually(command, async || {
            let mut connection = client.get_multiplexed_async_connection().await.ok()?;
            redis::cmd(words[0]).arg(&words[1..]).query_async(&mut connection).await.ok()
        })
        .await
    }

    async fn wait_until_it_says(&self, port: u16, command: &str, text: &str) {
        eventually(text, async || {
            self.ask::<String>(port, command).await.contains(text).then_some(())
        })
        .await;
    }
}
