/* A stand-in for the ICD loader and Intel's OpenCL driver, on the GPU of fake_gpu.h. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define _cl_kernel kernel
#include <CL/cl_ext.h>
#include "fake_gpu.h"

struct _cl_mem { unsigned char *bytes; };

static cl_int event_status;

static cl_int answer(const void *value, size_t n, size_t size, void *out, size_t *size_out) {
  if (out && size < n) return CL_INVALID_VALUE;
  if (out) memcpy(out, value, n);
  if (size_out) *size_out = n;
  return CL_SUCCESS;
}
#define INFO cl_uint name, size_t size, void *out, size_t *size_out
#define TEXT(text) answer(text, strlen(text) + 1, size, out, size_out)
#define LIST(type, ...) answer((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__}, size, out, size_out)
#define MADE(object) (*status = CL_SUCCESS, (void *)(object))

cl_int clGetPlatformIDs(cl_uint n, cl_platform_id *ids, cl_uint *n_out) {
  load_igc();
  if (ids) ids[0] = (void *)1;
  if (n_out) *n_out = 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id p, INFO) {
  return TEXT(name == CL_PLATFORM_VENDOR ? "Intel(R) Corporation" : "Fake Graphics");
}

cl_int clGetDeviceIDs(cl_platform_id p, cl_device_type type, cl_uint n, cl_device_id *ids, cl_uint *n_out) {
  if (count("unplugged")) return CL_DEVICE_NOT_FOUND;
  if (ids) ids[0] = (void *)1;
  if (n_out) *n_out = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id d, INFO) {
  switch (name) {
  case CL_DEVICE_NAME: return TEXT("Fake Xe");
  case CL_DRIVER_VERSION: return TEXT("25.1");
  case CL_DEVICE_VERSION: return TEXT("OpenCL 3.0 NEO ");
  case CL_DEVICE_IL_VERSION: return TEXT(count("no_spirv") ? "" : "SPIR-V_1.3 SPIR-V_1.0 ");
  case CL_DEVICE_EXTENSIONS: return TEXT("cl_khr_fp16 cl_khr_pci_bus_info");
  case CL_DEVICE_TYPE: return LIST(cl_device_type, CL_DEVICE_TYPE_GPU);
  case CL_DEVICE_VENDOR_ID: return LIST(cl_uint, 0x8086);
  case CL_DEVICE_SVM_CAPABILITIES: return LIST(cl_ulong, !count("no_svm"));
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return LIST(size_t, 512);
  case CL_DEVICE_MAX_PARAMETER_SIZE: return LIST(size_t, 2048);
  case CL_DEVICE_LOCAL_MEM_SIZE: return LIST(cl_ulong, 65536);
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return LIST(cl_uint, 1024);
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: return LIST(cl_bool, CL_TRUE);
  case 0x410f /* PCI address */: return LIST(cl_uint, 0, 3, 0, 0);
  case 0x4108 /* sub-group sizes */: return LIST(size_t, 16, 32);
  case 0x4250 /* IP version */: return LIST(cl_uint, IP_VERSION);
  }
  return CL_INVALID_VALUE;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id p, const char *name) { return NULL; }

cl_context clCreateContext(const cl_context_properties *p, cl_uint n, const cl_device_id *d,
                           void (*notify)(const char *, const void *, size_t, void *), void *user, cl_int *status) {
  return open_context() ? MADE(1) : (*status = CL_DEVICE_NOT_AVAILABLE, NULL);
}

cl_command_queue clCreateCommandQueue(cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *status) {
  return MADE(1);
}

cl_program clCreateProgramWithIL(cl_context c, const void *il, size_t n, cl_int *status) { return MADE(memcpy(malloc(n), il, n)); }

cl_int clBuildProgram(cl_program p, cl_uint n, const cl_device_id *d, const char *options,
                      void (*notify)(cl_program, void *), void *user) {
  return (cl_int[]){CL_SUCCESS, CL_COMPILER_NOT_AVAILABLE, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE}[build((void *)p, options)];
}

cl_int clGetProgramInfo(cl_program p, INFO) {
  if (name == CL_PROGRAM_BINARY_SIZES) return LIST(size_t, count("binary"));
  read_binary(*(void **)out);
  return CL_SUCCESS;
}

cl_int clGetProgramBuildInfo(cl_program p, cl_device_id d, INFO) { return TEXT(build_log); }

cl_kernel clCreateKernel(cl_program p, const char *name, cl_int *status) {
  return MADE(new_kernel(name));
}

/* Every kernel takes one address: a buffer, or the second field of a struct of 16 bytes. */
cl_int clSetKernelArg(cl_kernel k, cl_uint index, size_t size, const void *value) {
  if (!value) k->local_bytes += size;
  else if (size == sizeof(cl_mem)) k->arg = (*(cl_mem *)value)->bytes;
  else if (size == 16 && k->indirect) k->arg = ((unsigned char **)value)[1];
  else if (size < 16) return CL_INVALID_ARG_SIZE;
  return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel k, cl_kernel_exec_info name, size_t size, const void *value) {
  k->indirect = name == CL_KERNEL_EXEC_INFO_SVM_PTRS;
  return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel k, cl_device_id d, INFO) {
  return LIST(size_t, name == CL_KERNEL_LOCAL_MEM_SIZE ? k->local_bytes : 256);
}

cl_mem clCreateBuffer(cl_context c, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
  cl_mem m = malloc(sizeof *m);
  m->bytes = memcpy(malloc(size), host, size);
  return MADE(m);
}

cl_mem clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type t, const void *region, cl_int *status) {
  cl_mem m = malloc(sizeof *m);
  m->bytes = whole->bytes + ((const cl_buffer_region *)region)->origin;
  return MADE(m);
}

#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event

cl_int clEnqueueReadBuffer(cl_command_queue q, cl_mem m, cl_bool block, size_t offset, size_t size, void *to, EVENTS) {
  memcpy(to, m->bytes + offset, size);
  return CL_SUCCESS;
}

void *clSVMAlloc(cl_context c, cl_svm_mem_flags flags, size_t size, cl_uint align) { return malloc(size); }
void clSVMFree(cl_context c, void *p) { free(p); }
cl_int clSetKernelArgSVMPointer(cl_kernel k, cl_uint index, const void *p) { return CL_SUCCESS; }

cl_int clEnqueueSVMMemcpy(cl_command_queue q, cl_bool block, void *to, const void *from, size_t size, EVENTS) {
  memcpy(to, from, size);
  return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue q, cl_kernel k, cl_uint dims, const size_t *offset,
                              const size_t *global, const size_t *local, EVENTS) {
  if (is(k->name, "too_big")) return CL_OUT_OF_RESOURCES;
  event_status = is(k->name, "bad_event") ? CL_INVALID_OPERATION : CL_COMPLETE;
  run(k);
  return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue q) { return context_is_lost() ? CL_OUT_OF_RESOURCES : CL_SUCCESS; }
cl_int clGetEventInfo(cl_event e, INFO) { return LIST(cl_int, event_status); }
cl_int clGetKernelSubGroupInfo(cl_kernel k, cl_device_id d, cl_kernel_sub_group_info name, size_t n, const void *local,
                               size_t size, void *value, size_t *size_out) { return CL_INVALID_OPERATION; }
cl_int clReleaseEvent(cl_event e) { return CL_SUCCESS; }
cl_int clReleaseKernel(cl_kernel k) { return CL_SUCCESS; }
cl_int clReleaseProgram(cl_program p) { return CL_SUCCESS; }
cl_int clReleaseMemObject(cl_mem m) { return CL_SUCCESS; }
