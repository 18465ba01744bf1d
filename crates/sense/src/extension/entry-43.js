// The entry point for GNOME Shell 43 and 44.

const {Gio, GLib, Meta, Shell} = imports.gi;
const Main = imports.ui.main;
const {serve} = imports.misc.extensionUtils.getCurrentExtension().imports.windows;

/** @type {?function(): void} */
let stop = null;

function enable() {
    stop = serve({Gio, GLib, Meta, Shell, Main});
}

function disable() {
    stop?.();
    stop = null;
}
