#pragma once

#include <climits>  // For __GLIBC__.

// Marks a function of plain loops to be compiled for AVX2 and AVX-512 as well, and chosen when the
// program loads. The sanitizers are not ready by then. All that it calls is inlined, since one call
// keeps a loop from vectorising, and in a large file the compiler stops inlining at some point.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define BOIDS_WIDE_LOOPS __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#else
#define BOIDS_WIDE_LOOPS __attribute__((flatten))
#endif
