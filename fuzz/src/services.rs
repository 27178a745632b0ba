//! Parsers that are private to a service. Each file is compiled here as it is, with just enough
//! around it: the whole service would bring in Kafka and the AWS SDK.

#[path = "../../services/audit/src/bulk"]
pub mod bulk {
    mod cells;
    mod file;

    pub fn fuzz(bytes: &[u8]) {
        let lines = file::read(bytes).unwrap_or_default();
        assert!(lines.len() <= file::MAX_ROWS);
        assert!(lines.is_sorted_by(|a, b| a.number < b.number));
        for line in lines {
            let digits = line.shown.trim_start_matches('*').len();
            assert!(!(5..=15).contains(&digits), "a whole phone may be shown");
        }
    }
}

#[path = "../../services/payment/src/wechat"]
pub mod wechat {
    mod bill;

    use std::task::{Context, Waker};

    use crate::provider::Outcome;

    const BEIJING: chrono::TimeDelta = chrono::TimeDelta::hours(8);

    struct Wechat {
        appid: String,
        file: Vec<u8>,
    }

    impl Wechat {
        async fn get<T: serde::de::DeserializeOwned>(&self, _: &str) -> Outcome<T> {
            Ok(serde_json::from_str(r#"{"hash_value": "", "download_url": "data:,"}"#).unwrap())
        }

        async fn send<M, U, B, T>(&self, _: M, _: U, _: B, _: T) -> Outcome<((), Vec<u8>)> {
            Ok(((), self.file.clone()))
        }
    }

    mod refunds {
        pub fn status(_: &str) -> bool {
            true
        }
    }

    pub fn fuzz(bytes: &[u8]) {
        let wechat = Wechat { appid: "wx1".into(), file: bytes.into() };
        let bill = std::pin::pin!(wechat.bill(Default::default()));
        assert!(bill.poll(&mut Context::from_waker(Waker::noop())).is_ready());
    }
}

#[path = "../../services/payment/src/stripe"]
pub mod stripe {
    mod webhook;

    use crate::provider::Trade;
    use crate::stripe_objects as refunds;
    use crate::stripe_objects as sessions;

    struct Stripe {
        webhook_key: crate::hmac::Key,
    }

    impl Stripe {
        fn trade(&self, _: sessions::Session) -> anyhow::Result<Trade> {
            Ok(Trade::Paid(()))
        }
    }

    /// The first line is the signature's header, in which `NOW` stands for the time.
    pub fn fuzz(request: &str) {
        let Some((header, body)) = request.split_once('\n') else { return };
        let header = header.replace("NOW", &chrono::Utc::now().timestamp().to_string());
        let headers = [("Stripe-Signature", std::ffi::CString::new(&*header).unwrap_or_default())];
        let stripe = Stripe { webhook_key: vec![0x12, 0x34] };
        let is_read = stripe.read_event(&headers.into(), body.as_bytes()).is_ok();
        assert!(!is_read || header.contains("v1=1234"), "an unsigned event was read");
    }
}
