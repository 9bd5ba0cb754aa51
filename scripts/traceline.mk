# Pattern rules from recordings to what people read. Include this file, then ask for a target: make app.svg
#
#   NAME.data (perf.data)      -> NAME.lines NAME.folded NAME.report NAME.svg NAME.spe NAME.tlp NAME.txt
#   NAME.lines (or a shard)    -> the same, but for NAME.lines
#   NAME.folded                -> NAME.svg
#   NAME.dat, NAME.pftrace     -> NAME.txt
#
# These compare NAME.data, NAME.lines or NAME.folded with the earlier run in the file BASE:
#
#   NAME.diff                  a report, with the largest changes first
#   NAME.diff.svg              a differential flame graph
#   NAME.check                 no file; fails if a row of NAME.diff grew by more than GROWTH_LIMIT points of self
#
# Options for a tool go in PERFSPLIT_FLAGS, CCNAME_FLAGS, SPEDEC_FLAGS, PTTDEC_FLAGS, FTFMT_FLAGS and FLAMEGRAPH_FLAGS.
# ccname also gets those of the rule: FOLD_FLAGS (for the graphs too), REPORT_FLAGS or DIFF_FLAGS.

TRACELINE_SCRIPTS := $(dir $(lastword $(MAKEFILE_LIST)))
AWK ?= awk
GROWTH_LIMIT ?= 1

traceline-quote = '$(subst ','\'',$(1))'

# Recordings hold private data. Unless everyone may read an input, only its owner may read the target.
traceline-protect = for input in $(1); do for file in "$$input" "$$input/data"; do [ ! -e "$$file" ] || \
	case $$(ls -dlL -- "$$file") in ????r??r*) ;; *) umask 077 ;; esac; done; done

# The target appears whole or not at all: a failure, or an interrupt, leaves neither it nor a part of it.
# The command has the names of the target and the source in $$target and $$source, and may use the file $$part.stacks.
traceline-run = target=$(call traceline-quote,$@) source=$(call traceline-quote,$<); part=$$target.$$$$.part; \
	$(call traceline-protect,"$$source" $(if $(filter traceline-always,$^),$(call traceline-quote,$(BASE)))); \
	printf '%s -> %s\n' "$$source" "$$target"; trap 'rm -f -- "$$part" "$$part.stacks"' EXIT; \
	trap 'exit 1' HUP INT TERM; rm -f -- "$$target"; $(1) >"$$part" && mv -- "$$part" "$$target"

traceline-base = --base $(call traceline-quote,$(or $(BASE),$(error $@ needs BASE=FILE, the run to compare with)))
traceline-flamegraph = $(AWK) -f $(call traceline-quote,$(TRACELINE_SCRIPTS)flamegraph.awk) \
	-v title="$${target%.svg}" $(FLAMEGRAPH_FLAGS)

# $(1) the target's suffix, $(2) the source's, $(3) the command, $(4) more prerequisites
define traceline-rule
%.$(1): %.$(2) $(4)
	@$$(call traceline-run,$(3) -- "$$$$source")
endef

# The same, for a command that folds. Through a pipe, its failure would go unseen.
define traceline-graph-rule
%.$(1): %.$(2) $(4)
	@$$(call traceline-run,$(3) -- "$$$$source" >"$$$$part.stacks" && $$(traceline-flamegraph) <"$$$$part.stacks")
endef

$(eval $(call traceline-rule,lines,data,perfsplit $$(PERFSPLIT_FLAGS)))
$(foreach source,data lines, \
	$(eval $(call traceline-rule,folded,$(source),ccname --fold $$(CCNAME_FLAGS) $$(FOLD_FLAGS))) \
	$(eval $(call traceline-rule,report,$(source),ccname --report $$(CCNAME_FLAGS) $$(REPORT_FLAGS))) \
	$(eval $(call traceline-graph-rule,svg,$(source),ccname -S --fold $$(CCNAME_FLAGS) $$(FOLD_FLAGS))) \
	$(eval $(call traceline-rule,spe,$(source),spedec $$(SPEDEC_FLAGS))) \
	$(eval $(call traceline-rule,tlp,$(source),pttdec $$(PTTDEC_FLAGS))))
$(foreach source,dat pftrace perfetto-trace data lines, \
	$(eval $(call traceline-rule,txt,$(source),ftfmt $$(FTFMT_FLAGS))))

%.svg: %.folded
	@$(call traceline-run,$(traceline-flamegraph) <"$$source")

# A comparison is always made anew, since BASE may name another file than last time.
$(foreach source,data lines folded, \
	$(eval $(call traceline-rule,diff,$(source), \
		ccname --report --no-children $$(traceline-base) $$(CCNAME_FLAGS) $$(DIFF_FLAGS),$$(BASE) traceline-always)) \
	$(eval $(call traceline-graph-rule,diff.svg,$(source), \
		ccname -S --fold $$(traceline-base) $$(CCNAME_FLAGS) $$(FOLD_FLAGS),$$(BASE) traceline-always)))

# The change is the first column. A report without rows has compared nothing, and must not pass.
%.check: %.diff
	@$(AWK) -v limit=$(call traceline-quote,$(GROWTH_LIMIT)) ' \
		function fail(message) { print "traceline.mk: " message | "cat >&2"; failed = 1 } \
		$$1 ~ /^[-+][0-9]/ { rows++; if ($$1 + 0 > limit + 0) fail("over the limit of " limit " points:" $$0) } \
		END { \
			if (limit !~ /^[0-9]*\.?[0-9]+$$/) fail("GROWTH_LIMIT is not a number"); \
			if (!rows) fail("nothing was compared"); \
			exit failed \
		}' <$(call traceline-quote,$<)

.PHONY: traceline-always
