#include "prowl/tui/input/prompt.h"

static void forget_completions(struct prompt *prompt) {
    string_vec_free(&prompt->completions.words);
    prompt->completions = (struct completions){0};
}

static void replace(struct prompt *prompt, size_t from, size_t to, const char *with) {
    char *tail = alloc_string(text_string(&prompt->line) + to);
    text_truncate(&prompt->line, from);
    text_add(&prompt->line, with);
    prompt->cursor = prompt->line.length;
    text_add(&prompt->line, tail);
    free(tail);
}

void prompt_open(struct prompt *prompt, enum prompt_kind kind, const char *line) {
    prompt->kind = kind;
    prompt->recalled = prompt->history[kind].count;
    replace(prompt, 0, prompt->line.length, line);
    forget_completions(prompt);
}

static size_t previous_character(const struct prompt *prompt) {
    size_t at = prompt->cursor;
    while (at > 0 && continues_character(prompt->line.data[--at]))
        continue;
    return at;
}

static size_t next_character(const struct prompt *prompt) {
    size_t at = prompt->cursor;
    while (at < prompt->line.length && continues_character(prompt->line.data[++at]))
        continue;
    return at;
}

static size_t previous_word(const struct prompt *prompt) {
    struct span before = span_trim_end((struct span){text_string(&prompt->line), prompt->cursor});
    const char *blank = span_find_last(before, ' ');
    return blank ? (size_t)(blank - before.data) + 1 : 0;
}

static void recall(struct prompt *prompt, bool older) {
    const string_vec *history = &prompt->history[prompt->kind];
    if (prompt->recalled == (older ? 0 : history->count))
        return;
    prompt->recalled = older ? prompt->recalled - 1 : prompt->recalled + 1;
    replace(prompt, 0, prompt->line.length,
            prompt->recalled < history->count ? history->items[prompt->recalled] : "");
}

static void remember(struct prompt *prompt) {
    string_vec *history = &prompt->history[prompt->kind];
    if (prompt->line.length && !(history->count && strcmp(*VEC_LAST(history), prompt->line.data) == 0))
        VEC_PUSH(history, alloc_string(prompt->line.data));
}

static void cycle(struct prompt *prompt, bool forward) {
    size_t count = prompt->completions.words.count;
    if (prompt->completed == count)
        prompt->completed = forward ? 0 : count - 1;
    else
        prompt->completed = (prompt->completed + (forward ? 1 : count - 1)) % count;
    replace(prompt, prompt->completions.start, prompt->cursor,
            prompt->completions.words.items[prompt->completed]);
}

void prompt_complete(struct prompt *prompt) {
    prompt->completed = prompt->completions.words.count;
    if (prompt->completions.words.count)
        cycle(prompt, true);
    if (prompt->completions.words.count < 2)
        forget_completions(prompt);
}

static bool move(struct prompt *prompt, keycode key) {
    if (key == K_LEFT || key == (K_CONTROL | 'b'))
        prompt->cursor = previous_character(prompt);
    else if (key == K_RIGHT || key == (K_CONTROL | 'f'))
        prompt->cursor = next_character(prompt);
    else if (key == K_HOME || key == (K_CONTROL | 'a'))
        prompt->cursor = 0;
    else if (key == K_END || key == (K_CONTROL | 'e'))
        prompt->cursor = prompt->line.length;
    else
        return false;
    return true;
}

static void edit(struct prompt *prompt, keycode key) {
    struct text typed = {0};
    if (key == K_BACKSPACE)
        replace(prompt, previous_character(prompt), prompt->cursor, "");
    else if (key == K_DELETE)
        replace(prompt, prompt->cursor, next_character(prompt), "");
    else if (key == (K_CONTROL | 'w'))
        replace(prompt, previous_word(prompt), prompt->cursor, "");
    else if (key == (K_CONTROL | 'u'))
        replace(prompt, 0, prompt->cursor, "");
    else if (key == (K_CONTROL | 'k'))
        replace(prompt, prompt->cursor, prompt->line.length, "");
    else if (key == K_UP || key == (K_CONTROL | 'p') || key == K_DOWN || key == (K_CONTROL | 'n'))
        recall(prompt, key == K_UP || key == (K_CONTROL | 'p'));
    else if (key_add_character(key, &typed))
        replace(prompt, prompt->cursor, prompt->cursor, typed.data);
    text_free(&typed);
}

enum prompt_result prompt_key(struct prompt *prompt, keycode key) {
    if ((key & ~(keycode)K_SHIFT) == K_TAB) {
        if (!prompt->completions.words.count)
            return prompt->kind == PROMPT_COMMAND ? PROMPT_WANTS_WORDS : PROMPT_MOVED;
        cycle(prompt, key == K_TAB);
        return PROMPT_EDITED;
    }
    forget_completions(prompt);
    if (key == K_ESCAPE || key == (K_CONTROL | 'c') || (key == K_BACKSPACE && !prompt->line.length))
        return PROMPT_CANCELLED;
    if (key == K_ENTER) {
        remember(prompt);
        return PROMPT_ACCEPTED;
    }
    if (move(prompt, key))
        return PROMPT_MOVED;
    edit(prompt, key);
    return PROMPT_EDITED;
}

static void draw_completions(const struct prompt *prompt, struct area line) {
    const string_vec *words = &prompt->completions.words;
    size_t first = prompt->completed;
    int used = text_columns(line, words->items[first]) + 1;
    while (first > 0 && (used += text_columns(line, words->items[first - 1]) + 2) <= line.width)
        first--;
    draw_fill(line, " ", PAINT_PLAIN);
    int x = 1;
    for (size_t i = first; i < words->count && x < line.width; i++)
        x = draw_text(line, x, 0, words->items[i], i == prompt->completed ? STYLE_CURSOR : PAINT_ACCENT) + 2;
}

int prompt_draw(const struct prompt *prompt, struct area area) {
    static const char *const leads[PROMPT_KINDS] = {"", ":", "/", "&"};
    if (prompt->completions.words.count && area.height > 1)
        draw_completions(prompt, area_row(area, area.height - 2));
    struct area line = area_row(area, area.height - 1);
    char *before = span_copy((struct span){text_string(&prompt->line), prompt->cursor});
    int cursor = 1 + text_columns(line, before);
    free(before);
    int hidden = MAX(cursor + 1 - line.width, 0);
    draw_fill(line, " ", PAINT_PLAIN);
    draw_text(line, -hidden, 0, leads[prompt->kind], PAINT_ACCENT);
    draw_text(line, 1 - hidden, 0, text_string(&prompt->line), PAINT_PLAIN);
    return cursor - hidden;
}

void prompt_free(struct prompt *prompt) {
    text_free(&prompt->line);
    for (size_t kind = 0; kind < PROMPT_KINDS; kind++)
        string_vec_free(&prompt->history[kind]);
    forget_completions(prompt);
}
