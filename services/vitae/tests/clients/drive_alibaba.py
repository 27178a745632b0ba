"""Drives the sandbox's Alibaba Cloud SMS with Alibaba's own SDK. The argument is the sandbox's key folder."""

import json
import sys
from pathlib import Path
from unittest import TestCase

import requests
from alibabacloud_dysmsapi20170525.client import Client
from alibabacloud_dysmsapi20170525.models import GetSmsSignRequest, SendSmsRequest
from alibabacloud_tea_openapi.exceptions import ClientException
from alibabacloud_tea_openapi.models import Config

account = json.loads(Path(sys.argv[1], "alibaba.json").read_text())
base_url = account["base_url"]
assert base_url.startswith("http://127.0.0.1:"), base_url


def connect(secret):
    endpoint = base_url.removeprefix("http://")
    return Client(
        Config(access_key_id=account["access_key_id"], access_key_secret=secret, endpoint=endpoint, protocol="http")
    )


def send(client, **changes):
    fields = {
        "phone_numbers": "13700019999",
        "sign_name": account["sign_name"],
        "template_code": account["code_template"],
        # Characters that differ between the usual ways to escape a query.
        "template_param": json.dumps({"code": "204060 *~+/验"}),
    }
    return client.send_sms(SendSmsRequest(**fields | changes)).body


client = connect(account["access_key_secret"])
sent = send(client)
assert sent.code == "OK" and sent.biz_id and sent.request_id, sent
assert send(client, phone_numbers="12345").code == "isv.MOBILE_NUMBER_ILLEGAL"
assert send(client, template_code="SMS_1").code == "isv.SMS_TEMPLATE_ILLEGAL"
assert send(client, template_param="{}").code == "isv.TEMPLATE_MISSING_PARAMETERS"
with TestCase().assertRaises(ClientException) as refusal:
    send(connect("a guess"))
assert refusal.exception.code == "SignatureDoesNotMatch"
assert client.get_sms_sign(GetSmsSignRequest(sign_name=account["sign_name"])).body.sign_status == 1

[message] = requests.get(f"{base_url}/sandbox/sms", {"phone": "+8613700019999"}).json()["items"]
assert message["code"] == "204060" and "*~+/验" in message["body"], message
