#include "prowl/code/syntax.h"

// Longer openings come before those that they start with.
enum form {
    SLASH_COMMENT,
    BLOCK_COMMENT,
    HASH_COMMENT,
    TRIPLE_DOUBLE,
    TRIPLE_SINGLE,
    DOUBLE_QUOTES,
    SINGLE_QUOTES,
    BACK_QUOTES,
    CHARACTER,
    FORM_COUNT,
};

static const struct {
    const char *open, *close; // without a close, it ends with the line
    enum token_kind kind;
    bool spans_lines;
} forms[FORM_COUNT] = {
    [SLASH_COMMENT] = {"//", NULL, TOKEN_COMMENT, false},
    [BLOCK_COMMENT] = {"/*", "*/", TOKEN_COMMENT, true},
    [HASH_COMMENT] = {"#", NULL, TOKEN_COMMENT, false},
    [TRIPLE_DOUBLE] = {"\"\"\"", "\"\"\"", TOKEN_STRING, true},
    [TRIPLE_SINGLE] = {"'''", "'''", TOKEN_STRING, true},
    [DOUBLE_QUOTES] = {"\"", "\"", TOKEN_STRING, false},
    [SINGLE_QUOTES] = {"'", "'", TOKEN_STRING, false},
    [BACK_QUOTES] = {"`", "`", TOKEN_STRING, true},
    [CHARACTER] = {"'", "'", TOKEN_STRING, false},
};

#define HAS(form) (1U << (form))
#define LIKE_C (HAS(SLASH_COMMENT) | HAS(BLOCK_COMMENT) | HAS(DOUBLE_QUOTES) | HAS(CHARACTER))
#define LIKE_SHELL (HAS(HASH_COMMENT) | HAS(DOUBLE_QUOTES) | HAS(SINGLE_QUOTES))

// Lists of words, each with a space on both sides.
struct language {
    const char *extensions;
    unsigned forms;
    const char *keywords; // beyond `common_keywords`
};

static const char common_keywords[] = " break else false for if return true while ";

static const struct language languages[] = {
    // The first also serves files without an extension, which in a profile are C++ library headers.
    {" c h cc cpp cxx c++ C hh hpp hxx tcc inl ipp cu m mm S ", LIKE_C,
     " auto case catch class const constexpr continue default delete do enum extern goto inline namespace new"
     " noexcept nullptr operator private protected public sizeof static struct switch template this throw try"
     " typedef typename union using virtual volatile "},
    {" rs ", LIKE_C,
     " as async await const continue dyn enum fn impl in let loop match mod move mut pub ref self static "
     "struct"
     " trait type unsafe use where "},
    {" go ", LIKE_C | HAS(BACK_QUOTES),
     " case chan const continue default defer func go goto import interface map nil package range select "
     "struct"
     " switch type var "},
    {" java kt scala cs ", LIKE_C | HAS(TRIPLE_DOUBLE),
     " case catch class continue default do enum extends final finally fun implements import interface new "
     "null"
     " override package private protected public static switch synchronized this throw throws try val var "
     "when "},
    {" js mjs cjs jsx ts tsx qml ", LIKE_C | HAS(SINGLE_QUOTES) | HAS(BACK_QUOTES),
     " async await case catch class const continue default do export extends finally function import in let "
     "new"
     " null of property readonly signal switch this throw try typeof undefined var yield "},
    {" php phtml inc ", LIKE_C | HAS(HASH_COMMENT) | HAS(SINGLE_QUOTES),
     " as case catch class const continue default do echo elseif extends finally fn foreach function match"
     " namespace new null private protected public static switch throw try use yield "},
    {" py pyx ", LIKE_SHELL | HAS(TRIPLE_DOUBLE) | HAS(TRIPLE_SINGLE),
     " False None True and as assert async await class continue def del elif except finally from import in is"
     " lambda not or pass raise try with yield "},
    {" rb rake ", LIKE_SHELL,
     " and begin case class def do elsif end ensure in module next nil not or rescue self then unless until "
     "when"
     " yield "},
};

static bool lists(const char *list, struct span word) {
    struct span rest = span_of(list);
    while (rest.length > 1)
        if (span_equals(span_take_word(&rest), word))
            return true;
    return false;
}

const struct language *language_of(const char *path) {
    struct span name = span_basename(span_of(path));
    const char *dot = span_find_last(name, '.');
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (!dot || lists(languages[i].extensions, span_of(dot + 1)))
            return &languages[i];
    return NULL;
}

static bool is_word_byte(char c) {
    return is_digit(c) || is_letter(c) || c == '_' || c == '$' || (c & 0x80);
}

// An apostrophe also starts Rust's lifetimes and groups C++'s digits.
static bool is_character(struct span text) {
    return text.length > 2 && (text.data[1] == '\\' || text.data[2] == '\'');
}

// Consumes an opening, if there is one. A state is its form plus 1.
static syntax_state take_opening(const struct language *language, struct span *rest) {
    for (unsigned form = 0; form < FORM_COUNT; form++)
        if (rest->data[0] == forms[form].open[0] && language->forms & HAS(form) &&
            (form != CHARACTER || is_character(*rest)) && span_skip(rest, forms[form].open))
            return (syntax_state)(form + 1);
    return SYNTAX_START;
}

static enum token_kind take_until_close(syntax_state *state, struct span *rest) {
    unsigned form = *state - 1U;
    const char *close = forms[form].close;
    bool closed = false;
    while (rest->length && !(closed = close && rest->data[0] == close[0] && span_skip(rest, close))) {
        bool escapes = forms[form].kind == TOKEN_STRING && rest->data[0] == '\\' && rest->length > 1;
        *rest = span_from(*rest, escapes ? 2 : 1);
    }
    if (closed || !forms[form].spans_lines)
        *state = SYNTAX_START;
    return forms[form].kind;
}

static struct token take_token(const struct language *language, syntax_state *state, struct span *rest) {
    const char *start = rest->data;
    size_t word = 0;
    while (*state == SYNTAX_START && word < rest->length && is_word_byte(start[word]))
        word++;
    if (*state == SYNTAX_START && !word)
        *state = take_opening(language, rest);
    enum token_kind kind = TOKEN_PLAIN;
    if (*state == SYNTAX_START)
        *rest = span_from(*rest, MAX(word, 1));
    else
        kind = take_until_close(state, rest);
    return (struct token){kind, span_between(start, rest->data)};
}

struct token syntax_take(const struct language *language, syntax_state *state, struct span *rest) {
    struct token token = take_token(language, state, rest);
    if (token.kind == TOKEN_PLAIN && token.text.length > 1 &&
        (lists(common_keywords, token.text) || lists(language->keywords, token.text)))
        token.kind = TOKEN_KEYWORD;
    return token;
}

syntax_state syntax_skip_line(const struct language *language, syntax_state state, struct span line) {
    while ((line = span_trim_start(line)).length)
        take_token(language, &state, &line);
    return state;
}
