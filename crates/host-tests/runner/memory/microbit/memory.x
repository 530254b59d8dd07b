/* QEMU's `microbit`, with six times the board's RAM and twice its flash. */
MEMORY
{
  FLASH  : ORIGIN = 0x00000000, LENGTH = 448K
  SCRIPT : ORIGIN = 0x00070000, LENGTH = 64K
  RAM    : ORIGIN = 0x20000000, LENGTH = 96K
}

script_start = ORIGIN(SCRIPT);
script_end = ORIGIN(SCRIPT) + LENGTH(SCRIPT);
