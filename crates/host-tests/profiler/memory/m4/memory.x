/* QEMU's `mps2-an386`. It has more than the budget, so that a miss shows as a figure. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 512K
}
_job = 0x21000000;
