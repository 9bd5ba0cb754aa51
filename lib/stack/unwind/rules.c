#include "stack/unwind/rules.h"

#include "stack/jitdumps.h"

/*
 * Code that was made at run time may have frame pointers, and the vdso has, outside its signal stub. In any other file
 * that is missing, the register most likely still holds that of some distant caller.
 */
static void draft_without_file(const struct arch *arch, const struct object *object, enum arrival arrival,
			       struct draft *draft)
{
	draft_frame_pointer(arch, draft);
	if (object->kind != OBJECT_FILE)
		return;
	draft->end = END_NO_FILE;
	if (!str_is(object->name->text, VDSO_NAME) || arrival == ARRIVAL_RETURN)
		draft->method = METHOD_NONE;
}

/* The bytes of a jitdump's table do not last, so a rule has its own copy of an expression. */
static struct cfi_rule lasting(struct rules *rules, struct cfi_rule rule)
{
	if (rule.expression.data)
		rule.expression = intern_add(&rules->expressions, rule.expression)->text;
	return rule;
}

static uint32_t pushed_size(const struct frame_rule *rule, const struct arch *arch)
{
	int64_t lowest = 0;

	FOR_EACH (saved, rule->saved, rule->count) {
		if (saved->kind != RULE_AT_CFA || saved->offset > -(int32_t)sizeof(uint64_t) ||
		    saved->target == arch->sp)
			return 0;
		lowest = saved->offset < lowest ? saved->offset : lowest;
	}
	return rule->method == METHOD_TABLE ? (uint32_t)-lowest : 0;
}

static const struct frame_rule *pack(struct rules *rules, const struct arch *arch, const struct draft *draft)
{
	union {
		struct frame_rule rule;
		char bytes[sizeof(struct frame_rule) + sizeof draft->row.rules];
	} room;
	struct frame_rule *rule = &room.rule;

	memset(rule, 0, sizeof *rule);
	rule->method = (uint8_t)draft->method;
	rule->end = (uint8_t)draft->end;
	rule->is_planted = draft->is_planted;
	if (draft->method >= METHOD_TABLE) {
		rule->cfa = lasting(rules, draft->row.cfa);
		rule->return_column = draft->row.return_column;
		rule->is_signal_frame = draft->row.is_signal_frame;
		rule->is_plain = true;
		for (uint8_t i = 0; i < NO_REGISTER; i++) {
			if (draft->row.rules[i].kind == RULE_SAME)
				continue;
			rule->is_plain &= draft->row.rules[i].kind < RULE_IS_REGISTER;
			rule->saved[rule->count] = lasting(rules, draft->row.rules[i]);
			rule->saved[rule->count++].target = i;
			rule->saved_mask |= BIT(i);
		}
		rule->pushed_size = pushed_size(rule, arch);
	}
	return (const void *)intern_add(&rules->distinct,
					(struct str){ room.bytes, sizeof *rule + rule->count * sizeof *rule->saved })
		->text.data;
}

static const struct frame_rule *rule_at(struct rules *rules, const struct site *site, enum arrival arrival)
{
	struct draft draft = { 0 };

	draft_at(site, arrival, &draft);
	return pack(rules, site->arch, &draft);
}

static const struct frame_rule *rule_in_map(struct rules *rules, const struct rule_scope *scope, const struct map *map,
					    uint64_t address, enum arrival arrival)
{
	struct draft draft = { .method = METHOD_NOT_A_FRAME, .end = END_NO_MAP };
	struct site site;

	if (!map || !map->is_executable)
		return pack(rules, scope->arch, &draft);
	if (site_in_map(&site, rules->objects, map, address - (arrival != ARRIVAL_EXACT)) && site.arch == scope->arch) {
		site.address += arrival != ARRIVAL_EXACT;
		return rule_at(rules, &site, arrival);
	}
	if (!site.file)
		draft_without_file(scope->arch, map->object, arrival, &draft);
	return pack(rules, scope->arch, &draft);
}

const struct frame_rule *rules_work_out(struct rules *rules, const struct rule_scope *scope, uint64_t address,
					enum arrival arrival)
{
	/* A call can also be the last instruction of its map. */
	const struct map *map = view_find(scope->view, address - (arrival != ARRIVAL_EXACT)), *replaced;

	if (!map || map->object->kind != OBJECT_JIT)
		return rule_in_map(rules, scope, map, address, arrival);
	replaced = replaced_file_map(rules->objects, scope->view, map, address - (arrival != ARRIVAL_EXACT));
	if (!replaced && jitdump_entry(rules->objects, scope->view))
		return pack(rules, scope->arch, &(struct draft){ .method = METHOD_JITDUMP });
	return rule_in_map(rules, scope, replaced ? replaced : map, address, arrival);
}

/* The function as a binary of its own, whose code begins at `start`. */
static const struct frame_rule *rule_in_function(struct rules *rules, const struct arch *arch, bool big, uint64_t start,
						 uint64_t address, enum arrival arrival)
{
	const struct jitdump_function *function = &rules->dumped_function;
	struct elf_segment segment = { .type = ELF_SEGMENT_LOAD,
				       .in_file = { 0, function->code.len },
				       .address = start };
	struct binary binary = { .file = { .image = function->code,
					   .word = arch->word,
					   .big = big,
					   .machine = arch->elf_machine,
					   .segments = { &segment, 1, 1 } } };
	uint64_t end = start + function->code.len + (-function->code.len & 7);
	struct cfi_table eh_frame = { .bytes = function->eh_frame, .address = end, .word = arch->word, .big = big };
	struct unwind_tables tables = { .binary = &binary, .cfi[TABLE_EH_FRAME] = eh_frame };
	struct site site = { .arch = arch, .elf = &binary.file, .tables = &tables, .address = address };
	const struct frame_rule *rule = rule_at(rules, &site, arrival);

	unwind_tables_free(&tables);
	return rule;
}

const struct frame_rule *rules_in_jitdump(struct rules *rules, const struct rule_scope *scope, uint64_t address,
					  enum arrival arrival)
{
	uint64_t inside = address - (arrival != ARRIVAL_EXACT);
	const struct map *map = view_find(scope->view, inside);
	struct dumped_code code = jitdumps_find(rules->objects, scope->view, map, inside, scope->time);
	uint64_t start = code.match.symbol.extent.start;
	const uint64_t key[] = { code.dump ? code.dump->number : 0, code.match.records.load, address - start, arrival };
	struct interned *known;

	if (!code.dump || !code.match.records.load)
		return rule_in_map(rules, scope, map, address, arrival);
	known = intern_add(&rules->in_jitdumps, (struct str){ (const char *)key, sizeof key });
	if (!known->value) {
		const struct watched_jitdump *watched = code.dump->jitdump;

		known->value = (void *)(jitdump_read_code(&watched->dump, watched->file.path, code.match.records,
							  &rules->dumped_function)
						? rule_in_function(rules, scope->arch, watched->dump.big, start,
								   address, arrival)
						: rule_in_map(rules, scope, map, address, arrival));
	}
	return known->value;
}

struct rule_scope rules_scope(struct rules *rules, const struct arch *arch, struct view view, uint64_t time)
{
	if (!rules->cache)
		rules->cache = mem_zeroed((size_t)1 << RULE_CACHE_BITS, sizeof *rules->cache);
	/* A process changes its word size, and so its architecture, in the middle of an exec. */
	return (struct rule_scope){ arch, view, time, view_number(view) << 3 | (arch->word & 4) };
}

void rules_free(struct rules *rules)
{
	intern_free(&rules->distinct);
	intern_free(&rules->expressions);
	intern_free(&rules->in_jitdumps);
	jitdump_function_free(&rules->dumped_function);
	free(rules->cache);
}
