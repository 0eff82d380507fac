// CUDA kernels, with one thread for each element of the output.
#include <cuda_runtime.h>

#include "backend.h"

struct Operands {
  const float *a, *b;
  float *out;
  size_t size, cols, depth;
};

__device__ inline size_t element() { return size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void tinyrt_add_kernel(Operands o) {
  size_t i = element();
  if (i < o.size) o.out[i] = o.a[i] + o.b[i];
}

__global__ void tinyrt_dense_kernel(Operands o) {
  size_t i = element();
  if (i >= o.size) return;
  const float *x = o.a + i / o.cols * o.depth, *w = o.b + i % o.cols * o.depth;
  float sum = 0;
  for (size_t k = 0; k < o.depth; k++) sum += x[k] * w[k];
  o.out[i] = sum;
}

__global__ void tinyrt_relu_kernel(Operands o) {
  size_t i = element();
  if (i < o.size) o.out[i] = fmaxf(o.a[i], 0);
}

static size_t bytes(const tinyrt_tensor *t) { return tinyrt_size(t) * sizeof(float); }

static tinyrt_status run(void (*kernel)(Operands), const tinyrt_tensor *in, size_t count, tinyrt_tensor *out) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return TINYRT_NO_DEVICE;

  float *inputs[2] = {}, *output = nullptr;
  bool ok = cudaMalloc(&output, bytes(out)) == cudaSuccess;
  for (size_t i = 0; ok && i < count; i++) {
    ok = cudaMalloc(&inputs[i], bytes(&in[i])) == cudaSuccess &&
         cudaMemcpy(inputs[i], in[i].data, bytes(&in[i]), cudaMemcpyHostToDevice) == cudaSuccess;
  }
  if (ok) {
    const unsigned threads = 256, blocks = static_cast<unsigned>((tinyrt_size(out) + threads - 1) / threads);
    kernel<<<blocks, threads>>>(Operands{inputs[0], inputs[1], output, tinyrt_size(out), out->cols, in->cols});
    ok = cudaGetLastError() == cudaSuccess &&
         cudaMemcpy(out->data, output, bytes(out), cudaMemcpyDeviceToHost) == cudaSuccess;
  }
  cudaFree(inputs[0]);
  cudaFree(inputs[1]);
  cudaFree(output);
  return ok ? TINYRT_OK : TINYRT_BACKEND_FAILED;
}

static tinyrt_status add(const tinyrt_tensor *in, tinyrt_tensor *out) { return run(tinyrt_add_kernel, in, 2, out); }
static tinyrt_status dense(const tinyrt_tensor *in, tinyrt_tensor *out) { return run(tinyrt_dense_kernel, in, 2, out); }
static tinyrt_status relu(const tinyrt_tensor *in, tinyrt_tensor *out) { return run(tinyrt_relu_kernel, in, 1, out); }

const tinyrt_kernel tinyrt_cuda_kernels[] = {{"Add", add}, {"Dense", dense}, {"Relu", relu}, {nullptr, nullptr}};
