# shellcheck shell=bash disable=SC2154 # scripts/desktop sets $root and $logs, and has the helpers
# sway with two headless outputs.

start_desktop() {
    choose_portal wlr
    local dir=$root/sway
    mkdir -m 700 "$dir"
    printf '%s\n' 'xwayland disable' 'output * bg #204060 solid_color' \
        'output HEADLESS-1 mode 1280x720 position 0 0' 'output HEADLESS-2 mode 1024x768 position 1280 0' >"$dir/config"
    start sway env HOME="$dir" XDG_RUNTIME_DIR="$dir" SWAYSOCK="$dir/ipc" \
        WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_HEADLESS_OUTPUTS=2 sway -c "$dir/config"
    await sway says 'success": true' swaymsg -s "$dir/ipc" focus output HEADLESS-1
    ln -s "$dir/wayland-1" "$XDG_RUNTIME_DIR/"
    publish WAYLAND_DISPLAY=wayland-1 SWAYSOCK="$dir/ipc" XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=sway
    start keyboard wtype -s 2000000000 # keeps a keyboard plugged in between wtype calls
    start pointer rig-pointer # with no steps, it keeps a mouse plugged in
    await pointer says '"pointer"' swaymsg -t get_inputs
    start dunst dunst
    printf '[screencast]\nchooser_type=none\noutput_name=HEADLESS-1\nmax_fps=10\n' >"$root/wlr.ini"
    start_portal wlr /usr/libexec/xdg-desktop-portal-wlr -l INFO -c "$root/wlr.ini"
    echo '{"modules-right": ["tray"], "height": 30}' >"$root/waybar.json"
    start waybar waybar -c "$root/waybar.json"
}
