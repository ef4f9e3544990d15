"""Tasks that misbehave, for the workers to survive."""

import os
import time


def double(number):
    print("noise on standard output")
    yield 2 * number


def hang(answer):
    yield answer
    time.sleep(1000)


def crash():
    os._exit(70)
    yield


def fail():
    raise KeyError("lost")
    yield


def own_pid():
    yield os.getpid()
