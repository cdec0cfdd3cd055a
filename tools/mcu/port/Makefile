# Run by ../harness.py, which gives CORE (MicroPython's source), BUILD and MICROPY_MPYCROSS.
include $(CORE)/py/mkenv.mk

CROSS_COMPILE = arm-none-eabi-
FROZEN_MANIFEST = manifest.py
# The manifest needs nothing from micropython-lib, but the rules insist on a folder with a README.
MPY_LIB_DIR = $(TOP)/shared
MICROPY_MPYCROSS_DEPENDENCY =

include $(TOP)/py/py.mk

CPU = -mcpu=cortex-m0plus -mthumb
CFLAGS += $(CPU) -std=gnu99 -Os -DNDEBUG -Wall -ffunction-sections -I. -I$(TOP) -I$(BUILD)

SRC_QSTR += main.c files.c
OBJ = $(PY_CORE_O) $(addprefix $(BUILD)/, main.o files.o frozen_content.o \
	shared/libc/printf.o shared/runtime/gchelper_generic.o)

$(BUILD)/micropython: $(OBJ)
	$(CC) $(CPU) -nostartfiles --specs=nano.specs --specs=nosys.specs \
		-Wl,--gc-sections,-Ttext=0x10000000,-Tdata=0x10100000 -o $@ $^ -lm

include $(TOP)/py/mkrules.mk
