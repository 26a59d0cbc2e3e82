"""One module to a format. Renderers only format and escape."""

import sys
from types import ModuleType

try:
    import reportlab  # noqa: F401
except OSError:
    # It looks for ~/.reportlab_mods, and fails where HOME is a file, such as /dev/null.
    sys.modules["reportlab_mods"] = ModuleType("reportlab_mods")
