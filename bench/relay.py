"""A TCP relay between two ports of loopback that stands in for a distant or unkind network."""

import asyncio
import contextlib
import threading
import time
from dataclasses import dataclass, field

CHUNK_BYTES = 1 << 16
CHUNKS_IN_FLIGHT = 1024


@dataclass
class _Flow:
    opened: float = field(default_factory=time.monotonic)
    active: float = field(default_factory=time.monotonic)


class Relay:
    """Passes every connection on to `port`, whatever a CONNECT request may name.

    delay_seconds: added in each direction.
    idle_seconds: a connection that is silent this long is reset.
    http_connect: expects an HTTP CONNECT request first, and notes its line in `requests`.
    """

    def __init__(
        self,
        port: int,
        delay_seconds: float = 0,
        idle_seconds: float = float("inf"),
        http_connect: bool = False,
    ) -> None:
        self.requests: list[str] = []
        self.connections = 0
        self.cuts = 0
        self._target = port
        self._delay = delay_seconds
        self._idle = idle_seconds
        self._http_connect = http_connect
        self._forgotten_at = 0.0
        self._ready = threading.Event()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._listen()), daemon=True)
        self._thread.start()
        self._ready.wait()

    def forget(self) -> None:
        """Drops all further bytes of the open connections and tells nobody, as a NAT does."""
        self._forgotten_at = time.monotonic()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    async def _listen(self) -> None:
        server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        self._ready.set()
        while not self._closing.is_set():
            await asyncio.sleep(0.1)
        server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        with contextlib.ExitStack() as stack:
            stack.enter_context(contextlib.suppress(OSError, EOFError, asyncio.CancelledError))
            stack.callback(writer.transport.abort)
            if self._http_connect:
                request = await reader.readuntil(b"\r\n\r\n")
                self.requests.append(request.decode().splitlines()[0])
                writer.write(b"HTTP/1.0 200 Connection established\r\n\r\n")
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
            stack.callback(far_writer.transport.abort)
            flow = _Flow()
            tasks = [
                asyncio.create_task(self._pump(reader, far_writer, flow)),
                asyncio.create_task(self._pump(far_reader, writer, flow)),
                asyncio.create_task(self._until_idle(flow)),
            ]
            for task in tasks:
                stack.callback(task.cancel)
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)

    async def _until_idle(self, flow: _Flow) -> None:
        while time.monotonic() - flow.active < self._idle:
            await asyncio.sleep(0.1)
        self.cuts += 1

    async def _pump(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, flow: _Flow
    ) -> None:
        """Returns when the end of the stream has travelled as far as its bytes."""
        chunks: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(CHUNKS_IN_FLIGHT)

        async def read() -> None:
            with contextlib.suppress(OSError):
                while chunk := await reader.read(CHUNK_BYTES):
                    flow.active = time.monotonic()
                    await chunks.put((flow.active + self._delay, chunk))
            await chunks.put((time.monotonic() + self._delay, b""))

        reading = asyncio.create_task(read())
        with contextlib.ExitStack() as stack, contextlib.suppress(OSError):
            stack.callback(reading.cancel)
            while True:
                due, chunk = await chunks.get()
                await asyncio.sleep(due - time.monotonic())
                if flow.opened < self._forgotten_at:
                    continue
                if not chunk:
                    return
                writer.write(chunk)
                await writer.drain()
