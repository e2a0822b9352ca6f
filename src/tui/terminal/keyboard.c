#include "prowl/tui/terminal/keyboard.h"

#include "prowl/base/fatal.h"

#include <termkey.h>

enum { BUTTON_LEFT = 1, BUTTON_WHEEL_UP = 4, BUTTON_WHEEL_DOWN = 5 };

enum { EIGHT_BIT_CSI = 0x9b, LONGEST_CSI = 16, UNKNOWN_FINAL = 'z' };

// Where the bytes pushed so far have ended.
struct stream {
    unsigned char previous;
    int continuations; // still to come in a UTF-8 character
    int mouse_bytes;   // still to come in a mouse report of the old form
    bool in_csi, is_mouse, is_odd;
    int length, separators;
};

struct keyboard {
    struct stream stream;
    TermKey *decoder;
    keycode after_escape; // the rest of an Alt key; 0 for none
    bool waiting;
};

// Terminfo says that xterm's mouse reports start with CSI <, and libtermkey would then read them in the old
// three-byte form. Left alone, it reads both forms.
static const char *hide_mouse_entry(const char *name, const char *value, void *context) {
    (void)context;
    return strcmp(name, "key_mouse") == 0 ? NULL : value;
}

struct keyboard *keyboard_new(const char *term) {
    struct keyboard *keyboard = NEW(struct keyboard);
    keyboard->decoder = termkey_new_abstract(term, TERMKEY_FLAG_UTF8 | TERMKEY_FLAG_NOTERMIOS |
                                                       TERMKEY_FLAG_CONVERTKP | TERMKEY_FLAG_NOSTART);
    if (!keyboard->decoder)
        fatal("out of memory");
    termkey_hook_terminfo_getstr(keyboard->decoder, hide_mouse_entry, NULL);
    termkey_start(keyboard->decoder);
    termkey_set_canonflags(keyboard->decoder, TERMKEY_CANON_DELBS);
    return keyboard;
}

void keyboard_free(struct keyboard *keyboard) {
    termkey_destroy(keyboard->decoder);
    free(keyboard);
}

static unsigned char defuse_csi(struct stream *stream, unsigned char byte) {
    if (byte >= '@' && byte < 0x80) {
        bool is_known = stream->is_mouse ? (byte | 0x20) == 'm' : stream->separators < 2 && byte != 'u';
        stream->in_csi = false;
        if (!is_known || stream->is_odd)
            return UNKNOWN_FINAL;
        stream->mouse_bytes = byte == 'M' && !stream->is_mouse ? 3 : 0;
        return byte;
    }
    if (byte == '<' && stream->length == 0)
        stream->is_mouse = true;
    else if (byte == ';' ? ++stream->separators > 2 : !is_digit((char)byte))
        stream->is_odd = true;
    stream->is_odd |= ++stream->length > LONGEST_CSI;
    return stream->is_odd ? '0' : byte;
}

// libtermkey indexes its tables with parts of a control sequence that it hasn't checked. So any sequence that
// is neither a plain key nor a mouse report is changed into one that it doesn't know.
static char defuse(struct stream *stream, unsigned char byte) {
    if (stream->mouse_bytes) {
        stream->mouse_bytes--;
        return (char)byte;
    }
    if (stream->in_csi)
        byte = defuse_csi(stream, byte);
    else if (byte == '[' && stream->previous == '\033')
        *stream = (struct stream){.in_csi = true};
    else if (byte == EIGHT_BIT_CSI && !stream->continuations)
        byte = UINT8_MAX;
    else if (byte >= 0xc2 && byte <= 0xf4)
        stream->continuations = 1 + (byte >= 0xe0) + (byte >= 0xf0);
    else
        stream->continuations = continues_character((char)byte) ? MAX(stream->continuations - 1, 0) : 0;
    stream->previous = byte;
    return (char)byte;
}

size_t keyboard_push(struct keyboard *keyboard, struct span bytes) {
    size_t count = MIN(bytes.length, termkey_get_buffer_remaining(keyboard->decoder));
    for (size_t i = 0; i < count; i++)
        termkey_push_bytes(keyboard->decoder,
                           &(char){defuse(&keyboard->stream, (unsigned char)bytes.data[i])}, 1);
    return count;
}

static keycode symbol_key(TermKeySym symbol) {
    static const keycode keys[TERMKEY_N_SYMS] = {
        [TERMKEY_SYM_BACKSPACE] = K_BACKSPACE,
        [TERMKEY_SYM_TAB] = K_TAB,
        [TERMKEY_SYM_ENTER] = K_ENTER,
        [TERMKEY_SYM_KPENTER] = K_ENTER,
        [TERMKEY_SYM_ESCAPE] = K_ESCAPE,
        [TERMKEY_SYM_SPACE] = ' ',
        [TERMKEY_SYM_DELETE] = K_DELETE,
        [TERMKEY_SYM_UP] = K_UP,
        [TERMKEY_SYM_DOWN] = K_DOWN,
        [TERMKEY_SYM_LEFT] = K_LEFT,
        [TERMKEY_SYM_RIGHT] = K_RIGHT,
        [TERMKEY_SYM_PAGEUP] = K_PAGE_UP,
        [TERMKEY_SYM_PAGEDOWN] = K_PAGE_DOWN,
        [TERMKEY_SYM_HOME] = K_HOME,
        [TERMKEY_SYM_END] = K_END,
        // What tmux sends for Home and End, unless TERM says so.
        [TERMKEY_SYM_FIND] = K_HOME,
        [TERMKEY_SYM_SELECT] = K_END,
    };
    return symbol > 0 && symbol < TERMKEY_N_SYMS ? keys[symbol] : 0;
}

static keycode plain_key(const TermKeyKey *key) {
    keycode code = 0;
    if (key->type == TERMKEY_TYPE_UNICODE && key->code.codepoint < K_ENTER)
        code = (keycode)key->code.codepoint;
    else if (key->type == TERMKEY_TYPE_KEYSYM)
        code = symbol_key(key->code.sym);
    else if (key->type == TERMKEY_TYPE_FUNCTION && key->code.number >= 1)
        code = K_F1 + (keycode)key->code.number - 1;
    if (code && key->modifiers & TERMKEY_KEYMOD_CTRL)
        code |= K_CONTROL;
    if (code && key->modifiers & TERMKEY_KEYMOD_SHIFT)
        code |= K_SHIFT;
    // Terminals disagree on which of these Backspace sends, and keys typed ahead have Enter as a line feed.
    if (code == (K_CONTROL | 'h'))
        return K_BACKSPACE;
    return code == (K_CONTROL | 'j') ? K_ENTER : code;
}

static bool read_mouse(struct keyboard *keyboard, const TermKeyKey *key, struct keystroke *stroke) {
    TermKeyMouseEvent event;
    int button, line, column;
    termkey_interpret_mouse(keyboard->decoder, key, &event, &button, &line, &column);
    *stroke = (struct keystroke){K_MOUSE, {MOUSE_PRESS, column - 1, line - 1}};
    if (event == TERMKEY_MOUSE_RELEASE)
        stroke->mouse.kind = MOUSE_RELEASE;
    else if (button == BUTTON_WHEEL_UP || button == BUTTON_WHEEL_DOWN)
        stroke->mouse.kind = button == BUTTON_WHEEL_UP ? MOUSE_WHEEL_UP : MOUSE_WHEEL_DOWN;
    else if (button != BUTTON_LEFT)
        return false;
    else if (event == TERMKEY_MOUSE_DRAG)
        stroke->mouse.kind = MOUSE_DRAG;
    return event != TERMKEY_MOUSE_UNKNOWN;
}

static bool translate(struct keyboard *keyboard, const TermKeyKey *key, struct keystroke *stroke) {
    if (key->type == TERMKEY_TYPE_MOUSE)
        return read_mouse(keyboard, key, stroke);
    *stroke = (struct keystroke){.key = plain_key(key)};
    // Over a slow link, Escape and the next key arrive together and read as an Alt key.
    if (stroke->key && key->modifiers & TERMKEY_KEYMOD_ALT) {
        keyboard->after_escape = stroke->key;
        stroke->key = K_ESCAPE;
    }
    return stroke->key != 0;
}

bool keyboard_take(struct keyboard *keyboard, bool force, struct keystroke *stroke) {
    if (keyboard->after_escape) {
        *stroke = (struct keystroke){.key = keyboard->after_escape};
        keyboard->after_escape = 0;
        return true;
    }
    for (;;) {
        TermKeyKey key = {0};
        TermKeyResult result = termkey_getkey(keyboard->decoder, &key);
        if (result == TERMKEY_RES_AGAIN && (force || !termkey_get_buffer_remaining(keyboard->decoder)))
            result = termkey_getkey_force(keyboard->decoder, &key);
        keyboard->waiting = result == TERMKEY_RES_AGAIN;
        if (result == TERMKEY_RES_NONE)
            keyboard->stream = (struct stream){0};
        if (result != TERMKEY_RES_KEY)
            return false;
        if (translate(keyboard, &key, stroke))
            return true;
    }
}

bool keyboard_is_waiting(const struct keyboard *keyboard) {
    return keyboard->waiting;
}
