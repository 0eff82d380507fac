/* Prints one backend's kernels as a Markdown table. It needs no GPU. */
#include <stdio.h>
#include <string.h>
#include <tinyrt/tinyrt.h>

int main(int argc, char **argv) {
  if (argc != 3 || strcmp(argv[1], "--backend") != 0) {
    fprintf(stderr, "usage: kernel_doc --backend NAME\n");
    return 2;
  }
  int rows = 0;
  tinyrt_kernel_info kernel;
  for (size_t i = 0; tinyrt_kernel_at(i, &kernel); i++) {
    if (strcmp(kernel.backend, argv[2]) != 0) continue;
    if (rows++ == 0) printf("| Operator | Inputs | Computes |\n|---|---|---|\n");
    printf("| %s | %d | `%s` |\n", kernel.op, (int)kernel.input_count, kernel.formula);
  }
  if (rows == 0) fprintf(stderr, "kernel_doc: this build has no %s backend\n", argv[2]);
  return rows == 0;
}
