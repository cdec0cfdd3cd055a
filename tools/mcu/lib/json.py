"""Well-formed JSON in and out. Like MicroPython's parser, it does not check the punctuation."""

_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_WORDS = {b"true": True, b"false": False, b"null": None}


def dumps(value: object, separators: tuple[str, str] = (", ", ": ")) -> str:
    comma, colon = separators
    if isinstance(value, dict):
        items = [dumps(str(key)) + colon + dumps(item, separators) for key, item in value.items()]
        return "{" + comma.join(items) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + comma.join([dumps(item, separators) for item in value]) + "]"
    if isinstance(value, str):
        text = value.replace("\\", "\\\\").replace('"', '\\"')
        return '"' + "".join([c if c >= " " else f"\\u{ord(c):04x}" for c in text]) + '"'
    return "null" if value is None else str(value).lower()


def _string(data: bytes, at: int) -> tuple[str, int]:
    text = ""
    while True:
        end = data.index(b'"', at)
        escape = data.find(b"\\", at, end)
        if escape < 0:
            return text + data[at:end].decode(), end + 1
        text += data[at:escape].decode()
        letter, at = chr(data[escape + 1]), escape + 2
        if letter == "u":
            letter, at = chr(int(data[at : at + 4], 16)), at + 4
            text += letter
        else:
            text += _ESCAPES.get(letter, letter)


def loads(text: bytes | str) -> object:
    data = (text.encode() if isinstance(text, str) else bytes(text)) + b" "
    levels = [[]]  # the values so far in each open array or object
    at = 0
    while at < len(data):
        start, first, at = at, chr(data[at]), at + 1
        if first in " \t\r\n,:":
            continue
        if first in "[{":
            levels.append([])
            continue
        if first in "]}" and len(levels) > 1:
            value = levels.pop()
            if first == "}":
                value = dict(zip(value[::2], value[1::2]))  # noqa: B905
        elif first == '"':
            value, at = _string(data, at)
        else:
            while chr(data[at]) not in " \t\r\n,]}":
                at += 1
            word = data[start:at]
            number = int if word.lstrip(b"-").isdigit() else float
            value = _WORDS[word] if word in _WORDS else number(word)
        levels[-1].append(value)
    if len(levels) != 1 or len(levels[0]) != 1:
        raise ValueError("syntax error in JSON")
    return levels[0][0]


def dump(value: object, file: object) -> None:
    file.write(dumps(value))


def load(file: object) -> object:
    return loads(file.read())
