#include "prowl/code/source.h"

#include "prowl/base/visible.h"
#include "prowl/symbols/regular_file.h"

#include <errno.h>
#include <unistd.h>

enum {
    LARGEST_SOURCE_MIB = 32,
    LONGEST_SHOWN_LINE = 1000,
    BLOCK_REACH = 60, // lines either way, for languages that nest whole files in one block
    TAB_STOP = 4,
};

static void split_lines(struct source *source, struct span rest) {
    span_skip(&rest, BYTE_ORDER_MARK);
    bool has_line_feeds = span_find(rest, "\n");
    while (rest.length)
        VEC_PUSH(&source->lines, has_line_feeds ? span_take_line(&rest) : span_take_until(&rest, '\r'));
}

static bool read_lines(struct source *source, const struct regular_file *file) {
    if (file->size > (uint64_t)LARGEST_SOURCE_MIB << 20)
        return text_fail(&source->problem, "%s is over %d MiB, too large to show", source->path,
                         LARGEST_SOURCE_MIB);
    size_t size = (size_t)file->size;
    source->bytes = alloc_zeroed(size + 1, 1);
    if (!regular_file_read(file, 0, source->bytes, size))
        return text_fail(&source->problem, "can't read all of %s", source->path);
    if (memchr(source->bytes, '\0', size))
        return text_fail(&source->problem, "%s is binary or UTF-16, not text that can be shown",
                         source->path);
    split_lines(source, (struct span){source->bytes, size});
    return true;
}

struct source *source_load_from(const char *path, const char *recorded) {
    struct source *source = NEW(struct source);
    *source = (struct source){alloc_string(path), .language = language_of(recorded)};
    struct regular_file file;
    if (!regular_file_open(&file, path)) {
        text_addf(&source->problem, "can't read %s: %s", path, strerror(errno));
        return source;
    }
    source->modified = file.modified;
    read_lines(source, &file);
    close(file.descriptor);
    return source;
}

// A Java class's path is made from its package, so java/util/Timer.java is no other util/Timer.java.
static bool is_of_other_package(const struct source *source, struct span recorded) {
    const char *slash = span_ends_with(recorded, ".java") ? span_find_last(recorded, '/') : NULL;
    for (size_t i = 0; slash && i < source->lines.count; i++) {
        struct span rest = source->lines.items[i];
        if (!span_skip(&rest, "package "))
            continue;
        char *folder = span_copy(span_trim(span_take_until(&rest, ';')));
        for (char *dot; (dot = strchr(folder, '.'));)
            *dot = '/';
        bool fits = span_ends_with(span_between(recorded.data, slash), folder);
        free(folder);
        return !fits;
    }
    return false;
}

// As "node:fs", "php:internal" and Python's "<string>" or "<frozen os>".
static bool names_no_file(struct span recorded) {
    return span_starts_with(recorded, "node:") || span_starts_with(recorded, "php:") ||
           (span_starts_with(recorded, "<") && span_ends_with(recorded, ">"));
}

struct source *source_load(struct finder *finder, const char *recorded) {
    struct text tried = {0};
    bool is_file = !names_no_file(span_of(recorded));
    char *path = is_file ? finder_locate(finder, recorded, SEARCH_SUBDIRECTORIES, &tried) : NULL;
    struct source *source = path ? source_load_from(path, recorded) : NULL;
    free(path);
    if (source && !is_of_other_package(source, span_of(recorded))) {
        text_free(&tried);
        return source;
    }
    if (source)
        text_addf(&tried, "; %s is of another package", source->path);
    source_free(source);
    source = NEW(struct source);
    source->tried = tried;
    // A newline in the name would start a line of its own in a note.
    text_add(&source->problem, is_file ? "can't find " : "");
    visible_add(&source->problem, span_of(recorded), CHARSET_UTF8);
    // The finder's guess is what helps most, so it moves to where it is always shown.
    const char *guess = strstr(text_string(&tried), FINDER_GUESS);
    if (guess) {
        visible_add(&source->problem, span_of(guess), CHARSET_UTF8);
        text_truncate(&source->tried, (size_t)(guess - tried.data));
    }
    text_add(&source->problem, is_file ? "; use -I DIR or --map-path OLD=NEW"
                                       : " is not a file, so there is no source to show");
    return source;
}

void source_free(struct source *source) {
    if (!source)
        return;
    free(source->path);
    text_free(&source->problem);
    text_free(&source->tried);
    free(source->bytes);
    VEC_FREE(&source->lines);
    VEC_FREE(&source->states);
    free(source);
}

struct span source_line(const struct source *source, uint32_t line) {
    if (!source_has_line(source, line))
        return SPAN("");
    struct span text = source->lines.items[line - 1];
    if (text.length > LONGEST_SHOWN_LINE)
        for (text.length = LONGEST_SHOWN_LINE; text.length && continues_character(text.data[text.length]);)
            text.length--;
    return text;
}

syntax_state source_syntax_at(struct source *source, uint32_t line) {
    if (!source->language || !source_has_line(source, line))
        return SYNTAX_START;
    if (!source->states.count)
        VEC_PUSH(&source->states, SYNTAX_START);
    while (source->states.count < line) {
        syntax_state state = syntax_skip_line(source->language, *VEC_LAST(&source->states),
                                              source->lines.items[source->states.count - 1]);
        VEC_PUSH(&source->states, state);
    }
    return source->states.items[line - 1];
}

// Braces, labels, comments and preprocessor lines stand at the margin without starting anything.
static bool starts_block(struct span line) {
    line = span_trim_end(line);
    bool is_label = span_ends_with(line, ":") && !span_find(line, " ");
    return line.length && !is_blank(line.data[0]) && !strchr("{})#/", line.data[0]) && !is_label;
}

struct line_range source_block_around(const struct source *source, uint32_t line) {
    struct line_range block = {line, line};
    while (block.first > 1 && line - block.first < BLOCK_REACH &&
           !starts_block(source_line(source, block.first)))
        block.first--;
    // Its return type, decorators and comment.
    while (line - block.first < BLOCK_REACH) {
        struct span above = span_trim(source_line(source, block.first - 1));
        if (!above.length || span_ends_with(above, "}") || span_ends_with(above, ";"))
            break;
        block.first--;
    }
    for (uint32_t next = line; source_has_line(source, next) && next - line <= BLOCK_REACH; next++) {
        struct span text = span_trim_end(source_line(source, next));
        bool ends = span_starts_with(text, "}") || span_is(text, "end");
        if (next > line && !ends && starts_block(text))
            break;
        if (text.length)
            block.last = next;
        if (ends)
            break;
    }
    return block;
}

void source_add_expanded(struct text *out, struct span line) {
    size_t column = 0;
    for (size_t i = 0; i < line.length; i++) {
        if (line.data[i] == '\t') {
            text_add_repeated(out, " ", TAB_STOP - column % TAB_STOP);
            column = 0;
        } else {
            text_add_char(out, line.data[i]);
            column += !continues_character(line.data[i]);
        }
    }
}
