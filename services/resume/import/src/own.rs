//! Vitae's own document, bare or as `GET /resumes/{id}` wraps it. The API's rules apply.

use document::{Document, Invalid};
use serde_json::{Map, Value};

use crate::{Imported, Unreadable};

pub fn import(mut root: Map<String, Value>) -> Result<Imported, Unreadable> {
    let mut document = root.remove("document").unwrap_or(Value::Object(root));
    remove_nulls(&mut document);
    let document: Document = serde_path_to_error::deserialize(document)
        .map_err(|error| Invalid::new(&error.path().to_string(), error.inner()))?;
    document.validate()?;
    Ok(Imported { document, warnings: Vec::new(), picture: None })
}

fn remove_nulls(value: &mut Value) {
    match value {
        Value::Array(list) => {
            list.retain(|value| !value.is_null());
            list.iter_mut().for_each(remove_nulls);
        }
        Value::Object(object) => {
            object.retain(|_, value| !value.is_null());
            object.values_mut().for_each(remove_nulls);
        }
        _ => {}
    }
}
