// Stacks that differ only in their places share a path.
#include "prowl/model/stacks.h"
#include "support/test.h"

enum { OUTER = 1, FIRST, SECOND };

static uint32_t push(struct stacks *stacks, uint32_t parent, uint32_t function, uint32_t line) {
    return stacks_push(stacks, parent, stacks_frame(stacks, (struct frame){function, .line = line}));
}

TEST(a_path_from_before_the_first_place_is_found) {
    struct stacks stacks;
    stacks_init(&stacks);
    uint32_t outer = push(&stacks, STACK_ROOT, OUTER, 0);
    push(&stacks, outer, FIRST, 0);
    uint32_t bare = push(&stacks, outer, SECOND, 0), placed = push(&stacks, outer, SECOND, 7);
    assert_int_not_equal(bare, placed);
    assert_int_equal(stacks.nodes.items[bare].path, stacks.nodes.items[placed].path);
    stacks_free(&stacks);
}

TEST(frames_that_wait_for_their_address_share_a_path) {
    struct stacks stacks;
    stacks_init(&stacks);
    for (uint32_t frame = 0; frame < 2; frame++) {
        VEC_PUSH(&stacks.frames, (struct frame){.function = FIRST});
        assert_int_equal(stacks_push(&stacks, STACK_ROOT, frame), frame + 1);
    }
    assert_int_equal(stacks.paths.count, 2);
    stacks_free(&stacks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_from_before_the_first_place_is_found),
        cmocka_unit_test(frames_that_wait_for_their_address_share_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
