#include "prowl/tui/input/keys.h"

#include "prowl/base/visible.h"

#include <strings.h>

enum { FUNCTION_KEYS = 24 };

static const struct {
    const char *name;
    keycode key;
} named_keys[] = {
    {"Enter", K_ENTER}, {"Esc", K_ESCAPE}, {"Tab", K_TAB},      {"BS", K_BACKSPACE},   {"Del", K_DELETE},
    {"Up", K_UP},       {"Down", K_DOWN},  {"Left", K_LEFT},    {"Right", K_RIGHT},    {"Home", K_HOME},
    {"End", K_END},     {"Space", ' '},    {"PgUp", K_PAGE_UP}, {"PgDn", K_PAGE_DOWN},
};

static keycode find_named_key(struct span name) {
    int64_t number;
    struct span digits = name;
    if (span_skip(&digits, "F") && span_to_integer(digits, &number) && number >= 1 && number <= FUNCTION_KEYS)
        return K_F1 + (keycode)number - 1;
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (strlen(named_keys[i].name) == name.length &&
            strncasecmp(named_keys[i].name, name.data, name.length) == 0)
            return named_keys[i].key;
    return span_is(name, "lt") ? '<' : 0;
}

keycode key_take(struct span *written) {
    struct span inside = span_from(*written, 1);
    const char *close = written->data[0] == '<' ? span_find(inside, ">") : NULL;
    if (!close || close == inside.data) {
        int32_t code = visible_take(written);
        return code < ' ' ? 0 : (keycode)code;
    }
    *written = span_between(close + 1, span_end(*written));
    inside = span_between(inside.data, close);
    keycode modifiers = span_skip(&inside, "C-") ? K_CONTROL : 0;
    if (modifiers && inside.length == 1)
        return modifiers | (unsigned char)inside.data[0];
    modifiers |= span_skip(&inside, "S-") ? K_SHIFT : 0;
    keycode key = find_named_key(inside);
    return key ? key | modifiers : 0;
}

bool key_add_character(keycode key, struct text *out) {
    static const unsigned char first_bits[] = {0, 0xc0, 0xe0, 0xf0};
    if (key < ' ' || key >= K_ENTER)
        return false;
    int trailing = (key >= 0x80) + (key >= 0x800) + (key >= 0x10000);
    text_add_char(out, (char)(first_bits[trailing] | key >> 6 * trailing));
    while (trailing-- > 0)
        text_add_char(out, (char)(0x80 | (key >> 6 * trailing & 0x3f)));
    return true;
}

void key_describe(keycode key, struct text *out) {
    text_add(out, key & K_CONTROL ? "C-" : "");
    text_add(out, key & K_SHIFT ? "S-" : "");
    key &= ~(keycode)(K_CONTROL | K_SHIFT);
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (named_keys[i].key == key) {
            text_add(out, named_keys[i].name);
            return;
        }
    }
    if (!key_add_character(key, out))
        text_addf(out, "F%u", key - K_F1 + 1);
}

bool key_sequence_parse(struct span written, struct key_sequence *sequence, struct text *error) {
    *sequence = (struct key_sequence){0};
    for (struct span rest = written; rest.length;) {
        keycode key = key_take(&rest);
        if (!key || sequence->count == COUNT_OF(sequence->keys))
            return text_fail(error, "can't read the keys '%.*s'; write up to four, as in gx, <C-w>j or <F5>",
                             SPAN_QUOTE(written));
        sequence->keys[sequence->count++] = key;
    }
    return sequence->count > 0 || text_fail(error, "name the keys, as in gx, <C-w>j or <F5>");
}

void key_sequence_describe(const struct key_sequence *sequence, struct text *out) {
    for (size_t i = 0; i < sequence->count; i++) {
        if (i > 0 && (sequence->keys[i - 1] >= K_ENTER || sequence->keys[i] >= K_ENTER))
            text_add_char(out, ' ');
        key_describe(sequence->keys[i], out);
    }
}

static const char *scope_of(const struct binding *binding) {
    return binding->command ? NULL : action_info(binding->action)->pane;
}

static bool starts_with(const struct key_sequence *sequence, const struct key_sequence *start) {
    return start->count <= sequence->count &&
           memcmp(sequence->keys, start->keys, start->count * sizeof *start->keys) == 0;
}

void keymap_init(struct keymap *keymap) {
    struct text error = {0};
    for (enum action action = 0; action < ACTION_COUNT; action++) {
        struct span rest = span_of(action_info(action)->keys);
        struct binding binding = {.action = action};
        while (rest.length && key_sequence_parse(span_take_word(&rest), &binding.sequence, &error))
            VEC_PUSH(&keymap->bindings, binding);
    }
    text_free(&error);
}

void keymap_free(struct keymap *keymap) {
    VEC_EACH (struct binding, binding, &keymap->bindings)
        free(binding->command);
    VEC_FREE(&keymap->bindings);
}

static void remove_binding(struct keymap *keymap, size_t index) {
    struct binding *binding = &keymap->bindings.items[index];
    free(binding->command);
    memmove(binding, binding + 1, (--keymap->bindings.count - index) * sizeof *binding);
}

void keymap_bind(struct keymap *keymap, struct binding binding) {
    const char *scope = scope_of(&binding);
    for (size_t i = keymap->bindings.count; i-- > 0;) {
        const struct binding *old = &keymap->bindings.items[i];
        bool same_scope = scope && scope_of(old) ? strcmp(scope, scope_of(old)) == 0 : scope == scope_of(old);
        if (same_scope && (starts_with(&old->sequence, &binding.sequence) ||
                           starts_with(&binding.sequence, &old->sequence)))
            remove_binding(keymap, i);
    }
    VEC_PUSH(&keymap->bindings, binding);
}

bool keymap_unbind(struct keymap *keymap, const struct key_sequence *sequence) {
    size_t before = keymap->bindings.count;
    for (size_t i = before; i-- > 0;)
        if (starts_with(&keymap->bindings.items[i].sequence, sequence))
            remove_binding(keymap, i);
    return keymap->bindings.count < before;
}

const struct binding *keymap_find(const struct keymap *keymap, const struct key_sequence *typed,
                                  const char *pane, bool *incomplete) {
    const struct binding *found = NULL;
    VEC_EACH (const struct binding, binding, &keymap->bindings) {
        const char *scope = scope_of(binding);
        if (starts_with(&binding->sequence, typed) && (scope ? strcmp(scope, pane) == 0 : !found))
            found = binding;
    }
    *incomplete = found && found->sequence.count > typed->count;
    return *incomplete ? NULL : found;
}

void keymap_describe(const struct keymap *keymap, enum action action, size_t most, struct text *out) {
    size_t count = 0;
    VEC_EACH (const struct binding, binding, &keymap->bindings) {
        if (binding->action != action || count == most)
            continue;
        text_add(out, count++ ? ", " : "");
        key_sequence_describe(&binding->sequence, out);
    }
}
