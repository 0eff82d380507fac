/* Kernels on XNNPACK's 2022 operator API: create, set up, run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xnnpack.h>

#include "backend.h"

typedef enum xnn_status (*prepare_fn)(const tinyrt_tensor *in, tinyrt_tensor *out, xnn_operator_t *op);

static tinyrt_status run(prepare_fn prepare, const tinyrt_tensor *in, size_t count, tinyrt_tensor *out) {
  if (xnn_initialize(NULL) != xnn_status_success) return TINYRT_NO_DEVICE;

  /* XNNPACK may read XNN_EXTRA_BYTES past the end of an input. */
  tinyrt_tensor padded[2] = {{0}};
  int ok = 1;
  for (size_t i = 0; ok && i < count; i++) {
    size_t bytes = tinyrt_size(&in[i]) * sizeof(float);
    padded[i] = (tinyrt_tensor){calloc(1, bytes + XNN_EXTRA_BYTES), in[i].rows, in[i].cols};
    ok = padded[i].data != NULL;
    if (ok) memcpy(padded[i].data, in[i].data, bytes);
  }
  xnn_operator_t op = NULL;
  ok = ok && prepare(padded, out, &op) == xnn_status_success && xnn_run_operator(op, NULL) == xnn_status_success;
  if (op) xnn_delete_operator(op);
  free(padded[0].data);
  free(padded[1].data);
  return ok ? TINYRT_OK : TINYRT_BACKEND_FAILED;
}

static enum xnn_status prepare_add(const tinyrt_tensor *in, tinyrt_tensor *out, xnn_operator_t *op) {
  size_t size = tinyrt_size(out);
  enum xnn_status status = xnn_create_add_nd_f32(-INFINITY, INFINITY, 0, op);
  if (status != xnn_status_success) return status;
  return xnn_setup_add_nd_f32(*op, 1, &size, 1, &size, in[0].data, in[1].data, out->data, NULL);
}

static enum xnn_status prepare_dense(const tinyrt_tensor *in, tinyrt_tensor *out, xnn_operator_t *op) {
  enum xnn_status status = xnn_create_fully_connected_nc_f32(in[0].cols, out->cols, in[0].cols, out->cols,
                                                             in[1].data, NULL, -INFINITY, INFINITY, 0, op);
  if (status != xnn_status_success) return status;
  return xnn_setup_fully_connected_nc_f32(*op, out->rows, in[0].data, out->data, NULL);
}

static enum xnn_status prepare_softmax(const tinyrt_tensor *in, tinyrt_tensor *out, xnn_operator_t *op) {
  enum xnn_status status = xnn_create_softmax_nc_f32(out->cols, out->cols, out->cols, 0, op);
  if (status != xnn_status_success) return status;
  return xnn_setup_softmax_nc_f32(*op, out->rows, in->data, out->data, NULL);
}

static tinyrt_status add(const tinyrt_tensor *in, tinyrt_tensor *out) { return run(prepare_add, in, 2, out); }
static tinyrt_status dense(const tinyrt_tensor *in, tinyrt_tensor *out) { return run(prepare_dense, in, 2, out); }
static tinyrt_status softmax(const tinyrt_tensor *in, tinyrt_tensor *out) { return run(prepare_softmax, in, 1, out); }

const tinyrt_kernel tinyrt_xnnpack_kernels[] = {{"Add", add}, {"Dense", dense}, {"Softmax", softmax}, {NULL, NULL}};
