//! One OpenAPI document for the whole product.

use contracts::Service;
use serde_json::{Value, json};
use utoipa::{OpenApi as _, openapi::OpenApi};

use crate::site;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Vitae",
        description = "Write a resume, buy a membership, export a PDF. Ids are strings, money is in minor units, \
                       and every error is an RFC 9457 problem whose `type` is stable.",
        license(name = "MIT", identifier = "MIT"),
    ),
    paths(site::get_site, site::get_health, site::get_readiness),
    components(schemas(web::ProblemBody))
)]
struct GatewayApi;

pub fn merge(apis: &[(Service, OpenApi)]) -> serde_json::Result<Value> {
    let mut merged = GatewayApi::openapi();
    for (_, api) in apis {
        merged.merge(api.clone());
    }
    let mut document = serde_json::to_value(merged)?;
    document["components"]["securitySchemes"]["bearer"] = json!({"type": "http", "scheme": "bearer", "description": "An access token, or an API key"});
    for (_, _, operation) in operations(&mut document) {
        describe_problems(operation);
    }
    Ok(document)
}

/// Each operation, with its path and method.
pub fn operations(document: &mut Value) -> impl Iterator<Item = (&str, &str, &mut Value)> {
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    paths.flat_map(|(path, item)| {
        let operations = item
            .as_object_mut()
            .into_iter()
            .flatten()
            .filter(|(_, field)| field.get("responses").is_some());
        operations.map(|(method, operation)| (path.as_str(), method.as_str(), operation))
    })
}

/// Adds the errors that any route can give, and the body that all errors have.
fn describe_problems(operation: &mut Value) {
    if operation.get("security").is_some() {
        operation["responses"]["401"] = json!({"description": "`unauthenticated`"});
    }
    operation["responses"]["default"] = json!({"description": "Such as `malformed-json`, `too-large`, `rate-limited` or `unavailable`"});
    for (status, response) in operation["responses"].as_object_mut().into_iter().flatten() {
        if !status.starts_with(['2', '3']) && response.get("content").is_none() {
            response["content"] = json!({"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}});
        }
    }
}
