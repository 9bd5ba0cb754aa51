#include "ftrace/catalog.h"

#include "base/parse.h"
#include "perf/wire.h"
#include "records/event_kinds.h"
#include "tracefmt/lexer.h"

void catalog_init(struct catalog *catalog, struct diag *diag)
{
	*catalog = (struct catalog){ .kernel.long_size = 8, .diag = diag };
}

struct event_type *catalog_new_type(struct catalog *catalog, uint64_t id, struct str system, struct str name,
				    struct str text)
{
	struct event_type *type = arena_alloc(&catalog->arena, sizeof *type);

	type->id = id;
	type->catalog = catalog;
	type->kernel = &catalog->kernel;
	type->system = arena_copy(&catalog->arena, system);
	type->name = arena_copy(&catalog->arena, name);
	type->text = arena_copy(&catalog->arena, text);
	type->has_lazy_depth = text_mentions(text, LAZY_DEPTH_FIELD ";\toffset:8;");
	if (str_is(system, "ftrace"))
		type->stack_kind = str_is(name, "kernel_stack") ? STACK_OF_KERNEL
				   : str_is(name, "user_stack") ? STACK_OF_USER
								: STACK_NONE;
	return type;
}

/* A type is made when it is first asked for. */
static struct event_type *type_of(struct catalog *catalog, const struct description *d)
{
	struct event_type **type;

	if (!d)
		return NULL;
	while (d->number >= catalog->types.count)
		*ARRAY_ADD(&catalog->types) = NULL;
	type = &catalog->types.items[d->number];
	if (!*type) {
		*type = catalog_new_type(catalog, d->id, d->system, d->name, d->text);
		(*type)->has_duplicate_name = d->has_duplicate_name;
	}
	return *type;
}

struct event_type *catalog_find(struct catalog *catalog, struct str system, struct str name)
{
	return type_of(catalog, descriptions_by_name(&catalog->descriptions, system, name));
}

struct event_type *catalog_seek_type(struct catalog *catalog, uint64_t id)
{
	struct event_type *type = type_of(catalog, descriptions_by_id(&catalog->descriptions, id));

	while (id < SMALL_IDS && id >= catalog->by_small_id.count)
		*ARRAY_ADD(&catalog->by_small_id) = NULL;
	if (id < SMALL_IDS)
		catalog->by_small_id.items[id] = type;
	return type;
}

static const struct description *describe(struct catalog *catalog, uint64_t id, struct str system, struct str name,
					  struct str text)
{
	if (id < catalog->by_small_id.count)
		catalog->by_small_id.items[id] = NULL;
	return descriptions_add(&catalog->descriptions,
				&(struct description){ .id = id, .system = system, .name = name, .text = text });
}

struct event_type *catalog_add(struct catalog *catalog, uint64_t id, struct str system, struct str name,
			       struct str text)
{
	return type_of(catalog, describe(catalog, id, system, name, text));
}

void catalog_prepare(struct catalog *catalog, struct event_type *type)
{
	if (type->is_ready)
		return;
	type_prepare(type, &catalog->arena);
	if (type->format.is_faulty)
		diag_damage(catalog->diag, NO_OFFSET,
			    "the format of %.*s has a field that cannot be read, or more than %d fields",
			    STR_ARGS(type->name), EVENT_FIELDS_MAX);
}

bool catalog_has_room(struct catalog *catalog, size_t len)
{
	if (len <= CATALOG_LIMIT - catalog->bytes) {
		catalog->bytes += len;
		return true;
	}
	catalog->is_full = true;
	diag_damage(catalog->diag, NO_OFFSET, "formats, strings and task names are past the limit of %zu MiB",
		    CATALOG_LIMIT / MIB);
	return false;
}

bool catalog_allows_name(struct catalog *catalog, const char *of_what, struct str name)
{
	if (name.len > NAME_LIMIT_BYTES)
		diag_damage(catalog->diag, NO_OFFSET, "the name of %s has %zu bytes, past the limit of %d", of_what,
			    name.len, NAME_LIMIT_BYTES);
	return name.len <= NAME_LIMIT_BYTES;
}

static void note_format(struct catalog *catalog, const struct record *r)
{
	struct str system = record_str(r, FORMAT_SYSTEM), name = record_str(r, FORMAT_EVENT);
	struct str text = record_str(r, FORMAT_DESCRIPTION);

	version_note_format(&catalog->kernel.version, system, name, text);
	if (catalog_allows_name(catalog, "an event", name) && catalog_allows_name(catalog, "a system", system) &&
	    catalog_has_room(catalog, sizeof(struct event_type) + system.len + name.len + text.len))
		describe(catalog, record_number(r, FORMAT_ID, NO_TYPE_ID), system, name, text);
}

static void forget_recording(struct catalog *catalog)
{
	catalog->by_small_id.count = catalog->types.count = 0;
	descriptions_free(&catalog->descriptions);
	threads_free(&catalog->tasks);
	table_free(&catalog->kernel.strings);
	intern_free(&catalog->kernel.enumerators);
	table_free(&catalog->by_prototype);
	for (size_t i = 0; i < catalog->relocations.size; i++)
		if (catalog->relocations.slots[i].value)
			free(((struct relocations *)catalog->relocations.slots[i].value)->sorted.items);
	table_free(&catalog->relocations);
	catalog->kernel.relocations = NULL;
	if (!catalog->keeps_symbols)
		traced_kernel_forget_symbols(&catalog->kernel);
}

/* The file's own word for the size of a long is user space's, or that of a machine that converted it. */
static void note_headers(struct catalog *catalog, const struct record *r)
{
	struct str header = record_str(r, TRACING_HEADER_PAGE);
	uint64_t long_size = record_number(r, TRACING_LONG_SIZE, 8);
	struct event_field field;

	if (catalog->has_headers)
		forget_recording(catalog);
	if (format_find_field_line(header, "commit", &field))
		long_size = field.size;
	catalog->kernel.big = record_number(r, TRACING_ENDIAN, ENDIAN_LITTLE) == ENDIAN_BIG;
	catalog->kernel.long_size = long_size == 4 ? 4 : 8;
	catalog->has_headers = true;
	version_note_header(&catalog->kernel.version, record_str(r, TRACING_HEADER_EVENT));
}

/* printk_formats escapes three characters, and the backslash is not among them. */
static void note_string(struct catalog *catalog, uint64_t address, struct str text)
{
	struct str *string;
	char *to;

	if (!catalog_has_room(catalog, sizeof *string + text.len))
		return;
	string = arena_alloc(&catalog->arena, sizeof *string + text.len);
	string->data = to = (char *)(string + 1);
	for (size_t i = 0; i < text.len && text.data[i]; i++) {
		int next = text.data[i] == '\\' && i + 1 < text.len ? text.data[i + 1] : 0;
		int meant = next == 'n' ? '\n' : next == 't' ? '\t' : next == '"' ? '"' : 0;

		to[string->len++] = (char)(meant ? meant : text.data[i]);
		i += meant != 0;
	}
	table_put(&catalog->kernel.strings, address, string);
}

static void note_task(struct catalog *catalog, const struct record *r)
{
	struct threads *tasks = &catalog->tasks;
	struct str comm = record_str(r, TASK_COMM);
	bool is_known = table_get(&tasks->by_tid, (uint64_t)r->tid) && (!comm.len || intern_find(&tasks->names, comm));
	struct thread_state *task;

	if (!catalog_allows_name(catalog, "a task", comm) ||
	    (!is_known && !catalog_has_room(catalog, sizeof *task + comm.len)))
		return;
	task = threads_get(tasks, (uint64_t)r->tid);
	if (r->pid >= 0)
		task->pid = r->pid;
	if (record_has(r, TASK_COMM))
		thread_rename(tasks, task, comm);
}

static void note_symbol(struct catalog *catalog, const struct record *r)
{
	struct kallsym symbol = { record_number(r, KALLSYMS_ADDR, 0), 0, record_str(r, KALLSYMS_SYM),
				  record_str(r, KALLSYMS_MODULE) };

	if (!catalog_allows_name(catalog, "a symbol", symbol.name) ||
	    !catalog_allows_name(catalog, "a module", symbol.module))
		return;
	if (!traced_kernel_add_symbol(&catalog->kernel, &symbol))
		diag_damage(catalog->diag, NO_OFFSET, "kernel symbols are past the limit of %zu MiB or %d modules",
			    KERNEL_SYMBOLS_LIMIT / MIB, KERNEL_MODULES_MAX);
}

static void note_constant(struct catalog *catalog, const struct record *r)
{
	struct str name = record_str(r, CONSTANT_NAME);
	uint64_t *value;

	if (!record_has(r, CONSTANT_VALUE) || !catalog_has_room(catalog, sizeof(struct interned) + name.len))
		return;
	value = arena_alloc(&catalog->arena, sizeof *value);
	*value = record_number(r, CONSTANT_VALUE, 0);
	intern_add(&catalog->kernel.enumerators, name)->value = value;
}

static void note_relocation(struct catalog *catalog, const struct record *r)
{
	struct relocation relocation = { record_number(r, RELOCATION_FROM, 0), record_number(r, RELOCATION_TO, 0) };
	uint64_t key = hash_bytes(record_str(r, RELOCATION_INSTANCE));
	struct relocations *relocations = table_get(&catalog->relocations, key);

	if (!catalog_has_room(catalog, sizeof *relocations + sizeof relocation))
		return;
	if (!relocations)
		table_put(&catalog->relocations, key, relocations = arena_alloc(&catalog->arena, sizeof *relocations));
	if (!relocations_add(relocations, relocation))
		diag_damage(catalog->diag, NO_OFFSET, "an earlier boot has more than %d modules", RELOCATIONS_MAX);
}

static void note_arch(struct catalog *catalog, struct str arch)
{
	if (!str_equal(arch, catalog->arch) && catalog_has_room(catalog, arch.len))
		catalog->arch = arena_copy(&catalog->arena, arch);
}

void catalog_note(struct catalog *catalog, const struct record *r)
{
	enum perf_kind kind = perf_kind_of(r);

	if (kind == KIND_TRACING) {
		note_headers(catalog, r);
	} else if (kind == KIND_FORMAT) {
		note_format(catalog, r);
	} else if (kind == KIND_KALLSYMS) {
		note_symbol(catalog, r);
	} else if (kind == KIND_PRINTK) {
		note_string(catalog, record_number(r, PRINTK_ADDR, 0), record_str(r, PRINTK_TEXT));
	} else if (kind == KIND_TASK) {
		note_task(catalog, r);
	} else if (kind == KIND_FEATURE && record_number(r, FEATURE_NAME, 0) == FEAT_OSRELEASE) {
		version_note_release(&catalog->kernel.version, record_str(r, FEATURE_VALUE));
	} else if (kind == KIND_FEATURE && record_number(r, FEATURE_NAME, 0) == FEAT_ARCH) {
		note_arch(catalog, record_str(r, FEATURE_VALUE));
	} else if (r->kind == &ftrace_sideband_kinds[KIND_TRACE]) {
		version_note_release(&catalog->kernel.version, record_str(r, TRACE_RELEASE));
		note_arch(catalog, record_str(r, TRACE_ARCH));
	} else if (r->kind == &ftrace_sideband_kinds[KIND_CONSTANT]) {
		note_constant(catalog, r);
	} else if (r->kind == &ftrace_sideband_kinds[KIND_RELOCATION]) {
		note_relocation(catalog, r);
	}
}

void define_constants(struct traced_kernel *kernel, const char *list)
{
	struct intern *constants = &kernel->constants;

	for (struct str rest = str_of(list ? list : ""); rest.len;) {
		struct str item = str_split(&rest, ','), value = item, name = str_trim(str_split(&value, '='));
		uint64_t *number = arena_alloc(&constants->arena, sizeof *number);

		value = str_trim(value);
		if (!name.len || (!parse_unsigned(value, number) && !parse_signed(value, (int64_t *)number)))
			diag_usage("--define takes NAME=NUMBER, not '%.*s'", STR_ARGS(item));
		intern_add(constants, name)->value = number;
	}
}

struct btf_set *catalog_btf(struct catalog *catalog)
{
	if (catalog->has_loaded_btf)
		return &catalog->btf;
	catalog->has_loaded_btf = true;
	if (catalog->users_btf.load)
		catalog->users_btf.load(catalog->users_btf.context);
	if (catalog->own_btf.load && !catalog->btf.vmlinux)
		catalog->own_btf.load(catalog->own_btf.context);
	btf_set_link(&catalog->btf, catalog->diag);
	return &catalog->btf;
}

void catalog_free(struct catalog *catalog)
{
	catalog->keeps_symbols = false;
	forget_recording(catalog);
	intern_free(&catalog->kernel.constants);
	intern_free(&catalog->text_types);
	btf_set_free(&catalog->btf);
	free(catalog->types.items);
	free(catalog->by_small_id.items);
	arena_free(&catalog->arena);
}
