// libGL and libEGL for a compiled program. Loading it starts Python, which fills one slot for
// each function with the address of glsim's. It needs no header of Python's or of OpenGL's.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A jump leaves the arguments where they are, so one definition serves every signature.
#if defined(__x86_64__)
#define JUMP(slot) "jmp *" slot "(%rip)"
#elif defined(__aarch64__)
#define JUMP(slot) "adrp x16, " slot "\n ldr x16, [x16, :lo12:" slot "]\n br x16"
#else
#error "glsim runs compiled programs only on x86-64 and AArch64"
#endif

#define FORWARD(name)                                                              \
    void *glsim_##name;                                                            \
    __asm__(".pushsection .text\n .globl " #name "\n .type " #name ", %function\n" \
            ".balign 4\n" #name ": " JUMP("glsim_" #name) "\n .popsection");
#include "functions.h"

#define PYTHON(result, name) ((result (*)())dlsym(RTLD_DEFAULT, #name))

static void run(const char *code) {
    int gil = PYTHON(int, PyGILState_Ensure)();
    if (PYTHON(int, PyRun_SimpleString)(code) != 0) _exit(1);  // Python has printed the cause
    PYTHON(void, PyGILState_Release)(gil);
}

// Python is never finalised, because other exit handlers and threads may still call GL.
static void finish(void) { run("__import__('glsim.dropin.native').dropin.native.finish()"); }

static void start_python(void) {
    const char *library = getenv("GLSIM_LIBPYTHON"), *python = getenv("GLSIM_PYTHON");
    if (!library || !python || !dlopen(library, RTLD_NOW | RTLD_GLOBAL)) {
        fprintf(stderr, "glsim: Python did not start: %s.\n",
                library && python ? dlerror() : "GLSIM_PYTHON or GLSIM_LIBPYTHON was unset");
        _exit(1);
    }
    char *locale = strdup(setlocale(LC_CTYPE, NULL));
    PYTHON(void, Py_SetProgramName)(PYTHON(void *, Py_DecodeLocale)(python, NULL));
    PYTHON(void, Py_InitializeEx)(0);
    PYTHON(void *, PyEval_SaveThread)();
    setlocale(LC_CTYPE, locale);
    free(locale);
    atexit(finish);
}

__attribute__((constructor)) static void start(void) {
    struct sigaction interrupt;  // Ctrl-C stays the program's
    sigaction(SIGINT, NULL, &interrupt);
    if (!dlsym(RTLD_DEFAULT, "Py_IsInitialized")) start_python();
    run("__import__('glsim.dropin.native').dropin.native.start()");
    sigaction(SIGINT, &interrupt, NULL);
}
