// The table that a Go program keeps for its own stack traces, stripped or not: names and lines since Go 1.16,
// and inlined functions since 1.18.
#ifndef PROWL_SYMBOLS_GO_TABLE_H
#define PROWL_SYMBOLS_GO_TABLE_H

#include "prowl/symbols/elf_file.h"
#include "prowl/symbols/scopes.h"
#include "prowl/symbols/symbol.h"

// NULL if the file has none that can be read. Release it with `go_table_free`, which takes NULL too.
struct go_table *go_table_open(const struct elf_file *binary);
void go_table_free(struct go_table *table);

struct symbol go_table_symbol(struct go_table *table, uint64_t address);
// Answers the query if it can. It is quickest with those of one function in a row.
void go_table_scopes(struct go_table *table, struct scope_query *query, scope_vec *out);

#endif
