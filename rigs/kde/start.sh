# shellcheck shell=bash disable=SC2154 # scripts/desktop sets $root and $logs, and has the helpers
# Plasma 6. Without a GPU, KWin takes no screenshots, so it runs in a window of Xvfb, which can.

start_desktop() {
    choose_portal kde
    publish XDG_SESSION_TYPE=wayland XDG_CURRENT_DESKTOP=KDE KDE_FULL_SESSION=true KDE_SESSION_VERSION=6 \
        XDG_MENU_PREFIX=plasma- QT_FORCE_STDERR_LOGGING=1 QT_QUICK_BACKEND=software GSK_RENDERER=cairo
    kwriteconfig6 --file kscreenlockerrc --group Daemon --key Autolock false
    kwriteconfig6 --file kdeglobals --group KDE --key AnimationDurationFactor 0
    kbuildsycoca6 2>"$logs/sycoca.log"
    local size=${DESKTOP_SIZE:-1280x720}
    start xvfb Xvfb :9 -screen 0 "${size}x24" -nolisten tcp -noreset
    await Xvfb test -S /tmp/.X11-unix/X9
    start kwin kwin_wayland --x11-display :9 --width "${size%x*}" --height "${size#*x}" --xwayland --socket wayland-1
    await_name org.kde.KWin
    publish WAYLAND_DISPLAY=wayland-1 DISPLAY=:0
    start kded kded6
    start plasmashell plasmashell
    start_portal kde /usr/lib/*/libexec/xdg-desktop-portal-kde
}
