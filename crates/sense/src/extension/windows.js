// Offers the list of windows, the monitors' places, a change signal and, to nisse alone, a picture on the session bus.
// It changes nothing.
// For GNOME 45 and later, the installer appends the line that exports `serve`.

/**
 * @typedef {{Gio: object, GLib: object, Meta: object, Shell: object, Main: object}} Modules
 * @typedef {{app_id: string, title: string, focused: boolean, visible: boolean, fullscreen: boolean, pid: number}} Seen
 * @typedef {{x: number, y: number, width: number, height: number, scale: number, in_use: boolean}} Monitor
 */

const NAME = 'local.nisse.Windows';
const PATH = '/local/nisse/Windows';
const INTERFACE = `<node><interface name="${NAME}">
    <method name="List"><arg type="s" direction="out" name="json"/></method>
    <method name="Picture">
        <arg type="b" direction="in" name="window_alone"/>
        <arg type="ay" direction="out" name="png"/><arg type="d" direction="out" name="scale"/>
    </method>
    <signal name="Changed"/>
</interface></node>`;
// Changes that come this close together get one signal.
const BURST_MS = 20;
const ANIMATION_MS = 1000;

/**
 * X11 toolkits, and the Shell itself, keep helper windows of one pixel or off the screen.
 *
 * @param {object} window
 * @returns {boolean}
 */
function hasSurface(window) {
    const {x, y, width, height} = window.get_frame_rect();
    return width * height > 1 && x + width > 0 && y + height > 0;
}

/**
 * @param {Modules} modules
 * @returns {{windows: Seen[], monitors: Monitor[]}}
 */
function describe({Meta, Main}) {
    const {DESKTOP, DOCK, TOOLTIP, NOTIFICATION, DND, MENU, DROPDOWN_MENU, POPUP_MENU, COMBO} = Meta.WindowType;
    const menus = [MENU, DROPDOWN_MENU, POPUP_MENU, COMBO];
    const focused = global.display.focus_window;
    // The overview and the switchers are modal, and show pictures of hidden windows.
    const allShown = Main.overview.visible || Main.modalCount > 0;
    const workspace = global.workspace_manager.get_active_workspace();
    const windows = global.display.list_all_windows()
        .filter(window => ![DESKTOP, DOCK, TOOLTIP, NOTIFICATION, DND].includes(window.window_type))
        .filter(window => window.get_wm_class() || !menus.includes(window.window_type))
        .filter(window => !window.is_override_redirect() || hasSurface(window))
        .map(window => {
            // While it slides or shrinks away, a window is still drawn.
            const actor = window.get_compositor_private();
            const drawn = Boolean(actor?.visible || actor?.has_mapped_clones());
            return {
                app_id: window.get_wm_class() ?? '',
                title: window.get_title() ?? '',
                focused: window === focused,
                visible: allShown || drawn || (!window.minimized && window.located_on_workspace(workspace)),
                fullscreen: window.is_fullscreen(),
                pid: window.get_pid(),
            };
        });
    const inUse = focused?.get_monitor() >= 0 ? focused.get_monitor() : global.display.get_current_monitor();
    const monitors = Main.layoutManager.monitors
        .map(({x, y, width, height, geometry_scale: scale, index}) =>
            ({x, y, width, height, scale, in_use: index === inUse}));
    return {windows, monitors};
}

/**
 * The flash is what tells the owner of other programs' screenshots, so those get none from here.
 *
 * @param {Modules} modules
 * @param {string} sender
 * @returns {boolean}
 */
function isNisse({Gio, GLib}, sender) {
    const [pid] = Gio.DBus.session.call_sync(
        'org.freedesktop.DBus', '/org/freedesktop/DBus', 'org.freedesktop.DBus', 'GetConnectionUnixProcessID',
        new GLib.Variant('(s)', [sender]), null, Gio.DBusCallFlags.NONE, 1000, null).deepUnpack();
    return /\/nisse( \(deleted\))?$/.test(GLib.file_read_link(`/proc/${pid}/exe`));
}

/**
 * @param {Modules} modules
 * @param {boolean} windowAlone
 * @param {string} sender
 * @returns {Promise<object>} the reply
 */
async function picture(modules, windowAlone, sender) {
    const {Gio, GLib, Shell} = modules;
    if (!isNisse(modules, sender))
        throw new Error('only nisse may ask for a picture');
    if (windowAlone && !global.display.focus_window)
        throw new Error('no window has the focus');
    const {x, y, width, height, scale} = describe(modules).monitors.find(monitor => monitor.in_use);
    const [camera, png] = [new Shell.Screenshot(), Gio.MemoryOutputStream.new_resizable()];
    // The Shell has made these return promises.
    await (windowAlone ? camera.screenshot_window(false, false, png) : camera.screenshot_area(x, y, width, height, png));
    png.close(null);
    const bytes = GLib.Variant.new_from_bytes(new GLib.VariantType('ay'), png.steal_as_bytes(), true);
    return GLib.Variant.new_tuple([bytes, GLib.Variant.new_double(scale)]);
}

/**
 * @param {Modules} modules
 * @returns {function(): void} what stops the service, and lets go of everything
 */
function serve(modules) {
    const {Gio, GLib, Main} = modules;
    const service = Gio.DBusExportedObject.wrapJSObject(INTERFACE, {
        List: () => JSON.stringify(describe(modules)),
        PictureAsync: ([windowAlone], call) => picture(modules, windowAlone, call.get_sender()).then(
            reply => call.return_value(reply),
            error => call.return_dbus_error(`${NAME}.Failed`, String(error.message))),
    });
    /** @type {Map<object, number[]>} */
    const handlers = new Map();
    /** @type {Map<number, number>} by their delays */
    const timers = new Map();

    const signalAfter = delay => {
        if (timers.has(delay))
            return;
        timers.set(delay, GLib.timeout_add(GLib.PRIORITY_DEFAULT, delay, () => {
            timers.delete(delay);
            service.emit_signal('Changed', null);
            return GLib.SOURCE_REMOVE;
        }));
    };
    const changed = () => signalAfter(BURST_MS);
    // No signal marks the end of an animation, which is when a window stops being drawn.
    const moved = () => {
        changed();
        if (timers.has(ANIMATION_MS))
            GLib.source_remove(timers.get(ANIMATION_MS));
        timers.delete(ANIMATION_MS);
        signalAfter(ANIMATION_MS);
    };
    const on = (source, signals, handler) => {
        const ids = signals.map(signal => source.connect(signal, handler));
        handlers.set(source, [...handlers.get(source) ?? [], ...ids]);
    };
    const release = source => {
        handlers.get(source)?.forEach(id => source.disconnect(id));
        handlers.delete(source);
    };
    const follow = window => {
        on(window, ['notify::title', 'notify::wm-class', 'notify::fullscreen', 'shown'], changed);
        on(window, ['notify::minimized', 'workspace-changed'], moved);
        on(window, ['unmanaged'], () => {
            release(window);
            changed();
        });
        changed();
    };

    on(global.display, ['window-created'], (_, window) => follow(window));
    on(global.display, ['notify::focus-window', 'restacked'], changed);
    on(global.workspace_manager, ['active-workspace-changed'], moved);
    on(global.stage, ['notify::key-focus'], moved);
    on(Main.overview, ['showing', 'hidden'], moved);
    global.display.list_all_windows().forEach(follow);
    service.export(Gio.DBus.session, PATH);
    const name = Gio.bus_own_name_on_connection(Gio.DBus.session, NAME, Gio.BusNameOwnerFlags.NONE, null, null);

    return () => {
        Gio.bus_unown_name(name);
        service.unexport();
        [...handlers.keys()].forEach(release);
        timers.forEach(id => GLib.source_remove(id));
    };
}
