"""The digest that names stored content, and tells whether something has changed."""

import hashlib


def digest(*pieces: bytes | str) -> str:
    total = hashlib.sha256()
    for piece in pieces:
        total.update(hashlib.sha256(piece.encode() if isinstance(piece, str) else piece).digest())
    return total.hexdigest()[:32]
