/* QEMU's `microbit`, with six times the board's RAM and twice its flash. */
MEMORY
{
  FLASH  : ORIGIN = 0x00000000, LENGTH = 464K
  SCRIPT : ORIGIN = 0x00074000, LENGTH = 48K
  RAM    : ORIGIN = 0x20000000, LENGTH = 96K
}

script_start = ORIGIN(SCRIPT);
script_end = ORIGIN(SCRIPT) + LENGTH(SCRIPT);
