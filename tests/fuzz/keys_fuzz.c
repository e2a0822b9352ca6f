// Any bytes from the terminal, at any size. The first three choose the profile and the size; 0xff resizes.
#include "prowl/tui/terminal/keyboard.h"
#include "support/screen.h"

enum { RESIZE = 0xff, MOST_BYTES = 300 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct screen *open_sample(uint8_t choice, int width, int height) {
    const char *const *const samples[] = {
        ARGUMENTS("--map-path=/opt/demo/src=tests/data/callgrind/src",
                  "tests/data/callgrind/cycles.callgrind"),
        ARGUMENTS("tests/data/callgrind/combined.callgrind", "tests/data/traces/preempt.ftrace"),
        ARGUMENTS("--map-path=/opt/demo=tests/data/qml", "tests/data/qml/gallery-creator.qzt"),
        ARGUMENTS("tests/data/stacks/shop.folded"),
        ARGUMENTS("tests/data/stacks/perf-threads.txt.gz"),
        ARGUMENTS("--base=tests/data/stacks/go-cpu-before.pb.gz", "tests/data/stacks/go-cpu-after.pb.gz"),
        ARGUMENTS("tests/data/traces/preempt.ftrace"),
    };
    return screen_open(width, height, samples[choice % COUNT_OF(samples)]);
}

static void press_all(struct screen *screen, struct keyboard *keyboard, bool force) {
    for (struct keystroke stroke; keyboard_take(keyboard, force, &stroke);)
        screen_press(screen, stroke);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 3 || size > MOST_BYTES)
        return -1;
    struct screen *screen = open_sample(data[0], data[1] % 128 + 1, data[2] % 40 + 1);
    screen->explorer->confined = true;
    struct keyboard *keyboard = keyboard_new("xterm");
    for (size_t at = 3; at < size; at++) {
        if (data[at] == RESIZE && at + 2 < size) {
            screen_resize(screen, data[at + 1] % 128 + 1, data[at + 2] % 40 + 1);
            at += 2;
        } else {
            keyboard_push(keyboard, (struct span){(const char *)data + at, 1});
            press_all(screen, keyboard, false);
        }
    }
    press_all(screen, keyboard, true);
    keyboard_free(keyboard);
    screen_close(screen);
    return 0;
}
