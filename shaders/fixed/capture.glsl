// A fragment stage that never runs. Reading every captured row keeps them all, in order.

in vec4 __captured[CAPTURED];

void __main() {
    for (int i = 0; i < CAPTURED; i++) gl_FragColor += __captured[i];
}
