/* The 64 KiB of core-coupled RAM are left free: QEMU 7.2 does not have them. */
MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 1024K
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}

_player_size = 64K;
