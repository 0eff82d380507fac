/* kernel_test OPERATOR BACKEND compares one kernel with worked answers. */
#include <stdio.h>
#include <string.h>
#include <tinyrt/tinyrt.h>

#include "tolerance.h"

enum { SKIPPED = 77 };

static float x[] = {1, -2, 3, 0.5f, 0, -1};
static float w[] = {2, 1, 0, -1, 4, 0.25f};

static const struct {
  const char *op;
  size_t input_count, cols;
  float expected[6];
} answers[] = {
    {"Add", 2, 3, {3, -1, 3, -0.5f, 4, -0.75f}},
    {"Dense", 2, 2, {0, -8.25f, 1, -0.75f}},
    {"Relu", 1, 3, {1, 0, 3, 0.5f, 0, 0}},
    {"Softmax", 1, 3, {0.11849965f, 0.00589975f, 0.87560060f, 0.54654939f, 0.33149896f, 0.12195165f}},
};

int main(int argc, char **argv) {
  size_t row = 0, rows = sizeof answers / sizeof answers[0];
  while (argc == 3 && row < rows && strcmp(answers[row].op, argv[1]) != 0) row++;
  if (argc != 3 || row == rows) {
    fprintf(stderr, "usage: kernel_test OPERATOR BACKEND\n");
    return 2;
  }
  char name[64];
  snprintf(name, sizeof name, "%s.%s", argv[1], argv[2]);
  tolerance allowed = tolerance_for(name);
  printf("%s: absolute tolerance %f, relative %f\n", name, allowed.absolute, allowed.relative);

  float got[6];
  tinyrt_tensor inputs[] = {{x, 2, 3}, {w, 2, 3}}, output = {got, 2, answers[row].cols};
  tinyrt_status status = tinyrt_run(argv[2], argv[1], inputs, answers[row].input_count, &output);
  if (status != TINYRT_OK) {
    printf("%s: %s\n", name, tinyrt_status_text(status));
    return status == TINYRT_NO_DEVICE ? SKIPPED : 1;
  }
  int failed = 0;
  for (size_t i = 0; i < output.rows * output.cols; i++) {
    if (tolerance_accepts(allowed, got[i], answers[row].expected[i])) continue;
    printf("%s: element %d is %f, not %f\n", name, (int)i, got[i], answers[row].expected[i]);
    failed = 1;
  }
  return failed;
}
