// The entry point for GNOME Shell 45 and later.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {serve} from './windows.js';

export default class {
    enable() {
        this._stop = serve({Gio, GLib, Meta, Shell, Main});
    }

    disable() {
        this._stop?.();
        this._stop = null;
    }
}
