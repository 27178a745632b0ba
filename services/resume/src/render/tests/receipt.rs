use serde_json::json;

use super::*;

fn receipt(language: &str, refunded: bool) -> Pdf {
    let call = json!({
        "language": language, "refunded": refunded, "seller": "Quill & #Ink", "receipt_no": "00001042",
        "order_no": "7300000000000000123007", "kind": "membership", "grants": {"days": 31, "exports": 50},
        "total": {"amount": 2900, "currency": "CNY"}, "method": "wechat", "paid_at": "2026-03-01T07:30:00+08:00",
    });
    Pdf::of_job(&crate::receipt::job(&serde_json::from_value(call).unwrap()))
}

#[test]
fn a_receipt_is_one_page_with_every_fact_and_says_if_it_was_refunded() {
    let facts =
        ["Quill & #Ink", "00001042", "7300000000000000123007", "CNY 29.00", "2026-02-28 23:30 UTC"];
    for (language, words, mark) in [
        ("en", ["WeChat Pay", "days: 31, exports: 50"], "Refunded"),
        ("zh", ["微信支付", "会员 31 天，含 50 次导出"], "已退款"),
    ] {
        for refunded in [false, true] {
            let pdf = receipt(language, refunded);
            facts.iter().chain(&words).for_each(|fact| pdf.assert_has(fact));
            assert_eq!((pdf.pages().len(), pdf.text().contains(mark)), (1, refunded));
        }
    }
}
