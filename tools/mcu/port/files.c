// open(), import and standard output, on the host's files.

#include <string.h>

#include "py/builtin.h"
#include "py/lexer.h"
#include "py/mperrno.h"
#include "py/mphal.h"
#include "py/reader.h"
#include "py/runtime.h"
#include "py/stream.h"

enum { READ_ONLY = 0, WRITE_CREATE = 01 | 0100, TRUNCATE = 01000, APPEND = 02000, DIRECTORY = 040000 };

typedef struct {
    mp_obj_base_t base;
    int descriptor;
} file_t;

static mp_uint_t stream_result(int result, int *error) {
    *error = result < 0 ? -result : 0;
    return result < 0 ? MP_STREAM_ERROR : result;
}

static mp_uint_t file_read(mp_obj_t self, void *data, mp_uint_t size, int *error) {
    return stream_result(linux_call(((file_t *)self)->descriptor, (int)data, size, LINUX_READ), error);
}

static mp_uint_t file_write(mp_obj_t self, const void *data, mp_uint_t size, int *error) {
    return stream_result(linux_call(((file_t *)self)->descriptor, (int)data, size, LINUX_WRITE), error);
}

static mp_uint_t file_ioctl(mp_obj_t self, mp_uint_t request, uintptr_t argument, int *error) {
    file_t *file = self;
    if (request == MP_STREAM_CLOSE) {
        linux_call(file->descriptor, 0, 0, LINUX_CLOSE);
        file->descriptor = -1;
    } else if (request != MP_STREAM_FLUSH) {
        return stream_result(-MP_EINVAL, error);
    }
    return 0;
}

static const mp_rom_map_elem_t file_methods_table[] = {
    { MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&mp_stream_read_obj) },
    { MP_ROM_QSTR(MP_QSTR_readinto), MP_ROM_PTR(&mp_stream_readinto_obj) },
    { MP_ROM_QSTR(MP_QSTR_readline), MP_ROM_PTR(&mp_stream_unbuffered_readline_obj) },
    { MP_ROM_QSTR(MP_QSTR_write), MP_ROM_PTR(&mp_stream_write_obj) },
    { MP_ROM_QSTR(MP_QSTR_flush), MP_ROM_PTR(&mp_stream_flush_obj) },
    { MP_ROM_QSTR(MP_QSTR_close), MP_ROM_PTR(&mp_stream_close_obj) },
    { MP_ROM_QSTR(MP_QSTR___enter__), MP_ROM_PTR(&mp_identity_obj) },
    { MP_ROM_QSTR(MP_QSTR___exit__), MP_ROM_PTR(&mp_stream___exit___obj) },
};
static MP_DEFINE_CONST_DICT(file_methods, file_methods_table);

static const mp_stream_p_t binary_stream = { file_read, file_write, file_ioctl, .is_text = false };
static const mp_stream_p_t text_stream = { file_read, file_write, file_ioctl, .is_text = true };
static MP_DEFINE_CONST_OBJ_TYPE(binary_type, MP_QSTR_FileIO, MP_TYPE_FLAG_ITER_IS_STREAM,
    protocol, &binary_stream, locals_dict, &file_methods);
static MP_DEFINE_CONST_OBJ_TYPE(text_type, MP_QSTR_TextIOWrapper, MP_TYPE_FLAG_ITER_IS_STREAM,
    protocol, &text_stream, locals_dict, &file_methods);

// Paths start at the working directory, which stands for the flash's root.
static int open_path(const char *path, int flags) {
    return linux_call((int)(path + strspn(path, "/")), flags, 0666, LINUX_OPEN);
}

static int open_or_raise(const char *path, int flags) {
    int descriptor = open_path(path, flags);
    if (descriptor < 0) {
        mp_raise_OSError(-descriptor);
    }
    return descriptor;
}

mp_obj_t mp_builtin_open(size_t count, const mp_obj_t *args, mp_map_t *keywords) {
    const char *mode = count > 1 ? mp_obj_str_get_str(args[1]) : "r";
    int flags = strchr(mode, 'w') ? WRITE_CREATE | TRUNCATE : strchr(mode, 'a') ? WRITE_CREATE | APPEND : READ_ONLY;
    file_t *file = mp_obj_malloc(file_t, strchr(mode, 'b') ? &binary_type : &text_type);
    file->descriptor = open_or_raise(mp_obj_str_get_str(args[0]), flags);
    return file;
}
MP_DEFINE_CONST_FUN_OBJ_KW(mp_builtin_open_obj, 1, mp_builtin_open);

static bool opens(const char *path, int flags) {
    return linux_call(open_path(path, flags), 0, 0, LINUX_CLOSE) == 0;
}

mp_import_stat_t mp_import_stat(const char *path) {
    return opens(path, DIRECTORY) ? MP_IMPORT_STAT_DIR : opens(path, READ_ONLY) ? MP_IMPORT_STAT_FILE : MP_IMPORT_STAT_NO_EXIST;
}

static mp_uint_t reader_byte(void *descriptor) {
    uint8_t byte;
    return linux_call((int)descriptor, (int)&byte, 1, LINUX_READ) == 1 ? byte : MP_READER_EOF;
}

static void reader_close(void *descriptor) {
    linux_call((int)descriptor, 0, 0, LINUX_CLOSE);
}

void mp_reader_new_file(mp_reader_t *reader, qstr path) {
    *reader = (mp_reader_t) { (void *)open_or_raise(qstr_str(path), READ_ONLY), reader_byte, reader_close };
}

mp_lexer_t *mp_lexer_new_from_file(qstr path) {
    mp_reader_t reader;
    mp_reader_new_file(&reader, path);
    return mp_lexer_new(path, reader);
}

void mp_hal_stdout_tx_strn_cooked(const char *text, size_t size) {
    linux_call(1, (int)text, size, LINUX_WRITE);
}

file_t mp_sys_stdin_obj = { { &text_type }, 0 };
file_t mp_sys_stdout_obj = { { &text_type }, 1 };
file_t mp_sys_stderr_obj = { { &text_type }, 1 };
