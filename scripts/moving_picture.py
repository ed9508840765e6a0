"""Record docs/olviz.gif, the README's moving picture: NN-PA steps on under its bound."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from tests.browser.driver import Visitor, launched_chromium, serving

PICTURE = Path(__file__).parents[1] / "docs/olviz.gif"
LINK = "/nnpa?frame=128&embed=1&knobs=none"


def main() -> None:
    frames = []
    with serving() as server, launched_chromium() as browser:
        size = {"width": 1200, "height": 620}
        visitor = Visitor(browser, server.url, viewport=size, reduced_motion="reduce").open(LINK)
        for _ in range(14):
            frames.append(Image.open(io.BytesIO(visitor.settle().page.screenshot())).convert("RGB"))
            visitor.press("ArrowRight")
    palette = Image.fromarray(np.vstack(frames)).quantize(128)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(PICTURE, save_all=True, append_images=rest, duration=1_000, loop=0, optimize=True)


if __name__ == "__main__":
    main()
