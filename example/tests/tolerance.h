/* How far a test's result may be from the answer. */
#ifndef TINYRT_TOLERANCE_H
#define TINYRT_TOLERANCE_H

typedef struct tolerance {
  double absolute, relative;
} tolerance;

/* The test's entry in the JSON file named by CROSSWRIGHT_TOLERANCES, or a tight default. */
tolerance tolerance_for(const char *test);

int tolerance_accepts(tolerance allowed, double got, double expected);

#endif
