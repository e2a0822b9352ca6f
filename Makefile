VERSION := 0.1.0

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

LIBRARIES := ncursesw termkey libarchive zlib expat yajl libprotobuf-c

# SANITIZE=address,undefined or SANITIZE=thread; give each its own BUILD.
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
PREPROCESS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DPROWL_VERSION='"$(VERSION)"' -Iinclude \
	-isystem $(BUILD)/generated $(LIBRARY_CFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(PREPROCESS) -pthread $(SANITIZER_FLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(SANITIZER_FLAGS) $(CFLAGS) $(LDFLAGS)
LIBRARY_CFLAGS := $(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null)
LDLIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -lm

LAYERS := base model read code view report tui cli
SOURCES := $(sort $(wildcard $(foreach layer,$(LAYERS),src/$(layer)/*.c src/$(layer)/*/*.c)))
PROTOS := $(wildcard src/read/*/*.proto)
GENERATED := $(patsubst %.proto,$(BUILD)/generated/%.pb-c.c,$(notdir $(PROTOS)))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out src/cli/main.c,$(SOURCES))) $(GENERATED:.c=.o)

TEST_SOURCES := $(sort $(wildcard tests/*/*_test.c))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
# ONLY=word runs the tests whose path has that word.
TESTS := $(foreach test,$(TEST_SOURCES:%.c=$(BUILD)/%),$(if $(findstring $(or $(ONLY),_test),$(test)),$(test)))

.PHONY: all test clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/prowl

$(BUILD)/prowl: $(BUILD)/src/cli/main.o $(BUILD)/libprowl.a
	$(LINK) -o $@ $^ $(LDLIBS)

$(BUILD)/libprowl.a: $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/src/%.o: src/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c -o $@ $<

vpath %.proto $(sort $(dir $(PROTOS)))
$(BUILD)/generated/%.pb-c.c: %.proto
	@mkdir -p $(@D)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE) -c -o $@ $<

$(BUILD)/tests/%.o: tests/%.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -Itests $(shell $(PKG_CONFIG) --cflags cmocka) -c -o $@ $<

$(BUILD)/tests/%_test: $(BUILD)/tests/%_test.o $(TEST_SUPPORT) $(BUILD)/libprowl.a
	$(LINK) -o $@ $^ $(LDLIBS) $(shell $(PKG_CONFIG) --libs cmocka)

test: $(BUILD)/prowl $(TESTS)
	@tests/run $^

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
