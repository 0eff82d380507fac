/* tinyrt: a few neural-network operators on float matrices, on several backends. */
#ifndef TINYRT_H
#define TINYRT_H

#include <stddef.h>

#if !defined(_WIN32)
#define TINYRT_API __attribute__((visibility("default")))
#elif defined(TINYRT_EXPORTS)
#define TINYRT_API __declspec(dllexport)
#else
#define TINYRT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tinyrt_status {
  TINYRT_OK,
  TINYRT_UNKNOWN_BACKEND,
  TINYRT_UNKNOWN_OPERATOR,
  TINYRT_BAD_SHAPE,
  TINYRT_NO_DEVICE,
  TINYRT_BACKEND_FAILED
} tinyrt_status;

/* A matrix stored row by row. The caller owns the data. */
typedef struct tinyrt_tensor {
  float *data;
  size_t rows, cols;
} tinyrt_tensor;

/* One operator on one backend. */
typedef struct tinyrt_kernel_info {
  const char *backend; /* "cpu", "xnnpack", "cuda" or "dml" */
  const char *op;      /* "Add", "Dense", "Relu" or "Softmax" */
  const char *formula;
  size_t input_count;
} tinyrt_kernel_info;

TINYRT_API const char *tinyrt_version(void);
TINYRT_API const char *tinyrt_status_text(tinyrt_status status);

/* Describes the kernel at index, or returns 0 past the last. It touches no device. */
TINYRT_API int tinyrt_kernel_at(size_t index, tinyrt_kernel_info *info);

/* Sets the rows and cols that the operator's output has for these inputs. */
TINYRT_API tinyrt_status tinyrt_output_shape(const char *op, const tinyrt_tensor *inputs, size_t input_count,
                                             tinyrt_tensor *output);

/* Runs one operator. The output must have the shape that tinyrt_output_shape gives. */
TINYRT_API tinyrt_status tinyrt_run(const char *backend, const char *op, const tinyrt_tensor *inputs,
                                    size_t input_count, tinyrt_tensor *output);

#ifdef __cplusplus
}
#endif
#endif
