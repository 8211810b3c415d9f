"""A loudspeaker for a machine that has none, without which a voice gives up at its first word."""

WORD_S = 0.4


def sound_card_environment(folder):
    """The real aplay plays into an ALSA device that takes about as long as a word lasts."""
    path = folder / "alsa.conf"
    sink = f'file "|cat >/dev/null; sleep {WORD_S}"'
    path.write_text(f"pcm.default {{ type file {sink} slave.pcm {{ type null }} }}\n")
    return {"ALSA_CONFIG_PATH": str(path)}
