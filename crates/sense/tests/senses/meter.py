"""Listens to the microphone as a level meter does, and fills the file that is named once it is connected."""

import ctypes
import sys
from pathlib import Path

CONTEXT_READY, STREAM_READY, FLOAT32, PEAK_DETECT = 4, 2, 5, 0x800

pulse = ctypes.CDLL("libpulse.so.0")
for name in "pa_mainloop_new", "pa_mainloop_get_api", "pa_context_new", "pa_stream_new":
    getattr(pulse, name).restype = ctypes.POINTER(ctypes.c_char)

loop = pulse.pa_mainloop_new()
context = pulse.pa_context_new(pulse.pa_mainloop_get_api(loop), b"meter")
pulse.pa_context_connect(context, None, 0, None)
while pulse.pa_context_get_state(context) != CONTEXT_READY:
    pulse.pa_mainloop_iterate(loop, 1, None)

format_rate_channels = (ctypes.c_uint32 * 3)(FLOAT32, 25, 1)
stream = pulse.pa_stream_new(context, b"level", format_rate_channels, None)
one_sample_at_a_time = (ctypes.c_int32 * 5)(-1, -1, -1, -1, 4)
pulse.pa_stream_connect_record(stream, b"mic", one_sample_at_a_time, PEAK_DETECT)
while pulse.pa_stream_get_state(stream) != STREAM_READY or not pulse.pa_stream_readable_size(stream):
    pulse.pa_mainloop_iterate(loop, 1, None)

Path(sys.argv[1]).write_bytes(bytes(10_000))
pulse.pa_mainloop_run(loop, None)
