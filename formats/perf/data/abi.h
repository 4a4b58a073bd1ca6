/* The numbers of the perf.data format, named as in the kernel's perf_event.h and perf's own
 * headers. They are repeated here because a recording may be newer than this system, or the system
 * not Linux. */
#ifndef FORMATS_PERF_DATA_ABI_H
#define FORMATS_PERF_DATA_ABI_H

enum record_type {
    RECORD_MMAP = 1,
    RECORD_LOST = 2,
    RECORD_COMM = 3,
    RECORD_FORK = 7,
    RECORD_SAMPLE = 9,
    RECORD_MMAP2 = 10,
    RECORD_LOST_SAMPLES = 13,
    RECORD_KSYMBOL = 17,
    RECORD_CALLCHAIN_DEFERRED = 22,
    /* The rest come from perf, and not from the kernel. */
    RECORD_HEADER_ATTR = 64,
    RECORD_HEADER_TRACING_DATA = 66,
    RECORD_HEADER_BUILD_ID = 67,
    RECORD_AUXTRACE = 71,
    RECORD_STAT = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_HEADER_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};

/* A record's `misc` field: whose code ran, and flags that each type of record has for itself. */
enum cpu_mode {
    MODE_UNKNOWN,
    MODE_KERNEL,
    MODE_USER,
    MODE_HYPERVISOR,
    MODE_GUEST_KERNEL,
    MODE_GUEST_USER,
};

enum {
    MISC_MODE_MASK = 7,
    MISC_MMAP_DATA = 1 << 13,
    MISC_FORK_EXEC = 1 << 13,
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_BUILD_ID_SIZE = 1 << 15,
    MISC_LOST_SAMPLES_BPF = 1 << 15,
};

enum feature {
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCH = 6,
    FEATURE_CPUDESC = 8,
    FEATURE_CMDLINE = 11,
    FEATURE_EVENT_DESC = 12,
    FEATURE_DIR_FORMAT = 24,
};

enum event_type { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_TRACEPOINT };

/* An event's `sample_type`. */
enum {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCH_STACK = 1 << 11,
    SAMPLE_REGS_USER = 1 << 12,
    SAMPLE_STACK_USER = 1 << 13,
    SAMPLE_IDENTIFIER = 1 << 16,
};

/* Its `read_format`. */
enum {
    FORMAT_TOTAL_TIME_ENABLED = 1 << 0,
    FORMAT_TOTAL_TIME_RUNNING = 1 << 1,
    FORMAT_ID = 1 << 2,
    FORMAT_GROUP = 1 << 3,
    FORMAT_LOST = 1 << 4,
};

/* Its `branch_sample_type`. */
enum {
    BRANCH_CALL_STACK = 1 << 11,
    BRANCH_HW_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,
};

/* The places of its one-bit fields. */
enum attribute_flag {
    FLAG_INHERIT = 1,
    FLAG_EXCLUDE_USER = 4,
    FLAG_EXCLUDE_KERNEL = 5,
    FLAG_FREQ = 10,
    FLAG_SAMPLE_ID_ALL = 18,
};

/* In a call chain, these small negative numbers say whose addresses follow. */
enum chain_context {
    CONTEXT_HV = -32,
    CONTEXT_KERNEL = -128,
    CONTEXT_USER = -512,
    CONTEXT_USER_DEFERRED = -640,
    CONTEXT_MAX = -4095,
};

enum { REGS_ABI_NONE, REGS_ABI_32, REGS_ABI_64 };

#endif
