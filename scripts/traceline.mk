# Pattern rules from recordings to what people read. Include this file, then ask for a target: make app.svg
#
#   NAME.data (perf.data)      -> NAME.lines NAME.folded NAME.report NAME.svg NAME.spe NAME.tlp NAME.txt
#   NAME.lines (or a shard)    -> the same, but for NAME.lines
#   NAME.dat, NAME.pftrace     -> NAME.txt
#
# Options go in PERFSPLIT_FLAGS, CCNAME_FLAGS, SPEDEC_FLAGS, PTTDEC_FLAGS, FTFMT_FLAGS and FLAMEGRAPH_FLAGS.

TRACELINE_SCRIPTS := $(dir $(lastword $(MAKEFILE_LIST)))
AWK ?= awk

traceline-quote = '$(subst ','\'',$(1))'

# The target appears whole or not at all: a failure, or an interrupt, leaves neither it nor a part of it.
# The command has the names of the target and the source in $$target and $$source.
traceline-run = target=$(call traceline-quote,$@) source=$(call traceline-quote,$<); part=$$target.$$$$.part; \
	printf '%s -> %s\n' "$$source" "$$target"; trap 'rm -f -- "$$part"' EXIT; trap 'exit 1' HUP INT TERM; \
	rm -f -- "$$target"; $(1) >"$$part" && mv -- "$$part" "$$target"

# $(1) the target's suffix, $(2) the source's, $(3) the command
define traceline-rule
%.$(1): %.$(2)
	@$$(call traceline-run,$(3) -- "$$$$source")
endef

$(eval $(call traceline-rule,lines,data,perfsplit $$(PERFSPLIT_FLAGS)))
$(foreach source,data lines, \
	$(eval $(call traceline-rule,folded,$(source),ccname --fold $$(CCNAME_FLAGS))) \
	$(eval $(call traceline-rule,report,$(source),ccname --report $$(CCNAME_FLAGS))) \
	$(eval $(call traceline-rule,spe,$(source),spedec $$(SPEDEC_FLAGS))) \
	$(eval $(call traceline-rule,tlp,$(source),pttdec $$(PTTDEC_FLAGS))))
$(foreach source,dat pftrace perfetto-trace data lines, \
	$(eval $(call traceline-rule,txt,$(source),ftfmt $$(FTFMT_FLAGS))))

%.svg: %.folded
	@$(call traceline-run,$(AWK) -f $(call traceline-quote,$(TRACELINE_SCRIPTS)flamegraph.awk) \
		-v title="$${target%.svg}" $(FLAMEGRAPH_FLAGS) <"$$source")
