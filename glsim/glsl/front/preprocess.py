"""Directives. There is no `#include`: a shader never reads a file."""

from dataclasses import dataclass

from glsim.glsl import limits
from glsim.glsl.diagnostics import START, CompileError, Token, log_line
from glsim.glsl.front.conditions import Evaluator
from glsim.glsl.front.macros import Macro, Macros, parse_definition
from glsim.glsl.front.scan import scan
from glsim.glsl.language import DESKTOP_VERSIONS, ES_VERSIONS, Feature, Language, Options


@dataclass(slots=True)
class Preprocessed:
    tokens: list[Token]
    language: Language
    warnings: list[str]
    pragmas: list[tuple[int, list[Token]]]  # each with the number of tokens before it


@dataclass(slots=True)
class _Group:
    """One open `#if`."""

    at: Token
    active: bool
    settled: bool  # whether no later branch can be taken
    had_else: bool = False


def preprocess(source: str, options: Options) -> Preprocessed:
    if len(source) > limits.MAX_SOURCE_CHARACTERS:
        raise CompileError(
            START, f"the source is longer than {limits.MAX_SOURCE_CHARACTERS} characters"
        )
    return _Preprocessor(options).run(source)


class _Preprocessor:
    def __init__(self, options: Options) -> None:
        version = 330 if options.library else 110
        self.language = Language(version, library=options.library, offered=options.extensions)
        self.result = Preprocessed([], self.language, [], [])
        self.options = options
        self.macros = Macros()
        self.groups: list[_Group] = []
        self.line_shift = self.source_number = self.last_line = 0

    def run(self, source: str) -> Preprocessed:
        lines = list(scan(source))
        if lines and [token.text for token in lines[0][0][:2]] == ["#", "version"]:
            _, directive, *rest = lines.pop(0)[0]
            self.version(directive, rest)
        self.predefine()
        self.language.extensions |= self.language.known_extensions & {Feature.RECTANGLES.extension}
        text: list[Token] = []
        for tokens, self.last_line in lines:
            if self.line_shift or self.source_number:
                for token in tokens:
                    token.line += self.line_shift
                    token.source = self.source_number
            if tokens[0].text == "#":
                self.result.tokens += self.macros.expand(text)
                text = []
                if len(tokens) > 1:
                    self.directive(tokens[1], tokens[2:])
            elif self.active:
                text += tokens
        if self.groups:
            at = self.groups[-1].at
            raise CompileError(at, f"this #{at.text} has no #endif")
        self.result.tokens += self.macros.expand(text)
        return self.result

    @property
    def active(self) -> bool:
        return not self.groups or self.groups[-1].active

    def warn(self, at: Token, message: str) -> None:
        self.result.warnings.append(log_line(at, "warning", message))

    def version(self, at: Token, rest: list[Token]) -> None:
        known = {str(version): version for version in (*DESKTOP_VERSIONS, *ES_VERSIONS)}
        if not rest or rest[0].text not in known:
            raise CompileError(
                rest[0] if rest else at,
                f"`#version {_spell(rest)}` is not supported. The versions are "
                f"{', '.join(map(str, DESKTOP_VERSIONS))}, 100 and 300 es",
            )
        version, profile = known[rest[0].text], _spell(rest[1:])
        profiles = ("", "core", "compatibility") if version >= 150 else ("",)
        if version == 300 and profile != "es":
            raise CompileError(rest[0], "GLSL ES 3.00 is selected by `#version 300 es`")
        if version != 300 and profile not in profiles:
            raise CompileError(rest[1], f"`{profile}` is not a profile of version {version}")
        if self.options.core and profile == "compatibility":
            raise CompileError(rest[1], "a core context has no compatibility profile")
        self.language.version = version
        self.language.compatibility = (
            self.language.library
            or profile == "compatibility"
            or 110 <= version <= (130 if self.options.core else 140)
        )

    def predefine(self) -> None:
        language = self.language
        names = list(language.known_extensions)
        if language.es:
            names.append("GL_ES")
        elif language.version >= 150:
            names.append(f"GL_{'compatibility' if language.compatibility else 'core'}_profile")
        if language.since(130, 100):
            names.append("GL_FRAGMENT_PRECISION_HIGH")
        values = dict.fromkeys(names, "1") | {"__VERSION__": str(language.version)}
        for name, value in values.items():
            self.macros.table[name] = Macro([Token("NUMBER", value, 1, 1)], predefined=True)
        for name, value in self.options.defines:
            self.macros.table[name] = Macro([t for tokens, _ in scan(value) for t in tokens])

    def directive(self, at: Token, rest: list[Token]) -> None:
        match at.text:
            case "if" | "ifdef" | "ifndef":
                taken = self.active and self.condition(at, rest)
                self.groups.append(_Group(at, taken, taken or not self.active))
            case "elif" | "else" | "endif":
                self.next_branch(at, rest)
            case _ if not self.active:
                pass
            case "define":
                self.define(self.own_macro_name(at, rest), rest[1:])
            case "undef":
                self.macros.table.pop(self.own_macro_name(at, rest).text, None)
                _expect_end(at, rest[1:])
            case "extension":
                self.extension(at, rest)
            case "line":
                self.line(at, rest)
            case "pragma":
                self.result.pragmas.append((len(self.result.tokens), [at, *rest]))
            case "error":
                raise CompileError(at, f"#error {_spell(rest)}")
            case "version":
                raise CompileError(at, "#version must come first, after nothing but comments")
            case _:
                raise CompileError(at, f"`#{at.text}` is not a directive of GLSL")

    def condition(self, at: Token, rest: list[Token]) -> bool:
        if at.text in ("ifdef", "ifndef"):
            defined = _macro_name(at, rest).text in self.macros.table
            _expect_end(at, rest[1:])
            return defined == (at.text == "ifdef")
        evaluator = Evaluator(at, self.macros.expand(rest, condition=True), self.language.es)
        value = evaluator.expression()
        evaluator.finish()
        return value != 0

    def next_branch(self, at: Token, rest: list[Token]) -> None:
        if not self.groups:
            raise CompileError(at, f"this #{at.text} has no #if")
        if at.text != "elif":
            _expect_end(at, rest)
        group = self.groups[-1]
        if at.text == "endif":
            self.groups.pop()
            return
        if group.had_else:
            raise CompileError(at, f"#{at.text} cannot follow #else")
        group.had_else = at.text == "else"
        group.active = not group.settled and (group.had_else or self.condition(at, rest))
        group.settled |= group.active

    def own_macro_name(self, at: Token, rest: list[Token]) -> Token:
        """The name in a `#define` or `#undef`, which must not be one of the language's."""
        name = _macro_name(at, rest)
        known = self.macros.table.get(name.text)
        if name.text == "defined" or name.text.startswith("GL_") or (known and known.predefined):
            raise CompileError(name, f"the macro name `{name.text}` is reserved")
        if "__" in name.text and not self.language.library:
            self.warn(name, f"macro names that contain `__`, like `{name.text}`, are reserved")
        return name

    def define(self, name: Token, rest: list[Token]) -> None:
        macro = parse_definition(name, rest)
        if self.macros.table.setdefault(name.text, macro).spelling() != macro.spelling():
            raise CompileError(name, f"macro `{name.text}` is already defined differently")

    def extension(self, at: Token, rest: list[Token]) -> None:
        match [token.text for token in rest]:
            case ["all", ":", "require" | "enable" as behaviour]:
                raise CompileError(at, f"a shader cannot {behaviour} all extensions")
            case [name, ":", "require" | "enable" | "warn" | "disable" as behaviour]:
                names = {
                    known for known in self.language.known_extensions if name in (known, "all")
                }
            case _:
                raise CompileError(at, "write `#extension NAME : require|enable|warn|disable`")
        if not names and behaviour == "require":
            raise CompileError(rest[0], f"extension `{name}` is not supported")
        if not names:
            self.warn(rest[0], f"extension `{name}` is not supported")
        elif behaviour == "disable":
            self.language.extensions -= names
        else:
            self.language.extensions |= names

    def line(self, at: Token, rest: list[Token]) -> None:
        evaluator = Evaluator(at, self.macros.expand(rest), self.language.es)
        number = evaluator.expression()
        if evaluator.pending:
            self.source_number = evaluator.expression()
        evaluator.finish()
        # Before GLSL 3.30 the number is that of the directive's own line.
        self.line_shift = number - self.last_line - self.language.since(330, 100)


def _macro_name(at: Token, rest: list[Token]) -> Token:
    if not rest or rest[0].type != "NAME":
        raise CompileError(at, f"#{at.text} needs the name of a macro")
    return rest[0]


def _expect_end(at: Token, rest: list[Token]) -> None:
    if rest:
        raise CompileError(rest[0], f"unexpected `{rest[0].text}` at the end of #{at.text}")


def _spell(tokens: list[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens).strip()
