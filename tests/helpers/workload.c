/* workload SECONDS: burns CPU in deep, varied call stacks, for `make bench` to record. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define STEP_COUNT 16
#define DEPTH_MAX 16
#define PATHS 4096

typedef uint64_t step_function(uint64_t path, unsigned depth);

static step_function *const steps[STEP_COUNT];
static volatile uint64_t result;

/* Each step works a little, then calls the one that the path names. Using its result rules out a tail call. */
#define STEP(n)                                                                                                        \
	static uint64_t step_##n(uint64_t path, unsigned depth)                                                        \
	{                                                                                                              \
		for (unsigned i = 0; i < 20 + (n); i++)                                                                \
			result += i;                                                                                   \
		if (depth)                                                                                             \
			result += steps[path % STEP_COUNT](path / STEP_COUNT, depth - 1);                              \
		return result;                                                                                         \
	}
#define STEPS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define STEP_NAME(n) step_##n,

STEPS(STEP)

static step_function *const steps[STEP_COUNT] = { STEPS(STEP_NAME) };

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;

	while ((double)clock() < seconds * CLOCKS_PER_SEC)
		for (uint64_t i = 1; i <= PATHS; i++)
			steps[0](i * 0x9e3779b97f4a7c15U, DEPTH_MAX + (unsigned)(i % 5));
	return 0;
}
