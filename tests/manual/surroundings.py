"""The files that the manual supposes its reader to have, and a site to download from."""

import http.server
import io
import shutil
import threading
import zipfile
import zlib
from contextlib import contextmanager

import numpy as np
import pandas as pd
from scipy.io import savemat
from sklearn.datasets import load_iris, load_wine, make_blobs, make_moons

from manual.stand_ins import CLASSES, FEATURES, ROWS
from support import ROOT, keel_text

MY_MODULE = """
class MyReducer:
    def fit_resample(self, X, y):
        return X[::2], y[::2]
"""


def furnish(folder):
    shutil.copy(ROOT / "stats/examples/ipade_accuracy.csv", folder / "results.csv")
    texts = {
        "data/load_iris.dat": keel_text(*load_iris(return_X_y=True)),
        "data/load_wine.dat": keel_text(*load_wine(return_X_y=True)),
        "my/keel/folder/north.dat": keel_text(*_made_up("north")),
        "my/keel/folder/south.dat": keel_text(*_made_up("south")),
        "my_module.py": MY_MODULE,
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

    X, y = make_moons(300, noise=0.2, random_state=0)
    survey = pd.DataFrame(
        {"age": (40 + 10 * X[:, 0]).round(), "income": (50 + 9 * X[:, 1]).round(1)}
    )
    survey["region"] = np.resize(["north", "south", "west", None], len(y))
    survey["answer"] = np.array(["no", "yes"])[y]
    survey.to_csv(folder / "survey.csv", index=False)

    pixels, labels = (100 * X + 200).astype(int), y + 1
    noisy = np.where(np.arange(len(y)) % 10, labels, 3 - labels)
    for name, columns in {"DataGeorge.csv": [noisy], "GeorgeTheFish.csv.gz": []}.items():
        rows = np.column_stack([pixels, labels, *columns])
        np.savetxt(folder / name, rows, fmt="%d", delimiter=",")
    savemat(folder / "GeorgeTheFish.mat", {"GeorgeData": pixels, "GeorgeLabels": labels[:, None]})


def _made_up(name):
    seed = zlib.crc32(name.encode())
    X, y = make_blobs(ROWS, FEATURES, centers=CLASSES, cluster_std=6, random_state=seed)
    return X.round(2), y


class _Archives(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if not (self.path.startswith("/") and self.path.endswith("-10-fold.zip")):
            self.send_error(404, "The manual's examples may not use the network")
            return
        name = self.path.rpartition("/")[2].removesuffix("-10-fold.zip")
        X, y = _made_up(name)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for fold in range(10):
                test = np.arange(ROWS) % 10 == fold
                for part, rows in {"tra": ~test, "tst": test}.items():
                    lines = keel_text(X, y).splitlines()
                    text = "\n".join([*lines[:-ROWS], *np.array(lines[-ROWS:])[rows]])
                    archive.writestr(f"{name}-10-{fold + 1}{part}.dat", text)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(packed.getvalue())

    def log_message(self, *_):
        pass


@contextmanager
def site():
    """Serve any KEEL archive. As the examples' proxy, it refuses every other address."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Archives) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
