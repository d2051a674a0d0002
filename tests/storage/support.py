import os
import time
from pathlib import Path

from tinyjuice.storage import store

DAY = 24 * 3600


def age(token, seconds):
    then = time.time() - seconds
    os.utime(Path(store.folder(), token), (then, then))
