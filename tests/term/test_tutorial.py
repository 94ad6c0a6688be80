"""The tutorial, followed as it is printed."""

import doctest
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from lecture_course.cli import main
from lecture_course.store.course import Course

from ..course.helpers import confined
from .helpers import give_full_manual_marks
from .test_guides import blocks


def mark_everything(words):
    """Start the marking page, store full marks as a marker would, stop it, and return what it printed."""
    command = [Path(sys.executable).with_name("lecture"), *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = server.stdout.readline() + server.stdout.readline()
            give_full_manual_marks(Course(Path.cwd()))
        finally:
            server.terminate()
        return printed + server.stdout.read()


@confined
def test_each_command_prints_what_the_tutorial_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(program, *words):
        if program == "cd":
            monkeypatch.chdir(*words)
        elif words[0] == "mark":
            return mark_everything(words)
        else:
            main(list(words))
        return "".join(capsys.readouterr())

    *steps, (_, rows) = blocks("tutorial.md")
    for language, text in steps:
        if language == "console":
            for step in f"\n{text}".split("\n$ ")[1:]:
                command, _, shown = step.partition("\n")
                printed = run(*shlex.split(command)).strip()
                assert doctest.OutputChecker().check_output(shown.strip(), printed, doctest.ELLIPSIS), printed
        elif "excused" in text:
            Path("decisions.toml").write_text(Path("decisions.toml").read_text() + text)
        elif language == "toml":
            Path("lecture.toml").write_text(text)
    assert set(rows.splitlines()) <= set(Path("import.csv").read_text(encoding="utf-8-sig").splitlines())


def test_the_made_up_class_needs_a_hand_out_and_a_folder_of_its_own(tmp_path, monkeypatch):
    main(["init", str(tmp_path)])
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="Run `lecture release a2_bases` first"):
        main(["demo", "--class-only", "made-up"])
    assert not Path("made-up").exists()
    with pytest.raises(SystemExit, match="the demo did not make it"):
        main(["demo", "--class-only", "."])
