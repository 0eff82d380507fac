/* Portable kernels for every operator. */
#include <math.h>

#include "backend.h"

static tinyrt_status add(const tinyrt_tensor *in, tinyrt_tensor *out) {
  for (size_t i = 0; i < tinyrt_size(out); i++) out->data[i] = in[0].data[i] + in[1].data[i];
  return TINYRT_OK;
}

static tinyrt_status dense(const tinyrt_tensor *in, tinyrt_tensor *out) {
  size_t depth = in[0].cols;
  for (size_t row = 0; row < out->rows; row++) {
    for (size_t col = 0; col < out->cols; col++) {
      float sum = 0;
      for (size_t k = 0; k < depth; k++) sum += in[0].data[row * depth + k] * in[1].data[col * depth + k];
      out->data[row * out->cols + col] = sum;
    }
  }
  return TINYRT_OK;
}

static tinyrt_status relu(const tinyrt_tensor *in, tinyrt_tensor *out) {
  for (size_t i = 0; i < tinyrt_size(out); i++) out->data[i] = in->data[i] > 0 ? in->data[i] : 0;
  return TINYRT_OK;
}

static tinyrt_status softmax(const tinyrt_tensor *in, tinyrt_tensor *out) {
  for (size_t row = 0; row < out->rows; row++) {
    const float *x = in->data + row * out->cols;
    float *y = out->data + row * out->cols;
    /* Subtracting the largest value keeps expf from overflowing. */
    float largest = x[0], sum = 0;
    for (size_t i = 1; i < out->cols; i++) largest = x[i] > largest ? x[i] : largest;
    for (size_t i = 0; i < out->cols; i++) sum += y[i] = expf(x[i] - largest);
    for (size_t i = 0; i < out->cols; i++) y[i] /= sum;
  }
  return TINYRT_OK;
}

const tinyrt_kernel tinyrt_cpu_kernels[] = {
    {"Add", add}, {"Dense", dense}, {"Relu", relu}, {"Softmax", softmax}, {NULL, NULL},
};
