// The names in a Callgrind file. "(7)" may be defined in any earlier piece, so a parser only lists the names
// it meets, as symbols, and they are resolved afterwards, in file order.
#ifndef PROWL_READ_CALLGRIND_SYMBOLS_H
#define PROWL_READ_CALLGRIND_SYMBOLS_H

#include "prowl/read/reader.h"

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
    bool has_block; // an `fn=` has named it
};

enum { SYMBOL_CACHE_SLOTS = 4096 };

// A zeroed list is empty.
struct symbols {
    VEC(struct symbol) list;
    // The latest symbol with each id or hash. A miss only lists a name twice, so slots are simply
    // overwritten, and checked against the list instead of being cleared.
    uint32_t cache[NAME_SPACES][SYMBOL_CACHE_SLOTS];
};

// Empties the list but for `reserved` symbols, whose meaning the caller gives.
void symbols_reset(struct symbols *symbols, size_t reserved);

// The number of the symbol that "(id)" last stood for, or NO_ID if it has to be added.
static inline uint32_t symbols_find_id(const struct symbols *symbols, enum name_space space, uint64_t id) {
    uint32_t number = symbols->cache[space][id % SYMBOL_CACHE_SLOTS];
    const struct symbol *known = symbols->list.items;
    return number < symbols->list.count && known[number].id == id && known[number].space == space ? number
                                                                                                  : NO_ID;
}

// The number of this symbol, added unless it has just been seen. Fills in the hash.
uint32_t symbols_add(struct symbols *symbols, struct symbol symbol);

// What the ids of one name space stand for so far: 1 plus the meaning, or 0.
struct id_meanings {
    id_vec of_small_id, of_large_id; // by id; as `large_ids` numbers them
    struct id_map large_ids;
};

// Zeroed at the start of a file.
struct name_table {
    struct id_meanings spaces[NAME_SPACES];
};

// Appends to `resolved`, which holds the reserved symbols' meanings, a string id or a function for each
// other.
void symbols_resolve(const struct symbols *symbols, struct name_table *table, struct reader *reader,
                     id_vec *resolved);
void name_table_free(struct name_table *table);

#endif
