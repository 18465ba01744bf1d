# shellcheck shell=bash disable=SC2154 # scripts/desktop sets $root and $logs, and has the helpers
# GNOME Shell with two virtual monitors. It starts in unsafe mode, takes control.js, and leaves that mode.

start_desktop() {
    choose_portal gnome
    publish XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=GNOME WAYLAND_DISPLAY=wayland-1 GSK_RENDERER=cairo
    gsettings set org.gnome.shell enabled-extensions "['ubuntu-appindicators@ubuntu.com']"
    gsettings set org.gnome.shell welcome-dialog-last-shown-version "'999'"
    gsettings set org.gnome.desktop.interface enable-animations false
    # The only stand-in: the shell builds its lock screen only if GDM reports a version.
    local gdm=(org.gnome.DisplayManager /org/gnome/DisplayManager/Manager org.gnome.DisplayManager.Manager)
    start gdm /usr/bin/python3 -m dbusmock --system "${gdm[@]}"
    await gdm gdbus call -y -d "${gdm[0]}" -o "${gdm[1]}" -m org.freedesktop.DBus.Mock.AddProperty "${gdm[2]}" Version '<"48.0">'
    install -d -m 1777 /tmp/.X11-unix 2>/dev/null || true # mutter rejects the one it would create itself
    start gnome-shell gnome-shell --headless --unsafe-mode --wayland-display wayland-1 \
        --virtual-monitor 1280x720 --virtual-monitor 1024x768
    await gnome-shell grep -q 'GNOME Shell started' "$logs/gnome-shell.log"
    await "the shell's controls" says '^.true' \
        gdbus call -e -d org.gnome.Shell -o /org/gnome/Shell -m org.gnome.Shell.Eval "$(<"$rigs/gnome/control.js")"
    start_portal gnome /usr/libexec/xdg-desktop-portal-gnome --verbose
    publish DISPLAY="$(grep -oP 'public X11 display \K:\d+' "$logs/gnome-shell.log")" \
        XAUTHORITY="$(echo "$XDG_RUNTIME_DIR"/.mutter-Xwaylandauth.*)"
}
