#include "prowl/read/callgrind/symbols.h"

#include <inttypes.h>
#include <stdio.h>

enum { IDS_PER_PAGE = 32, PREFETCH_DISTANCE = 8 };

void symbols_reset(struct symbols *symbols, size_t reserved) {
    symbols->list.count = 0;
    while (symbols->list.count < reserved)
        VEC_PUSH(&symbols->list, (struct symbol){.space = NAME_SPACES});
}

static bool is_same(const struct symbol *a, const struct symbol *b) {
    return a->hash == b->hash && a->id == b->id && a->space == b->space && a->file == b->file &&
           a->object == b->object && !a->name.data == !b->name.data && span_equals(a->name, b->name);
}

uint32_t symbols_add(struct symbols *symbols, struct symbol symbol) {
    if (span_is(symbol.name, "???"))
        symbol.name.length = 0;
    symbol.hash = symbol.name.data ? hash_span(symbol.name) : 0;
    uint64_t key = symbol.id == SYMBOL_NO_ID ? symbol.hash + symbol.file : symbol.id;
    uint32_t *slot = &symbols->cache[symbol.space][key % SYMBOL_CACHE_SLOTS];
    if (*slot >= symbols->list.count || !is_same(&symbols->list.items[*slot], &symbol)) {
        *slot = (uint32_t)symbols->list.count;
        VEC_PUSH(&symbols->list, symbol);
    }
    return *slot;
}

static uint32_t meaning_of(const struct symbol *symbol, string_id name, struct profile *profile,
                           const uint32_t *resolved) {
    if (symbol->space != NAMES_FUNCTION)
        return name;
    // Valgrind calls code without a symbol by its address.
    bool nameless = !name || span_starts_with(symbol->name, "0x");
    return profile_function(profile, (struct function){
                                         .name = name,
                                         .file = resolved[symbol->file],
                                         .object = resolved[symbol->object],
                                         .kind = nameless ? FUNCTION_UNRESOLVED : FUNCTION_PLAIN,
                                     });
}

static string_id name_undefined(const struct symbol *symbol, struct reader *reader, uint64_t lines_before) {
    char name[sizeof "(18446744073709551615)"];
    snprintf(name, sizeof name, "(%" PRIu64 ")", symbol->id);
    reader_warn(reader, lines_before + symbol->line, "%s is used before it is defined; it is shown by number",
                name);
    return profile_intern(reader->profile, span_of(name));
}

static uint32_t *meaning_slot(struct name_table *table, const struct symbol *symbol) {
    uint64_t page_key = symbol->id / IDS_PER_PAGE * NAME_SPACES + symbol->space;
    size_t first = (size_t)id_map_intern(&table->pages, page_key) * IDS_PER_PAGE;
    while (table->meanings.count < first + IDS_PER_PAGE)
        VEC_PUSH(&table->meanings, NO_ID);
    return &table->meanings.items[first + symbol->id % IDS_PER_PAGE];
}

void symbols_resolve(const struct symbols *symbols, struct name_table *table, struct reader *reader,
                     uint64_t lines_before, id_vec *resolved) {
    struct profile *profile = reader->profile;
    while (resolved->count < symbols->list.count) {
        const struct symbol *symbol = &symbols->list.items[resolved->count];
        if (resolved->count + PREFETCH_DISTANCE < symbols->list.count)
            hash_index_prefetch(&profile->strings.index, symbol[PREFETCH_DISTANCE].hash);
        uint32_t literal = NO_ID;
        uint32_t *meaning = symbol->id == SYMBOL_NO_ID ? &literal : meaning_slot(table, symbol);
        if (symbol->name.data || *meaning == NO_ID) {
            string_id name = symbol->name.data
                                 ? strings_intern_hashed(&profile->strings, symbol->name, symbol->hash)
                                 : name_undefined(symbol, reader, lines_before);
            *meaning = meaning_of(symbol, name, profile, resolved->items);
        }
        VEC_PUSH(resolved, *meaning);
    }
}

void name_table_free(struct name_table *table) {
    id_map_free(&table->pages);
    VEC_FREE(&table->meanings);
}
