"""Ed25519 signing and SHA-512. No branch or index depends on a secret: see docs/signer.md."""

import micropython


@micropython.viper
def wipe(buffer: object, size: int) -> object:
    data = ptr8(buffer)
    for i in range(size):
        data[i] = 0
