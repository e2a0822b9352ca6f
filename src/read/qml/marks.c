// Debug messages and input events.
#include "prowl/read/qml/build.h"

#include <inttypes.h>

enum {
    KEY_PRESS,
    KEY_RELEASE,
    KEY_OTHER,
    MOUSE_PRESS,
    MOUSE_RELEASE,
    MOUSE_MOVE,
    DOUBLE_CLICK,
    WHEEL,
    MOUSE_OTHER,
};

// A table of names for the numbers from 0, and what to say for a number without one.
#define NAME_OF(names, number, otherwise)                                                                    \
    ((uint64_t)(number) < COUNT_OF(names) && (names)[number] ? (names)[number] : (otherwise))

static void add_mark(struct track *track, int64_t time, string_id label, string_id detail) {
    track_add(track, 0, (struct slice){time, time, label, detail});
}

void qml_add_messages(struct qml_trace *trace) {
    static const enum mark_level levels[] = {LEVEL_DEBUG, LEVEL_WARNING, LEVEL_CRITICAL, LEVEL_FATAL,
                                             LEVEL_INFO};
    struct profile *profile = trace->profile;
    struct track *track = qml_add_track(trace, TRACK_MARKS, "Messages");
    string_id *locations = NEW_ARRAY(string_id, trace->types.count);
    struct text text = {0};
    VEC_EACH (const struct qml_instant, message, &trace->instants) {
        const struct qml_type *type = qml_type_of(trace, message->type);
        if (type->kind != QML_MESSAGE)
            continue;
        if (type->url && !locations[message->type]) {
            text_addf(&text, "%s:%" PRIu32, profile_string(profile, qml_file_of(profile, type->url)),
                      type->line);
            locations[message->type] = qml_take_text(trace, &text);
        }
        enum mark_level level = NAME_OF(levels, type->code, LEVEL_NONE);
        VEC_PUSH(&track->messages, (struct message){level, message->text});
        text_addf(&text, "%s%s", level ? mark_level_name(level) : "message", message->text ? ": " : "");
        text_add_span(&text, strings_span(&profile->strings, message->text));
        add_mark(track, message->time, qml_take_text(trace, &text), locations[message->type]);
    }
    free(locations);
    text_free(&text);
}

// `key` is a Qt::Key, and `modifiers` are Qt::KeyboardModifiers.
static void describe_key(struct text *text, int64_t key, int64_t modifiers) {
    enum { FIRST_MODIFIER = 0x2000000, FIRST_SPECIAL = 0x1000000, F1 = 0x1000030, F35 = 0x1000052 };
    static const char *const modifier_names[] = {"Shift+", "Ctrl+", "Alt+", "Meta+", "Keypad+"};
    static const char *const specials[] = {
        "Escape", "Tab",      "Backtab",        "Backspace", "Return", "Enter", "Insert",  "Delete",
        "Pause",  "Print",    [0x10] = "Home",  "End",       "Left",   "Up",    "Right",   "Down",
        "PageUp", "PageDown", [0x20] = "Shift", "Control",   "Meta",   "Alt",   "CapsLock"};
    for (size_t i = 0; i < COUNT_OF(modifier_names); i++)
        if (modifiers & (FIRST_MODIFIER << i))
            text_add(text, modifier_names[i]);
    if (key == ' ')
        text_add(text, "Space");
    else if (key > ' ' && key <= '~')
        text_add_char(text, (char)key);
    else if (key >= F1 && key <= F35)
        text_addf(text, "F%" PRId64, key - F1 + 1);
    else
        text_add(text, NAME_OF(specials, (uint64_t)key - FIRST_SPECIAL, "other"));
    text_addf(text, " (key code 0x%" PRIx64 ")", (uint64_t)key);
}

static void describe_input(struct text *text, int64_t input, int64_t first, int64_t second) {
    static const char *const buttons[] = {
        [1] = "left", [2] = "right", [4] = "middle", [8] = "back", [16] = "forward"};
    if (input == KEY_PRESS || input == KEY_RELEASE)
        describe_key(text, first, second);
    else if (input == MOUSE_PRESS || input == MOUSE_RELEASE || input == DOUBLE_CLICK)
        text_addf(text, "%s button", NAME_OF(buttons, first, "another"));
    else if (input == MOUSE_MOVE)
        text_addf(text, "to x %" PRId64 ", y %" PRId64, first, second);
    else if (input == WHEEL)
        text_addf(text, "by x %" PRId64 ", y %" PRId64 " eighths of a degree", first, second);
}

void qml_add_input(struct qml_trace *trace) {
    static const char *const names[] = {[KEY_PRESS] = "key press",
                                        [KEY_RELEASE] = "key release",
                                        [KEY_OTHER] = "key",
                                        [MOUSE_PRESS] = "mouse press",
                                        [MOUSE_RELEASE] = "mouse release",
                                        [MOUSE_MOVE] = "mouse move",
                                        [DOUBLE_CLICK] = "double click",
                                        [WHEEL] = "wheel",
                                        [MOUSE_OTHER] = "mouse"};
    struct track *track = qml_add_track(trace, TRACK_MARKS, "Input");
    struct text detail = {0};
    VEC_EACH (const struct qml_instant, event, &trace->instants) {
        const struct qml_type *type = qml_type_of(trace, event->type);
        if (type->kind != QML_EVENT || (type->code != QML_EVENT_MOUSE && type->code != QML_EVENT_KEY))
            continue;
        describe_input(&detail, event->values[0], event->values[1], event->values[2]);
        string_id name = profile_intern(trace->profile, span_of(NAME_OF(names, event->values[0], "input")));
        add_mark(track, event->time, name, qml_take_text(trace, &detail));
    }
    text_free(&detail);
}
