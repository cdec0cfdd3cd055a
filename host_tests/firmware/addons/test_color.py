import colorsys
import json
import random
import re
import subprocess
from pathlib import Path

import pytest

from rawtoh_board.paths import FIRMWARE
from rawtoh_board.sim.cpython import load_pure

color = load_pure("rawtoh.addons.lights.color")
picture = load_pure("rawtoh.addons.lights.picture")
InvalidParams = load_pure("rawtoh.runtime.errors").InvalidParams
VECTORS = Path(__file__).parents[4] / "shared" / "vectors"

TYPED = {
    "Hot Pink": 0xFF69B4,
    " RED ": 0xFF0000,
    "red \u034f": 0xFF0000,
    "red \U000e0000": 0xFF0000,
    "\u200br\u200ded\ufeff": 0xFF0000,
    "light\xa0sky blue": 0x87CEFA,
    "aliceblue": 0xF0F8FF,
    "yellowgreen": 0x9ACD32,
    "blue": 0x0000FF,
    "Off": 0,
    "light-blue": 0xADD8E6,
    "hot_pink": 0xFF69B4,
    "0xFF0000": 0xFF0000,
    "[255, 0, 255]": 0xFF00FF,
    "(255,0,255)": 0xFF00FF,
    '"red"': 0xFF0000,
    "'#f80'.": 0xFF8800,
    "\u201cHot Pink!\u201d": 0xFF69B4,
    "blue!!": 0x0000FF,
    "rgb(1, 2, 3).": 0x010203,
    "1000K": 0xFF3800,
    "3200K": 0xFFBA76,
    "12,000 k": 0xBFD3FF,
    "Warm White": 0xFFB46B,
    "cool-white!": 0xFFF9FD,
    "ff8800": 0xFF8800,
    "#FF8800 \U000e0000": 0xFF8800,
    "#f80": 0xFF8800,
    "#f808": 0x884900,
    "#ff000080": 0x800000,
    "102030": 0x102030,
    "10 20 30": 0x0A141E,
    "255, 0, 128": 0xFF0080,
    "RGB( 300 , -5 , 1e2 )": 0xFF0064,
    "rgb(100% 0% 50% / 50%)": 0x800040,
    "hsl(0.5turn 100% 50%)": 0x00FFFF,
    "hsl(-120deg, 100%, 50%)": 0x0000FF,
    "hsl(200grad 100 50)": 0x00FFFF,
    "hsl(3.14159rad 100 50)": 0x00FFFF,
}
REFUSED = [
    *("banana", "🎉", "red🎉", "", " ", "\u034f", "null", "x" * 5000, "red" + " " * 5000),
    *("bad", "f80", "#", "#ff", "#ff880", "#ff88000", "#ggg", "#ff8800,", "#f80,#f80", "0xff88"),
    *("rgb(1e999,0,0)", "rgb(nan,0,0)", "rgb(inf,0,0)", "rgb(1_0,0,0)", "rgb(.,0,0)", "1,2"),
    *("rgb(1,2,3", "rgb(1,2,3,4,5)", "rgb((1,2,3))", "cmyk(1,2,3)", "hsl(1%,2,3)", ")", "１,2,3"),
    *(
        "999K",
        "12001K",
        "-3000K",
        "k",
        "nank",
        "0x",
        "[]",
        "[1,2]",
        "!",
        '""',
        "#ff 000",
        "#+f0000",
    ),
    *('red","zone":"onair', "#ff_000", "#ééé", "#ffffé"),
    *("ed", "re", "red#ff0000", "ff0000 rosybrown", "red\0", "ſalmon", "blac\u212a"),
]


def channels(rgb):
    return rgb.to_bytes(3)


def close(rgb, expected):
    return all(
        abs(ours - theirs) <= 1 for ours, theirs in zip(channels(rgb), expected, strict=True)
    )


def on_cpython(texts):
    def attempt(text):
        try:
            return color.parse(text)
        except InvalidParams:
            return None

    return [attempt(text) for text in texts]


ON_MICROPYTHON = """
import json, sys
from rawtoh.addons.lights.color import parse
from rawtoh.addons.lights.picture import InvalidParams, parse_all
def attempt(read, text):
    try:
        return read(text)
    except InvalidParams:
        return None
for line in open(sys.argv[1]):
    text = json.loads(line)
    alone = attempt(parse, text)
    assert alone == attempt(lambda text: parse_all(["#123456", text])[1], text), line
    print(json.dumps(alone))
"""


@pytest.fixture(params=["CPython", "MicroPython"])
def read(request, tmp_path):
    """Gives each text's colour, or None where it is refused."""
    if request.param == "CPython":
        return on_cpython
    program = request.getfixturevalue("micropython")

    def on_micropython(texts):
        (tmp_path / "run.py").write_text(ON_MICROPYTHON)
        lines = "".join(json.dumps(text, ensure_ascii=False) + "\n" for text in texts)
        (tmp_path / "texts").write_text(lines, encoding="utf-8")
        command = [program, tmp_path / "run.py", tmp_path / "texts"]
        done = subprocess.run(
            command, env={"MICROPYPATH": f"{FIRMWARE}:.frozen"}, capture_output=True, text=True
        )
        assert not done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return on_micropython


def test_colours_as_people_type_them(read):
    assert dict(zip(TYPED, read(TYPED), strict=True)) == TYPED


def test_the_search_finds_every_name_in_the_table(read):
    table = dict(
        entry.split("#")
        for entry in b"".join(load_pure("rawtoh.addons.lights.spelling")._NAMES).decode().split()
    )
    assert len(table) == 150 and list(table) == sorted(table)
    assert read(table) == [int(digits, 16) for digits in table.values()]


def test_what_is_not_a_colour_is_refused(read):
    assert dict(zip(REFUSED, read(REFUSED), strict=True)) == dict.fromkeys(REFUSED)


def test_css_parsing_vectors(read):
    files = sorted(VECTORS.glob("color_*.json"))
    if not files:
        pytest.skip(f"css-parsing-tests' colour files are not in {VECTORS}")
    flat = [item for file in files for item in json.loads(file.read_text())]
    for text, expected, ours in zip(flat[::2], flat[1::2], read(flat[::2]), strict=True):
        if expected is None:
            assert ours is None, text
        else:
            *rgb, alpha = [*map(float, re.findall(r"[\d.]+", expected)), 1][:4]
            assert close(ours, [channel * alpha for channel in rgb]), text


def spelling(rng):
    """Some way to write a random colour, and the channels that it means."""
    r, g, b = rgb = list(rng.randbytes(3))
    alpha = rng.randrange(256)
    dimmed = [channel * alpha / 255 for channel in rgb]
    hue, light, saturation = colorsys.rgb_to_hls(r / 255, g / 255, b / 255)
    hue += rng.randrange(-2, 3)
    text, meaning = rng.choice(
        [
            (f"#{r:02x}{g:02x}{b:02x}", rgb),
            (f"{r:02x}{g:02x}{b:02x}", rgb),
            (f"#{r:02x}{g:02x}{b:02x}{alpha:02x}", dimmed),
            (f"#{r >> 4:x}{g >> 4:x}{b >> 4:x}", [(channel >> 4) * 17 for channel in rgb]),
            (f"{r},{g}, {b}", rgb),
            (f"rgba({r}, {g}, {b}, {alpha / 255:.4f})", dimmed),
            (f"rgb({r / 2.55:.3f}% {g / 2.55:.3f}% {b / 2.55:.3f}% / {alpha / 2.55:.2f}%)", dimmed),
            (f"hsl({hue * 360:.3f}, {saturation:.3%}, {light:.3%})", rgb),
            (f"hsla({hue:.6f}turn {saturation:.3%} {light:.3%} / {alpha / 255:e})", dimmed),
        ]
    )
    letters = [rng.choice([letter, letter.upper()]) for letter in text]
    for _ in range(rng.randrange(3)):
        letters.insert(rng.randrange(len(letters) + 1), rng.choice("\u034f\u200b\U000e0000"))
    return rng.choice(["", " ", "\t"]) + "".join(letters) + rng.choice(["", " ", "\n"]), meaning


def test_any_spelling_of_any_colour_reads_back(read):
    rng = random.Random(1)
    texts, meanings = zip(*(spelling(rng) for _ in range(3000)), strict=True)
    for text, meaning, ours in zip(texts, meanings, read(texts), strict=True):
        assert ours is not None and close(ours, meaning), text


@pytest.mark.parametrize("read", ["MicroPython"], indirect=True)
def test_mangled_text_never_crashes_and_both_interpreters_agree(read):
    rng = random.Random(2)
    texts = []
    for _ in range(20_000):
        letters = list(rng.choice([spelling(rng)[0], rng.choice(list(TYPED))]))
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(letters) + 1)
            letters[at : at + rng.randrange(2)] = rng.choice(
                ["", *"#%(),./+-_eEx09 \0\x1c\x85İé🎉"]
            )
        texts.append("".join(letters))
    answers = on_cpython(texts)
    assert 1000 < answers.count(None) < 19_000
    for text, here, there in zip(texts, answers, read(texts), strict=True):
        assert here == there or (None not in (here, there) and close(here, channels(there))), text


def test_a_list_reads_as_its_entries_do():
    rng = random.Random(3)
    texts = [f"#{rng.getrandbits(24):06x}" for _ in range(200)] + list(TYPED) * 3
    assert list(picture.parse_all(texts)) == on_cpython(texts)


@pytest.mark.parametrize(
    "texts", [["#fff,#000"], ["#fff,#000", ""], ["#fff", ""], ['#ffffff""#000000']]
)
def test_a_list_entry_is_one_whole_colour(texts):
    with pytest.raises(InvalidParams):
        picture.parse_all(texts)


def test_plain_numbers_read_as_they_do_with_full_opacity():
    rng = random.Random(4)
    for _ in range(2000):
        numbers = [rng.choice(["", "0", " "]) + str(rng.randrange(300)) for _ in range(3)]
        text = ",".join(numbers)
        assert color.parse(text) == color.parse(f"rgb({text})") == color.parse(f"rgb({text},1)")
