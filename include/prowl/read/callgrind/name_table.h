// What the ids of a Callgrind file stand for. An id stands for a name only, so a function is that name in the
// file and object in force. A call that gives neither is first taken to stay in the caller's; if no costs
// ever turn up there, it means the function of that id which has some.
#ifndef PROWL_READ_CALLGRIND_NAME_TABLE_H
#define PROWL_READ_CALLGRIND_NAME_TABLE_H

#include "prowl/read/callgrind/symbols.h"
#include "prowl/read/reader.h"

// For each id of one name space: 1 plus its string or its first function, or 0.
struct id_meanings {
    id_vec of_small_id, of_large_id; // by id; as `large_ids` numbers them
    struct id_map large_ids;
};

// Zeroed at the start of a file.
struct name_table {
    struct id_meanings spaces[NAME_SPACES];
    VEC(bool) located;  // by function: the file has said where it is
    id_vec first_of_id; // by function: the first one of its id, if that has several; else 0
    uint64_t changes;   // how often an id has been given another name
};

// Appends to `resolved`, which holds the meanings of the symbols before, a string id or a function for each
// further one.
void name_table_resolve(struct name_table *table, const struct symbols *symbols, struct reader *reader,
                        id_vec *resolved);

// Once the file's parts are added: corrects the callees that were guessed wrong, and frees the table.
void name_table_end(struct name_table *table, struct profile *profile);

#endif
