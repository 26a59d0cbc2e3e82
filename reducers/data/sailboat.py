"""The picture that ships with rankwise."""

import numpy as np
from numpy.typing import NDArray

SAILBOAT = "picture:sailboat"


def draw_sailboat() -> NDArray[np.uint8]:
    """Draw 640 by 400 pixels in three colours, with straight, curved and narrow shapes."""
    y, x = np.mgrid[400:0:-1, 1:641]
    # Whole numbers give the same pixels on every machine.
    sea = y < 58 + (x % 128 - 64) ** 2 // 160
    hull = (y <= 135) & (400 * (135 - y) < 36000 - (x - 300) ** 4 // 30000)
    mast = (abs(x - 300) <= 7) & (y > 135) & (y < 380)
    mainsail = (x > 318) & (y > 155) & (260 * (370 - y) > 150 * (x - 318) + (x - 318) ** 2 * 3 // 2)
    jib = (x < 282) & (y > 155) & (5 * (345 - y) > 7 * (282 - x))
    sun = (x - 555) ** 2 + (y - 325) ** 2 < 46**2
    gull = (abs(x - 95) < 60) & (abs(y - 335 + (abs(x - 95) - 34) ** 2 // 45) < 9)
    portholes = (abs(x - 300) < 120) & ((x % 80 - 60) ** 2 + (y - 108) ** 2 < 14**2)

    rgb = np.full((*x.shape, 3), 255, dtype=np.uint8)
    rgb[(hull & ~portholes) | mast | sun] = (213, 94, 0)
    rgb[sea | mainsail | jib | gull] = (0, 114, 178)
    return rgb
