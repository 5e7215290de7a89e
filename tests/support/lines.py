import sys


def this_line():
    return sys._getframe(1).f_lineno
