//! What each process tells on its private port.

use super::{Client, Stack, eventually};

impl Stack {
    /// That instance's in a cluster, and else the one process's.
    pub async fn metrics(&self, instance: &str) -> String {
        String::from_utf8(self.private_port(instance).get("/metrics").await.expect(200).bytes)
            .unwrap()
    }

    /// Zero if it has not been counted yet.
    pub async fn metric(&self, instance: &str, series: &str) -> f64 {
        let all = self.metrics(instance).await;
        all.lines().find_map(|line| line.strip_prefix(series)?.trim().parse().ok()).unwrap_or(0.0)
    }

    pub async fn wait_until_serving(&self, instance: &str) {
        let is_ready = async || {
            self.private_port(instance)
                .get("/readyz")
                .attempt()
                .await
                .ok()
                .filter(|it| it.status == 200)
        };
        eventually("it to be ready", is_ready).await;
    }

    fn private_port(&self, instance: &str) -> Client {
        let run = self.run_json();
        let of = |name: &str| {
            run["processes"].as_array()?.iter().find(|it| it["name"] == name)?["metrics_address"]
                .as_str()
        };
        Client::new(format!("http://{}", of(instance).or_else(|| of("vitae")).unwrap()))
    }
}
