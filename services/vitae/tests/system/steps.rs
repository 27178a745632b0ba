//! Every step of every TCC flow and of the refund saga: failed, done with its reply lost, and repeated.
//! The provider's step is in `provider_refunds`.

use futures_util::{StreamExt, stream};
use serde_json::json;

use crate::{
    harness::{Stack, Tripwire, User, eventually, fresh_key},
    purchase::Fault,
    refunds::export_one,
    resumes::create,
};

/// The step's transaction rolls back, more often than one request tries.
const FAILS: &str = "IF hit <= 4 THEN RAISE 'tripped'; END IF";
/// The step commits after its caller has given up on it, so the caller also repeats it.
const REPLY_IS_LOST: &str = "IF hit = 1 THEN PERFORM pg_sleep(3.5); END IF";
const FAILS_ONCE: &str = "IF hit = 1 THEN RAISE 'tripped'; END IF";

#[derive(Clone, Copy, Debug)]
enum Flow {
    PayFromWallet,
    LoseToCancel,
    Refund { sku: &'static str, method: &'static str },
    RefusedRefund { sku: &'static str },
    Export,
    FailedExport,
}

/// The ledger entry that marks each step at its participant.
const PARTICIPANT_STEPS: [(Flow, &str, &str); 11] = [
    (Flow::PayFromWallet, "wallet.wallet_entries", "hold"),
    (Flow::PayFromWallet, "wallet.wallet_entries", "purchase"),
    (Flow::LoseToCancel, "wallet.wallet_entries", "hold_released"),
    (
        Flow::Refund { sku: "exports-10", method: "wallet" },
        "entitlement.entitlement_ledger",
        "revoke",
    ),
    (Flow::Refund { sku: "exports-10", method: "wallet" }, "wallet.wallet_entries", "refund"),
    (
        Flow::Refund { sku: "top-up-50", method: "wechat" },
        "wallet.wallet_entries",
        "top_up_revoked",
    ),
    (Flow::RefusedRefund { sku: "exports-10" }, "entitlement.entitlement_ledger", "restore"),
    (Flow::RefusedRefund { sku: "top-up-50" }, "wallet.wallet_entries", "top_up_restored"),
    (Flow::Export, "entitlement.entitlement_ledger", "reserve"),
    (Flow::Export, "entitlement.entitlement_ledger", "use"),
    (Flow::FailedExport, "entitlement.entitlement_ledger", "release"),
];

/// What the coordinator stores after each step. If that write fails, it repeats a step that was done.
const COORDINATOR_STEPS: [(Flow, &str, &str); 7] = [
    (Flow::PayFromWallet, "order.wallet_payments", "NEW.state = 'confirming'"),
    (Flow::PayFromWallet, "order.wallet_payments", "NEW.state = 'confirmed'"),
    (Flow::LoseToCancel, "order.wallet_payments", "NEW.state = 'cancelled'"),
    (
        Flow::Refund { sku: "exports-10", method: "wechat" },
        "order.refund_sagas",
        "NEW.step = 'refunding'",
    ),
    (
        Flow::Refund { sku: "exports-10", method: "wallet" },
        "order.refund_sagas",
        "NEW.step = 'refunded'",
    ),
    (Flow::RefusedRefund { sku: "exports-10" }, "order.refund_sagas", "NEW.step = 'restoring'"),
    (Flow::RefusedRefund { sku: "exports-10" }, "order.refund_sagas", "NEW.step = 'undone'"),
];

impl Flow {
    fn sku(self) -> &'static str {
        if let Self::Refund { sku, .. } | Self::RefusedRefund { sku } = self {
            sku
        } else {
            "exports-10"
        }
    }

    /// Runs to the flow's one right end, retrying as a client would. The wallet starts with ¥50.
    async fn run(self, stack: &Stack, user: &User, order_no: &str) {
        let pay = async |method| match method {
            "wallet" => {
                let answered =
                    async || (user.pay_from_wallet(order_no).await.status < 500).then_some(());
                eventually("payment", answered).await;
            }
            _ => drop(user.pay(&user.open_payment(order_no).await).await),
        };
        let (exports_bought, fen_bought) =
            if self.sku() == "top-up-50" { (5, 10_000) } else { (15, 5000) };
        let (status, exports, balance) = match self {
            Self::PayFromWallet => {
                pay("wallet").await;
                ("paid", 15, 4010)
            }
            Self::LoseToCancel => {
                let deciding = format!("NEW.order_no = '{order_no}' AND NEW.state = 'confirming'");
                stack.tripwire("order.wallet_payments", &deciding, Tripwire::FAIL).await;
                assert!(user.pay_from_wallet(order_no).await.status >= 500);
                user.cancel(order_no).await.expect(200);
                ("closed", 5, 5000)
            }
            Self::Refund { method, .. } => {
                pay(method).await;
                user.wait_for_exports(exports_bought).await;
                user.wait_for_balance(if method == "wallet" { 4010 } else { fen_bought }).await;
                user.refund(order_no).await.expect(202);
                ("refunded", 5, 5000)
            }
            Self::RefusedRefund { .. } => {
                pay("wechat").await;
                user.wait_for_exports(exports_bought).await;
                user.wait_for_balance(fen_bought).await;
                Fault::set(&stack.site(), order_no, "refund", "refuse", 1).await;
                user.refund(order_no).await.expect(202);
                ("paid", exports_bought, fen_bought)
            }
            Self::Export => {
                let exports = format!(
                    "{}/exports",
                    create(user, json!({"document": {"basics": {"name": "Ada"}}})).await
                );
                let export = || user.post(&exports).key(fresh_key()).json(json!({"format": "pdf"}));
                eventually("the file", async || (export().await.status == 200).then_some(())).await;
                ("pending", 4, 5000)
            }
            Self::FailedExport => {
                let confirming = format!("NEW.user_id = {} AND NEW.kind = 'use'", user.id);
                stack.tripwire("entitlement.entitlement_ledger", &confirming, Tripwire::FAIL).await;
                export_one(user).await.expect(503);
                ("pending", 5, 5000)
            }
        };
        user.wait_for_status(order_no, status).await;
        user.wait_for_exports(exports).await;
        user.wait_for_balance(balance).await;
    }
}

async fn survives(stack: &Stack, flow: Flow, place: &str, condition: String, fault: &str) {
    let user = stack.register().await;
    user.top_up().await;
    let order_no = user.order(flow.sku()).await;
    let whose = if place.starts_with("order.") {
        format!("NEW.order_no = '{order_no}'")
    } else {
        format!("NEW.user_id = {}", user.id)
    };
    let tripwire = stack.tripwire(place, &format!("{whose} AND {condition}"), fault).await;
    println!("user {}: {flow:?}, at {condition}: {fault}", user.id);
    flow.run(stack, &user, &order_no).await;
    tripwire.tripped().await;
}

#[tokio::test]
async fn each_flow_ends_right_whatever_becomes_of_any_one_step() {
    let setup =
        Stack::private().env("VITAE_CALL_TIMEOUT", "3s").env("VITAE_DATABASE_CONNECTIONS", "16");
    let stack = setup
        .env("VITAE_RESERVATION_LIFETIME", "30s")
        .env("VITAE_AUDIT_REPAIRS", "false")
        .start()
        .await;
    let mut cases = Vec::new();
    for (flow, place, kind) in PARTICIPANT_STEPS {
        cases.extend(
            [FAILS, REPLY_IS_LOST]
                .map(|fault| survives(&stack, flow, place, format!("NEW.kind = '{kind}'"), fault)),
        );
    }
    cases.extend(
        COORDINATOR_STEPS
            .map(|(flow, place, step)| survives(&stack, flow, place, step.into(), FAILS_ONCE)),
    );
    stream::iter(cases).buffer_unordered(10).collect::<()>().await;
    stack.assert_clean_audit(&[]).await;
}
