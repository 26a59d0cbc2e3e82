"""Downloading the catalogue's data sets."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rankwise._files.errors import InputError, quoted
from rankwise.reducers.data.catalogue import Entry, data_home

ADDRESSES = (
    "https://sci2s.ugr.es/keel/dataset/data/classification",
    "https://github.com/sylwekczmil/cacp_files/raw/main",
)
_TIMEOUT_SECONDS = 30


class Downloader:
    """Tries each address in turn. One that could not be reached is not waited for again."""

    def __init__(self, addresses: Sequence[str] = ()) -> None:
        self._addresses = addresses or ADDRESSES
        self._unreachable: set[str] = set()

    def fetch(self, entry: Entry) -> bool:
        """Put a checked copy in the cache. Return False if one was there already."""
        kept = data_home() / entry.archive
        with suppress(InputError):
            entry.read(kept)
            return False
        causes = []
        try:
            kept.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".download-", dir=kept.parent) as folder:
                copy = Path(folder, entry.archive)
                for address in self._addresses:
                    try:
                        self._download(address, copy)
                        entry.read(copy)
                    except InputError as error:
                        causes.append(f"{address}: {error}")
                    else:
                        copy.replace(kept)
                        return True
        except OSError as error:
            raise InputError(f"Cannot write to {quoted(kept.parent)}: {error.strerror}.") from error
        raise InputError(" ".join(causes))

    def _download(self, address: str, copy: Path) -> None:
        import pooch
        import requests

        if address in self._unreachable:
            raise InputError("No answer.")
        try:
            download = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
            download(f"{address.rstrip('/')}/{copy.name}", str(copy), None)
        except requests.exceptions.SSLError as error:
            raise InputError(f"No secure connection: {error}.") from error
        except (requests.ConnectionError, requests.Timeout) as error:
            self._unreachable.add(address)
            raise InputError("No answer.") from error
        except requests.RequestException as error:
            raise InputError(f"{error}.") from error
