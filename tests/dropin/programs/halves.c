// Clears a GLUT window to blue and its lower half to yellow, then exits with status 7.
#include <GL/glut.h>
#include <stdio.h>
#include <stdlib.h>

static void display(void) {
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(1, 1, 0);
    glRectd(-1, -1, 1, 0);
    glutSwapBuffers();
    glEnable(12345);
    printf("%s\n%#x\n", glGetString(GL_RENDERER), glGetError());
    exit(7);
}

int main(int argc, char **argv) {
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_DOUBLE);
    glutInitWindowSize(40, 20);
    glutCreateWindow("halves");
    glutDisplayFunc(display);
    glutMainLoop();
}
