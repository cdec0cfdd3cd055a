// MicroPython for a Cortex-M0+, as a Linux program for qemu-arm: micropython HEAP_BYTES SCRIPT

#include <stdlib.h>
#include <string.h>

#include "py/compile.h"
#include "py/gc.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "py/stackctrl.h"
#include "shared/runtime/gchelper.h"

#define STACK_BYTES (8 * 1024 - 256) // as on rp2
#define READ_WRITE_EXECUTE (7)

static uint8_t heap[16 << 20] __attribute__((aligned(4096)));
static uint8_t native_code[256 << 10] __attribute__((aligned(4096)));
static size_t native_used;
static void *native_originals[1024];
static size_t native_count;
static bool native_in_heap;

__attribute__((naked)) int linux_call(int a, int b, int c, int number) {
    __asm volatile ("push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}");
}

// qemu retranslates a page whenever it is written to, so code among data would crawl. The
// original stays allocated, so that the heap is as full as a board's.
void *port_commit_code(void *code, size_t size) {
    if (native_in_heap) {
        return code;
    }
    if (native_count == MP_ARRAY_SIZE(native_originals) || native_used + size > sizeof(native_code)) {
        m_malloc_fail(size);
    }
    native_originals[native_count++] = code;
    void *copy = memcpy(native_code + native_used, code, size);
    native_used += (size + 3) & ~3;
    return copy;
}

void gc_collect(void) {
    gc_collect_start();
    gc_helper_collect_regs_and_stack();
    gc_collect_root(native_originals, native_count);
    gc_collect_end();
}

void nlr_jump_fail(void *value) {
    mp_obj_print_exception(&mp_plat_print, MP_OBJ_FROM_PTR(value));
    for (;;) {
        linux_call(1, 0, 0, LINUX_EXIT);
    }
}

// The harness finds these two by their addresses in qemu's log.
__attribute__((noipa)) mp_obj_t mcu_start(void) {
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(mcu_start_obj, mcu_start);

__attribute__((noipa)) mp_obj_t mcu_stop(void) {
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(mcu_stop_obj, mcu_stop);

static mp_obj_t mcu_native_bytes(void) {
    return MP_OBJ_NEW_SMALL_INT(native_used);
}
static MP_DEFINE_CONST_FUN_OBJ_0(mcu_native_bytes_obj, mcu_native_bytes);

// From now on machine code runs where it was loaded and can be freed, as on rp2. It is slow.
static mp_obj_t mcu_keep_native_in_heap(void) {
    linux_call((int)heap, sizeof(heap), READ_WRITE_EXECUTE, LINUX_MPROTECT);
    native_in_heap = true;
    return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_0(mcu_keep_native_in_heap_obj, mcu_keep_native_in_heap);

// mcu.linux(number, a, b, c): strings and buffers go by address.
static mp_obj_t mcu_linux(size_t count, const mp_obj_t *args) {
    int words[4] = {0};
    for (size_t i = 0; i < count; i++) {
        mp_buffer_info_t buffer;
        words[i] = mp_get_buffer(args[i], &buffer, MP_BUFFER_READ) ? (int)buffer.buf : mp_obj_get_int(args[i]);
    }
    int result = linux_call(words[1], words[2], words[3], words[0]);
    if (result < 0) {
        mp_raise_OSError(-result);
    }
    return MP_OBJ_NEW_SMALL_INT(result);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(mcu_linux_obj, 1, 4, mcu_linux);

static const mp_rom_map_elem_t mcu_globals_table[] = {
    { MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_mcu) },
    { MP_ROM_QSTR(MP_QSTR_start), MP_ROM_PTR(&mcu_start_obj) },
    { MP_ROM_QSTR(MP_QSTR_stop), MP_ROM_PTR(&mcu_stop_obj) },
    { MP_ROM_QSTR(MP_QSTR_native_bytes), MP_ROM_PTR(&mcu_native_bytes_obj) },
    { MP_ROM_QSTR(MP_QSTR_keep_native_in_heap), MP_ROM_PTR(&mcu_keep_native_in_heap_obj) },
    { MP_ROM_QSTR(MP_QSTR_linux), MP_ROM_PTR(&mcu_linux_obj) },
};
static MP_DEFINE_CONST_DICT(mcu_globals, mcu_globals_table);
const mp_obj_module_t mcu_module = { { &mp_type_module }, (mp_obj_dict_t *)&mcu_globals };
MP_REGISTER_MODULE(MP_QSTR_mcu, mcu_module);

// Linux leaves argc and then argv on the stack.
__attribute__((used)) void start(char **stack) {
    linux_call((int)native_code, sizeof(native_code), READ_WRITE_EXECUTE, LINUX_MPROTECT);
    mp_stack_ctrl_init();
    mp_stack_set_limit(STACK_BYTES);
    gc_init(heap, heap + MIN((size_t)atoi(stack[2]), sizeof(heap)));
    mp_init();
    mp_lexer_t *lexer = mp_lexer_new_from_file(qstr_from_str(stack[3]));
    mp_parse_compile_execute(lexer, MP_PARSE_FILE_INPUT, mp_globals_get(), mp_locals_get());
    linux_call(0, 0, 0, LINUX_EXIT);
}

__attribute__((naked)) void _start(void) {
    __asm volatile ("mov r0, sp; bl start");
}
