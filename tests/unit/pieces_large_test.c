// A profile large enough for its costs and its sorting to use two threads.
#include "prowl/read/load.h"
#include "prowl/view/views.h"
#include "support/test.h"

enum { FUNCTIONS = 120000 };

// Function N costs 1 and calls function N + 1, so its inclusive cost is FUNCTIONS - N.
static struct profile *load_chain(struct diagnostics *diagnostics) {
    struct text dump = {0};
    text_add(&dump, "events: Ir\n");
    for (int n = 0; n < FUNCTIONS; n++) {
        text_addf(&dump, "fn=space%d::function%d\n1 1\n", n % 7, n);
        if (n + 1 < FUNCTIONS)
            text_addf(&dump, "cfn=space%d::function%d\ncalls=1 1\n1 %d\n", (n + 1) % 7, n + 1,
                      FUNCTIONS - n - 1);
    }
    struct profile *profile = load_bytes(text_span(&dump), (struct read_tuning){0}, diagnostics);
    text_free(&dump);
    return profile;
}

TEST(a_long_chain_has_its_costs_and_sorts_by_name) {
    struct diagnostics diagnostics = {0};
    struct loaded *loaded = loaded_new(load_chain(&diagnostics), &diagnostics);
    const struct result *result = result_new(loaded, &(struct choices){0}, &(struct code_paths){0});
    loaded_release(loaded);
    const struct costs *costs = result->costs[SIDE_CURRENT];
    struct query query = QUERY_DEFAULT;
    query.sort = SORT_NAME;
    struct table *table = functions_view(result, &query);
    assert_int_equal(table->rows.count, FUNCTIONS);
    const char *previous = "";
    for (size_t row = 0; row < table->rows.count; row++) {
        uint32_t function = table_row(table, row).function;
        const char *name = costs_function_name(costs, function);
        int64_t n = 0;
        assert_true(span_to_integer(span_of(strrchr(name, 'n') + 1), &n));
        assert_true(strcmp(previous, name) < 0);
        assert_int_equal(costs->functions[function].inclusive, FUNCTIONS - n);
        assert_int_equal(costs->incoming.first[function + 1] - costs->incoming.first[function], n > 0);
        previous = name;
    }
    table_free(table);
    result_release(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_chain_has_its_costs_and_sorts_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
