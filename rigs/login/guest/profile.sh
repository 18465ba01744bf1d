# shellcheck shell=bash
# Starts the desktop that the kernel's command line names, at a login on the first console.
export LANG=C.UTF-8
case $(tty):$(</proc/cmdline) in
    /dev/tty1:*rig.desktop=kde*)
        mkdir -p .config
        printf '[Daemon]\nAutolock=false\n' >.config/kscreenlockerrc
        printf '[KSplash]\nEngine=none\nTheme=None\n' >.config/ksplashrc
        printf '[KDE]\nAnimationDurationFactor=0\n' >.config/kdeglobals
        printf '[Plugins]\nblurEnabled=false\ncontrastEnabled=false\n' >.config/kwinrc
        QT_QUICK_BACKEND=software exec systemd-cat startplasma-wayland ;;
    /dev/tty1:*rig.desktop=gnome*)
        gsettings set org.gnome.desktop.interface enable-animations false
        gsettings set org.gnome.desktop.session idle-delay 0
        gsettings set org.gnome.shell welcome-dialog-last-shown-version "'999'"
        # With emulated AVX, the shell crashes.
        systemctl --user set-environment GALLIUM_OVERRIDE_CPU_CAPS=sse4.1
        # Without -l, gnome-session starts a login shell, which would read this file again.
        GSK_RENDERER=cairo XDG_CURRENT_DESKTOP=GNOME exec systemd-cat gnome-session -l ;;
    /dev/tty1:*rig.desktop=hyprland*)
        printf '%s\n' 'animations:enabled = false' 'decoration:blur:enabled = false' 'decoration:shadow:enabled = false' \
            'misc:disable_hyprland_logo = true' 'ecosystem:no_update_news = true' >hyprland.conf
        GALLIUM_OVERRIDE_CPU_CAPS=sse4.1 exec systemd-cat Hyprland --config hyprland.conf ;;
esac
