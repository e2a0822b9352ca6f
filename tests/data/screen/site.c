void *allocate(int size) {
    return search_heap(size);
}

void parse(void) {
    scan_words();
    allocate(16);
}

void render(void) {
    clear_page();
    for (int row = 0; row < 3; row++)
        draw_row(row, allocate(80));
}

int main(void) {
    parse();
    render();
}
