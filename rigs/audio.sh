# shellcheck shell=bash disable=SC2154 # scripts/desktop sets $root and $logs, and has the helpers
# PipeWire, and virtual devices on it.

start_pipewire() {
    start pipewire pipewire
    await pipewire says . pw-cli info 0
    start wireplumber wireplumber
    await wireplumber says 'metadata.name = "default"' pw-cli ls Metadata
}
start_sound_server() { # Sink "speakers" is system audio; what plays into sink "mic-in" comes out of source "mic".
    # The server and its first client would race to make this, and the server gives up if it loses.
    install -d -m 700 "$XDG_RUNTIME_DIR/pulse"
    start pipewire-pulse pipewire-pulse
    await speakers pactl load-module module-null-sink sink_name=speakers
    await mic-in pactl load-module module-null-sink sink_name=mic-in
    await mic pactl load-module module-remap-source source_name=mic master=mic-in.monitor
    await "default sink" pactl set-default-sink speakers
    await "default source" pactl set-default-source mic
    await "default devices" says 'Sink: speakers.Default Source: mic[^-]' pactl info
}
start_audio() {
    start_sound_server
    # rig-start-audio [--pipewire]: starts the sound server again after a kill, or all of PipeWire.
    cat >"$root/bin/rig-start-audio" <<END
#!/bin/bash
logs=${logs@Q}
$(declare -f start await says start_pipewire start_sound_server)
[[ \$1 != --pipewire ]] || start_pipewire
start_sound_server
END
    chmod +x "$root/bin/rig-start-audio"
}
