//! Every route of the OpenAPI document, called by those who may not. No route is named here.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Map, Value, json};

use crate::harness::{Answer, Client, Stack, User, fresh_key};
use crate::resumes::create;

const API: &str = "/api/v1";

struct Route<'a> {
    document: &'a Value,
    path: &'a str,
    method: Method,
    operation: &'a Value,
}

fn routes(document: &Value) -> Vec<Route<'_>> {
    let paths = document["paths"].as_object().unwrap().iter();
    let all = paths.flat_map(|(path, item)| {
        item.as_object().unwrap().iter().map(|(method, operation)| Route {
            document,
            path,
            method: method.to_uppercase().parse().unwrap(),
            operation,
        })
    });
    all.collect()
}

impl Route<'_> {
    fn roles(&self) -> Option<&Vec<Value>> {
        self.operation["security"][0]["bearer"].as_array()
    }

    fn under_api(&self) -> &str {
        self.path.strip_prefix(API).unwrap()
    }

    /// A request that is well formed, so that only who is asking can be at fault.
    async fn call(&self, client: &Client, path: &str) -> Answer {
        let request =
            client.request(self.method.clone(), path).key(fresh_key()).header("if-match", "1");
        request
            .json(
                self.example(
                    &self.operation["requestBody"]["content"]["application/json"]["schema"],
                ),
            )
            .await
    }

    fn example(&self, schema: &Value) -> Value {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.example(self.document.pointer(&reference[1..]).unwrap());
        }
        match schema["type"].as_str() {
            _ if schema["enum"].is_array() => schema["enum"][0].clone(),
            Some("string") => "text".into(),
            Some("integer" | "number") => 1.into(),
            Some("boolean") => false.into(),
            Some("array") => json!([]),
            _ => {
                let required = schema["required"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(|name| name.as_str().unwrap());
                required
                    .map(|name| (name.to_owned(), self.example(&schema["properties"][name])))
                    .collect::<Map<_, _>>()
                    .into()
            }
        }
    }

    /// Fills each parameter from the first item that the owner gets from the list above it.
    async fn path_of(&self, owner: &User) -> String {
        let mut path = String::new();
        for segment in self.under_api().split('/').skip(1) {
            let value = match segment.strip_prefix('{') {
                Some(name) => {
                    let first = owner.get(&path).await.expect(200).json["items"][0].take();
                    let id = first.get(name.trim_end_matches('}')).or(first.get("id"));
                    id.unwrap_or_else(|| panic!("`furnished` must put something in {path}"))
                        .as_str()
                        .unwrap()
                        .to_owned()
                }
                None => segment.to_owned(),
            };
            path = format!("{path}/{value}");
        }
        path
    }
}

/// An account with one of everything.
async fn furnished(stack: &Stack) -> User {
    let user = stack.register().await;
    user.buy("exports-10").await;
    user.wait_for_exports(15).await;
    user.api_key().await;
    let main = create(&user, json!({})).await;
    let copy = user
        .post(&format!("{main}/copies"))
        .key(fresh_key())
        .json(json!({"title": "Copy"}))
        .await
        .text("id");
    user.post(&format!("/resumes/{copy}/versions")).json(json!({"name": "Sent"})).await.expect(201);
    user.post(&format!("/resumes/{copy}/shares")).json(json!({})).await.expect(201);
    user
}

#[tokio::test]
async fn a_guarded_route_answers_401_to_no_token_and_to_a_bad_one_before_any_other_check() {
    let stack = Stack::shared().await;
    let (user, document) = (stack.register().await, stack.site().get("/openapi.json").await.json);
    let token = async || user.login(&user.phone, &user.password).await.text("access_token");
    let (ended, other) = (token().await, stack.operator().await);
    let operators = other.login(&other.phone, &other.password).await.text("access_token");
    let spliced =
        format!("{}.{}", operators.rsplit_once('.').unwrap().0, ended.rsplit_once('.').unwrap().1);
    user.delete("/me/sign-ins").await.expect(204);

    let (site, mut open) = (stack.site(), BTreeSet::new());
    let clients = [
        site.clone(),
        site.with_token("a.b.c"),
        site.with_token("vitae_guess"),
        site.with_token(&spliced),
        site.with_token(&ended),
    ];
    for route in routes(&document) {
        for client in &clients {
            let request =
                client.request(route.method.clone(), route.path).header("x-vitae-user", &user.id);
            let answer = request.body("{not json").await;
            assert!(answer.status < 500, "{} {answer:?}", route.path);
            if route.roles().is_some() {
                answer.problem(401, "unauthenticated");
            } else {
                open.extend(route.path.strip_prefix(API).and_then(|path| path.split('/').nth(1)));
            }
        }
    }
    // A route that forgets its guard shows up here.
    assert_eq!(
        Vec::from_iter(open),
        ["auth", "erasures", "payment-callbacks", "products", "shared", "site", "templates"]
    );
}

#[tokio::test]
async fn every_admin_route_is_for_operators_in_person() {
    let stack = Stack::shared().await;
    let (user, document) = (stack.register().await, stack.site().get("/openapi.json").await.json);
    let (operators_script, _) = stack.operator().await.api_key().await;
    let mut routes = routes(&document);
    routes.retain(|route| {
        route.path.contains("/admin/") || route.roles().is_some_and(|roles| !roles.is_empty())
    });
    assert!(routes.len() >= 26);
    for route in routes {
        for client in [&*user, &operators_script] {
            let request = client
                .request(route.method.clone(), route.under_api())
                .header("x-vitae-operator", &user.id);
            request.await.problem(403, "operators-only");
        }
    }
}

#[tokio::test]
async fn no_route_shows_or_changes_what_is_another_users() {
    let stack = Stack::shared().await;
    let (owner, stranger) = (furnished(stack).await, furnished(stack).await);
    let document = stack.site().get("/openapi.json").await.json;
    let (mut calls, mut owners_ids) = (Vec::new(), BTreeSet::from([owner.id.clone()]));
    for route in
        routes(&document).into_iter().filter(|route| route.roles().is_some_and(Vec::is_empty))
    {
        let path = route.path_of(&owner).await;
        owners_ids
            .extend(path.split('/').filter(|part| !route.path.contains(part)).map(str::to_owned));
        calls.push((route, path));
    }
    let owners_view = async || {
        let mut seen = Vec::new();
        for (route, path) in calls.iter().filter(|(route, _)| route.method == Method::GET) {
            seen.push(route.call(&owner, path).await.expect(200).json);
        }
        seen
    };
    let before = owners_view().await;

    assert!(calls.len() >= 45 && owners_ids.len() >= 7);
    for (route, path) in &calls {
        // Anew each time, as one of the routes signs out.
        let answer = route.call(&*stranger.sign_in().await, path).await;
        let text = String::from_utf8_lossy(&answer.bytes);
        assert!(
            answer.status < 500 && !owners_ids.iter().any(|id| text.contains(id)),
            "{path}: {answer:?}"
        );
        if route.path.contains('{') {
            assert_eq!(answer.status, 404, "{} {path}: {answer:?}", route.method);
        }
    }
    assert_eq!(owners_view().await, before);
}
