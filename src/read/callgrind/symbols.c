#include "prowl/read/callgrind/symbols.h"

void symbols_reset(struct symbols *symbols, size_t reserved) {
    symbols->list.count = 0;
    memset(symbols->unused_ids, 0, sizeof symbols->unused_ids);
    while (symbols->list.count < reserved)
        VEC_PUSH(&symbols->list, (struct symbol){.space = NAME_SPACES});
}

static bool serves_as(const struct symbol *known, const struct symbol *wanted) {
    return known->hash == wanted->hash && known->id == wanted->id && known->space == wanted->space &&
           known->file == wanted->file && known->object == wanted->object &&
           known->guessed <= wanted->guessed && known->name.data && span_equals(known->name, wanted->name);
}

uint32_t symbols_add_name(struct symbols *symbols, struct symbol symbol) {
    if (span_is(symbol.name, "???"))
        symbol.name.length = 0;
    symbol.hash = hash_span(symbol.name);
    bool has_id = symbol.id != SYMBOL_NO_ID;
    uint32_t *slot =
        &symbols->cache[symbol.space][(has_id ? symbol.id : symbol.hash + symbol.file) % SYMBOL_CACHE_SLOTS];
    if (has_id || *slot >= symbols->list.count || !serves_as(&symbols->list.items[*slot], &symbol))
        *slot = symbols_push(symbols, symbol);
    return *slot;
}
