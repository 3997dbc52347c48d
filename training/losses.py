"""What the networks are trained for. Padding rows have weight 0."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from data import Batch
from model import Model
from operations import rows
from paper.fit_loss import pose_losses

# The label of a real scan's points whose face is unknown. They and their edges get no loss.
UNLABELED = -2

CLASSES, NOISE, MARK = 7, 7, 8
TERM_WEIGHTS = {"affinity": 4.0, "normal": 1.5, "height": 1.0, "type": 0.4, "noise": 0.1, "mark": 0.5, "early": 0.4}
TERM_WEIGHTS |= {"residual": 4.0, "axis": 1.0}

# The share of examples whose context is withheld, so that the local network also works without it.
NO_CONTEXT = 0.1


def weighted_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / (weights.sum() + 1e-6)


def network_losses(model: Model, name: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    network = model.networks[name]
    label, kind, normal, height, noise, mark, weight = tensors["targets"].split([1, 1, 3, 1, 1, 1, 1], 1)
    label, weight, given = label[:, 0], weight[:, 0], tensors["poses"]
    weight = weight * (label != UNLABELED)
    on_surface = weight * (label >= 0)

    def pose_errors(poses: Tensor) -> tuple[Tensor, Tensor]:
        sine = (torch.linalg.cross(poses[:, 12:15], normal).square().sum(1) + 1e-4).sqrt()
        off = ((poses[:, :3] - given[:, :3]) * normal).sum(1) / given[:, 3] + height[:, 0]
        return weighted_mean(sine, on_surface), weighted_mean(off.abs(), on_surface)

    *early, last = [pose_errors(tensors[layer["output"]]) for layer in network.layers if layer["op"] == "align"]
    traits, edges, logits = (tensors[network.outputs[field]] for field in ("traits", "neighbours", "affinities"))
    edges, logits = edges[:, 1:], logits[:, 1:]
    same = ((rows(label, edges) == label[:, None]) & (label[:, None] >= 0)).float()
    end_weight = rows(weight, edges)
    edge_weight = (end_weight + weight[:, None]) * (end_weight * weight[:, None] > 0)
    losses = {
        "affinity": weighted_mean(binary_cross_entropy_with_logits(logits, same, reduction="none"), edge_weight),
        "normal": last[0],
        "height": last[1],
        "early": torch.stack([sine + off for sine, off in early]).sum(),
        "type": weighted_mean(cross_entropy(traits[:, :CLASSES], kind[:, 0].long(), reduction="none"), weight),
        "noise": weighted_mean((traits[:, NOISE] - noise[:, 0]).abs(), on_surface),
    }
    if name == "global":
        errors = binary_cross_entropy_with_logits(traits[:, MARK], mark[:, 0], reduction="none")
        losses["mark"] = weighted_mean(errors, (weight > 0).float())
    return losses


def cascade_losses(model: Model, batch: Batch, examples: int, fit_terms: bool = False) -> dict[str, Tensor]:
    """Runs both networks. The local losses train the global features too, through the context."""
    coarse = model("global", batch["global"])
    features = coarse[model.networks["global"].outputs["features"]]
    real = (coarse["targets"][:, -1:] > 0).unflatten(0, (examples, -1))
    codes = (features.unflatten(0, (examples, -1)) * real).sum(1, keepdim=True) / real.sum(1, keepdim=True)
    inherited = rows(features, batch["local"]["parents"]).flatten(1).unflatten(0, (examples, -1))
    context = torch.cat([codes.expand(-1, inherited.shape[1], -1), inherited], 2)
    context = context * (torch.rand(examples, 1, 1, device=context.device) > NO_CONTEXT)
    fine = model("local", {**batch["local"], "context": context.flatten(0, 1)})
    losses: dict[str, Tensor] = {}
    for name, tensors in (("global", coarse), ("local", fine)):
        terms = network_losses(model, name, tensors)
        if fit_terms:
            poses = tensors[model.networks[name].outputs["poses"]]
            terms |= pose_losses(poses, tensors["poses"], tensors["targets"], examples)
        losses |= {f"{name}/{term}": loss for term, loss in terms.items()}
    return losses


def total(losses: dict[str, Tensor]) -> Tensor:
    return torch.stack([TERM_WEIGHTS[name.split("/")[1]] * loss for name, loss in losses.items()]).sum()
