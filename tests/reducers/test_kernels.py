import os
import subprocess
import sys


def run_python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


PREDICT = """
from rankwise.reducers import OneNN, neighbours
print(OneNN().fit([[0], [1]], [0, 1]).predict([[0.9]])[0])
print(len(neighbours.screen.screen.stats.cache_hits))
"""


def test_a_second_process_does_not_compile(tmp_path):
    runs = [run_python(PREDICT, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    assert runs == [["1", "0"], ["1", "1"]]


def test_kernels_run_where_no_folder_is_writable():
    refuse_all_folders = """
from numba.core import caching
def refuse(self): raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
"""
    assert run_python(refuse_all_folders + PREDICT) == ["1", "0"]


def test_kernels_run_where_there_is_no_home():
    no_home = """
import platformdirs
def unknown(): raise RuntimeError("could not determine the home directory")
platformdirs.user_cache_dir = unknown
"""
    assert run_python(no_home + PREDICT, NUMBA_CACHE_DIR="") == ["1", "0"]
