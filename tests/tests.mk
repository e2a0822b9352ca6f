# Tests, linters, fuzzers and the benchmark.

TEST_SOURCES := $(sort $(wildcard tests/*/*_test.c))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
# ONLY='WORD...' runs the tests whose path has one of the words.
TESTS := $(sort $(foreach word,$(or $(ONLY),_test),$(foreach test,$(TEST_SOURCES),\
	$(if $(findstring $(word),$(test)),$(test:%.c=$(BUILD)/%)))))
TEST_CFLAGS = -Itests $(shell $(PKG_CONFIG) --cflags cmocka)
TEST_LIBS = $(LDLIBS) $(shell $(PKG_CONFIG) --libs cmocka)

C_FILES = $(shell find src include tests -name '*.[ch]' -not -path 'tests/data/*' | sort)
SCRIPTS = $(shell grep -rlE '^\#(!/bin/sh|!/usr/bin/env bash| shellcheck shell)' .ci src tests)
PYTHON_FILES = $(wildcard tests/bench/*.py tests/support/*.py)

FUZZ_SECONDS ?= 300
BENCH_DATA ?= $(BUILD)/bench-data

.PHONY: test lint lint-style fuzz bench

$(BUILD)/tests/%.o: tests/%.c | $(GENERATED) $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) $(TEST_CFLAGS) -c -o $@ $<

$(BUILD)/tests/support.a: $(TEST_SUPPORT)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/tests/%.o $(BUILD)/tests/support.a $(BUILD)/libprowl.a
	$(LINK) $(if $(filter %_fuzz,$@),-fsanitize=fuzzer) -o $@ $^ $(TEST_LIBS)

test: $(BUILD)/prowl $(TESTS)
	@tests/run $^

lint: lint-style $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))

# Which other manuals are installed says nothing about these pages.
lint-style:
	clang-format --dry-run --Werror $(C_FILES)
	shellcheck $(SCRIPTS)
	! mandoc -Tlint man/* 2>&1 | grep -v -e 'referenced manual not found' -e 'outdated mandoc.db'
	flake8 --max-line-length=110 $(PYTHON_FILES)
	mypy --strict --cache-dir=$(BUILD)/mypy $(PYTHON_FILES)

tidy/%: % | $(GENERATED)
	@clang-tidy --quiet $< -- $(PREPROCESS) $(TEST_CFLAGS) 2>/dev/null

# ONLY=name runs one target; FUZZ_SECONDS=0 runs only the seeds.
fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' SANITIZE=fuzzer-no-link,address,undefined \
		all $(patsubst %.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*_fuzz.c))
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(ONLY)

# ONLY='NAME...' runs those sections; QUICK=1 takes fewer turns.
bench: $(BUILD)/prowl $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
	tests/bench/record-inputs $(BENCH_DATA)
	python3 -B tests/bench/bench.py $(BUILD) $(BENCH_DATA) $(ONLY)
