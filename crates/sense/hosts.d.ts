// What GNOME Shell and KWin give to the scripts that run inside them. They publish no types for it.

declare const imports: any, global: any;
declare const workspace: any, callDBus: any, KWin: any, LISTENER: string;
