#include "prowl/read/samples/pprof_types.h"

#include <strings.h>

struct unit {
    const char *spellings; // as pprof takes them: in any case, and with a plural s
    const char *name;
    int64_t factor;
};

static struct unit unit_spelled(struct span spelling) {
    static const struct unit units[] = {
        {"ns nanosecond", "ns", 1},
        {"us \u03bcs \u00b5s microsecond", "us", 1},
        {"ms millisecond", "ms", 1},
        {"s sec second", "s", 1},
        {"min minute", "s", 60},
        {"hr hour", "s", 3600},
        {"day", "s", 86400},
        {"b byte", "bytes", 1},
        {"kb kbyte kilobyte", "bytes", INT64_C(1) << 10},
        {"mb mbyte megabyte", "bytes", INT64_C(1) << 20},
        {"gb gbyte gigabyte", "bytes", INT64_C(1) << 30},
        {"tb tbyte terabyte", "bytes", INT64_C(1) << 40},
        {"pb pbyte petabyte", "bytes", INT64_C(1) << 50},
    };
    bool may_be_plural = spelling.length > 2 && (span_end(spelling)[-1] | 0x20) == 's';
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (struct span rest = span_of(units[i].spellings), word; (word = span_take_word(&rest)).length;)
            if ((word.length == spelling.length || word.length == spelling.length - may_be_plural) &&
                strncasecmp(word.data, spelling.data, word.length) == 0)
                return units[i];
    return (struct unit){.name = "", .factor = 1};
}

static bool is_snapshot(struct span name) {
    return span_starts_with(name, "inuse_") || span_starts_with(name, "goroutine") ||
           span_starts_with(name, "heap-live-");
}

// The first type of the name that the file prefers, else the last type.
static size_t default_type(const struct pprof_file *file) {
    const Pprof__Profile *message = file->message;
    struct span preferred = pprof_text(file, message->default_type);
    size_t i = 0;
    while (i + 1 < message->n_types && !span_equals(pprof_text(file, message->types[i]->name), preferred))
        i++;
    return i;
}

// Of several types with one name, the default or else the first keeps it. The others add their unit.
static void add_name(struct text *name, const struct pprof_file *file, size_t index, struct strings *taken) {
    const Pprof__Type *type = file->message->types[index];
    struct span own = pprof_text(file, type->name);
    text_add_span(name, own);
    if (strings_find(taken, own) != NO_ID) {
        text_addf(name, "_%.*s", SPAN_QUOTE(pprof_text(file, type->unit)));
        while (strings_find(taken, text_span(name)) != NO_ID)
            text_addf(name, "_%zu", index + 1);
        reader_note(file->reader, "has two sample types named \"%.*s\"; one is the event %.100s",
                    SPAN_QUOTE(own), name->data);
    }
    strings_intern(taken, text_span(name));
}

static bool has_names(const struct pprof_file *file) {
    for (size_t i = 0; i < file->message->n_types; i++)
        if (!pprof_text(file, file->message->types[i]->name).length ||
            file->message->types[i]->unit >= file->strings.count)
            return false;
    return file->message->n_types;
}

uint32_t pprof_types_add(const struct pprof_file *file, pprof_types *types) {
    struct reader *reader = file->reader;
    if (!has_names(file)) {
        reader_refuse(reader, 0, "is a pprof profile without its table of names; it is cut or damaged");
        return NO_ID;
    }
    size_t chosen = default_type(file);
    struct span chosen_name = pprof_text(file, file->message->types[chosen]->name);
    struct strings taken = {0};
    strings_intern(&taken, chosen_name);
    for (size_t i = 0; i < file->message->n_types && !reader->refused; i++) {
        struct text name = {0};
        if (i == chosen)
            text_add_span(&name, chosen_name);
        else
            add_name(&name, file, i, &taken);
        struct unit unit = unit_spelled(pprof_text(file, file->message->types[i]->unit));
        uint32_t event = reader_event(reader, text_span(&name), unit.name);
        if (event != NO_ID)
            reader->profile->events.list.items[event].snapshot |= is_snapshot(text_span(&name));
        VEC_PUSH(types, (struct pprof_type){event, unit.factor});
        text_free(&name);
    }
    strings_free(&taken);
    return reader->refused ? NO_ID : types->items[chosen].event;
}
