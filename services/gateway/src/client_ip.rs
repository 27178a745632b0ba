use std::net::IpAddr;

use axum::http::HeaderMap;
use ipnet::IpNet;

/// Walks back through `X-Forwarded-For` for as long as each hop is a trusted proxy. Anything further
/// left is whatever the client chose to send.
pub fn client_ip(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
    let lines =
        headers.get_all("x-forwarded-for").iter().map(|line| line.to_str().unwrap_or_default());
    let mut hops = lines
        .flat_map(|line| line.split(','))
        .rev()
        .map_while(|hop| hop.trim().parse::<IpAddr>().ok());
    let mut client = peer.to_canonical();
    while trusted.iter().any(|range| range.contains(&client))
        && let Some(hop) = hops.next()
    {
        client = hop.to_canonical();
    }
    client
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_proxy_can_name_the_client() {
        let headers = HeaderMap::from_iter([(
            "x-forwarded-for".parse().unwrap(),
            "192.0.2.1, 192.0.2.2".parse().unwrap(),
        )]);
        let client = |peer: &str| {
            client_ip(peer.parse().unwrap(), &headers, &["10.0.0.0/8".parse().unwrap()]).to_string()
        };
        assert_eq!(client("10.1.1.1"), "192.0.2.2");
        assert_eq!(client("::ffff:10.1.1.1"), "192.0.2.2");
        assert_eq!(client("192.0.2.9"), "192.0.2.9");
    }
}
