import torch

from starseat.training.optimiser import Soap


def error_after_training(make_optimiser):
    """The target is the difference of two features that are nearly the same."""
    torch.manual_seed(0)
    features = torch.randn(256, 1) + 0.02 * torch.randn(256, 4)
    target, layer = 10 * (features[:, :1] - features[:, 1:2]), torch.nn.Linear(4, 1)
    optimiser = make_optimiser(layer.parameters())
    for step in range(300):
        optimiser.param_groups[0]["lr"] = 0.15 * (1 - step / 300)
        optimiser.zero_grad()
        (error := (layer(features) - target).square().mean()).backward()
        optimiser.step()
    return error.item()


def test_it_learns_from_features_that_move_together_where_adam_is_slow():
    assert error_after_training(Soap) < error_after_training(torch.optim.Adam) / 10


def test_a_very_wide_layer_gets_no_axes_and_still_learns():
    weight = torch.ones(2, 5000, requires_grad=True)
    optimiser = Soap([weight])
    optimiser.param_groups[0]["lr"] = 0.1
    weight.square().sum().backward()
    optimiser.step()
    assert (weight < 1).all()
    assert max(tensor.numel() for tensor in optimiser.state[weight].values()) == weight.numel()
