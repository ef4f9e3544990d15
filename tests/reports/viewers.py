"""The programs that people open reports with. A test that needs a missing one skips."""

import os
import shutil
import subprocess

import pytest


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def compile_latex(path):
    command = [_program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", path.name]
    done = subprocess.run(command, cwd=path.parent, capture_output=True, encoding="latin-1", timeout=300, check=False)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def open_in_browser(path):
    """The page's elements once it has loaded."""
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={path.parent / 'browser'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [_program("chromium"), *flags, "--dump-dom", path.as_uri()]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=True).stdout
