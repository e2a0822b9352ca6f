#include "prowl/read/callgrind/name_table.h"

#include "prowl/model/graph.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_LARGE_ID = 1 << 21, PREFETCH_DISTANCE = 8 };

static uint32_t *meaning_slot(struct id_meanings *space, uint64_t id) {
    id_vec *meanings = id < FIRST_LARGE_ID ? &space->of_small_id : &space->of_large_id;
    size_t index = id < FIRST_LARGE_ID ? (size_t)id : id_map_intern(&space->large_ids, id);
    if (index >= meanings->count)
        VEC_RESIZE(meanings, index + 1);
    return &meanings->items[index];
}

static string_id known_name(const struct profile *profile, enum name_space space, uint32_t meaning) {
    return meaning && space == NAMES_FUNCTION ? function_recorded_name(&profile->functions.items[meaning - 1])
                                              : meaning - 1;
}

// `known` is what the symbol's id has stood for so far, or NO_ID.
static string_id name_of(const struct symbol *symbol, string_id known, struct reader *reader) {
    struct profile *profile = reader->profile;
    if (symbol->name.data)
        return strings_intern_hashed(&profile->strings, symbol->name, symbol->hash);
    if (known != NO_ID)
        return known;
    char name[sizeof "(18446744073709551615)"];
    snprintf(name, sizeof name, "(%" PRIu64 ")", symbol->id);
    reader_warn(reader, symbol->line, "%s is used before it is defined; it is shown by number", name);
    return profile_intern(profile, span_of(name));
}

static void share_id(struct name_table *table, uint32_t first, uint32_t other) {
    if (table->first_of_id.count <= MAX(first, other))
        VEC_RESIZE(&table->first_of_id, MAX(first, other) + 1);
    table->first_of_id.items[first] = table->first_of_id.items[other] = first;
}

static uint32_t find_function(struct name_table *table, struct profile *profile, struct function wanted,
                              uint32_t *meaning) {
    const struct function *first = *meaning ? &profile->functions.items[*meaning - 1] : NULL;
    if (first && first->file == wanted.file && first->object == wanted.object)
        return *meaning - 1;
    // Valgrind calls code without a symbol by its address.
    if (!wanted.name || span_starts_with(strings_span(&profile->strings, wanted.name), "0x"))
        wanted.kind = FUNCTION_UNRESOLVED;
    uint32_t function = profile_function(profile, wanted);
    if (*meaning)
        share_id(table, *meaning - 1, function);
    else
        *meaning = 1 + function;
    return function;
}

static uint32_t resolve(struct name_table *table, const struct symbol *symbol, struct reader *reader,
                        const uint32_t *resolved) {
    uint32_t literal = 0;
    uint32_t *meaning =
        symbol->id == SYMBOL_NO_ID ? &literal : meaning_slot(&table->spaces[symbol->space], symbol->id);
    string_id known = known_name(reader->profile, symbol->space, *meaning),
              name = name_of(symbol, known, reader);
    if (known != NO_ID && name != known) {
        table->changes++;
        *meaning = 0;
    }
    if (symbol->space != NAMES_FUNCTION) {
        *meaning = 1 + name;
        return name;
    }
    struct function wanted = {
        .name = name, .file = resolved[symbol->file], .object = resolved[symbol->object]};
    uint32_t function = find_function(table, reader->profile, wanted, meaning);
    while (table->located.count <= function)
        VEC_PUSH(&table->located, false);
    // A store alone, as a load would wait for the cache.
    table->located.items[symbol->guessed ? FUNCTION_HIDDEN : function] = true;
    return function;
}

// The look-ups mostly miss the cache, and they are on the one path that can't run in parallel.
// GCC drops calls to a function that only prefetches, hence the inlining.
ALWAYS_INLINE void prefetch(const struct symbol *near, const struct symbol *far,
                            const struct name_table *table, const struct profile *profile) {
    const id_vec *meanings = &table->spaces[NAMES_FUNCTION].of_small_id;
    if (far->id < meanings->count)
        __builtin_prefetch(&meanings->items[far->id]);
    if (near->id < meanings->count)
        __builtin_prefetch(&profile->functions.items[meanings->items[near->id]]);
    hash_index_prefetch(&profile->strings.index, far->hash);
}

void name_table_resolve(struct name_table *table, const struct symbols *symbols, struct reader *reader,
                        id_vec *resolved) {
    for (size_t at = resolved->count; at < symbols->list.count; at++) {
        const struct symbol *symbol = &symbols->list.items[at];
        if (at + 2 * (size_t)PREFETCH_DISTANCE < symbols->list.count)
            prefetch(symbol + PREFETCH_DISTANCE, symbol + 2 * (size_t)PREFETCH_DISTANCE, table,
                     reader->profile);
        uint32_t meaning = resolve(table, symbol, reader, resolved->items);
        VEC_PUSH(resolved, meaning);
    }
}

static void mark_functions_with_costs(const struct graph *graph, bool *has_costs) {
    VEC_EACH (const struct graph_batch, batch, &graph->batches) {
        const struct cost_table *table = &batch->table;
        for (size_t row = 0; row < table->count; row++)
            for (size_t column = 0; column < COLUMN_COSTS + graph->events.count; column++)
                has_costs[table->rows[row].function] |= cost_column_at(&table->columns[column], row) != 0;
    }
}

static void correct_guesses(const struct name_table *table, struct profile *profile) {
    const id_vec *first_of_id = &table->first_of_id;
    bool *has_costs = NEW_ARRAY(bool, profile->functions.count);
    for (size_t part = profile->first.part; part < profile->parts.count; part++)
        mark_functions_with_costs(profile->parts.items[part].graph, has_costs);
    uint32_t *with_costs = alloc_ids(first_of_id->count); // by the first function of an id
    for (uint32_t id = (uint32_t)first_of_id->count; id-- > 0;)
        if (first_of_id->items[id] && has_costs[id])
            with_costs[first_of_id->items[id]] = id;
    uint32_t *meant = alloc_ids(profile->functions.count);
    bool any_wrong = false;
    for (uint32_t id = 0; id < first_of_id->count; id++) {
        if (first_of_id->items[id] && !table->located.items[id] && !has_costs[id])
            meant[id] = with_costs[first_of_id->items[id]];
        any_wrong |= meant[id] != NO_ID;
    }
    for (size_t part = profile->first.part; any_wrong && part < profile->parts.count; part++)
        graph_replace_targets(profile->parts.items[part].graph, meant);
    free(meant);
    free(with_costs);
    free(has_costs);
}

void name_table_end(struct name_table *table, struct profile *profile) {
    if (table->first_of_id.count)
        correct_guesses(table, profile);
    for (struct id_meanings *space = table->spaces; space < table->spaces + NAME_SPACES; space++) {
        VEC_FREE(&space->of_small_id);
        VEC_FREE(&space->of_large_id);
        id_map_free(&space->large_ids);
    }
    VEC_FREE(&table->located);
    VEC_FREE(&table->first_of_id);
}
