VERSION := 0.1.0

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

.PHONY: all deps demo clean
all:

FIRST_GOALS := $(filter deps clean,$(MAKECMDGOALS))
LATER_GOALS := $(filter-out deps clean,$(MAKECMDGOALS))

deps:
	src/packaging/install-deps build $(if $(LATER_GOALS),$(filter test lint static bench,$(LATER_GOALS)),test)

clean:
	rm -rf $(BUILD)

ifneq ($(and $(FIRST_GOALS),$(LATER_GOALS)),)

# The other goals wait, even with -j, and go to a second make, which sees the libraries that deps installed.
.PHONY: later $(LATER_GOALS)
$(LATER_GOALS): later
	@:
later: $(FIRST_GOALS)
	@$(MAKE) --no-print-directory $(LATER_GOALS)

else

LIBRARIES := ncursesw termkey libarchive zlib libzstd liblzma expat libprotobuf-c libpcre2-8 libelf libdw
LIBRARY_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)
LDLIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -liberty -lm

# SANITIZE=address,undefined or SANITIZE=thread; give each its own BUILD.
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
PREPROCESS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROWL_VERSION='"$(VERSION)"' -Iinclude \
	-isystem $(BUILD)/generated $(LIBRARY_CFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(PREPROCESS) -pthread $(SANITIZER_FLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(SANITIZER_FLAGS) $(CFLAGS) $(LDFLAGS)

LAYERS := base model symbols read code view report tui cli
SOURCES := $(sort $(wildcard $(foreach layer,$(LAYERS),src/$(layer)/*.c src/$(layer)/*/*.c)))
PROTOS := $(wildcard src/read/*/*.proto)
GENERATED := $(patsubst %.proto,$(BUILD)/generated/%.pb-c.c,$(notdir $(PROTOS)))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/cli/main.c,$(SOURCES))) $(GENERATED:.c=.o)

MAKEFLAGS += --no-builtin-rules
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/prowl

demo: $(BUILD)/prowl
	$< --map-path /opt/demo/src=tests/data/callgrind/src tests/data/callgrind/default.callgrind

$(BUILD)/libraries-found:
	@missing=$$(for program in $(firstword $(CC)) $(PKG_CONFIG) protoc-c; do \
			command -v $$program >/dev/null || echo $$program; done; \
		for library in $(LIBRARIES); do $(PKG_CONFIG) --exists $$library 2>/dev/null || echo $$library; done); \
	if [ -n "$$missing" ]; then echo "prowl needs:" $$missing "(make deps installs them)" >&2; exit 1; fi
	@mkdir -p $(@D) && touch $@

$(BUILD)/prowl: $(BUILD)/src/cli/main.o $(BUILD)/libprowl.a
	$(LINK) -o $@ $^ $(LDLIBS)

$(BUILD)/libprowl.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/src/%.o: src/%.c | $(GENERATED) $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c -o $@ $<

vpath %.proto $(sort $(dir $(PROTOS)))
$(BUILD)/generated/%.pb-c.c: %.proto | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE) -c -o $@ $<

include tests/tests.mk src/packaging/packaging.mk
-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)

endif
