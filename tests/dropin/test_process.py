"""`glsim run` and `glsim.install` leave a normal process."""

import json
import signal
import sys
from textwrap import dedent

import pytest

import glsim
from glsim.cli import main
from tests.dropin.running import GLSIM_RUN, linux_only, output, python

pytestmark = linux_only

PRELUDE = """
import ctypes, os, signal, sys, threading
from ctypes import c_float, c_void_p as pointer
gl, egl = ctypes.CDLL("libGL.so.1"), ctypes.CDLL("libEGL.so.1")
gl.glGetString.restype = ctypes.c_char_p

def enter():
    display = egl.eglGetDisplay(None)
    egl.eglInitialize(display, None, None)
    surface = egl.eglCreatePbufferSurface(display, 1, None)
    egl.eglMakeCurrent(display, surface, surface, egl.eglCreateContext(display, 1, None, None))

def paint(red):
    gl.glClearColor(*map(c_float, (red / 255, 0, 0, 0)))
    gl.glClear(0x4000)
    pixel = ctypes.create_string_buffer(4)
    gl.glReadPixels(0, 0, 1, 1, 0x1908, 0x1401, pixel)
    return pixel.raw[0]

def draw(red):
    enter()
    return gl.glGetString(0x1F01).decode()[:14], paint(red)
"""


@pytest.fixture
def run(tmp_path):
    def run(source, backend="reference"):
        (tmp_path / "program.py").write_text(PRELUDE + dedent(source))
        return python(*GLSIM_RUN, "--backend", backend, tmp_path / "program.py")

    return run


@pytest.mark.parametrize("program", [["show.py"], ["-m", "show"]])
def test_the_program_gets_its_own_arguments_and_gives_its_status(tmp_path, program):
    (tmp_path / "show.py").write_text(
        "import json, sys; print(json.dumps([__name__, *sys.argv[1:]])); sys.exit(7)"
    )
    arguments = ["--help", "-m", "a b", "--", "--backend=x", "[1]", ""]
    result = python(*GLSIM_RUN, "--backend", "reference", *program, *arguments, cwd=tmp_path)
    assert (result.returncode, json.loads(result.stdout)) == (7, ["__main__", *arguments])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Name the program"),
        (["no-such-program.py"], "no-such-program.py"),
        (["--check", "--backend", "reference", __file__], "excludes --backend"),
        (["--backend", "reference", "--device", "0", __file__], "takes no device"),
    ],
)
def test_a_wrong_command_is_refused_in_words(arguments, words):
    result = python(*GLSIM_RUN, *arguments)
    assert result.returncode == 2
    assert words in result.stderr


def test_another_system_is_told_what_does_work(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert main(["run", __file__]) == 1
    assert "Linux with glibc" in capsys.readouterr().err
    with pytest.raises(glsim.Unsupported, match="works everywhere"):
        glsim.install()


def test_install_works_from_inside_a_program_and_twice():
    start = "import glsim; glsim.install(backend='reference'); glsim.install()"
    assert output("-c", f"{start}{PRELUDE}print(*draw(9))") == "glsim (numpy r 9\n"


def test_install_stops_if_the_real_library_came_first():
    result = python("-c", "import ctypes, glsim; ctypes.CDLL('libEGL.so.1'); glsim.install()")
    assert result.returncode == 1
    assert "libEGL.so.1 is already loaded" in result.stderr


def test_an_exception_in_a_callback_is_raised_where_python_called_c(run):
    result = run("""
        import glsim
        from glsim.state.queue import Queue
        enter()
        try:
            ctypes.CDLL("libOSMesa.so").OSMesaCreateContextExt()
        except glsim.Unsupported as error:
            print(error)
        Queue.finish = lambda self: 1 / 0
        gl.glFinish()
        print("went on")
    """)
    assert result.returncode == 1
    assert result.stdout.startswith("glsim lacks OSMesa") and "went on" not in result.stdout
    assert "gl.glFinish()" in result.stderr and "ZeroDivisionError" in result.stderr


def test_ctrl_c_lets_the_call_finish_and_then_interrupts(run):
    result = run("""
        from glsim.state.queue import Queue
        enter()
        Queue.finish = lambda self: (signal.raise_signal(signal.SIGINT), print("finished"))
        gl.glFinish()
        print("went on")
    """)
    assert (result.returncode, result.stdout) == (-signal.SIGINT, "finished\n")
    assert result.stderr.endswith("KeyboardInterrupt\n")


def test_a_signal_handler_can_exit_while_c_is_calling_opengl(run):
    result = run("""
        signal.signal(signal.SIGALRM, lambda *_: sys.exit(5))
        enter()
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        items = ctypes.create_string_buffer(1 << 16)
        for _ in range(1000):
            ctypes.CDLL(None).qsort(items, len(items), 1, gl.glGetError)
    """)
    assert (result.returncode, result.stderr) == (5, "")


def test_threads_workers_and_exit_handlers_draw_and_a_fork_is_refused(run):
    result = run(
        """
        import atexit, multiprocessing
        from concurrent.futures import ThreadPoolExecutor
        import glsim

        class Late:
            def __del__(self, finish=gl.glFinish):
                finish()

        def outlive():
            threading.main_thread().join()
            print(draw(5))

        if __name__ == "__main__":
            print(draw(1))
            print(*ThreadPoolExecutor(2).map(draw, (2, 3)))
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(draw, (4,)), flush=True)
            if not os.fork():
                try:
                    paint(0)
                except glsim.DeviceError as error:
                    print(str(error)[:23], flush=True)
                os._exit(0)
            os.wait()
            threading.Thread(target=outlive).start()
            atexit.register(lambda: print(draw(6)))
            late = Late()
        """,
        backend="compute",
    )
    line = "('glsim (compute', {})".format
    expected = [line(1), f"{line(2)} {line(3)}", line(4), "This process was forked"]
    assert result.stdout.splitlines() == [*expected, line(5), line(6)], result.stderr
    assert result.returncode == 0
    assert "Traceback" not in result.stderr


def test_a_thread_that_c_started_keeps_its_context_between_calls(run):
    result = run("""
        libc, thread = ctypes.CDLL(None), pointer()

        # Each is a call of its own from C: the thread's start, and then a destructor at its end.
        @ctypes.CFUNCTYPE(None, pointer)
        def start(_):
            enter()
            libc.__cxa_thread_atexit_impl(end, None, libc.puts)

        end = ctypes.CFUNCTYPE(None, pointer)(lambda _: print(paint(8)))
        libc.pthread_create(ctypes.byref(thread), None, start, None)
        libc.pthread_join(thread, None)
    """)
    assert (result.returncode, result.stdout) == (0, "8\n"), result.stderr


def test_a_trace_names_the_programs_own_line(tmp_path):
    (tmp_path / "blend.py").write_text(f"{PRELUDE}enter(); gl.glEnable(0x0BE2)")
    result = python(*GLSIM_RUN, "--backend", "reference", "--trace", tmp_path / "blend.py")
    line = len(PRELUDE.splitlines()) + 1
    assert result.stderr.split()[:2] == [f"blend.py:{line}", "glEnable(GL_BLEND)"]


def test_drawing_with_no_context_is_mentioned_once(run):
    result = run("gl.glGetError(); gl.glClear(0); gl.glClear(0)")
    assert result.stderr == "glsim: glClear did nothing, as its thread has no current context.\n"
