def frame(payload, first=0x81):
    """A server's WebSocket frame with any first byte, right or wrong."""
    size = len(payload)
    length = bytes([size]) if size < 126 else b"\x7e" + size.to_bytes(2, "big")
    return bytes([first]) + length + payload
