#define mp_hal_pin_obj_t int

static inline void mp_hal_set_interrupt_char(int c) {
}

// A system call of ARM Linux, which qemu-arm passes to the host. Errors are negative.
int linux_call(int a, int b, int c, int number);
enum {
    LINUX_EXIT = 1, LINUX_READ = 3, LINUX_WRITE = 4, LINUX_OPEN = 5, LINUX_CLOSE = 6,
    LINUX_MPROTECT = 125,
};
