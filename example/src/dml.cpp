// DirectML kernels. Each call makes a device, runs one operator and waits for it.
#include <windows.h>
// MinGW needs windows.h first.
#include <DirectML.h>
#include <wrl/client.h>

#include <cstring>
#include <vector>

#include "backend.h"

using Microsoft::WRL::ComPtr;

// MinGW's __uuidof cannot read the identifiers that DirectML.h gives its interfaces.
#ifdef __MINGW32__
__CRT_UUID_DECL(IDMLDevice, 0x6dbd6437, 0x96fd, 0x423f, 0xa9, 0x8c, 0xae, 0x5e, 0x7c, 0x2a, 0x57, 0x3f)
__CRT_UUID_DECL(IDMLOperator, 0x26caae7a, 0x3081, 0x4633, 0x95, 0x81, 0x22, 0x6f, 0xbe, 0x57, 0x69, 0x5d)
__CRT_UUID_DECL(IDMLCompiledOperator, 0x6b15e56a, 0xbf5c, 0x4902, 0x92, 0xd8, 0xda, 0x3a, 0x65, 0x0a, 0xfe, 0xa4)
__CRT_UUID_DECL(IDMLOperatorInitializer, 0x427c1113, 0x435c, 0x469c, 0x86, 0x76, 0x4d, 0x5d, 0xd0, 0x72, 0xf8, 0x13)
__CRT_UUID_DECL(IDMLBindingTable, 0x29c687dc, 0xde74, 0x4e3b, 0xab, 0x00, 0x11, 0x68, 0xf2, 0xfc, 0x3c, 0xfc)
__CRT_UUID_DECL(IDMLCommandRecorder, 0xe6857a76, 0x2e3e, 0x4fdd, 0xbf, 0xf4, 0x5d, 0x2b, 0xa1, 0x0f, 0xb4, 0x53)
#endif

namespace {

void check(HRESULT result, tinyrt_status failure = TINYRT_BACKEND_FAILED) {
  if (FAILED(result)) throw failure;
}

DML_BINDING_PROPERTIES binding_properties(IDMLDispatchable *work) {
#ifdef __MINGW32__
  // Microsoft's methods return a structure through a pointer that follows `this`; GCC puts it first.
  using Method = void(STDMETHODCALLTYPE *)(IDMLDispatchable *, DML_BINDING_PROPERTIES *);
  const int slot = 8;  // after IUnknown's three methods, IDMLObject's four and GetDevice
  DML_BINDING_PROPERTIES properties;
  (*reinterpret_cast<Method **>(work))[slot](work, &properties);
  return properties;
#else
  return work->GetBindingProperties();
#endif
}

struct Buffer {
  ComPtr<ID3D12Resource> resource;
  DML_BUFFER_BINDING range{};

  DML_BINDING_DESC binding() const {
    return resource ? DML_BINDING_DESC{DML_BINDING_TYPE_BUFFER, &range} : DML_BINDING_DESC{};
  }
  void *map() const {
    void *memory;
    check(resource->Map(0, nullptr, &memory));
    return memory;
  }
};

class Device {
 public:
  Device() {
    check(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, IID_PPV_ARGS(&d3d_)), TINYRT_NO_DEVICE);
    check(DMLCreateDevice(d3d_.Get(), DML_CREATE_DEVICE_FLAG_NONE, IID_PPV_ARGS(&dml_)), TINYRT_NO_DEVICE);
    const D3D12_COMMAND_QUEUE_DESC direct{};
    check(d3d_->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue_)));
    check(dml_->CreateCommandRecorder(IID_PPV_ARGS(&recorder_)));
  }

  // Runs an operator whose inputs all have the output's size.
  void run(const DML_OPERATOR_DESC &desc, const tinyrt_tensor *in, UINT count, tinyrt_tensor *out) {
    ComPtr<IDMLOperator> op;
    ComPtr<IDMLCompiledOperator> compiled;
    ComPtr<IDMLOperatorInitializer> initializer;
    check(dml_->CreateOperator(&desc, IID_PPV_ARGS(&op)));
    check(dml_->CompileOperator(op.Get(), DML_EXECUTION_FLAG_NONE, IID_PPV_ARGS(&compiled)));
    check(dml_->CreateOperatorInitializer(1, compiled.GetAddressOf(), IID_PPV_ARGS(&initializer)));
    const Buffer persistent = buffer(binding_properties(compiled.Get()).PersistentResourceSize);
    dispatch(initializer.Get(), {}, persistent, Buffer{});

    const size_t bytes = tinyrt_size(out) * sizeof(float);
    std::vector<Buffer> inputs;
    for (UINT i = 0; i < count; i++) {
      inputs.push_back(buffer(bytes));
      std::memcpy(inputs[i].map(), in[i].data, bytes);
    }
    const Buffer output = buffer(bytes);
    dispatch(compiled.Get(), inputs, output, persistent);
    std::memcpy(out->data, output.map(), bytes);
  }

 private:
  // Both the CPU and the GPU can reach this memory, which spares staging copies.
  Buffer buffer(UINT64 bytes) {
    Buffer made;
    if (bytes == 0) return made;
    const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_CUSTOM, D3D12_CPU_PAGE_PROPERTY_WRITE_BACK, D3D12_MEMORY_POOL_L0, 0, 0};
    const D3D12_RESOURCE_DESC desc{D3D12_RESOURCE_DIMENSION_BUFFER, 0, bytes, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
                                   D3D12_TEXTURE_LAYOUT_ROW_MAJOR, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
    check(d3d_->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_COMMON, nullptr,
                                        IID_PPV_ARGS(&made.resource)));
    made.range = {made.resource.Get(), 0, bytes};
    return made;
  }

  void dispatch(IDMLDispatchable *work, const std::vector<Buffer> &inputs, const Buffer &output, const Buffer &persistent) {
    const DML_BINDING_PROPERTIES needs = binding_properties(work);
    const UINT descriptors = needs.RequiredDescriptorCount ? needs.RequiredDescriptorCount : 1;
    const D3D12_DESCRIPTOR_HEAP_DESC heap_desc{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, descriptors,
                                               D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE, 0};
    ComPtr<ID3D12DescriptorHeap> heap;
    check(d3d_->CreateDescriptorHeap(&heap_desc, IID_PPV_ARGS(&heap)));
    const DML_BINDING_TABLE_DESC table_desc{work, heap->GetCPUDescriptorHandleForHeapStart(),
                                            heap->GetGPUDescriptorHandleForHeapStart(), descriptors};
    ComPtr<IDMLBindingTable> table;
    check(dml_->CreateBindingTable(&table_desc, IID_PPV_ARGS(&table)));

    const Buffer temporary = buffer(needs.TemporaryResourceSize);
    std::vector<DML_BINDING_DESC> bound;
    for (const Buffer &input : inputs) bound.push_back(input.binding());
    const DML_BINDING_DESC out = output.binding(), scratch = temporary.binding(), kept = persistent.binding();
    table->BindInputs(static_cast<UINT>(bound.size()), bound.data());
    table->BindOutputs(1, &out);
    if (temporary.resource) table->BindTemporaryResource(&scratch);
    if (persistent.resource) table->BindPersistentResource(&kept);

    ComPtr<ID3D12CommandAllocator> allocator;
    ComPtr<ID3D12GraphicsCommandList> list;
    check(d3d_->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, IID_PPV_ARGS(&allocator)));
    check(d3d_->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator.Get(), nullptr, IID_PPV_ARGS(&list)));
    list->SetDescriptorHeaps(1, heap.GetAddressOf());
    recorder_->RecordDispatch(list.Get(), work, table.Get());
    check(list->Close());
    execute(list.Get());
  }

  void execute(ID3D12CommandList *list) {
    ComPtr<ID3D12Fence> done;
    check(d3d_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&done)));
    queue_->ExecuteCommandLists(1, &list);
    check(queue_->Signal(done.Get(), 1));
    check(done->SetEventOnCompletion(1, nullptr));  // with no event, this waits
  }

  ComPtr<ID3D12Device> d3d_;
  ComPtr<IDMLDevice> dml_;
  ComPtr<ID3D12CommandQueue> queue_;
  ComPtr<IDMLCommandRecorder> recorder_;
};

// Describe makes the operator's own description from that of its tensors.
template <typename Describe>
tinyrt_status elementwise(DML_OPERATOR_TYPE type, Describe describe, const tinyrt_tensor *in, UINT count, tinyrt_tensor *out) {
  const UINT sizes[4] = {1, 1, static_cast<UINT>(out->rows), static_cast<UINT>(out->cols)};
  const DML_BUFFER_TENSOR_DESC layout{
      DML_TENSOR_DATA_TYPE_FLOAT32, DML_TENSOR_FLAG_NONE, 4, sizes, nullptr, tinyrt_size(out) * sizeof(float), 0};
  const DML_TENSOR_DESC tensor{DML_TENSOR_TYPE_BUFFER, &layout};
  const auto desc = describe(&tensor);
  try {
    Device().run({type, &desc}, in, count, out);
  } catch (tinyrt_status failure) {
    return failure;
  }
  return TINYRT_OK;
}

tinyrt_status add(const tinyrt_tensor *in, tinyrt_tensor *out) {
  auto describe = [](const DML_TENSOR_DESC *t) { return DML_ELEMENT_WISE_ADD_OPERATOR_DESC{t, t, t}; };
  return elementwise(DML_OPERATOR_ELEMENT_WISE_ADD, describe, in, 2, out);
}

tinyrt_status relu(const tinyrt_tensor *in, tinyrt_tensor *out) {
  auto describe = [](const DML_TENSOR_DESC *t) { return DML_ACTIVATION_RELU_OPERATOR_DESC{t, t}; };
  return elementwise(DML_OPERATOR_ACTIVATION_RELU, describe, in, 1, out);
}

}  // namespace

const tinyrt_kernel tinyrt_dml_kernels[] = {{"Add", add}, {"Relu", relu}, {nullptr, nullptr}};
