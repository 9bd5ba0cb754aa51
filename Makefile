# CC, CFLAGS, CPPFLAGS and LDFLAGS are yours. BUILD and BIN move the objects and the tools, for other builds.
CFLAGS ?= -O2 -g
BUILD ?= build
BIN ?= bin

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
LANGUAGE = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Ilib
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

TOOLS := $(patsubst bin/%.c,%,$(wildcard bin/*.c))
PROGRAMS := $(TOOLS:%=$(BIN)/%)
LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)
HELPER_SOURCES := $(wildcard tests/helpers/*.c)
HELPERS := $(HELPER_SOURCES:tests/%.c=$(BUILD)/%)
SOURCES := $(wildcard bin/*.c) $(LIB_SOURCES) $(HELPER_SOURCES)
LIBRARY := $(BUILD)/libtraceline.a

all: $(PROGRAMS)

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

# Rewritten only when the compiler or its flags change, so that everything is then rebuilt.
$(BUILD)/flags: export TEXT = $(COMPILE) $(LDFLAGS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' "$$TEXT" | cmp -s - $@ || printf '%s\n' "$$TEXT" >$@

-include $(SOURCES:%.c=$(BUILD)/%.d)

helpers: $(HELPERS)

BUILT_PATH = $(abspath $(BIN)):$(abspath $(BUILD))/helpers

TESTS ?= tests
test: all helpers
	@TRACELINE_PATH='$(BUILT_PATH)' scripts/run-tests $(TESTS)

CORPUS ?= ../shared/data
check-corpus: all helpers
	@PATH='$(BUILT_PATH)':"$$PATH" scripts/check-corpus '$(CORPUS)' $(ONLY)

SANITIZE = -g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

FUZZ_SECONDS ?= 300
FUZZ_RUNS = $(addprefix fuzz-run-,$(or $(ONLY),$(notdir $(wildcard tests/fuzz/targets/*))))
fuzz: $(FUZZ_RUNS)
fuzz-run-%: fuzz-build
	@PATH='$(BUILT_PATH)':"$$PATH" scripts/fuzz $* $(FUZZ_SECONDS) $(BUILD)/fuzz
fuzz-build: all helpers
	@$(MAKE) -s BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' fuzzers
fuzzers: $(addprefix $(BUILD)/fuzz-,$(sort $(shell sed -n 's/^command=.\([a-z-]*\).*/\1/p' tests/fuzz/targets/*)))
LINK_FUZZER = $(COMPILE) -Dmain=program_main -Wno-missing-prototypes -fsanitize=fuzzer -o $@ $^
$(BUILD)/fuzz-%: bin/%.c tests/fuzz/harness.c $(LIBRARY)
	$(LINK_FUZZER)
$(BUILD)/fuzz-%: tests/helpers/%.c tests/fuzz/harness.c $(LIBRARY)
	$(LINK_FUZZER)

C_FILES := $(SOURCES) $(wildcard lib/*/*.h lib/*/*/*.h tests/*/*.h tests/fuzz/*.c)
SHELL_FILES = $(shell grep -rlE '^\#!.*(/sh|bash|bats)$$|^\# shellcheck shell=' .ci scripts tests)

lint: lint-format lint-shell lint-man lint-tidy
lint-format:
	@clang-format --dry-run -Werror $(C_FILES)
lint-shell:
	@shellcheck -x $(SHELL_FILES)
lint-man:
	@mandoc -Tlint -Wwarning man/*.[157]
lint-tidy: $(SOURCES:%.c=$(BUILD)/%.tidy)

# The object stands for the headers that the source includes.
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@echo clang-tidy $<
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

format:
	@clang-format -i $(C_FILES)

clean:
	rm -rf $(BUILD) $(PROGRAMS)

.PHONY: all helpers test check-corpus fuzz fuzz-build fuzzers lint lint-format lint-shell lint-man lint-tidy format clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
