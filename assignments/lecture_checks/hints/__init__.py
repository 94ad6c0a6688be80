"""Name the mistake behind a failed case, where there is evidence for one."""
