//! People who keep signing up, signing in, writing and paying while a test does something else.

use std::sync::{Arc, Mutex};

use futures_util::future::join_all;
use serde_json::json;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::{Client, Stack, User, at_once, eventually, fresh_key, fresh_phone};

const WORKERS: usize = 3;

/// What one of them has finished: a resume whose title is their id, and ¥50 in the wallet.
pub struct Customer {
    pub user: User,
    resume: String,
}

pub struct Load {
    finished: Arc<Mutex<Vec<Arc<Customer>>>>,
    stopping: CancellationToken,
    workers: Vec<JoinHandle<()>>,
}

impl Load {
    /// Any request that fails is a panic in [`Self::stop`].
    pub async fn start(stack: &Stack) -> Self {
        let mut load = Self {
            finished: Arc::default(),
            stopping: CancellationToken::new(),
            workers: Vec::new(),
        };
        for _ in 0..WORKERS {
            let (site, finished, stopping) =
                (stack.site(), load.finished.clone(), load.stopping.clone());
            let work = async move || {
                while !stopping.is_cancelled() {
                    let customer = Arc::new(Customer::arrive(&site).await);
                    finished.lock().unwrap().push(customer);
                    let all = finished.lock().unwrap().clone();
                    all[all.len() / 3].come_back().await;
                }
            };
            // A thread each, as the harness's futures cannot be sent between threads.
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            load.workers.push(tokio::task::spawn_blocking(move || runtime.block_on(work())));
        }
        load.go_on().await;
        load
    }

    /// Waits for a few more customers, and gives all so far.
    pub async fn go_on(&self) -> Vec<Arc<Customer>> {
        let wanted = self.finished.lock().unwrap().len() + WORKERS;
        eventually("more customers", async || {
            assert!(!self.workers.iter().any(JoinHandle::is_finished), "a request failed");
            Some(self.finished.lock().unwrap().clone()).filter(|all| all.len() >= wanted)
        })
        .await
    }

    pub async fn stop(mut self) -> Vec<Arc<Customer>> {
        self.stopping.cancel();
        join_all(&mut self.workers).await.into_iter().for_each(Result::unwrap);
        self.finished.lock().unwrap().clone()
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.stopping.cancel();
    }
}

impl Customer {
    /// Each tries to register twice at once.
    async fn arrive(site: &Client) -> Self {
        let (phone, password) = (fresh_phone(), fresh_key());
        let form = json!({"phone": phone, "code": site.sms_code(&phone, "register").await, "password": password});
        let mut answers =
            at_once(2, |_| site.post("/api/v1/auth/register").json(form.clone())).await;
        answers.sort_by_key(|answer| answer.status);
        answers.pop().unwrap().problem(409, "phone-taken");
        let user = User::from_grant(site, &answers.remove(0).expect(201), phone, password);
        let resume = user
            .post("/resumes")
            .key(fresh_key())
            .json(json!({"title": user.id}))
            .await
            .expect(201)
            .text("id");
        user.top_up().await;
        Self { user, resume }
    }

    /// Signs in, and finds everything as it was left.
    pub async fn come_back(&self) {
        let device = self.user.sign_in().await;
        let resume = device.get(&format!("/resumes/{}", self.resume)).await.expect(200);
        assert_eq!(resume.json["document"]["title"], self.user.id);
        assert_eq!(device.get("/wallet").await.json["balance"]["amount"], 5000);
    }
}
