#include "prowl/read/perf/kallsyms.h"

#include "prowl/read/perf/cursor.h"

#include <elf.h>

enum { PAGE_BYTES = 4096 };

bool kallsyms_line_parse(struct span text, struct kallsyms_line *line) {
    if (!span_take_hex(&text, &line->address))
        return false;
    struct span type = span_take_word(&text);
    line->name = span_take_word(&text);
    line->module = span_take_word(&text);
    if (!line->name.length)
        return false;
    line->type = type.data[0];
    return true;
}

// Of aliases the last one wins, as in perf.
static void add_line(struct kallsyms *kallsyms, const struct kallsyms_line *line) {
    if ((line->type | 0x20) != 't' && (line->type | 0x20) != 'w')
        return;
    if (line->name.data[0] != '$') // marks a kind of instructions on Arm
        named_ranges_add(&kallsyms->names, line->address, 0, (uint32_t)kallsyms->names.ranges.count,
                         line->name);
    struct span module = line->module;
    if (!span_skip(&module, "[") || !span_drop_suffix(&module, "]"))
        return;
    string_id id = strings_intern(&kallsyms->modules, module);
    VEC_RESIZE(&kallsyms->module_starts, strings_count(&kallsyms->modules));
    uint64_t *start = &kallsyms->module_starts.items[id], page = line->address & ~(uint64_t)(PAGE_BYTES - 1);
    *start = *start ? MIN(*start, page) : page;
}

bool kallsyms_read(struct kallsyms *kallsyms, FILE *file, struct span anchor) {
    if (!file)
        return false;
    char *text = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&text, &capacity, file)) > 0;) {
        struct kallsyms_line line;
        if (!kallsyms_line_parse((struct span){text, (size_t)length}, &line) || !line.address)
            continue;
        if (span_equals(line.name, anchor))
            kallsyms->anchor = line.address;
        add_line(kallsyms, &line);
    }
    free(text);
    fclose(file);
    return kallsyms->names.ranges.count > 0;
}

// "/lib/modules/…/snd-pcm.ko.xz" is "snd_pcm".
static void add_module_name(struct text *name, struct span path) {
    struct span base = span_basename(path);
    if (span_skip(&base, "["))
        span_drop_suffix(&base, "]");
    base = span_take_until(&base, '.');
    for (size_t i = 0; i < base.length; i++)
        text_add_char(name, (char)(base.data[i] == '-' ? '_' : base.data[i]));
}

uint64_t kallsyms_module_start(const struct kallsyms *kallsyms, struct span path) {
    struct text name = {0};
    add_module_name(&name, path);
    string_id id = strings_find(&kallsyms->modules, text_span(&name));
    text_free(&name);
    return id < kallsyms->module_starts.count ? kallsyms->module_starts.items[id] : 0;
}

void kallsyms_free(struct kallsyms *kallsyms) {
    named_ranges_free(&kallsyms->names);
    strings_free(&kallsyms->modules);
    VEC_FREE(&kallsyms->module_starts);
}

static struct span take_padded(struct cursor *notes, uint32_t size) {
    struct span taken = cursor_bytes(notes, size);
    cursor_bytes(notes, -size % 4);
    return taken;
}

void kernel_build_id(struct span module_path, struct text *id) {
    struct text path = {0};
    text_add(&path, module_path.length ? "/sys/module/" : "/sys/kernel/notes");
    if (module_path.length) {
        add_module_name(&path, module_path);
        text_add(&path, "/notes/.note.gnu.build-id");
    }
    FILE *file = fopen(path.data, "re");
    text_free(&path);
    if (!file)
        return;
    char bytes[PAGE_BYTES];
    struct cursor notes = {.rest = {bytes, fread(bytes, 1, sizeof bytes, file)}};
    fclose(file);
    while (notes.rest.length) {
        uint32_t owner_size = cursor_u32(&notes), size = cursor_u32(&notes), type = cursor_u32(&notes);
        struct span owner = take_padded(&notes, owner_size), content = take_padded(&notes, size);
        if (type == NT_GNU_BUILD_ID && span_equals(owner, SPAN("GNU\0"))) {
            text_add_span(id, content);
            return;
        }
    }
}
