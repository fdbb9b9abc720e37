/* QEMU's mps2-an386. Its loader puts the data in RAM, so nothing need copy it there. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4096K
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}

SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text* .rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : { *(.data* .bss*) end = .; } > RAM
}

stack_top = ORIGIN(RAM) + LENGTH(RAM);
