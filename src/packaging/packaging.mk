# Installing, and the three ways to ship.

PREFIX ?= /usr/local
DEST = $(DESTDIR)$(PREFIX)
TOP_LEVEL := Makefile README.md src include tests man .ci .clang-format .clang-tidy .gitignore

# Each is MODE:FROM:TO.
INSTALLED := 755:$(BUILD)/prowl:bin/prowl \
	644:include/prowl/sections.h:include/prowl/sections.h \
	$(foreach page,$(wildcard man/*),644:$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
	$(foreach example,$(wildcard src/examples/*),644:$(example):share/doc/prowl/examples/$(notdir $(example))) \
	644:src/packaging/prowl.bash:share/bash-completion/completions/prowl \
	644:src/packaging/prowl.zsh:share/zsh/site-functions/_prowl \
	644:src/packaging/prowl.fish:share/fish/vendor_completions.d/prowl.fish
field = $(word $2,$(subst :, ,$1))

define install_file
	install -D -m $(call field,$1,1) $(call field,$1,2) "$(DEST)/$(call field,$1,3)"

endef

# pkg-config --static names libraries that prowl never reaches, and misses unibilium.
STATIC_LIBS ?= -lncursesw -ltermkey -ltinfo -lunibilium -larchive -lnettle -ldw -lelf -lzstd -llzma -lbz2 -lz \
	-lexpat -lprotobuf-c -lpcre2-8 -liberty -lm

.PHONY: install uninstall static dist deb

install: $(BUILD)/prowl
	$(foreach file,$(INSTALLED),$(call install_file,$(file)))

uninstall:
	rm -f $(foreach file,$(INSTALLED),"$(DEST)/$(call field,$(file),3)")
	@rmdir "$(DEST)/include/prowl" "$(DEST)/share/doc/prowl/examples" "$(DEST)/share/doc/prowl" 2>/dev/null || true

static: $(BUILD)/prowl-static

$(BUILD)/prowl-static: $(BUILD)/src/cli/main.o $(BUILD)/libprowl.a
	$(LINK) -static -s -Wl,--gc-sections -o $@ $^ $(STATIC_LIBS)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/prowl-$(VERSION).tar.gz --transform 's,^,prowl-$(VERSION)/,' --sort=name \
		--owner=0 --group=0 --numeric-owner $(TOP_LEVEL)

deb: $(BUILD)/prowl
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	src/packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)/prowl_$(VERSION)_$$(dpkg --print-architecture).deb
