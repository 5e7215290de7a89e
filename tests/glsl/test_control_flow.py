"""Jumps become flags, and loops are unrolled or inverted. Python runs the programs as written."""

import random

import pytest

from glsim.glsl import ir, limits
from tests.glsl.running import build, count, integer_function, results, shade


class Writer:
    """Writes one random program in GLSL and in Python. Values stay within 0 to 255."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def place(self, scope):
        index = self.random.choice(["a", "b", "1", *scope["counters"]])
        arrays = [f"small[{index} & 3]", f"large[{index} % 40]"]
        return self.random.choice([*scope["variables"], *arrays])

    def value(self, scope):
        terms = [self.place(scope), str(self.random.randrange(8)), "a", "b", *scope["counters"]]
        x, y = self.random.choices(terms, k=2)
        return f"(({x} {self.random.choice('+*^')} {y}) & 255)"

    def test(self, scope):
        return f"({self.value(scope)} & {self.random.choice([1, 2, 3])}) == 0"

    def block(self, scope, depth):
        pairs = [self.statement(scope, depth) for _ in range(self.random.randint(1, 3))]
        return " ".join(p[0] for p in pairs), [f"  {line}" for p in pairs for line in p[1]]

    def statement(self, scope, depth):
        kinds = [self.assign, self.assign, self.jump, self.call]
        kinds += [self.branch, self.branch, self.loop, self.switch] * (depth > 0)
        return self.random.choice(kinds)(scope, depth - 1)

    def assign(self, scope, depth):
        place = self.place(scope)
        line = f"{place} = ({place} * 3 + {self.value(scope)}) & 255"
        return f"{line};", [line]

    def call(self, scope, depth):
        if not scope["functions"]:
            return self.assign(scope, depth)
        line = f"own = {self.random.choice(scope['functions'])}({self.value(scope)})"
        return f"{line};", [line]

    def jump(self, scope, depth):
        word = self.random.choice(scope["jumps"])
        glsl = python = f"return {self.value(scope)}" if word == "return" else word
        if word != "return":
            python = f"raise {word.title()}"
        if self.random.random() < 0.15:
            return f"{glsl};", [python]
        test = self.test(scope)
        return f"if ({test}) {glsl};", [f"if {test}: {python}"]

    def branch(self, scope, depth):
        test, then, otherwise = self.test(scope), self.block(scope, depth), self.block(scope, depth)
        glsl = f"if ({test}) {{ {then[0]} }} else {{ {otherwise[0]} }}"
        return glsl, [f"if {test}:", *then[1], "else:", *otherwise[1]]

    def loop(self, scope, depth):
        i, end = self.name(), self.random.choice(["0", "1", "3", "6", "(a & 3)", "(b & 3)"])
        inner = {"counters": [*scope["counters"], i], "jumps": ["return", "break", "continue"]}
        body, lines = self.block(scope | inner, depth)
        glsl, trips = self.random.choice(
            [
                (f"for (int {i} = 0; {i} < {end}; {i}++) {{ {body} }}", end),
                (f"{{ int {i} = -1; while (++{i} < {end}) {{ {body} }} }}", end),
                (f"{{ int {i} = 0; do {{ {body} }} while (++{i} < {end}); }}", f"max(1, {end})"),
            ]
        )
        head = [f"for {i} in range({trips}):", " try:"]
        return glsl, [*head, *lines, " except Break: break", " except Continue: pass"]

    def switch(self, scope, depth):
        selector, entry = f"{self.value(scope)} & 3", self.name()
        labels = self.random.sample([0, 1, 2, None], 3)
        default = labels.index(None) if None in labels else 3
        glsl = f"switch ({selector}) {{"
        lines = [f"{entry} = { ({x: n for n, x in enumerate(labels)}) }.get({selector}, {default})"]
        lines.append("try:")
        for number, label in enumerate(labels):
            body = self.block(scope | {"jumps": [*scope["jumps"], "break", "break"]}, depth)
            glsl += f" {'default' if label is None else f'case {label}'}: {body[0]}"
            lines += [f" if {entry} <= {number}:", *body[1]]
        return glsl + " }", [*lines, "except Break: pass"]

    def program(self):
        glsl, python = "int shared, small[4], large[40];", []
        scope = {"variables": ["shared", "own"], "counters": [], "jumps": ["return"]}
        for name, functions, depth in (("f", [], 2), ("g", ["f"], 3)):
            body, lines = self.block(scope | {"functions": functions}, depth)
            glsl += f"\nint {name}(int own) {{ {body} return own; }}"
            python += [f"def {name}(own):", "  global shared", *lines, "  return own"]
        return glsl, "\n".join(python)


class Break(Exception):
    pass


class Continue(Exception):
    pass


DIGEST = """result = g(a); result = result * 3 + shared;
    for (int i = 0; i < 4; i++) result = result * 3 + small[i];
    for (int i = 0; i < 40; i++) result += large[i] * (i + 1);"""


def digest_in_python(code, a, b):
    names = {"a": a, "b": b, "shared": 0, "small": [0] * 4, "large": [0] * 40}
    names |= {"Break": Break, "Continue": Continue}
    exec(code, names)
    result = names["g"](a)
    for value in (names["shared"], *names["small"]):
        result = result * 3 + value
    return result + sum(value * (i + 1) for i, value in enumerate(names["large"]))


@pytest.mark.parametrize("seed", range(60))
def test_random_programs_do_what_python_does(seed):
    glsl, python = Writer(seed).program()
    pairs = [(a, b) for a in (0, 1, 2, 3, 7, 42) for b in (0, 1, 2, 3, 133)]
    code = compile(python, "<program>", "exec")
    expected = [digest_in_python(code, a, b) for a, b in pairs]
    assert results(integer_function(DIGEST, glsl), *zip(*pairs, strict=True)) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (a > 0 && ++result > 0) result += 10;", [0, 11, 11]),
        ("if (a > 0 || ++result > 5) result += 10;", [1, 10, 10]),
        ("int x = 5; result = a == 1 ? x++ : x--; result = 10 * result + x;", [54, 56, 54]),
        ("int i = 0, v[2] = int[](0, 0); v[i++] += a; result = 10 * v[0] + i;", [1, 11, 21]),
        ("int n = a; while (bool more = n-- > 0) result += int(more);", [0, 1, 2]),
        ("switch (a) { case 0: int x = 4; case 1: x += 1; result = x; }", [5, 1, 0]),
        ("for (int i = 0; i < 4; i++) { i += a; result++; }", [4, 2, 2]),
        ("int n = 3; for (int i = 0; i < n; i++) { n -= a; result++; }", [3, 2, 1]),
        ("for (int i = 0; i < 3; i++) { int x; x += a; result += x; }", [0, 3, 6]),
        (
            "int x = a, y = 9; while (a-- > 0) { int t = x; x = y; y = t; } result = x;",
            [0, 9, 2],
        ),
    ],
)
def test_effects_happen_once_and_in_order(body, expected):
    assert results(integer_function(body), [0, 1, 2]) == expected


def test_parameters_are_copied_in_and_out():
    function = "int f(int x, inout int y, out int z) { x++; y += x; z = a; a = 50; return x; }"
    body = "int x = a, y = 10; float z; int r = f(x, y, z);"
    body += "result = x + 10 * y + 1000 * int(z) + r;"
    assert results(integer_function(body, function), [2]) == [2 + 130 + 2000 + 3]


def test_all_loops_share_one_budget_of_trips():
    body = "while (true) { result++; if (result == a) break; } while (b == 0) result++;"
    assert results(integer_function(body), [0, 5, 5], [0, 0, 1]) == [limits.LOOP_TRIPS] * 2 + [5]


def test_short_counts_cannot_multiply_past_the_budget():
    nest = "".join(f"for (int {i} = 0; {i} < 200; {i}++) " for i in "ijk") + "result += a;"
    assert results(integer_function(nest), [1])[0] <= limits.LOOP_TRIPS


def test_discard_ends_a_loop_that_has_no_other_exit():
    source = "void main() { while (true) { if (++gl_FragColor.r == 3.0) discard; } }"
    outputs = shade(build(fragment=source))
    assert (outputs[0], outputs[ir.Builtin.DISCARD]) == (3, True)


@pytest.mark.parametrize("length", [3, 100])
@pytest.mark.parametrize("index", ["a", "uint(a)"])
def test_an_index_is_clamped_to_its_own_array(length, index):
    struct = f"struct S {{ int before, v[{length}], after; }};"
    body = f"S s; s.v[0] = 1; s.v[{length - 1}] = 2; s.v[{index}] += 10;"
    body += f"result = s.v[{index}] + 100 * (s.before + s.after);"
    negative = 11 if index == "a" else 12
    assert results(integer_function(body, struct), [-7, 1, length, 2**31 - 1]) == [
        negative,
        10,
        12,
        12,
    ]


def test_an_index_follows_a_swizzle():
    body = "ivec4 v = ivec4(1, 2, 3, 4); v.wxz[a] += 10; result = v.wxz[a] + 100 * v.y;"
    assert results(integer_function(body), [0, 1, 2]) == [214, 211, 213]


def test_a_constant_table_is_stored_once():
    table = f"const int squares[50] = int[]({', '.join(str(i * i) for i in range(50))});"
    program = integer_function("if (b > 0) result = squares[b]; result += squares[a];", table)
    assert results(program, [7, 99], [0, 3]) == [49, 49 * 49 + 9]
    assert count(program.vertex, ir.Store) == 50
