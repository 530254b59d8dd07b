/* QEMU's `microbit`, with four times the board's RAM. */
MEMORY
{
  FLASH  : ORIGIN = 0x00000000, LENGTH = 208K
  SCRIPT : ORIGIN = 0x00034000, LENGTH = 48K
  RAM    : ORIGIN = 0x20000000, LENGTH = 64K
}

script_start = ORIGIN(SCRIPT);
script_end = ORIGIN(SCRIPT) + LENGTH(SCRIPT);
