"""A campaign's secret seed. Its hash is published first, so that it cannot be changed to suit the dice."""

import hashlib
import hmac
import secrets


def new_secret() -> str:
    return secrets.token_hex(32)


def fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def seed_for(secret: str, *purpose: object) -> int:
    """A seed for one purpose. Knowing it tells nothing of the secret, or of another purpose's seed."""
    return int.from_bytes(hmac.digest(secret.encode(), " ".join(map(str, purpose)).encode(), "sha256")[:16])
