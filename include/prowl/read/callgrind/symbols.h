// The names in a Callgrind file. "(7)" may be defined in any earlier piece, so a parser only lists the names
// it meets, as symbols, and they are resolved afterwards, in file order.
#ifndef PROWL_READ_CALLGRIND_SYMBOLS_H
#define PROWL_READ_CALLGRIND_SYMBOLS_H

#include "prowl/base/hash.h"
#include "prowl/base/vec.h"

enum name_space { NAMES_OBJECT, NAMES_FILE, NAMES_FUNCTION, NAME_SPACES };

// The id of a name that is written out in full.
#define SYMBOL_NO_ID UINT64_MAX

struct symbol {
    uint64_t id;
    struct span name;      // `data` is NULL where only the id is written
    uint64_t hash;         // of the name
    uint32_t file, object; // of a function: the symbols in force
    uint32_t line;
    uint8_t space;
    bool guessed;   // a call or jump names the function without saying where it is
    bool has_block; // an `fn=` has named it
};

enum { SYMBOL_CACHE_SLOTS = 4096 };

// A zeroed list is empty.
struct symbols {
    VEC(struct symbol) list;
    uint64_t unused_ids[NAME_SPACES]; // no symbol has one from these on
    // The latest symbol with each id or hash. A miss only lists a name twice, so slots are simply
    // overwritten, and checked against the list instead of being cleared.
    uint32_t cache[NAME_SPACES][SYMBOL_CACHE_SLOTS];
};

// Empties the list but for `reserved` symbols, whose meaning the caller gives.
void symbols_reset(struct symbols *symbols, size_t reserved);

// Only for the two below.
ALWAYS_INLINE uint32_t symbols_push(struct symbols *symbols, struct symbol symbol) {
    symbols->unused_ids[symbol.space] = MAX(symbols->unused_ids[symbol.space], symbol.id + 1);
    VEC_PUSH(&symbols->list, symbol);
    return (uint32_t)symbols->list.count - 1;
}

// The number of a symbol of which only the id is written, added unless it has just been seen.
ALWAYS_INLINE uint32_t symbols_add_id(struct symbols *symbols, struct symbol symbol) {
    uint32_t *slot = &symbols->cache[symbol.space][symbol.id % SYMBOL_CACHE_SLOTS];
    if (*slot < symbols->list.count) {
        const struct symbol *known = &symbols->list.items[*slot];
        if (known->id == symbol.id && known->space == symbol.space && known->file == symbol.file &&
            known->object == symbol.object && known->guessed <= symbol.guessed)
            return *slot;
    }
    return *slot = symbols_push(symbols, symbol);
}

// Likewise for one with a name. Fills in the hash.
uint32_t symbols_add_name(struct symbols *symbols, struct symbol symbol);

#endif
