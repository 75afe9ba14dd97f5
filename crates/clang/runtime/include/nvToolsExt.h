// Marks for NVIDIA's profilers. With none attached they do nothing on a GPU either.
#pragma once
typedef unsigned long long nvtxRangeId_t;
inline void nvtxMarkA(const char*) {}
inline int nvtxRangePushA(const char*) { return 0; }
inline int nvtxRangePop() { return 0; }
inline nvtxRangeId_t nvtxRangeStartA(const char*) { return 0; }
inline void nvtxRangeEnd(nvtxRangeId_t) {}

struct nvtxEventAttributes_t {
    unsigned short version, size;
    unsigned category, colorType, color, messageType;
    struct { const char* ascii; } message;
};
enum { NVTX_VERSION = 3, NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1, NVTX_EVENT_ATTRIB_STRUCT_SIZE = sizeof(nvtxEventAttributes_t) };
inline void nvtxMarkEx(const nvtxEventAttributes_t*) {}
inline int nvtxRangePushEx(const nvtxEventAttributes_t*) { return 0; }
inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t*) { return 0; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
