"""Trains the global and local networks together, for a given time, on a CPU or a CUDA GPU."""

import argparse
import shlex
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from checkpoint import Checkpoint
from data import Pool
from losses import cascade_losses, total
from model import Model
from optimiser import Optimiser

Step = Callable[[Tensor], dict[str, Tensor]]

REPORT_SECONDS = 20
WARM_UP_STEPS = 200

# The learning rate falls to zero over this last share of the time.
DECAY_SHARE = 0.7

# What is saved is a running mean of the weights, which is good to use while the learning rate is still high.
AVERAGED_STEPS = 250


def make_parser(description: str) -> argparse.ArgumentParser:
    on_gpu = torch.cuda.is_available()
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--parts", help="a folder of labelled parts to use beside generated ones")
    parser.add_argument("--share", type=float, default=0.45, help="the share of examples from --parts")
    parser.add_argument("--scans", help="a directory of real scanned meshes whose last primitive is unlabeled")
    parser.add_argument("--out", type=Path, default=Path("build/trained.safetensors"), help="saved at every report")
    parser.add_argument("--start", type=Path, help="a model file to go on from")
    parser.add_argument("--minutes", type=float, default=60, help="training time")
    parser.add_argument("--rate", type=float, default=1, help="multiplies the peak learning rates")
    parser.add_argument("--size", type=int, default=2304 if on_gpu else 512, help="global centres in an example")
    parser.add_argument("--batch", type=int, default=8 if on_gpu else 4, help="examples in a step")
    parser.add_argument("--pool", type=int, default=16_000 if on_gpu else 4000, help="examples kept, 1 kB a centre")
    parser.add_argument("--streams", type=int, default=14 if on_gpu else 1, help="processes that make examples")
    parser.add_argument("--stream", default="node --import tsx training/stream.ts", help="the command of each")
    parser.add_argument("--fit-terms", action="store_true", help="add the paper's residual and axis terms")
    parser.add_argument("--seed", type=int, default=1, help="seeds the weights and the examples")
    parser.add_argument("--resume", action="store_true", help="go on from the checkpoint beside --out")
    return parser


def as_cuda_graph(step: Step, records: Tensor) -> Step:
    """A step is thousands of small kernels; replaying them as one graph keeps the GPU busy."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step(records)
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=side):
        losses = step(records)

    def replay(new_records: Tensor) -> dict[str, Tensor]:
        records.copy_(new_records)
        graph.replay()
        return losses

    return replay


def train(arguments: argparse.Namespace) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(arguments.seed)
    torch.set_float32_matmul_precision("high")
    model = Model(compiled=True)
    if arguments.start:
        model.load(arguments.start)
    model.to(device)
    average, optimiser = Model().to(device), Optimiser(model, device)
    average.load_state_dict(model.state_dict())
    checkpoint = Checkpoint(arguments.out, model, average, optimiser)
    if arguments.resume:
        checkpoint.load()
    elif arguments.out.exists():
        raise SystemExit(f"{arguments.out} exists. Pass --resume to go on with it, or another --out.")
    checkpoint.save()

    command = [*shlex.split(arguments.stream), f"--model={arguments.out}", f"--size={arguments.size}"]
    command += [f"--parts={arguments.parts}", f"--share={arguments.share}"] if arguments.parts else []
    command += [f"--scans={arguments.scans}"] if arguments.scans else []
    first = 1000 * arguments.seed + 1_000_000 * checkpoint.steps
    seeds = range(first, first + arguments.streams)
    pool = Pool([[*command, f"--seed={seed}"] for seed in seeds], arguments.pool, device)

    def learn(records: Tensor) -> dict[str, Tensor]:
        model.zero_grad()
        losses = cascade_losses(model, pool.unpack(records), len(records), arguments.fit_terms)
        total(losses).backward()
        optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_([*average.parameters()], [*model.parameters()], 1 / AVERAGED_STEPS)
        return {name: loss.detach() for name, loss in losses.items()}

    step = as_cuda_graph(learn, pool.draw(arguments.batch)) if device.type == "cuda" else learn
    seconds = 60 * arguments.minutes
    start = time.monotonic() - checkpoint.seconds
    while checkpoint.seconds < seconds:
        history, report_at = [], min(seconds, checkpoint.seconds + REPORT_SECONDS)
        while checkpoint.seconds < report_at:
            checkpoint.steps += 1
            left = 1 - checkpoint.seconds / seconds
            optimiser.set_rate(arguments.rate * min(checkpoint.steps / WARM_UP_STEPS, 1, left / DECAY_SHARE))
            losses = step(pool.draw(arguments.batch))
            history.append(torch.stack(list(losses.values())))
            checkpoint.seconds = time.monotonic() - start
        means = torch.stack(history).mean(0)
        if not means.isfinite().all():
            raise SystemExit(f"The loss is not finite. {arguments.out} holds the last good weights.")
        figures = " ".join(f"{name} {mean:.4f}" for name, mean in zip(losses, means.tolist(), strict=True))
        print(f"{1 - left:4.0%} steps {checkpoint.steps} examples {pool.received} {figures}", flush=True)
        checkpoint.save()
    pool.close()


if __name__ == "__main__":
    train(make_parser(__doc__).parse_args())
