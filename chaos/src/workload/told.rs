//! What one customer did and was answered: the checker's first witness.

use chrono::{DateTime, Utc};

/// What the first catalogue promises.
#[derive(Clone, Copy)]
pub struct Goods {
    pub sku: &'static str,
    pub fen: i64,
    pub days: i64,
    pub exports: i64,
    pub credit_fen: i64,
}

impl Goods {
    pub const EXPORTS: Self =
        Self { sku: "exports-10", fen: 990, days: 0, exports: 10, credit_fen: 0 };
    pub const MONTH: Self =
        Self { sku: "pro-month", fen: 2900, days: 31, exports: 50, credit_fen: 0 };
    pub const TOP_UP: Self =
        Self { sku: "top-up-50", fen: 5000, days: 0, exports: 0, credit_fen: 5000 };
}

#[derive(Clone, Default)]
pub struct Told {
    pub phone: String,
    pub password: String,
    pub user_id: Option<i64>,
    pub orders: Vec<ToldOrder>,
    /// Its id, and the title of the last save that was acknowledged.
    pub resume: Option<(String, String)>,
    /// Different contents that came back as a paid file.
    pub exports: i64,
    /// A request that was never answered, or an answer that the API does not allow. It ends the visit.
    pub trouble: Option<String>,
}

#[derive(Clone)]
pub struct ToldOrder {
    pub order_no: String,
    pub goods: Goods,
    pub payment_nos: Vec<String>,
    /// The last that was seen.
    pub status: String,
    pub is_refund_accepted: bool,
    pub history: Vec<(DateTime<Utc>, String)>,
}

impl ToldOrder {
    pub fn new(order_no: String, goods: Goods) -> Self {
        let history = vec![(Utc::now(), format!("ordered {}", goods.sku))];
        Self {
            order_no,
            goods,
            payment_nos: Vec::new(),
            status: "pending".into(),
            is_refund_accepted: false,
            history,
        }
    }

    pub fn note(&mut self, what: String) {
        self.history.push((Utc::now(), what));
    }
}
