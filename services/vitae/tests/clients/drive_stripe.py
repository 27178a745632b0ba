"""Drives the sandbox's Stripe with Stripe's own library. The argument is the sandbox's key folder."""

import json
import sys
import time
from pathlib import Path
from unittest import TestCase

import requests
import stripe

account = json.loads(Path(sys.argv[1], "stripe.json").read_text())
base_url = account["base_url"]
assert base_url.startswith("http://127.0.0.1:"), base_url
stripe.enable_telemetry = False
raises = TestCase().assertRaises


def connect(key):
    return stripe.StripeClient(key, base_addresses={"api": base_url}).v1


api = connect(account["secret_key"])


def create(reference, **changes):
    price = {"currency": "usd", "unit_amount": 450, "product_data": {"name": "Pro"}}
    parameters = {
        "mode": "payment",
        "client_reference_id": reference,
        "success_url": base_url,
        "line_items": [{"quantity": 2, "price_data": price}],
        "payment_intent_data": {"metadata": {"reference": reference}},
    }
    return api.checkout.sessions.create(parameters | changes, {"idempotency_key": reference})


def control(session, action):
    requests.post(f"{base_url}/sandbox/payments/{session.client_reference_id}/{action}").raise_for_status()
    return api.checkout.sessions.retrieve(session.id)


with raises(stripe.AuthenticationError):
    connect("sk_test_guess").charges.list()

# A request that fails validation leaves its key free; one that ran is replayed.
with raises(stripe.InvalidRequestError):
    create("stripe-1", expires_at=int(time.time()) + 600)
session = create("stripe-1")
assert (session.status, session.amount_total) == ("open", 900)
assert create("stripe-1").id == session.id
with raises(stripe.IdempotencyError):
    create("stripe-1", cancel_url=base_url)

session = control(session, "pay")
assert (session.status, session.payment_status, session.url) == ("complete", "paid", None)
with raises(stripe.InvalidRequestError):
    api.checkout.sessions.expire(session.id)
assert api.checkout.sessions.expire(create("stripe-2").id).status == "expired"

sent = requests.get(f"{base_url}/sandbox/payments/stripe-1").json()["notifications"][0]
event = stripe.Webhook.construct_event(sent["body"], sent["headers"]["Stripe-Signature"], account["webhook_secret"])
assert (event.type, event.data.object.id) == ("checkout.session.completed", session.id)

intent = {"payment_intent": session.payment_intent}
assert api.refunds.create(intent | {"amount": 200}).amount == 200
assert api.refunds.retrieve(api.refunds.create(intent).id).amount == 700
with raises(stripe.InvalidRequestError) as refusal:
    api.refunds.create(intent)
assert refusal.exception.code == "charge_already_refunded"

disputed = control(control(create("stripe-3"), "pay"), "dispute")
assert [dispute.payment_intent for dispute in api.disputes.list()] == [disputed.payment_intent]


def every(resource):
    return resource.list({"limit": 1}).auto_paging_iter()


assert [refund.amount for refund in every(api.refunds)] == [700, 200]
assert [charge.metadata["reference"] for charge in every(api.charges)] == ["stripe-3", "stripe-1"]
assert [session.status for session in every(api.checkout.sessions)] == ["complete", "expired", "complete"]
assert not api.charges.list({"created": {"lt": session.created}}).data
