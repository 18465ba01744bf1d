// Evaluated inside GNOME Shell 43 or 48. It lets tests drive the shell with unsafe mode off, as it is for users.
{
    const {Clutter, Gio, GLib, Shell} = imports.gi;
    const seat = (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();
    const keyboard = seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
    const mouse = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);

    const press = chord => [1, 0].forEach(down =>
        chord.split('+').forEach(key => keyboard.notify_keyval(0, Clutter[`KEY_${key}`], down)));
    const point = step => step.includes(',')
        ? mouse.notify_absolute_motion(0, ...step.split(',').map(Number))
        : mouse.notify_button(0, 1, Number(step === 'down'));
    const screenshot = async path => {
        const stream = Gio.File.new_for_path(path).replace(null, false, Gio.FileCreateFlags.NONE, null);
        await new Shell.Screenshot().screenshot(false, stream);
        stream.close(null);
    };

    const methods = `<node><interface name='test.Rig'>
        <method name='Eval'><arg type='s' direction='in'/><arg type='s' direction='out'/></method>
    </interface></node>`;
    global.rig = Gio.DBusExportedObject.wrapJSObject(methods, {
        async EvalAsync([code], call) {
            try {
                call.return_value(new GLib.Variant('(s)', [JSON.stringify(await eval(code)) ?? '']));
            } catch (error) {
                call.return_dbus_error('test.Rig.Error', String(error));
            }
        },
    });
    global.rig.export(Gio.DBus.session, '/rig');
    Main.overview.hide();
    global.context.unsafe_mode = false;
}
