/* The registry refuses what it cannot run, and says why. */
#include <stdio.h>
#include <tinyrt/tinyrt.h>

static int expect(const char *what, tinyrt_status got, tinyrt_status wanted) {
  if (got != wanted) printf("%s: got \"%s\", not \"%s\"\n", what, tinyrt_status_text(got), tinyrt_status_text(wanted));
  return got != wanted;
}

int main(void) {
  float in[6] = {0}, out[6];
  tinyrt_tensor inputs[] = {{in, 2, 3}, {in, 3, 2}}, output = {out, 2, 3}, small = {out, 1, 3};
  return expect("sound call", tinyrt_run("cpu", "Relu", inputs, 1, &output), TINYRT_OK) |
         expect("unknown backend", tinyrt_run("tpu", "Relu", inputs, 1, &output), TINYRT_UNKNOWN_BACKEND) |
         expect("unknown operator", tinyrt_run("cpu", "Conv", inputs, 1, &output), TINYRT_UNKNOWN_OPERATOR) |
         expect("missing input", tinyrt_run("cpu", "Add", inputs, 1, &output), TINYRT_BAD_SHAPE) |
         expect("unequal inputs", tinyrt_run("cpu", "Add", inputs, 2, &output), TINYRT_BAD_SHAPE) |
         expect("small output", tinyrt_run("cpu", "Relu", inputs, 1, &small), TINYRT_BAD_SHAPE);
}
