#include "prowl/tui/draw/glyphs.h"

static const struct glyphs utf8 = {
    .lines = {" ", "│", "│", "│", "─", "┘", "┐", "┤", "─", "└", "┌", "├", "─", "┴", "┬", "┼"},
    .bar = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"},
    .spark = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
    .up = "↑",
    .down = "↓",
    .left = "←",
    .right = "→",
    .folded = "▸",
    .unfolded = "▾",
    .falling = "▾",
    .rising = "▴",
    .ellipsis = "…",
    .separator = "·",
    .shade = "░",
    .mark = "◆",
};

static const struct glyphs ascii = {
    .lines = {" ", "|", "|", "|", "-", "+", "+", "+", "-", "+", "+", "+", "-", "+", "+", "+"},
    .bar = {" ", ".", ".", ":", ":", ":", "#", "#", "#"},
    .spark = {" ", "_", ".", ":", "-", "=", "+", "*", "#"},
    .up = "^",
    .down = "v",
    .left = "<",
    .right = ">",
    .folded = "+",
    .unfolded = "-",
    .falling = "v",
    .rising = "^",
    .ellipsis = "~",
    .separator = "|",
    .shade = ".",
    .mark = "*",
};

const struct glyphs *glyphs_for(enum charset charset) {
    return charset == CHARSET_ASCII ? &ascii : &utf8;
}
