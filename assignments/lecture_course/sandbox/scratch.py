"""Measure and remove the folder in which a submission runs. It may have been left in any state."""

import os
import shutil
import subprocess

BLOCK = 4096  # bytes that even an empty file or folder is taken to use


def remove(folder: str) -> None:
    """Delete the folder, whatever its permissions and depth."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # a folder without permissions, or nested too deep for Python
        if os.name == "posix":
            for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL)


def size(folder: str, limit: int) -> int:
    """Return the bytes in the folder, counting a block for each entry. It stops counting once past ``limit``."""
    total, waiting = 0, [folder]
    while waiting and total <= limit:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    total += BLOCK + entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # what cannot be measured could hide anything
            return limit + 1
    return total
