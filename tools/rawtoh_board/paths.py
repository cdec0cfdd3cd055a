"""Where the firmware, the profiles and cached downloads are."""

from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
# A wheel carries its own copy; an editable install reads the checkout.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

FIRMWARE = _ROOT / "firmware"
BOARDS = _ROOT / "boards"
MANIFEST = _ROOT / "manifest.json"
CACHE = user_cache_path("rawtoh-board", appauthor=False)
