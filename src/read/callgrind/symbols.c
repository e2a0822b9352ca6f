#include "prowl/read/callgrind/symbols.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_LARGE_ID = 1 << 21, PREFETCH_DISTANCE = 8 };

void symbols_reset(struct symbols *symbols, size_t reserved) {
    symbols->list.count = 0;
    while (symbols->list.count < reserved)
        VEC_PUSH(&symbols->list, (struct symbol){.space = NAME_SPACES});
}

static bool is_same(const struct symbol *a, const struct symbol *b) {
    return a->hash == b->hash && a->id == b->id && a->space == b->space && a->file == b->file &&
           a->object == b->object &&
           (a->name.data && b->name.data ? span_equals(a->name, b->name) : a->name.data == b->name.data);
}

uint32_t symbols_add(struct symbols *symbols, struct symbol symbol) {
    if (symbol.name.data && span_is(symbol.name, "???"))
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
    bool nameless = !name || span_starts_with(strings_span(&profile->strings, name), "0x");
    return profile_function(profile, (struct function){
                                         .name = name,
                                         .file = resolved[symbol->file],
                                         .object = resolved[symbol->object],
                                         .kind = nameless ? FUNCTION_UNRESOLVED : FUNCTION_PLAIN,
                                     });
}

static string_id name_undefined(const struct symbol *symbol, struct reader *reader) {
    char name[sizeof "(18446744073709551615)"];
    snprintf(name, sizeof name, "(%" PRIu64 ")", symbol->id);
    reader_warn(reader, symbol->line, "%s is used before it is defined; it is shown by number", name);
    return profile_intern(reader->profile, span_of(name));
}

static uint32_t *meaning_slot(struct id_meanings *space, uint64_t id) {
    id_vec *meanings = id < FIRST_LARGE_ID ? &space->of_small_id : &space->of_large_id;
    size_t index = id < FIRST_LARGE_ID ? (size_t)id : id_map_intern(&space->large_ids, id);
    if (index >= meanings->count)
        VEC_RESIZE(meanings, index + 1);
    return &meanings->items[index];
}

// Both look-ups mostly miss the cache, and they are on the one path that can't run in parallel.
// GCC drops calls to a function that only prefetches, hence the inlining.
ALWAYS_INLINE void prefetch(const struct symbol *symbol, const struct name_table *table,
                            const struct profile *profile) {
    const id_vec *meanings = &table->spaces[symbol->space].of_small_id;
    if (symbol->id < meanings->count)
        __builtin_prefetch(&meanings->items[symbol->id]);
    hash_index_prefetch(&profile->strings.index, symbol->hash);
}

void symbols_resolve(const struct symbols *symbols, struct name_table *table, struct reader *reader,
                     id_vec *resolved) {
    struct profile *profile = reader->profile;
    while (resolved->count < symbols->list.count) {
        const struct symbol *symbol = &symbols->list.items[resolved->count];
        if (resolved->count + PREFETCH_DISTANCE < symbols->list.count)
            prefetch(symbol + PREFETCH_DISTANCE, table, profile);
        uint32_t literal = 0;
        uint32_t *meaning =
            symbol->id == SYMBOL_NO_ID ? &literal : meaning_slot(&table->spaces[symbol->space], symbol->id);
        if (symbol->name.data || !*meaning) {
            string_id name = symbol->name.data
                                 ? strings_intern_hashed(&profile->strings, symbol->name, symbol->hash)
                                 : name_undefined(symbol, reader);
            *meaning = 1 + meaning_of(symbol, name, profile, resolved->items);
        }
        VEC_PUSH(resolved, *meaning - 1);
    }
}

void name_table_free(struct name_table *table) {
    for (struct id_meanings *space = table->spaces; space < table->spaces + NAME_SPACES; space++) {
        VEC_FREE(&space->of_small_id);
        VEC_FREE(&space->of_large_id);
        id_map_free(&space->large_ids);
    }
}
