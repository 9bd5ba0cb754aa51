/* Sleeps for known times: 1.2 seconds under one function, and 0.8 under another. */
#include <time.h>

#define KEPT static __attribute__((noinline))

/* libc's function sets up no frame, which hides its caller from a chain of frame pointers. */
KEPT int nap(long milliseconds)
{
	return nanosleep(&(struct timespec){ .tv_nsec = milliseconds * 1000000 }, NULL) != 0;
}

KEPT int sleep_twice(void)
{
	return nap(500) + nap(700);
}

KEPT int sleep_once(void)
{
	return 2 * nap(800);
}

int main(void)
{
	return sleep_twice() + sleep_once();
}
