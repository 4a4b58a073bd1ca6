/* The unit tests' suites. Each returns how many of its tests failed. */
#ifndef TESTS_UNIT_SUITES_H
#define TESTS_UNIT_SUITES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

int analysis_suite(void);
int base_suite(void);
int chunks_suite(void);
int ghc_suite(void);
int input_suite(void);
int model_suite(void);
int outline_suite(void);
int source_suite(void);
int symbols_suite(void);
int statistics_suite(void);
int pack_suite(void);
int table_suite(void);
int time_suite(void);

/* What the program does when it is given arguments; see binary_probe.c. */
int binary_probe(int count, char **arguments);

/* A progress_watcher that lets so many polls pass, and counts them down. */
static inline bool cancel_in_time(void *polls_left, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    unsigned *left = polls_left;
    return (*left)-- > 0;
}

/* A number below `bound`, from a seeded generator. */
static inline uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}

#endif
