// A Vulkan layer that makes a sound driver fail on cue. layer.rs builds it and describes its use.
//
// FAULT_PLAN holds a fault for each device in the order of their opening, as "kind moment outage".
// FAULT_LOG names a file, which gets a line for each fault that has happened.

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <vulkan/vk_layer.h>

// The device functions that the layer stands in front of.
#define HOOKS(X)                                                                                   \
    X(DestroyDevice) X(QueueSubmit) X(QueueWaitIdle) X(DeviceWaitIdle) X(WaitSemaphores)           \
    X(GetSemaphoreCounterValue) X(WaitForFences) X(CreateSwapchainKHR) X(AcquireNextImageKHR)      \
    X(QueuePresentKHR) X(CreateComputePipelines) X(CmdDispatch) X(CmdDispatchIndirect)             \
    X(EndCommandBuffer)

typedef struct {
    char kind[16];
    // How many calls that could suffer the fault go well first.
    long moment;
    // No device opens for this long after it.
    long outage_ms;
} Fault;

typedef struct {
    // The loader's table, which a device shares with its queues and command buffers. Null if free.
    void *key;
    Fault fault;
    long calls;
    bool is_lost;
    bool is_held;
    VkCommandBuffer aborted;
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
#define DECLARE(name) PFN_vk##name name;
    HOOKS(DECLARE)
} Device;

enum { MOST_DEVICES = 16 };

// It guards all of these, and the changing fields of each device.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Device devices[MOST_DEVICES];
static size_t plan_position;
static long outage_ends_ms;
static PFN_vkGetInstanceProcAddr next_instance_proc;

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// ---- The plan

// Its kind is empty once the plan has run out.
static Fault take_next_fault(void) {
    Fault fault = {0};
    int length = 0;
    const char *rest = getenv("FAULT_PLAN") + plan_position;
    sscanf(rest, "%15s %ld %ld%n", fault.kind, &fault.moment, &fault.outage_ms, &length);
    plan_position += length;
    return fault;
}

static void record(const Fault *fault, const char *call) {
    outage_ends_ms = now_ms() + fault->outage_ms;
    FILE *log = fopen(getenv("FAULT_LOG"), "a");
    fprintf(log, "%s in %s\n", fault->kind, call);
    fclose(log);
}

static Device *device_with_key(void *key) {
    pthread_mutex_lock(&lock);
    Device *device = devices;
    while (device->key != key) {
        if (++device == devices + MOST_DEVICES) abort();
    }
    pthread_mutex_unlock(&lock);
    return device;
}

static Device *device_of(void *handle) { return device_with_key(*(void **)handle); }

// Counts a call that could suffer a fault of this kind. It is true once, at the planned moment.
static bool strikes(Device *device, const char *kind, const char *call) {
    pthread_mutex_lock(&lock);
    bool is_due = strcmp(device->fault.kind, kind) == 0 && device->calls++ == device->fault.moment;
    if (is_due) record(&device->fault, call);
    pthread_mutex_unlock(&lock);
    return is_due;
}

// ---- "lose": from one call on, every call that may report a lost device does so

static bool is_lost(Device *device, const char *call) {
    bool is_lost_now = strikes(device, "lose", call);
    pthread_mutex_lock(&lock);
    device->is_lost |= is_lost_now;
    bool answer = device->is_lost;
    pthread_mutex_unlock(&lock);
    return answer;
}

#define UNLESS_LOST(name, handle, ...)                                                             \
    (is_lost(device_of(handle), #name) ? VK_ERROR_DEVICE_LOST                                      \
                                       : device_of(handle)->name(handle, __VA_ARGS__))

static VkResult WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    return UNLESS_LOST(WaitSemaphores, handle, info, timeout);
}

static VkResult GetSemaphoreCounterValue(VkDevice handle, VkSemaphore semaphore, uint64_t *value) {
    return UNLESS_LOST(GetSemaphoreCounterValue, handle, semaphore, value);
}

static VkResult WaitForFences(VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout) {
    return UNLESS_LOST(WaitForFences, handle, count, fences, all, timeout);
}

static VkResult CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSwapchainKHR *chain) {
    return UNLESS_LOST(CreateSwapchainKHR, handle, info, allocator, chain);
}

static VkResult AcquireNextImageKHR(VkDevice handle, VkSwapchainKHR chain, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *index) {
    return UNLESS_LOST(AcquireNextImageKHR, handle, chain, timeout, semaphore, fence, index);
}

// These two really wait, since the driver beneath is still at work on what is about to be freed.
static VkResult QueueWaitIdle(VkQueue queue) {
    VkResult result = device_of(queue)->QueueWaitIdle(queue);
    return is_lost(device_of(queue), "QueueWaitIdle") ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult DeviceWaitIdle(VkDevice handle) {
    VkResult result = device_of(handle)->DeviceWaitIdle(handle);
    return is_lost(device_of(handle), "DeviceWaitIdle") ? VK_ERROR_DEVICE_LOST : result;
}

// ---- "hold": from one present on, each waits for the next refresh of a 60 Hz display

static VkResult QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    const long refresh_ns = 1000000000 / 60;
    Device *device = device_of(queue);
    device->is_held |= strikes(device, "hold", "QueuePresentKHR");
    if (device->is_held) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        nanosleep(&(struct timespec){.tv_nsec = refresh_ns - now.tv_nsec % refresh_ns}, NULL);
    }
    return UNLESS_LOST(QueuePresentKHR, queue, info);
}

// ---- "skip": one submission is reported as done, and none of its commands is run

static VkResult QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    // wgpu submits a single command buffer only to make a frame presentable. To drop that harms no cell.
    bool has_work = count == 1 && infos[0].commandBufferCount > 1;
    if (has_work && strikes(device_of(queue), "skip", "QueueSubmit")) {
        VkSubmitInfo only_semaphores = infos[0];
        only_semaphores.commandBufferCount = 0;
        return device_of(queue)->QueueSubmit(queue, 1, &only_semaphores, fence);
    }
    return UNLESS_LOST(QueueSubmit, queue, count, infos, fence);
}

// ---- "abort": one command buffer stops at a dispatch, and those after it run, as on Metal

static bool is_aborted(VkCommandBuffer commands) {
    Device *device = device_of(commands);
    bool is_aborted_now = strikes(device, "abort", "CmdDispatch");
    pthread_mutex_lock(&lock);
    if (is_aborted_now) device->aborted = commands;
    bool answer = device->aborted == commands;
    pthread_mutex_unlock(&lock);
    return answer;
}

static void CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (!is_aborted(commands)) device_of(commands)->CmdDispatch(commands, x, y, z);
}

static void CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset) {
    if (!is_aborted(commands)) device_of(commands)->CmdDispatchIndirect(commands, buffer, offset);
}

static VkResult EndCommandBuffer(VkCommandBuffer commands) {
    Device *device = device_of(commands);
    pthread_mutex_lock(&lock);
    if (device->aborted == commands) device->aborted = VK_NULL_HANDLE;
    pthread_mutex_unlock(&lock);
    return device->EndCommandBuffer(commands);
}

// ---- "reject": a compute shader does not compile

static VkResult CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *made) {
    Device *device = device_of(handle);
    if (strikes(device, "reject", "CreateComputePipelines")) {
        memset(made, 0, count * sizeof *made);
        return VK_ERROR_UNKNOWN;
    }
    return device->CreateComputePipelines(handle, cache, count, infos, allocator, made);
}

// ---- "refuse", and outages: no device opens

// As on DX12, none opens either while a lost one has not been destroyed.
static bool take_turn_to_open(Fault *fault) {
    pthread_mutex_lock(&lock);
    bool may_open = now_ms() >= outage_ends_ms;
    for (int index = 0; index < MOST_DEVICES; index++) {
        if (devices[index].is_lost) may_open = false;
    }
    if (may_open) *fault = take_next_fault();
    if (may_open && strcmp(fault->kind, "refuse") == 0) {
        record(fault, "CreateDevice");
        may_open = false;
    }
    pthread_mutex_unlock(&lock);
    return may_open;
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle) {
    Device device = {0};
    if (!take_turn_to_open(&device.fault)) return VK_ERROR_INITIALIZATION_FAILED;

    VkLayerDeviceCreateInfo *chain = (void *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO ||
           chain->function != VK_LAYER_LINK_INFO) {
        chain = (void *)chain->pNext;
    }
    VkLayerDeviceLink *next = chain->u.pLayerInfo;
    chain->u.pLayerInfo = next->pNext;
    PFN_vkCreateDevice create = (void *)next->pfnNextGetInstanceProcAddr(NULL, "vkCreateDevice");
    VkResult result = create(physical, info, allocator, handle);
    if (result != VK_SUCCESS) return result;

    device.key = *(void **)*handle;
    device.GetDeviceProcAddr = next->pfnNextGetDeviceProcAddr;
#define LOOK_UP(name) device.name = (PFN_vk##name)device.GetDeviceProcAddr(*handle, "vk" #name);
    HOOKS(LOOK_UP)
    Device *free_place = device_with_key(NULL);
    pthread_mutex_lock(&lock);
    *free_place = device;
    pthread_mutex_unlock(&lock);
    return VK_SUCCESS;
}

static void DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator) {
    Device *device = device_of(handle);
    PFN_vkDestroyDevice destroy = device->DestroyDevice;
    pthread_mutex_lock(&lock);
    *device = (Device){0};
    pthread_mutex_unlock(&lock);
    destroy(handle, allocator);
}

// ---- What the loader asks of any layer

static VkResult CreateInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *instance) {
    VkLayerInstanceCreateInfo *chain = (void *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           chain->function != VK_LAYER_LINK_INFO) {
        chain = (void *)chain->pNext;
    }
    next_instance_proc = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    PFN_vkCreateInstance create = (void *)next_instance_proc(NULL, "vkCreateInstance");
    return create(info, allocator, instance);
}

#define OFFER(name) if (strcmp(wanted, "vk" #name) == 0) return (PFN_vkVoidFunction)name;

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char *wanted) {
    PFN_vkVoidFunction next = device_of(handle)->GetDeviceProcAddr(handle, wanted);
    if (next == NULL) return NULL;
    OFFER(GetDeviceProcAddr)
    HOOKS(OFFER)
    return next;
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char *wanted) {
    OFFER(GetInstanceProcAddr)
    OFFER(CreateInstance)
    OFFER(CreateDevice)
    OFFER(GetDeviceProcAddr)
    return next_instance_proc(instance, wanted);
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *layer) {
    layer->loaderLayerInterfaceVersion = 2;
    layer->pfnGetInstanceProcAddr = GetInstanceProcAddr;
    layer->pfnGetDeviceProcAddr = GetDeviceProcAddr;
    layer->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
