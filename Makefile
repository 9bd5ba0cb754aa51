# CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR are yours. BUILD and BIN move the objects and the tools.
# Pairing scalar stores into vectors makes the loads that follow them stall, and lazy binding slows a short run.
# Aligned functions keep the speed of one from depending on the size of others.
CFLAGS ?= -O2 -g -fno-tree-slp-vectorize -fno-plt -falign-functions=64 -ffunction-sections -fdata-sections
LDFLAGS ?= -Wl,--gc-sections
PREFIX ?= /usr/local
BUILD ?= build
BIN ?= bin

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
VERSION := $(shell sed -n 's/.*TRACELINE_VERSION "\(.*\)"/\1/p' lib/cli/tool.h)

TOOLS := $(patsubst bin/%.c,%,$(wildcard bin/*.c))
PROGRAMS := $(TOOLS:%=$(BIN)/%)
LIB_SOURCES := $(sort $(shell find lib -name '*.c'))
HELPER_SOURCES := $(wildcard tests/helpers/*.c)
HELPERS := $(HELPER_SOURCES:tests/%.c=$(BUILD)/%)
SOURCES := $(wildcard bin/*.c) $(LIB_SOURCES) $(HELPER_SOURCES)
LIBRARY := $(BUILD)/libtraceline.a
BUILT_PATH = $(abspath $(BIN)):$(abspath $(BUILD))/helpers
WITH_TOOLS = PATH='$(BUILT_PATH)':"$$PATH"
# Begins a make of another build, in a folder of its own.
VARIANT = -s --no-print-directory BUILD=$(BUILD)/$(1) BIN=$(BUILD)/$(1)/tools

# Building

all: $(PROGRAMS)
helpers: $(HELPERS)

$(PROGRAMS): $(BIN)/%: $(BUILD)/bin/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(HELPERS): $(BUILD)/%: $(BUILD)/tests/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

$(LIBRARY): $(LIB_SOURCES:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Rewritten when the compiler or its flags change, so that all is rebuilt. `make install` keeps what was built.
$(BUILD)/flags: export TEXT = $(COMPILE) $(LDFLAGS)
$(BUILD)/flags: $(if $(filter install,$(MAKECMDGOALS)),,FORCE)
	@mkdir -p $(@D)
	@printf '%s\n' "$$TEXT" | cmp -s - $@ || printf '%s\n' "$$TEXT" >$@

-include $(SOURCES:%.c=$(BUILD)/%.d)

static:
	@$(MAKE) $(call VARIANT,static) LDFLAGS='$(LDFLAGS) -static -s' all
	@echo 'The static tools are in $(BUILD)/static/tools'

demo: all $(BUILD)/helpers/unpack
	@$(WITH_TOOLS) scripts/dev/demo $(BUILD)/demo

clean:
	rm -rf $(BUILD) $(PROGRAMS)

# Installing

ROOT = $(DESTDIR)$(PREFIX)
PAGES := $(notdir $(wildcard man/*.[157]))
SHARED := $(notdir $(wildcard scripts/*.awk scripts/*.mk))
DOCS = share/doc/traceline
COMPLETIONS = share/bash-completion/completions
page_path = share/man/man$(subst .,,$(suffix $(1)))/$(1)

install: all
	install -d $(foreach folder,bin share/traceline $(DOCS) $(COMPLETIONS) share/man/man1 share/man/man5 share/man/man7,'$(ROOT)/$(folder)')
	install -m 755 $(PROGRAMS) '$(ROOT)/bin'
	install -m 755 scripts/*.awk '$(ROOT)/share/traceline'
	install -m 644 scripts/*.mk '$(ROOT)/share/traceline'
	install -m 644 man/CHANGELOG.md '$(ROOT)/$(DOCS)'
	for section in 1 5 7; do install -m 644 man/*.$$section '$(ROOT)'/share/man/man$$section || exit; done
	for tool in $(TOOLS); do install -m 644 scripts/completion.bash '$(ROOT)/$(COMPLETIONS)'/$$tool || exit; done

uninstall:
	rm -f $(foreach file,$(TOOLS:%=bin/%) $(TOOLS:%=$(COMPLETIONS)/%) $(SHARED:%=share/traceline/%) $(DOCS)/CHANGELOG.md \
		$(foreach page,$(PAGES),$(call page_path,$(page))),'$(ROOT)/$(file)')
	rmdir '$(ROOT)/share/traceline' '$(ROOT)/$(DOCS)' 2>/dev/null || true

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/traceline-$(VERSION).tar.gz --transform 's,^,traceline-$(VERSION)/,S' --sort=name \
		--owner=0 --group=0 --numeric-owner Makefile README.md .ci .clang-format .clang-tidy .gitignore \
		bin/*.c lib man scripts tests

# Checking

test: all helpers
	@TRACELINE_PATH='$(BUILT_PATH)' scripts/dev/run-tests $(or $(TESTS),tests)

check-browser:
	@scripts/dev/run-tests tests/browser/*.bats

check-bolt: all
	@scripts/dev/run-tests tests/bolt/*.bats

CORPUS ?= ../shared/data
check-corpus: all helpers
	@$(WITH_TOOLS) tests/corpus/run '$(CORPUS)' $(ONLY)

check-tests: helpers
	@scripts/dev/check-tests '$(abspath $(BUILD))/helpers' '$(CORPUS)' $(TESTS) $(ONLY)

bench: all helpers
	@$(WITH_TOOLS) CC='$(CC)' tests/bench/run '$(CORPUS)' $(BUILD)/bench $(ONLY)

SANITIZE = -g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
check-sanitizers:
	@TRACELINE_RUNTIME=sanitizers $(MAKE) $(call VARIANT,sanitizers) CFLAGS='$(SANITIZE)' test

# gcov writes its counts at exit(), which the tools do not call.
coverage:
	@find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	@$(MAKE) $(call VARIANT,coverage) CC=gcc CFLAGS='-O0 --coverage -D_exit=exit' test
	@scripts/dev/coverage $(BUILD)/coverage

PORTS ?= gcc clang sse2 portable musl aarch64 arm s390x
check-ports: $(PORTS:%=check-port-%)
check-port-%: all helpers
	@$(WITH_TOOLS) MAKE='$(MAKE)' scripts/dev/check-port $* $(BUILD)/ports/$*

FUZZ_SECONDS ?= 300
fuzz: $(addprefix fuzz-run-,$(or $(ONLY),$(notdir $(wildcard tests/fuzz/targets/*))))
fuzz-run-%: fuzz-build
	@$(WITH_TOOLS) scripts/dev/fuzz $* $(FUZZ_SECONDS) $(BUILD)/fuzz
fuzz-build: all helpers
	@$(MAKE) $(call VARIANT,fuzz) CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzzers
fuzzers: $(addprefix $(BUILD)/fuzz-,$(sort $(shell sed -n 's/^command=.\([a-z0-9-]*\).*/\1/p' tests/fuzz/targets/*)))
HARNESS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
# The harness's own branches and comparisons would only mislead the fuzzer.
$(HARNESS): private COMPILE += -fno-sanitize=all
LINK_FUZZER = $(COMPILE) -Dmain=program_main -Wno-missing-prototypes -fsanitize=fuzzer \
	-Wl,--wrap=realloc,--wrap=calloc,--wrap=free -o $@ $^
$(BUILD)/fuzz-%: bin/%.c $(HARNESS) $(LIBRARY)
	$(LINK_FUZZER)
$(BUILD)/fuzz-%: tests/helpers/%.c $(HARNESS) $(LIBRARY)
	$(LINK_FUZZER)

# Linting

C_FILES := $(SOURCES) $(shell find lib tests -name '*.h') $(wildcard tests/fuzz/*.c)
SHELL_FILES = $(shell grep -rlE '^.!.*(/sh|bash|bats)$$|^. shellcheck shell=' .ci scripts tests)

lint: lint-layers lint-format lint-shell lint-man lint-tidy
lint-layers:
	scripts/dev/check-layers $(CC) $(LANGUAGE)
lint-format:
	clang-format --dry-run -Werror $(C_FILES)
lint-shell:
	shellcheck -x $(SHELL_FILES)
lint-man:
	mandoc -Tlint -Wwarning $(PAGES:%=man/%)
lint-tidy: $(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(C_FILES)))

# The object stands for the headers that the source includes. Huge pages save the analyzer a sixth of its time.
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	GLIBC_TUNABLES=glibc.malloc.hugetlb=1 clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

format:
	@clang-format -i $(C_FILES)

.PHONY: all helpers static demo clean install uninstall dist test check-browser check-bolt check-corpus check-tests bench \
	check-sanitizers coverage check-ports fuzz fuzz-build fuzzers \
	lint lint-layers lint-format lint-shell lint-man lint-tidy format FORCE
.DELETE_ON_ERROR:
.SECONDARY:
