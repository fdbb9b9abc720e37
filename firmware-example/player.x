/* The two sections that `broodmate flash` looks for. */

SECTIONS
{
  /* Some image tools need the sections to have no gap between them. */
  .player_padding : { BYTE(0); . = ALIGN(8); } > FLASH

  /* Reserved for the player, and left as erased flash is. */
  .player : ALIGN(8)
  {
    _player_start = .;
    LONG(0xFFFFFFFF);
    . = _player_start + _player_size;
    _player_end = .;
  } > FLASH =0xFFFFFFFF
} INSERT AFTER .rodata;

SECTIONS
{
  /* It stays in the ELF file, and takes no flash. */
  .manifest 0 (INFO) : { KEEP(*(.manifest)) }
}
