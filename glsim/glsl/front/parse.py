"""Runs the grammar over preprocessed tokens, and builds the syntax tree."""

from functools import cache
from importlib.resources import files
from typing import Any

import lark

from glsim.glsl.cache import key_of, remembered
from glsim.glsl.diagnostics import START, CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.front.terminals import SYMBOLS, missing_feature, terminal
from glsim.glsl.language import Language

type Children = list[Any]


def _chain(children: Children) -> syntax.Node:
    """Operands and operators in turn, grouped by precedence and then from the left."""
    operands, operators = [children[0]], list[Token]()

    def reduce(floor: int) -> None:
        while operators and syntax.PRECEDENCE[operators[-1].text] >= floor:
            operands[-2:] = [syntax.Binary(operators.pop(), *operands[-2:])]

    for operator, operand in zip(children[1::2], children[2::2], strict=True):
        reduce(syntax.PRECEDENCE[operator.text])
        operators.append(operator)
        operands.append(operand)
    reduce(0)
    root: syntax.Node = operands[0]
    return root


def _declaration(qualifiers: Any, type_: Any, declarators: Any = None) -> syntax.Declaration:
    first = qualifiers[0] if qualifiers else type_
    return syntax.Declaration(first.at, qualifiers or [], type_, declarators or [])


def _definition(children: Children) -> syntax.Function:
    function: syntax.Function = children[0]
    function.body = children[1]
    return function


def _arguments(args: Children | None) -> Children:
    """`f(void)` is `f()`."""
    if args and len(args) == 1 and isinstance(args[0], syntax.Name) and args[0].at.text == "void":
        return []
    return args or []


class _Builder:
    """What each rule of the grammar makes from its children. lark finds them by name."""

    def __getattr__(self, rule: str) -> Any:
        try:
            return _RULES[rule]
        except KeyError:
            raise AttributeError(rule) from None


_RULES: dict[str, Any] = {
    "start": lambda c: [node for node in c if node],
    "listed": list,
    "separated": lambda c: c[::2],
    "names": lambda c: [syntax.Declarator(name, []) for name in c[::2]],
    "empty": lambda c: None,
    "definition": _definition,
    "variables": lambda c: _declaration(*c),
    "qualify": lambda c: _declaration(c[0], None, c[1]),
    "bare_type": lambda c: _declaration(c[0], syntax.Name(c[1])),
    "interface": lambda c: syntax.Interface(c[1], c[0], c[3], c[4]),
    "precision": lambda c: syntax.Precision(c[1], c[2]),
    "prototype": lambda c: syntax.Function(c[2], c[0] or [], c[1], c[3] or []),
    "parameter": lambda c: _declaration(c[0], c[1], c[2] and [c[2]]),
    "declarator": lambda c: syntax.Declarator(c[0], c[1:-2], c[-1]),
    "size": lambda c: c[1],
    "qualifier": lambda c: syntax.Qualifier(c[0], c[1::2]),
    "layout": lambda c: (c[0], c[2]),
    "structure": lambda c: syntax.Struct(c[0], c[1], c[3]),
    "branch": lambda c: syntax.If(c[0], c[1], c[2], c[4]),
    "while_loop": lambda c: syntax.Loop(c[0], None, c[1], None, c[2]),
    "do_loop": lambda c: syntax.Loop(c[0], None, c[3], None, c[1]),
    "for_loop": lambda c: syntax.Loop(*c),
    "switch": lambda c: syntax.Switch(*c),
    "label": lambda c: syntax.Label(c[0], c[1] if len(c) > 1 else None),
    "jump": lambda c: syntax.Jump(*c),
    "compound": lambda c: syntax.Compound(c[0], [node for node in c[1:] if node], not c[-1]),
    "named_condition": lambda c: _declaration(c[0], c[1], [syntax.Declarator(c[2], [], c[4])]),
    "binary": lambda c: syntax.Binary(c[1], c[0], c[2]),
    "choice": lambda c: syntax.Conditional(c[1], c[0], c[2], c[3]),
    "chain": _chain,
    "prefix": lambda c: syntax.Unary(c[0], c[1]),
    "postfix": lambda c: syntax.Unary(c[1], c[0], postfix=True),
    "name": lambda c: syntax.Name(c[0]),
    "literal": lambda c: syntax.Literal(c[0]),
    "index": lambda c: syntax.Index(c[1], c[0], c[2]),
    "call": lambda c: syntax.Call(c[0].at, c[0], _arguments(c[1])),
    "field": lambda c: syntax.Member(c[1], c[0]),
    "method": lambda c: syntax.Member(c[1], c[0], _arguments(c[2])),
}


class _NoLexer(lark.lexer.Lexer):
    """The preprocessor has already made the tokens, and `parse` feeds them in."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *_: Any) -> Any:
        return iter(())


@cache
def _parser() -> lark.Lark:
    """lark's own cache is a pickle, so its tables go through glsim's."""
    saved = remembered(key_of("parser", lark.__version__), _tables)
    saved["data"]["options"] |= {"lexer": _NoLexer, "transformer": _Builder()}
    saved["data"]["parser"]["lexer_conf"]["lexer_type"] = _NoLexer
    return lark.Lark.load(saved)


def _tables() -> dict[str, Any]:
    grammar = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    parser = lark.Lark(grammar, parser="lalr", lexer=_NoLexer)
    data, memo = parser.memo_serialize([lark.lexer.TerminalDef, lark.grammar.Rule])
    del data["options"]["lexer"], data["parser"]["lexer_conf"]["lexer_type"]
    return {"data": data, "memo": memo}


def parse(tokens: list[Token], language: Language) -> list[syntax.Node]:
    feed: Any = _parser().parse_interactive().parser_state.feed_token
    terminals: dict[str, str] = {}
    last = tokens[-1] if tokens else START
    end = Token("$END", "", last.line, last.column + len(last.text), last.source)
    count = 0
    try:
        for token in tokens:
            if token.text not in terminals:
                terminals[token.text] = terminal(token, language)
            token.type = terminals[token.text]
            feed(token)
            count += 1
        nodes: list[syntax.Node] = feed(end, True)
    except lark.UnexpectedToken as error:
        seen = [*tokens, end][: count + 1]
        raise _syntax_error(seen, set(error.expected), language) from None
    return nodes


def _syntax_error(seen: list[Token], expected: set[str], language: Language) -> CompileError:
    """Explains the last token of `seen`, which the grammar does not allow."""
    *before, at = seen
    for token in seen[:-13:-1]:
        if token is not at and token.text in ";{}":
            break
        if feature := missing_feature(token.text, language):
            return CompileError(token, language.lack(feature, f"`{token.text}`"))
    found = f"`{at.text}`" if at.text else "end of the source"
    spellings = {name: f"`{text}`" for text, name in SYMBOLS.items()} | {"NAME": "a name"}
    hint = ""
    if "_SEMICOLON" in expected and before and before[-1].line < at.line:
        hint = f": is a `;` missing at the end of line {before[-1].line}?"
    elif "LITERAL" in expected and "IF" not in expected:
        hint = ", expecting an expression"
    elif not at.text and "_END_BRACE" in expected:
        hint = ", expecting `}`"
    elif len(expected) <= 3 and expected <= spellings.keys():
        hint = f", expecting {' or '.join(sorted(spellings[name] for name in expected))}"
    return CompileError(at, f"syntax error, unexpected {found}{hint}")
