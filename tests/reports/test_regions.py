"""The saved picture of decision regions, read back as a viewer would show it."""

import base64
import io
import re
import subprocess

import numpy as np
import pytest
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from rankwise.reports import plot_regions
from rankwise.reports.plots.regions import regions_file
from rankwise.stats import InputError
from support import program

RED, BLUE = "#ff0000", "#0000ff"


def red_above_blue(count):
    X = np.random.default_rng(0).random((count, 2))
    labels = np.where(X[:, 1] > 0.5, RED, BLUE)
    model = KNeighborsClassifier(1).fit([[0.5, 0], [0.5, 1]], [BLUE, RED])
    model.prototypes_, model.prototype_labels_ = X, labels
    return model


@pytest.mark.parametrize(
    ("kind", "count"), [("png", 20), ("png", 5000), ("png", 5001), ("pdf", 5001), ("svg", 20)]
)
def test_up_is_up_in_every_format(kind, count):
    data = regions_file(red_above_blue(count), kind, "title")
    if kind == "pdf":
        data = subprocess.check_output([program("pdftoppm"), "-r", "50", "-png"], input=data)
    if kind == "svg":
        data = base64.b64decode(re.search(rb"base64,([^\"]+)", data)[1])
    pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGB")).astype(int)
    redness = (pixels[..., 0] - pixels[..., 2]).mean(axis=1)
    assert redness[len(redness) // 4] > 50 > -50 > redness[2 * len(redness) // 3]


def test_an_unfitted_model_is_refused():
    with pytest.raises(InputError, match="fitted classifier"):
        plot_regions(KNeighborsClassifier())
