"""usage: relay.py PORT SERVER_PORT

Carries TCP from one port of 127.0.0.1 to another, so that a test can cut a link by ending this program.
"""
import asyncio
import sys


async def pour(reader, writer):
    try:
        while data := await reader.read(65536):
            writer.write(data)
    finally:
        writer.close()


async def carry(reader, writer):
    answers, requests = await asyncio.open_connection("127.0.0.1", sys.argv[2])
    await asyncio.gather(pour(reader, requests), pour(answers, writer), return_exceptions=True)


async def main():
    server = await asyncio.start_server(carry, "127.0.0.1", sys.argv[1])
    print("relaying", flush=True)
    await server.serve_forever()


asyncio.run(main())
