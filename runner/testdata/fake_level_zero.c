/* A stand-in for Level Zero's loader and Intel's driver, on the GPU of fake_gpu.h. It is built with the
 * real header, so it holds our structures to the real ones. */
#include <level_zero/ze_api.h>
#include "fake_gpu.h"

#define OK ZE_RESULT_SUCCESS
#define MADE(out, object) (*(out) = (void *)(object), OK)
#define EXPECT(p, kind) if ((p)->stype != ZE_STRUCTURE_TYPE_##kind) return ZE_RESULT_ERROR_INVALID_ARGUMENT
#define EVENTS ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *wait_list

/* The host cannot follow a device address. */
#define DEVICE_BIT ((uintptr_t)1 << 62)
static unsigned char *behind(const void *address) { return (unsigned char *)((uintptr_t)address & ~DEVICE_BIT); }
static unsigned char *on_device(const void *address) { return (uintptr_t)address & DEVICE_BIT ? behind(address) : NULL; }

ze_result_t zeInit(ze_init_flags_t flags) {
  load_igc();
  return count("unplugged") ? ZE_RESULT_ERROR_UNINITIALIZED : OK;
}

ze_result_t zeDriverGet(uint32_t *n, ze_driver_handle_t *drivers) { return *n = 1, drivers ? MADE(drivers, 1) : OK; }
ze_result_t zeDeviceGet(ze_driver_handle_t d, uint32_t *n, ze_device_handle_t *ids) { return *n = 1, ids ? MADE(ids, 1) : OK; }
ze_result_t zeDriverGetApiVersion(ze_driver_handle_t d, ze_api_version_t *v) { return *v = ZE_API_VERSION_1_3, OK; }

ze_result_t zeDriverGetProperties(ze_driver_handle_t d, ze_driver_properties_t *p) {
  EXPECT(p, DRIVER_PROPERTIES);
  return p->driverVersion = 0x01030000 + 25, OK;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t d, ze_device_properties_t *p) {
  struct { ze_structure_type_t stype; void *next; uint32_t version; } *ip = p->pNext; /* newer than Debian 12's header */
  EXPECT(p, DEVICE_PROPERTIES);
  if (ip && ip->stype == 0x1000f) ip->version = IP_VERSION;
  *p = (ze_device_properties_t){.type = ZE_DEVICE_TYPE_GPU, .vendorId = 0x8086, .name = "Fake Xe"};
  return OK;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t d, ze_device_compute_properties_t *p) {
  EXPECT(p, DEVICE_COMPUTE_PROPERTIES);
  *p = (ze_device_compute_properties_t){
    .maxTotalGroupSize = 512, .maxSharedLocalMemory = 65536, .numSubGroupSizes = 2, .subGroupSizes = {16, 32}};
  return OK;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t d, ze_device_module_properties_t *p) {
  EXPECT(p, DEVICE_MODULE_PROPERTIES);
  *p = (ze_device_module_properties_t){
    .spirvVersionSupported = count("no_spirv") ? 0 : ZE_MAKE_VERSION(1, 3), .flags = ZE_DEVICE_MODULE_FLAG_FP16, .maxArgumentsSize = 2048};
  return OK;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t d, ze_pci_ext_properties_t *p) {
  EXPECT(p, PCI_EXT_PROPERTIES);
  *p = (ze_pci_ext_properties_t){.address.bus = 3};
  return OK;
}

enum { COPY_GROUP, COMPUTE_GROUP };

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t d, uint32_t *n, ze_command_queue_group_properties_t *p) {
  *n = 2;
  if (!p) return OK;
  EXPECT(p + COMPUTE_GROUP, COMMAND_QUEUE_GROUP_PROPERTIES);
  p[COPY_GROUP].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  p[COMPUTE_GROUP].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  return OK;
}

ze_result_t zeContextCreate(ze_driver_handle_t d, const ze_context_desc_t *desc, ze_context_handle_t *context) {
  EXPECT(desc, CONTEXT_DESC);
  return open_context() ? MADE(context, 1) : ZE_RESULT_ERROR_DEVICE_LOST;
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t c, ze_device_handle_t d, const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *q) {
  EXPECT(desc, COMMAND_QUEUE_DESC);
  return desc->ordinal == COMPUTE_GROUP ? MADE(q, 1) : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeCommandListCreate(ze_context_handle_t c, ze_device_handle_t d, const ze_command_list_desc_t *desc, ze_command_list_handle_t *l) {
  EXPECT(desc, COMMAND_LIST_DESC);
  return desc->commandQueueGroupOrdinal == COMPUTE_GROUP ? MADE(l, 1) : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeModuleCreate(ze_context_handle_t c, ze_device_handle_t d, const ze_module_desc_t *desc, ze_module_handle_t *module,
                           ze_module_build_log_handle_t *log) {
  EXPECT(desc, MODULE_DESC);
  *log = (void *)1;
  switch (build(desc->pInputModule, desc->pBuildFlags)) {
  case BUILT: return MADE(module, 1);
  case NO_COMPILER: return ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE;
  default: return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  }
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *size, char *text) {
  if (text) strcpy(text, build_log);
  return *size = strlen(build_log) + 1, OK;
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t m, size_t *size, uint8_t *binary) {
  if (binary) read_binary(binary);
  return *size = count("binary"), OK;
}

ze_result_t zeKernelCreate(ze_module_handle_t m, const ze_kernel_desc_t *desc, ze_kernel_handle_t *k) {
  EXPECT(desc, KERNEL_DESC);
  return MADE(k, new_kernel(desc->pKernelName));
}

/* Every kernel takes one address: a buffer, or the second field of a struct of 16 bytes. */
ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t handle, uint32_t index, size_t size, const void *value) {
  struct kernel *k = (void *)handle;
  if (!value) k->local_bytes += size;
  else if (size == 8 || size == 16) k->arg = on_device(((void *const *)value)[size / 16]), k->indirect = size == 16;
  else if (size < 16) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
  return OK;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t k, ze_kernel_indirect_access_flags_t flags) {
  if (flags & ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE) ((struct kernel *)k)->indirect = 0; /* its memory is resident now */
  return OK;
}

ze_result_t zeKernelGetProperties(ze_kernel_handle_t k, ze_kernel_properties_t *p) {
  EXPECT(p, KERNEL_PROPERTIES);
  *p = (ze_kernel_properties_t){.maxSubgroupSize = 16, .maxNumSubgroups = 16, .localMemSize = ((struct kernel *)k)->local_bytes};
  return OK;
}

ze_result_t zeMemAllocDevice(ze_context_handle_t c, const ze_device_mem_alloc_desc_t *desc, size_t size, size_t align, ze_device_handle_t d, void **p) {
  EXPECT(desc, DEVICE_MEM_ALLOC_DESC);
  return MADE(p, (uintptr_t)malloc(size) | DEVICE_BIT);
}

ze_result_t zeMemAllocHost(ze_context_handle_t c, const ze_host_mem_alloc_desc_t *desc, size_t size, size_t align, void **p) {
  EXPECT(desc, HOST_MEM_ALLOC_DESC);
  return MADE(p, malloc(size));
}

ze_result_t zeMemFree(ze_context_handle_t c, void *p) { return free(behind(p)), OK; }

/* Commands run only when somebody waits for them, and in reverse, since nothing orders them. */
static struct command { struct kernel *kernel; void *to; const void *from; size_t size; } commands[64];
static int appended, closed, submitted;

static ze_result_t append(struct command command) { return closed ? ZE_RESULT_ERROR_INVALID_ARGUMENT : (commands[appended++] = command, OK); }

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t l, void *to, const void *from, size_t size, EVENTS) {
  return append((struct command){NULL, behind(to), behind(from), size});
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t l, ze_kernel_handle_t handle, const ze_group_count_t *groups, EVENTS) {
  struct kernel *k = (void *)handle;
  return is(k->name, "too_big") ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : append((struct command){k});
}

ze_result_t zeCommandListClose(ze_command_list_handle_t l) { return closed = 1, OK; }
ze_result_t zeCommandListReset(ze_command_list_handle_t l) { return appended = closed = 0, OK; }

ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t q, uint32_t n, ze_command_list_handle_t *lists, ze_fence_handle_t f) {
  return closed ? (submitted = appended, OK) : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t q, uint64_t timeout) {
  while (submitted && !context_is_lost()) {
    struct command *c = &commands[--submitted];
    if (!c->kernel) memcpy(c->to, c->from, c->size);
    else if (c->kernel->indirect || is(c->kernel->name, "bad_event")) return ZE_RESULT_ERROR_UNKNOWN;
    else run(c->kernel);
  }
  return context_is_lost() ? ZE_RESULT_ERROR_DEVICE_LOST : OK;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t k, uint32_t x, uint32_t y, uint32_t z) { return OK; }
ze_result_t zeKernelSetGlobalOffsetExp(ze_kernel_handle_t k, uint32_t x, uint32_t y, uint32_t z) { return OK; }
ze_result_t zeKernelDestroy(ze_kernel_handle_t k) { return OK; }
ze_result_t zeModuleDestroy(ze_module_handle_t m) { return OK; }
ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log) { return OK; }
