"""OpenGL's C types, for building ctypes arrays as PyOpenGL programs do."""

import ctypes

GLboolean = GLubyte = ctypes.c_uint8
GLbyte = ctypes.c_int8
GLchar = ctypes.c_char
GLshort = ctypes.c_int16
GLushort = GLhalf = ctypes.c_uint16
GLint = GLsizei = ctypes.c_int32
GLuint = GLenum = GLbitfield = ctypes.c_uint32
GLint64 = ctypes.c_int64
GLuint64 = ctypes.c_uint64
GLintptr = GLsizeiptr = ctypes.c_ssize_t
GLfloat = GLclampf = ctypes.c_float
GLdouble = GLclampd = ctypes.c_double
GLvoidp = GLsync = ctypes.c_void_p
GLDEBUGPROC = ctypes.CFUNCTYPE(
    None, GLenum, GLenum, GLuint, GLenum, GLsizei, ctypes.c_char_p, ctypes.c_void_p
)
