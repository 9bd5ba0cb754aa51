/*
 * Finds the lowest of many keys again and again, as the winner's is replaced. Unlike a heap it takes no branch that
 * depends on the keys, so it is the faster for merging streams that take turns at random.
 */
#ifndef BASE_TOURNAMENT_H
#define BASE_TOURNAMENT_H

#include "base/mem.h"

#define KNOCKED_OUT UINT64_MAX

/* All zeros to begin with; release with free(nodes.items). Each key has its player's number in its low `rounds` bits.
 */
struct tournament {
	ARRAY(uint64_t) nodes; /* a binary tree from index 1: the loser of each match, then the players' first keys */
	unsigned rounds;
	uint64_t winner;
};

/* Returns the first keys, all KNOCKED_OUT, to be set before tournament_start(). */
static inline uint64_t *tournament_enter(struct tournament *t, size_t players)
{
	size_t size;

	for (t->rounds = 1; (size = (size_t)1 << t->rounds) < players;)
		t->rounds++;
	return memset(ARRAY_RESERVE(&t->nodes, 2 * size) + size, 0xff, size * sizeof *t->nodes.items);
}

static inline void tournament_start(struct tournament *t)
{
	uint64_t *nodes = t->nodes.items;
	size_t size = (size_t)1 << t->rounds;

	for (size_t i = size - 1; i; i--)
		nodes[i] = nodes[2 * i] < nodes[2 * i + 1] ? nodes[2 * i] : nodes[2 * i + 1];
	t->winner = nodes[1];
	for (size_t i = 1; i < size; i++)
		nodes[i] = nodes[2 * i] < nodes[2 * i + 1] ? nodes[2 * i + 1] : nodes[2 * i];
}

static inline uint64_t tournament_key(const struct tournament *t, uint64_t value, size_t player)
{
	return value << t->rounds | player;
}

/* Whether any player is left. */
static inline bool tournament_is_on(const struct tournament *t)
{
	return t->rounds && t->winner != KNOCKED_OUT;
}

static inline size_t tournament_player(const struct tournament *t)
{
	return (size_t)(t->winner & (BIT(t->rounds) - 1));
}

/* The winner plays again, with this key. */
static inline void tournament_replay(struct tournament *t, uint64_t key)
{
	uint64_t *nodes = t->nodes.items;

	for (size_t i = (tournament_player(t) + ((size_t)1 << t->rounds)) / 2; i; i /= 2) {
		uint64_t other = nodes[i], lower = other < key ? other : key;

		nodes[i] = other ^ key ^ lower;
		key = lower;
	}
	t->winner = key;
}

#endif
