"""Drives the sandbox's WeChat Pay with PyPI's wechatpayv3. The argument is the sandbox's key folder."""

import gzip
import hashlib
import json
import sys
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import requests
from wechatpayv3 import WeChatPay, WeChatPayType

account = json.loads(Path(sys.argv[1], "wechat.json").read_text())
base_url = account["base_url"]
assert base_url.startswith("http://127.0.0.1:"), base_url


class Merchant(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.notification = client.callback(self.headers, body)
        self.send_response(self.server.status)
        self.end_headers()


merchant = HTTPServer(("127.0.0.1", 0), Merchant)
merchant.timeout = 120

# Without a public key, the constructor would fetch certificates from the real host.
client = WeChatPay(
    WeChatPayType.NATIVE,
    mchid=account["mchid"],
    appid=account["appid"],
    private_key=account["merchant_private_key"],
    cert_serial_no=account["merchant_serial"],
    apiv3_key=account["api_v3_key"],
    public_key=account["platform_public_key"],
    public_key_id=account["public_key_id"],
    notify_url=f"http://127.0.0.1:{merchant.server_port}/notify",
    timeout=60,
)
client._core._gate_way = base_url


def expect(status, answer):
    assert answer[0] == status, answer
    return json.loads(answer[1] or "null")


def next_notification(answer_with):
    merchant.status, merchant.notification = answer_with, None
    merchant.handle_request()
    assert merchant.notification, "no notification that the client could verify"
    return merchant.notification


def state(number):
    return expect(200, client.query(out_trade_no=number))["trade_state"]


# A QR payment. Its notification is refused once, and so comes again.
assert expect(200, client.pay("会员, `一个月`", "python-1", {"total": 2900}))["code_url"].startswith("weixin://")
assert expect(403, client.pay("会员, `一个月`", "python-1", {"total": 1}))["code"] == "OUT_TRADE_NO_USED"
assert state("python-1") == "NOTPAY"
Thread(target=requests.post, args=[f"{base_url}/sandbox/payments/python-1/pay"]).start()
refused, repeated = next_notification(500), next_notification(204)
assert refused == repeated and repeated["event_type"] == "TRANSACTION.SUCCESS"
paid = repeated["resource"]
assert (paid["out_trade_no"], paid["amount"]["total"]) == ("python-1", 2900)
assert expect(200, client.query(transaction_id=paid["transaction_id"])) == paid
assert expect(400, client.close("python-1"))["code"] == "ORDER_PAID"

# A partial refund: its number pays out once, and the rest cannot be exceeded.
part = {"refund": 900, "total": 2900, "currency": "CNY"}
refund = expect(200, client.refund("refund-1", part, out_trade_no="python-1"))
assert refund["status"] == "PROCESSING"
assert next_notification(204)["resource"]["refund_status"] == "SUCCESS"
assert expect(200, client.refund("refund-1", part, out_trade_no="python-1"))["refund_id"] == refund["refund_id"]
expect(400, client.refund("refund-2", part | {"refund": 2001}, out_trade_no="python-1"))
assert expect(200, client.query_refund("refund-1"))["status"] == "SUCCESS"
assert state("python-1") == "REFUND"

# An H5 payment, closed unpaid.
scene = {"payer_client_ip": "127.0.0.1", "h5_info": {"type": "Wap"}}
h5 = expect(200, client.pay("<b>Pro</b>", "python-2", {"total": 1}, scene_info=scene, pay_type=WeChatPayType.H5))
page = requests.get(h5["h5_url"], params={"redirect_url": "https://elsewhere.example/"}).text
assert "&lt;b&gt;Pro" in page and "elsewhere" not in page, page
expect(204, client.close("python-2"))
assert state("python-2") == "CLOSED"

# The bill of the day on which it was paid.
link = expect(200, client.trade_bill(datetime.fromisoformat(paid["success_time"]).date().isoformat()))
bill = gzip.decompress(client.download_bill(link["download_url"])[1])
assert hashlib.sha1(bill).hexdigest() == link["hash_value"]
header, first = [line.split(",") for line in bill.decode("utf-8-sig").splitlines()[:2]]
row = dict(zip(header, first, strict=True))
assert (row["商户订单号"], row["订单金额"]) == ("`python-1", "`29.00"), row
