/* Runs programs: the hot path of ftfmt. */
#include "tracefmt/program.h"

#include "base/escape.h"
#include "tracefmt/drivers/template.h"

static const uint32_t powers_of_ten[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };

struct operands {
	const struct value *values;
	struct value *slots;
};

ALWAYS_INLINE struct value fetch(struct operands o, operand_t operand)
{
	return *(operand < 0 ? &o.slots[~operand] : &o.values[operand]);
}

static struct value calculate(enum c_operator operation, struct ctype type, struct value a, struct value b)
{
	uint64_t result;

	if (!a.data && !b.data)
		return operate(operation, type, a.number, b.number, &result) ? value_of_number(result) : value_absent();
	/* Bytes, or a name, stand for an address of which only one thing is known: it is not 0. */
	if (!value_is_absent(a) && !b.data && !b.number && (operation == DO_EQUAL || operation == DO_UNEQUAL))
		return value_of_number(operation == DO_UNEQUAL);
	return value_absent();
}

static struct value advance(struct value pointer, struct value bytes, unsigned size)
{
	if (bytes.data || value_is_absent(pointer) || (pointer.data && bytes.number > pointer.number))
		return value_absent();
	if (!pointer.data)
		return value_of_number(fit(pointer.number + bytes.number, size, false));
	return value_of_bytes(str_from(value_str(&pointer), (size_t)bytes.number));
}

static struct value load(struct value pointer, struct ctype type, bool big)
{
	if (!pointer.data || value_is_absent(pointer))
		return value_absent();
	/* Text has lost its NUL. */
	if (pointer.number < type.size)
		return type.size == 1 ? value_of_number(0) : value_absent();
	return value_of_number(fit(load_uint(pointer.data, type.size, big), type.size, type.is_signed));
}

static struct value address_of(struct value number, unsigned size, bool big, uint64_t *store)
{
	if (number.data)
		return value_absent();
	store64(store, number.number, big);
	return value_of_bytes((struct str){ (const char *)store + (big ? 8 - size : 0), size });
}

NEVER_INLINE struct value evaluate(const struct step *step, struct operands o, bool big)
{
	struct value a = fetch(o, step->a);

	switch (step->kind) {
	case EXPR_OPERATION:
		return calculate(step->operation, step->type, a, fetch(o, step->b));
	case EXPR_CAST:
		return a.data ? a : value_of_number(fit(a.number, step->type.size, step->type.is_signed));
	case EXPR_ADVANCE:
		return advance(a, fetch(o, step->b), step->type.size);
	case EXPR_LOAD:
		return load(a, step->type, big);
	case EXPR_ADDRESS:
		return address_of(a, step->type.target_size, big, &o.slots[step->target + 1].number);
	case EXPR_LENGTH:
		return a.data && !value_is_absent(a) ? value_of_number(a.number) : value_absent();
	case EXPR_PRESENT:
		return value_of_number(!value_is_absent(a));
	default:
		return value_is_absent(a) ? a : a.data || a.number ? fetch(o, step->b) : fetch(o, step->c);
	}
}

static struct conversion with_stars(const struct step *step, struct operands o)
{
	struct conversion how = *step->conversion;

	if (how.width == FROM_ARGUMENT)
		conversion_set_width(&how, fetch(o, step->b).number);
	if (how.precision == FROM_ARGUMENT)
		conversion_set_precision(&how, fetch(o, step->c).number);
	return how;
}

NEVER_INLINE char *convert(char *to, const struct print_env *env, const struct step *step, struct operands o)
{
	struct conversion how = with_stars(step, o);

	return put_conversion(to, env, &how, fetch(o, step->a));
}

NEVER_INLINE char *justify_since(char *start, char *to, const struct step *step, struct operands o)
{
	struct conversion how = with_stars(step, o);

	return justify(start, to, &how);
}

NEVER_INLINE char *call_helper(char *to, const struct print_env *env, const struct step *step, struct operands o)
{
	struct value arguments[HELPER_ARGUMENTS_MAX];
	const struct helper *helper = step->call->helper;
	const char *kinds = helper->arguments;

	for (size_t i = 0; kinds[i]; i++) {
		struct value argument = fetch(o, step->call->arguments[i]);

		if (value_is_absent(argument) || (argument.data ? kinds[i] == 'n' : kinds[i] == 'b' || kinds[i] == 'l'))
			return PUT_LITERAL(to, UNKNOWN_TEXT);
		arguments[i] = argument;
	}
	return helper->put ? helper->put(to, env, arguments) : put_numbers(to, helper->template, arguments);
}

/* What is written from here on may be anything. */
ALWAYS_INLINE char *doubted(char *to, char **doubt)
{
	*doubt = *doubt && *doubt < to ? *doubt : to;
	return to;
}

/* Most strings are short, and plain up to their padding or their newline. Task names are in a field of 16 bytes. */
ALWAYS_INLINE char *put_text(char *to, const struct print_env *env, struct value text, char **doubt)
{
	struct str bytes = value_str(&text);
	bool has_newline;
	size_t len;

	if (!text.data || text.number - 1 >= TEXT_SLACK / 2)
		return put_string(doubted(to, doubt), env, text);
	if (bytes.len == 16 && (len = simd_find_odd(bytes.data, ' ', 0, 0)) < 16 && !bytes.data[len]) {
		memcpy(to, bytes.data, 16);
		return to + len;
	}
	bytes.len -= !bytes.data[bytes.len - 1];
	has_newline = str_ends(bytes, "\n");
	bytes.len -= has_newline;
	if (!copy_if_plain(to, bytes, escape_rule_of(ESCAPE_PROSE)))
		return put_string(doubted(to, doubt), env, text);
	return has_newline ? PUT_LITERAL(doubted(to + bytes.len, doubt), "\n") : to + bytes.len;
}

ALWAYS_INLINE char *put_padded_hex(char *to, uint64_t number, unsigned width)
{
	return put_hex_digits(to, number, hex_width(number | BIT(4 * width - 1)));
}

ALWAYS_INLINE char *put_hex_word(char *to, const struct print_env *env, const struct step *step, struct value array,
				 char **doubt)
{
	if (UNLIKELY(!array.data || array.number < step->target + sizeof(uint64_t)))
		return put_string(doubted(to, doubt), env, value_absent());
	return put_padded_hex(to, load64((const char *)array.data + step->target, env->kernel->big), step->digits);
}

ALWAYS_INLINE uint64_t unsigned_of(const struct value *a, const struct step *step)
{
	return a->number << step->spare_bits >> step->spare_bits;
}

/* Jumps only go forward, so there is a step before their target. */
ALWAYS_INLINE const struct step *before(const struct print_program *program, size_t target)
{
	return program->steps + target - 1;
}

char *program_run_watched(const struct print_program *program, const struct value *values, char *to,
			  const struct print_env *env, char **doubt)
{
	const struct operands o = { values, program->slots };
	const char *const bases[] = { (const char *)values, (const char *)program->slots };
	char *const start = to, *const end = env->end;

	*doubt = program->has_odd_text ? to : NULL;
	for (const struct step *step = program->steps; to <= end; step++) {
		const struct value *a = (const void *)(bases[step->a_is_slot] + step->a_offset);
		const struct memo_entry *entry;

		to = put_word(to, &step->before);
		switch (step->code) {
		case STEP_END:
			return to;
		case STEP_LITERAL:
			break;
		case STEP_SIGNED:
			to = UNLIKELY(a->data)
				     ? put_string(doubted(to, doubt), env, *a)
				     : put_signed(to, (int64_t)(a->number << step->spare_bits) >> step->spare_bits);
			break;
		case STEP_UNSIGNED:
			to = UNLIKELY(a->data) ? put_string(doubted(to, doubt), env, *a)
					       : put_unsigned(to, unsigned_of(a, step));
			break;
		case STEP_HEX:
			to = UNLIKELY(a->data) ? put_string(doubted(to, doubt), env, *a)
					       : put_padded_hex(to, unsigned_of(a, step), step->digits);
			break;
		case STEP_STRING:
			to = put_text(to, env, *a, doubt);
			break;
		case STEP_DIGITS:
			if (!a->data && a->number < powers_of_ten[step->digits]) {
				to = put_digits(to, (uint32_t)a->number, step->digits);
				break;
			}
			/* fall through */
		case STEP_CONVERSION:
			to = convert(a->data || !conversion_is_numeric(step->conversion) ? doubted(to, doubt) : to, env,
				     step, o);
			break;
		case STEP_HEX_WORD:
			to = put_hex_word(to, env, step, *a, doubt);
			break;
		case STEP_SYMBOLIC:
			to = a->data ? put_string(doubted(to, doubt), env, *a)
				     : put_symbolic(to, env, step->names, unsigned_of(a, step));
			break;
		case STEP_FLAGS:
			to = a->data ? put_string(doubted(to, doubt), env, *a)
				     : put_flag_names(to, env, step->names, unsigned_of(a, step));
			break;
		case STEP_HELPER:
			to = call_helper(doubted(to, doubt), env, step, o);
			break;
		case STEP_MARK:
			o.slots[step->target] = value_of_number((size_t)(to - start));
			break;
		case STEP_JUSTIFY:
			to = justify_since(doubted(start + (size_t)a->number, doubt), to, step, o);
			break;
		case STEP_BRANCH:
			if (UNLIKELY(value_is_absent(*a))) {
				to = PUT_LITERAL(to, UNKNOWN_TEXT);
				step = before(program, step->past);
			} else if (!a->data && !a->number) {
				step = before(program, step->target);
			}
			break;
		case STEP_JUMP:
			step = before(program, step->target);
			break;
		case STEP_RECALL:
			entry = memo_entry_for(step->memo, a->number);
			if (UNLIKELY(a->data || entry->number != a->number || !entry->is_used)) {
				step->memo->start = to;
				break;
			}
			memcpy(to, entry, sizeof *entry);
			to += entry->len;
			step = before(program, step->target);
			break;
		case STEP_MEMORIZE:
			/* Whatever depends on more than the number, as a symbol does, raises a doubt. */
			if (!a->data && !*doubt)
				memo_keep(step->memo, a->number, to);
			break;
		case STEP_EVALUATE:
			o.slots[step->target] = evaluate(step, o, env->kernel->big);
			break;
		default:
			__builtin_unreachable();
		}
	}
	return to;
}
