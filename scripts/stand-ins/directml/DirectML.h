// A stand-in for Microsoft's DirectML.h, for machines that cannot fetch the
// DirectML package. It declares only what the example calls, with the layout
// that the real DirectML.dll expects. Methods that only hold a place in an
// interface's table are named Unused.
#pragma once
#include <d3d12.h>

#define DML_TARGET_VERSION 0x6400

enum DML_TENSOR_DATA_TYPE { DML_TENSOR_DATA_TYPE_FLOAT32 = 1 };
enum DML_TENSOR_TYPE { DML_TENSOR_TYPE_BUFFER = 1 };
enum DML_TENSOR_FLAGS { DML_TENSOR_FLAG_NONE = 0 };
enum DML_OPERATOR_TYPE { DML_OPERATOR_ELEMENT_WISE_ADD = 4, DML_OPERATOR_ACTIVATION_RELU = 44 };
enum DML_EXECUTION_FLAGS { DML_EXECUTION_FLAG_NONE = 0 };
enum DML_CREATE_DEVICE_FLAGS { DML_CREATE_DEVICE_FLAG_NONE = 0 };
enum DML_BINDING_TYPE { DML_BINDING_TYPE_NONE = 0, DML_BINDING_TYPE_BUFFER = 1 };

struct DML_BUFFER_TENSOR_DESC {
  DML_TENSOR_DATA_TYPE DataType;
  DML_TENSOR_FLAGS Flags;
  UINT DimensionCount;
  const UINT *Sizes, *Strides;
  UINT64 TotalTensorSizeInBytes;
  UINT GuaranteedBaseOffsetAlignment;
};
struct DML_TENSOR_DESC { DML_TENSOR_TYPE Type; const void *Desc; };
struct DML_OPERATOR_DESC { DML_OPERATOR_TYPE Type; const void *Desc; };
struct DML_BINDING_DESC { DML_BINDING_TYPE Type; const void *Desc; };
struct DML_ELEMENT_WISE_ADD_OPERATOR_DESC { const DML_TENSOR_DESC *ATensor, *BTensor, *OutputTensor; };
struct DML_ACTIVATION_RELU_OPERATOR_DESC { const DML_TENSOR_DESC *InputTensor, *OutputTensor; };
struct DML_BUFFER_BINDING { ID3D12Resource *Buffer; UINT64 Offset, SizeInBytes; };
struct DML_BINDING_PROPERTIES { UINT RequiredDescriptorCount; UINT64 TemporaryResourceSize, PersistentResourceSize; };

#define DML_METHOD(result, name) virtual result STDMETHODCALLTYPE name

struct IDMLObject : IUnknown {
  DML_METHOD(void, Unused3)() = 0;
  DML_METHOD(void, Unused4)() = 0;
  DML_METHOD(void, Unused5)() = 0;
  DML_METHOD(void, Unused6)() = 0;
};
struct IDMLDeviceChild : IDMLObject { DML_METHOD(void, Unused7)() = 0; };
struct IDMLOperator : IDMLDeviceChild {};
struct IDMLDispatchable : IDMLDeviceChild { DML_METHOD(DML_BINDING_PROPERTIES, GetBindingProperties)() = 0; };
struct IDMLCompiledOperator : IDMLDispatchable {};
struct IDMLOperatorInitializer : IDMLDispatchable {};

struct DML_BINDING_TABLE_DESC {
  IDMLDispatchable *Dispatchable;
  D3D12_CPU_DESCRIPTOR_HANDLE CPUDescriptorHandle;
  D3D12_GPU_DESCRIPTOR_HANDLE GPUDescriptorHandle;
  UINT SizeInDescriptors;
};

struct IDMLBindingTable : IDMLDeviceChild {
  DML_METHOD(void, BindInputs)(UINT, const DML_BINDING_DESC *) = 0;
  DML_METHOD(void, BindOutputs)(UINT, const DML_BINDING_DESC *) = 0;
  DML_METHOD(void, BindTemporaryResource)(const DML_BINDING_DESC *) = 0;
  DML_METHOD(void, BindPersistentResource)(const DML_BINDING_DESC *) = 0;
};

struct IDMLCommandRecorder : IDMLDeviceChild {
  DML_METHOD(void, RecordDispatch)(ID3D12CommandList *, IDMLDispatchable *, IDMLBindingTable *) = 0;
};

struct IDMLDevice : IDMLObject {
  DML_METHOD(void, Unused7)() = 0;
  DML_METHOD(HRESULT, CreateOperator)(const DML_OPERATOR_DESC *, REFIID, void **) = 0;
  DML_METHOD(HRESULT, CompileOperator)(IDMLOperator *, DML_EXECUTION_FLAGS, REFIID, void **) = 0;
  DML_METHOD(HRESULT, CreateOperatorInitializer)(UINT, IDMLCompiledOperator *const *, REFIID, void **) = 0;
  DML_METHOD(HRESULT, CreateCommandRecorder)(REFIID, void **) = 0;
  DML_METHOD(HRESULT, CreateBindingTable)(const DML_BINDING_TABLE_DESC *, REFIID, void **) = 0;
};

#undef DML_METHOD

STDAPI DMLCreateDevice(ID3D12Device *, DML_CREATE_DEVICE_FLAGS, REFIID, void **);
