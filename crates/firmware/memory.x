/* The nRF51822 of a micro:bit v1: 256 KiB of flash and 16 KiB of RAM. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 224K
  SAVES : ORIGIN = 0x00038000, LENGTH = 32K
  /* The stack is lowest, so that an overflow faults and does not run into the world. */
  STACK : ORIGIN = 0x20000000, LENGTH = 3408
  RAM   : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 16K - LENGTH(STACK)
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_saves_start = ORIGIN(SAVES);
_saves_end = ORIGIN(SAVES) + LENGTH(SAVES);
