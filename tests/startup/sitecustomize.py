"""Runs at the start of each Python process of the tests, and makes its garbage collection lazier.

Importing PyTorch, transformers or Prefect makes millions of lasting objects. By default Python
searches them for cycles again and again, and once more at exit: a third of a short stage's time.
"""

import atexit
import gc

gc.set_threshold(100_000, 20, 100)
atexit.register(gc.freeze)
