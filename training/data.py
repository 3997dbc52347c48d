"""Keeps a pool of the newest examples from several stream.ts processes, and draws augmented batches from it."""

import io
import json
import queue
import subprocess
import threading
from typing import IO, Any

import torch
from torch import Tensor

Batch = dict[str, dict[str, Tensor]]

POINT_SCALE = 32_000

# With this many examples unused, the streams pause and leave their cores to training. Beside a GPU the cores are free,
# so the streams work ahead while the model compiles.
MAX_QUEUED = {"cpu": 64, "cuda": 4096}


class Pool:
    def __init__(self, commands: list[list[str]], capacity: int, device: torch.device) -> None:
        self.processes = [subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=1 << 20) for command in commands]
        streams = [process.stdout for process in self.processes if process.stdout]
        headers = [stream.readline() for stream in streams]
        if not all(headers):
            raise SystemExit("No examples could be made, for the reason above.")
        self.layout: list[dict[str, Any]] = json.loads(headers[0])
        self.record_bytes = sum(field["bytes"] for field in self.layout)
        self.records = torch.empty(capacity, self.record_bytes, dtype=torch.uint8, device=device)
        self.received = 0
        self.arrivals: queue.Queue[bytearray] = queue.Queue(MAX_QUEUED[device.type])
        for stream in streams:
            threading.Thread(target=self.listen, args=(stream,), daemon=True).start()

    def close(self) -> None:
        for process in self.processes:
            process.kill()

    def listen(self, stream: IO[bytes]) -> None:
        assert isinstance(stream, io.BufferedReader)
        while stream.readinto(record := bytearray(self.record_bytes)) == self.record_bytes:
            self.arrivals.put(record)

    def draw(self, count: int) -> Tensor:
        """Takes in up to `count` new records, then returns `count` random ones."""
        for _ in range(max(min(self.arrivals.qsize(), count), count - self.received)):
            record = torch.frombuffer(self.arrivals.get(timeout=120), dtype=torch.uint8)
            self.records[self.received % len(self.records)].copy_(record, non_blocking=True)
            self.received += 1
        return self.records[torch.randint(min(self.received, len(self.records)), (count,), device=self.records.device)]

    def unpack(self, records: Tensor) -> Batch:
        """Lays the records' patches end to end."""
        batch: Batch = {"global": {}, "local": {}}
        examples = torch.arange(len(records), device=records.device)[:, None]
        for field, raw in zip(self.layout, records.split([field["bytes"] for field in self.layout], 1), strict=True):
            values = raw.clone(memory_format=torch.contiguous_format)
            values = values.view(torch.float32 if field["float"] else torch.int16)
            if "indexes" in field:
                values = values.long() + examples * field["indexes"]
            network, name = field["name"].split("/")
            batch[network][name] = values.reshape(len(records) * field["rows"], -1)
        for tensors in batch.values():
            turn_frames(tensors)
        return batch


def turn_frames(tensors: dict[str, Tensor]) -> None:
    """A principal frame's signs are arbitrary, so each gets a random one of its four right-handed forms."""
    poses = tensors["poses"].view(-1, 4, 4)
    signs = torch.randint(2, (len(poses), 2), device=poses.device) * 2.0 - 1
    signs = torch.cat([signs, signs[:, :1] * signs[:, 1:]], 1)
    tensors["poses"] = torch.cat([poses[:, :1], poses[:, 1:] * signs[:, :, None]], 1).flatten(1)
    tensors["points"] = tensors["points"].unflatten(1, (-1, 3)) * (signs[:, None] / POINT_SCALE)
