// Runs inside KWin 5.27 or 6, and sends the list of windows to one connection on the session bus at each change.
// nisse puts a line in front that sets LISTENER to that connection's name. Plasma 5 calls a window a client.

const six = typeof workspace.windowList === 'function';

function allWindows() {
    return Array.from(six ? workspace.windowList() : workspace.clientList());
}

function onShownDesktop(window) {
    if (window.onAllDesktops)
        return true;
    if (!six)
        return Array.from(window.x11DesktopIds || [window.desktop]).includes(workspace.currentDesktop);
    const shown = workspace.currentDesktopForScreen
        ? Array.from(workspace.screens).map(screen => workspace.currentDesktopForScreen(screen))
        : [workspace.currentDesktop];
    return Array.from(window.desktops).some(desktop => shown.some(other => other.id === desktop.id));
}

function monitors(focused) {
    const monitor = (area, inUse) =>
        ({x: area.x, y: area.y, width: area.width, height: area.height, scale: 1, in_use: inUse});
    if (six) {
        const inUse = focused ? focused.output : workspace.activeScreen;
        return Array.from(workspace.screens).map(screen => monitor(screen.geometry, screen === inUse));
    }
    const inUse = focused ? focused.screen : workspace.activeScreen;
    return Array.from({length: workspace.numScreens}, (_, screen) =>
        monitor(workspace.clientArea(KWin.ScreenArea, screen, workspace.currentDesktop), screen === inUse));
}

function front(focused) {
    if (!focused || !isApp(focused) || focused.opacity < 1)
        return null;
    const area = ({x, y, width, height}) => [x, y, width, height];
    const isAbove = window => window.stackingOrder > focused.stackingOrder && !window.minimized && onShownDesktop(window);
    return {
        area: area(focused.frameGeometry),
        above: allWindows().filter(isAbove).map(window => area(window.frameGeometry)),
    };
}

/** The figure and its balloon: KWin calls a layer surface after its program, and gives it no caption. */
function isOurs(window) {
    return String(window.resourceClass) === 'nisse' && !window.caption;
}

function isApp(window) {
    return !(isOurs(window) || window.desktopWindow || window.dock || window.tooltip ||
        window.notification || window.criticalNotification || window.onScreenDisplay || window.dndIcon ||
        window.deleted);
}

/** @param {?object} closing a window that KWin may still list */
function report(closing) {
    const focused = six ? workspace.activeWindow : workspace.activeClient;
    const windows = allWindows().filter(window => window !== closing && isApp(window)).map(window => ({
        app_id: String(window.resourceClass || ''),
        title: String(window.caption || ''),
        focused: window === focused,
        visible: !window.minimized && onShownDesktop(window),
        fullscreen: Boolean(window.fullScreen),
        pid: window.pid || 0,
    }));
    const json = JSON.stringify({windows: windows, monitors: monitors(focused), front: front(focused)});
    callDBus(LISTENER, '/local/nisse/Windows', 'local.nisse.Windows', 'Report', json);
}

/** Connects to those of the signals that this version has. */
function on(source, signals, handler) {
    signals.filter(name => source[name]).forEach(name => source[name].connect(handler));
}

function follow(window) {
    const signals = [
        'captionChanged', 'windowClassChanged', 'minimizedChanged', 'fullScreenChanged', 'desktopsChanged',
        'desktopChanged',
    ];
    on(window, signals, () => report(null));
}

on(workspace, ['windowAdded', 'clientAdded'], window => {
    follow(window);
    report(null);
});
on(workspace, ['windowRemoved', 'clientRemoved'], report);
on(workspace, ['windowActivated', 'clientActivated', 'currentDesktopChanged'], () => report(null));
allWindows().forEach(follow);
report(null);
