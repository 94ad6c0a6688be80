import subprocess
import sys

# The collector runs in the middle of a parse, and there another thread starts to parse.
OVERLAPPING_PARSES = """
import ast, gc, threading
from lecture_course.cli import main

main(["--version"])
trees = []
other = threading.Thread(target=lambda: trees.append(ast.literal_eval("[1, 2]")))

def start_the_other(phase, info):
    if other.ident is None:
        other.start()
        other.join(0.2)

def parse_from(depth):
    if depth:
        return parse_from(depth - 1)
    gc.collect()
    gc.callbacks.append(start_the_other)
    return ast.parse("x = y + 1\\n" * 10_000)

statements = parse_from(depth=20).body
other.join()
print(len(statements), trees)
"""


def test_two_threads_of_a_command_may_parse_at_once():
    done = subprocess.run([sys.executable, "-c", OVERLAPPING_PARSES], capture_output=True, text=True, timeout=60)
    assert done.stdout.endswith("10000 [[1, 2]]\n"), done.stderr
