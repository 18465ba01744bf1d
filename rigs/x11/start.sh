# shellcheck shell=bash disable=SC2154 # scripts/desktop sets $root and $logs, and has the helpers
# Xfce on Xvfb.

start_desktop() {
    start xvfb Xvfb -displayfd 3 -screen 0 "${DESKTOP_SIZE:-1280x720}x24" -nolisten tcp -noreset 3>"$root/display"
    await Xvfb test -s "$root/display"
    publish DISPLAY=":$(<"$root/display")" XDG_SESSION_TYPE=x11 XDG_CURRENT_DESKTOP=XFCE
    start xfwm4 xfwm4 --compositor=on --vblank=off --sm-client-disable
    await xfwm4 says 'window id' xprop -root _NET_SUPPORTING_WM_CHECK
    local panel=(xfconf-query -c xfce4-panel --create -p)
    "${panel[@]}" /configver -t int -s 2
    "${panel[@]}" /panels -t int -s 1 --force-array
    "${panel[@]}" /panels/panel-1/position -t string -s 'p=6;x=0;y=0'
    "${panel[@]}" /panels/panel-1/plugin-ids -t int -s 1 --force-array
    "${panel[@]}" /plugins/plugin-1 -t string -s systray
    start panel xfce4-panel --sm-client-disable
    start dunst dunst
    start screensaver mate-screensaver --no-daemon
    await_name org.mate.ScreenSaver
}
