"""Stands for a NATS server with `handshake_first`: TLS from the first byte, in front of a plain one."""
import asyncio
import ssl
import sys

host, port = sys.argv[1].split(":")
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("nats.pem", "nats.key")


async def copy(reader, writer):
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()


async def serve(reader, writer):
    from_server, to_server = await asyncio.open_connection(host, port)
    await asyncio.gather(copy(reader, to_server), copy(from_server, writer), return_exceptions=True)


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)
    print(server.sockets[0].getsockname()[1], file=sys.stderr, flush=True)
    await server.serve_forever()


asyncio.run(main())
