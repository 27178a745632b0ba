use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

/// Formatted text as structure, so nothing that a person types is ever read as markup.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ResumeText)]
pub struct RichText(pub Vec<Span>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ResumeSpan)]
pub struct Span {
    /// A line feed starts a new line.
    pub text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bold: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub italic: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

impl RichText {
    pub fn plain(&self) -> String {
        self.0.iter().map(|span| span.text.as_str()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.0.iter().all(|span| span.text.trim().is_empty())
    }
}

impl From<String> for RichText {
    fn from(text: String) -> Self {
        Self(if text.is_empty() { Vec::new() } else { vec![Span { text, ..Span::default() }] })
    }
}

/// Where a typed address leads, if it is safe to click: `example.com/me` does, `javascript:…` does not.
pub fn link_target(typed: &str) -> Option<String> {
    let typed = typed.trim();
    let has_scheme = |url: &Url| matches!(url.scheme(), "http" | "https" | "mailto" | "tel");
    let is_site = |url: &Url| url.username().is_empty() && url.domain().is_some_and(is_public);
    Url::parse(typed)
        .ok()
        .filter(has_scheme)
        .or_else(|| Url::parse(&format!("https://{typed}")).ok().filter(is_site))
        .map(String::from)
}

fn is_public(domain: &str) -> bool {
    domain.trim_matches('.').contains('.')
}

#[cfg(test)]
mod tests {
    use super::link_target;

    #[test]
    fn only_web_mail_and_phone_addresses_become_links() {
        assert_eq!(link_target(" example.com/me ").unwrap(), "https://example.com/me");
        assert_eq!(link_target("example.com:8443").unwrap(), "https://example.com:8443/");
        assert_eq!(link_target("mailto:a@example.com").unwrap(), "mailto:a@example.com");
        for typed in ["javascript:alert(1)", "file:///etc/hosts", "data:,a@b.c", "on request", ""] {
            assert_eq!(link_target(typed), None, "{typed}");
        }
    }
}
