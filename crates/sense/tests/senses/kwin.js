// Stands in for KWin's scripting service, and runs the scripts that it is given. The argument is 5 or 6.

const {Gio, GLib} = imports.gi;
const six = ARGV[0] === '6';
const scripts = new Map();
const desktop = number => six ? {id: `desktop ${number}`} : number;
const area = {x: 0, y: 0, width: 1280, height: 720};
const screen = {geometry: area};

function run(script) {
    const signal = name => ({connect: handler => script.handlers.push([name, handler])});
    const window = (caption, on, rest) => ({
        caption, resourceClass: 'foot', captionChanged: signal(caption), fullScreenChanged: signal(`${caption} fills`),
        ...six ? {desktops: [desktop(on)], output: screen} : {desktop: on, screen: 0}, ...rest,
    });
    const windows = [window('Barn', 1), window('Field', 2), window('Panel', 1, {dock: true})];
    const workspace = six
        ? {windowList: () => windows, activeWindow: windows[0], screens: [screen]}
        : {clientList: () => windows, activeClient: windows[0], numScreens: 1, clientArea: () => area};
    const callDBus = (service, path, face, method, text) =>
        Gio.DBus.session.call(service, path, face, method, new GLib.Variant('(s)', [text]), null, 0, -1, null, null);
    Object.assign(script, {windows, handlers: []});
    new Function('workspace', 'KWin', 'callDBus', new TextDecoder().decode(GLib.file_get_contents(script.file)[1]))(
        {...workspace, currentDesktop: desktop(1)}, {}, callDBus);
}

const service = Gio.DBusExportedObject.wrapJSObject(`<node><interface name="org.kde.kwin.Scripting">
    <method name="loadScript"><arg type="s"/><arg type="s"/><arg type="i" direction="out"/></method>
    <method name="unloadScript"><arg type="s"/><arg type="b" direction="out"/></method>
    <method name="start"/><method name="Retitle"/><method name="Fill"/>
    <method name="Count"><arg type="i" direction="out"/></method>
</interface></node>`, {
    loadScript: (file, name) => scripts.set(name, {file}).size,
    unloadScript: name => scripts.delete(name),
    start: () => scripts.forEach(script => script.windows || run(script)),
    Retitle: () => scripts.forEach(script => {
        script.windows[0].caption = 'Loft';
        script.handlers.forEach(([name, handler]) => name === 'Barn' && handler());
    }),
    Fill: () => scripts.forEach(script => {
        script.windows[0].fullScreen = true;
        script.handlers.forEach(([name, handler]) => name === 'Barn fills' && handler());
    }),
    Count: () => scripts.size,
});
service.export(Gio.DBus.session, '/Scripting');
Gio.DBus.session.own_name('org.kde.KWin', 0, null, null);
new GLib.MainLoop(null, false).run();
