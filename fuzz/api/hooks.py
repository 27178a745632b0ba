"""Signs Schemathesis in, and aims half of its requests at things that exist, so that they get past a 404."""

import os
import secrets
import subprocess
import uuid
from functools import cache
from itertools import pairwise
from typing import Any

import requests
import schemathesis

SITE = os.environ["BASE_URL"]
PASSWORD = "a lantern by the quay"
assert SITE.startswith("http://127.0.0.1:"), SITE


@cache
def account() -> tuple[str, dict[str, str]]:
    """An operator with one of everything: their token, and the id that goes after each collection in a path."""
    session = requests.Session()

    def post(path: str, key: str = "", **body: Any) -> Any:
        answer = session.post(SITE + path, json=body, headers={"Idempotency-Key": key or str(uuid.uuid4())})
        answer.raise_for_status()
        return answer.json()

    phone = f"+86137{secrets.randbelow(10**8):08}"
    post("/api/v1/auth/sms-codes", phone=phone, purpose="register")
    code = session.get(f"{SITE}/sandbox/sms", params={"phone": phone}).json()["items"][0]["code"]
    user = post("/api/v1/auth/register", phone=phone, code=code, password=PASSWORD)["user_id"]
    subprocess.run([os.environ["VITAE_BINARY"], "operator", "grant", phone], check=True, capture_output=True)
    token = post("/api/v1/auth/login", phone=phone, password=PASSWORD)["access_token"]
    session.headers["Authorization"] = f"Bearer {token}"

    order = post("/api/v1/orders", post("/api/v1/order-tokens")["token"], sku="pro-year")["order_no"]
    payment = post(f"/api/v1/orders/{order}/payments", method="wechat")["payment_no"]
    post(f"/sandbox/payments/{payment}/pay")
    main = post("/api/v1/resumes", example=True)["id"]
    copy = post(f"/api/v1/resumes/{main}/copies", title="Copy")["id"]
    link = post(f"/api/v1/resumes/{copy}/shares")["token"]
    version = post(f"/api/v1/resumes/{copy}/versions", name="Sent")["id"]
    ids = {"resumes": copy, "versions": version, "shares": link, "shared": link}
    return token, ids | {"orders": order, "payments": payment, "users": user}


@schemathesis.hook
def before_call(_context: Any, case: schemathesis.Case, _kwargs: Any) -> None:
    token, ids = account()
    case.headers["Authorization"] = f"Bearer {token}"
    if secrets.randbelow(2):
        return
    segments = case.path.split("/")
    for collection, segment in pairwise(segments):
        if segment.startswith("{") and collection in ids:
            case.path_parameters[segment.strip("{}")] = ids[collection]
    if "If-Match" in case.headers:
        path = f"{SITE}/api/v1/resumes/{ids['resumes']}"
        case.headers["If-Match"] = requests.get(path, headers={"Authorization": f"Bearer {token}"}).headers["ETag"]
    if "Idempotency-Key" in case.headers:
        case.headers["Idempotency-Key"] = str(uuid.uuid4())
    if case.path.startswith("/api/v1/me") and isinstance(case.body, dict) and "password" in case.body:
        case.body["password"] = PASSWORD


@schemathesis.hook
def after_call(_context: Any, case: schemathesis.Case, response: schemathesis.Response) -> None:
    """Starts afresh once the account has been signed out, or has lost its password or resume."""
    is_done = response.status_code < 300
    is_undoing = case.method.upper() == "DELETE" or case.path.endswith(("/password", "/erasure"))
    if (is_done and is_undoing) or (response.status_code == 401 and "/auth/" not in case.path):
        account.cache_clear()
