/* QEMU's `microbit`. It is given more RAM than the budget, so that a miss shows as a figure. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 224K
  RAM   : ORIGIN = 0x20000000, LENGTH = 64K
}
_job = 0x00038000;
