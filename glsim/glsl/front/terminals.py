"""Gives each preprocessed token its terminal in the grammar, by the shader's version."""

from glsim.glsl import limits
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front.syntax import PRECEDENCE
from glsim.glsl.language import NEVER, Feature, Language
from glsim.glsl.types import TYPES, Type

SYMBOLS = {
    **dict.fromkeys(PRECEDENCE, "BINARY"),
    **dict.fromkeys(("+", "-"), "SIGN"),
    **dict.fromkeys(("!", "~"), "NOT"),
    **dict.fromkeys(("++", "--"), "STEP"),
    **dict.fromkeys(("+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="), "UPDATE"),
    "=": "EQUALS",
    "?": "QUESTION",
    "[": "BRACKET",
    "{": "BRACE",
    ",": "COMMA",
    "]": "_END_BRACKET",
    "}": "_END_BRACE",
    "(": "_OPEN",
    ")": "_CLOSE",
    ".": "_DOT",
    ":": "_COLON",
    ";": "_SEMICOLON",
}


def _type_features(name: str, type_: Type) -> tuple[Feature, ...]:
    sampler = type_.sampler
    features = {
        Feature.MATRICES: name.startswith("mat") and "x" in name,
        Feature.INTEGERS: name.startswith(("u", "isampler")) or name == "samplerCubeShadow",
    }
    if sampler:
        rectangle = sampler.shape == "2DRect"
        features |= {
            Feature.DESKTOP: sampler.shape.startswith("1D"),
            Feature.RECTANGLES: rectangle,
            Feature.TEXTURE_3D: sampler.shape == "3D" or sampler.shadow,
            Feature.TEXTURE_ARRAYS: sampler.layered,
            Feature.BUFFER_TEXTURES: sampler.shape == "Buffer" or (rectangle and name[0] != "s"),
            Feature.MULTISAMPLE_TEXTURES: "MS" in sampler.shape,
        }
    return tuple(feature for feature, needed in features.items() if needed)


# Each keyword's terminal, and the features without which it is an ordinary name.
KEYWORDS: dict[str, tuple[str, tuple[Feature, ...]]] = {
    **{name: ("TYPE", _type_features(name, type_)) for name, type_ in TYPES.items()},
    **{word: (word.upper(), ()) for word in ("if", "else", "for", "while", "do", "return")},
    **{word: (word.upper(), (Feature.SWITCH,)) for word in ("switch", "case", "default")},
    **dict.fromkeys(("break", "continue", "discard"), ("JUMP", ())),
    **dict.fromkeys(("true", "false"), ("LITERAL", ())),
    **dict.fromkeys(("const", "uniform", "attribute", "varying"), ("QUALIFIER", ())),
    **dict.fromkeys(("in", "out", "inout"), ("QUALIFIER", ())),
    **dict.fromkeys(("lowp", "mediump", "highp"), ("QUALIFIER", (Feature.PRECISION,))),
    **dict.fromkeys(("flat", "smooth"), ("QUALIFIER", (Feature.INTERPOLATION,))),
    "noperspective": ("QUALIFIER", (Feature.NOPERSPECTIVE,)),
    "centroid": ("QUALIFIER", (Feature.CENTROID,)),
    "invariant": ("QUALIFIER", (Feature.INVARIANT,)),
    "precision": ("PRECISION", (Feature.PRECISION,)),
    "struct": ("STRUCT", ()),
}
_LAYOUT_FEATURES = (Feature.UNIFORM_BLOCKS, Feature.LOCATIONS, Feature.FRAG_COORD_LAYOUT)

_IMAGES = " ".join(
    f"{prefix}image{shape}"
    for prefix in ("", "i", "u")
    for shape in ("1D", "2D", "3D", "Cube", "1DArray", "2DArray", "Buffer")
)
# The first desktop and ES versions in which words are reserved, unless they are keywords.
_RESERVED_WORDS = {
    (110, 100): """asm class union enum typedef template this goto switch default inline noinline
        volatile public static extern external interface long short double half fixed unsigned
        input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof
        cast namespace using sampler1D sampler3D sampler1DShadow sampler2DShadow sampler2DRect
        sampler2DRectShadow packed""",
    (120, 100): "lowp mediump highp precision",
    (130, 100): "superp flat",
    (130, NEVER): "row_major",
    (130, 300): f"""common partition active filter noperspective samplerBuffer {_IMAGES}
        image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow""",
    (NEVER, 300): """attribute varying coherent restrict readonly writeonly resource atomic_uint
        patch sample subroutine sampler1DArray sampler1DArrayShadow isampler1D isampler1DArray
        usampler1D usampler1DArray isampler2DRect usampler2DRect isamplerBuffer usamplerBuffer
        sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray
        usampler2DMSArray""",
}
_RESERVED = {word: since for since, words in _RESERVED_WORDS.items() for word in words.split()}


def missing_feature(word: str, language: Language) -> Feature | None:
    """What keeps a keyword of some version from being one in this shader."""
    if word == "layout":
        return None if any(map(language.has, _LAYOUT_FEATURES)) else Feature.LOCATIONS
    features = KEYWORDS[word][1] if word in KEYWORDS else ()
    return next((feature for feature in features if not language.has(feature)), None)


def terminal(token: Token, language: Language) -> str:
    text = token.text
    if token.type == "NUMBER":
        return "LITERAL"
    if token.type != "NAME":
        if text not in SYMBOLS:
            shown = f"`{text}`" if text.isascii() and text.isprintable() else f"U+{ord(text):04X}"
            raise CompileError(token, f"the character {shown} cannot be used here")
        return SYMBOLS[text]
    if language.es and len(text) > limits.MAX_IDENTIFIER_CHARACTERS:
        raise CompileError(
            token, f"this name is longer than {limits.MAX_IDENTIFIER_CHARACTERS} characters"
        )
    missing = missing_feature(text, language)
    removed = text in ("attribute", "varying") and language.version == 300
    if not missing and not removed and (text in KEYWORDS or text == "layout"):
        return KEYWORDS[text][0] if text in KEYWORDS else "LAYOUT"
    in_layouts = text in ("packed", "row_major") and language.has(Feature.UNIFORM_BLOCKS)
    if text in _RESERVED and language.since(*_RESERVED[text]) and not in_layouts:
        if missing:
            language.require(missing, token, f"`{text}`")
        raise CompileError(token, f"`{text}` is a reserved word")
    return "NAME"
