"""Maps each new window beneath the others, as happens to the loser of two that start together.

On SIGUSR1 it asks them all to close, as a window manager does for a click on a frame's cross.
"""
import signal
import time

from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

display = Display()
root = display.screen().root
root.change_attributes(event_mask=X.SubstructureRedirectMask)
display.sync()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
print("ready", flush=True)

windows = []
while signal.SIGUSR1 not in signal.sigpending():
    if not display.pending_events():
        time.sleep(0.02)
    elif (event := display.next_event()).type == X.MapRequest:
        event.window.configure(stack_mode=X.Below)
        event.window.map()
        windows.append(event.window)
        display.sync()

for window in windows:
    window.send_event(ClientMessage(window=window, client_type=display.get_atom("WM_PROTOCOLS"),
                                    data=(32, [display.get_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0])))
display.sync()
