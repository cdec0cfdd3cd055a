"""The signer to beat: textbook Ed25519 on big integers, with SHA-512 in plain Python.

It runs on MicroPython, whose hashlib has no SHA-512. It is not constant-time.
"""

import struct

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D2 = -2 * 121665 * pow(121666, P - 2, P) % P
BASE_X = 15112221349535400772501151409588531511454012693041857206046113283949847762202
BASE_Y = 4 * pow(5, P - 2, P) % P
BASE = (BASE_X, BASE_Y, 1, BASE_X * BASE_Y % P)
MASK = 2**64 - 1


def _root_fraction(number: int, degree: int) -> int:
    root = 0
    for bit in range(69, -1, -1):
        if (root | 1 << bit) ** degree <= number << 64 * degree:
            root |= 1 << bit
    return root & MASK


_PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]
START = [_root_fraction(prime, 2) for prime in _PRIMES[:8]]
ROUNDS = [_root_fraction(prime, 3) for prime in _PRIMES]


def sha512(data: bytes) -> bytes:
    data += b"\x80" + bytes((-len(data) - 17) % 128) + (8 * len(data)).to_bytes(16, "big")
    state = START
    for offset in range(0, len(data), 128):
        w = list(struct.unpack_from(">16Q", data, offset))
        for t in range(16, 80):
            x, y = w[t - 15], w[t - 2]
            sigma0 = (x >> 1 | x << 63) ^ (x >> 8 | x << 56) ^ x >> 7
            sigma1 = (y >> 19 | y << 45) ^ (y >> 61 | y << 3) ^ y >> 6
            w.append((w[t - 16] + sigma0 + w[t - 7] + sigma1) & MASK)
        a, b, c, d, e, f, g, h = state
        for t in range(80):
            sum0 = (a >> 28 | a << 36) ^ (a >> 34 | a << 30) ^ (a >> 39 | a << 25)
            sum1 = (e >> 14 | e << 50) ^ (e >> 18 | e << 46) ^ (e >> 41 | e << 23)
            t1 = h + sum1 + (g ^ e & (f ^ g)) + ROUNDS[t] + w[t]
            t2 = sum0 + (a & (b | c) | b & c)
            a, b, c, d, e, f, g, h = (t1 + t2) & MASK, a, b, c, (d + t1) & MASK, e, f, g
        state = [(state[i] + word) & MASK for i, word in enumerate((a, b, c, d, e, f, g, h))]
    return b"".join(word.to_bytes(8, "big") for word in state)


def _add(p: tuple[int, ...], q: tuple[int, ...]) -> tuple[int, ...]:
    a = (p[1] - p[0]) * (q[1] - q[0]) % P
    b = (p[1] + p[0]) * (q[1] + q[0]) % P
    c = p[3] * q[3] * D2 % P
    d = 2 * p[2] * q[2] % P
    e, f, g, h = b - a, d - c, d + c, b + a
    return e * f % P, g * h % P, f * g % P, e * h % P


def _double(p: tuple[int, ...]) -> tuple[int, ...]:
    x, y, z, _ = p
    a, b, c = x * x % P, y * y % P, 2 * z * z % P
    h, g = a + b, a - b
    e, f = (h - (x + y) * (x + y)) % P, c + g
    return e * f % P, g * h % P, f * g % P, e * h % P


def _base_times(scalar: int) -> bytes:
    point = (0, 1, 1, 0)
    for bit in bin(scalar)[2:]:
        point = _double(point)
        if bit == "1":
            point = _add(point, BASE)
    inverse = pow(point[2], P - 2, P)
    x, y = point[0] * inverse % P, point[1] * inverse % P
    return (y | (x & 1) << 255).to_bytes(32, "little")


def sign(seed: bytes, public_key: bytes, message: bytes) -> bytes:
    key = sha512(seed)
    secret = int.from_bytes(key[:32], "little") & 2**254 - 8 | 2**254
    nonce = int.from_bytes(sha512(key[32:] + message), "little") % L
    r = _base_times(nonce)
    challenge = int.from_bytes(sha512(r + public_key + message), "little") % L
    return r + ((nonce + challenge * secret) % L).to_bytes(32, "little")
