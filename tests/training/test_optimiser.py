import torch

from starseat.agents.network import NamedLinear, OutputLayer
from starseat.training.optimiser import Soap
from starseat.training.revival import revive_units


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


def test_a_dead_unit_is_revived_and_the_answers_stay():
    torch.manual_seed(0)
    network = torch.nn.Sequential(NamedLinear("abc", 8), torch.nn.ReLU(), OutputLayer(8, 1))
    network[0].bias.data[3] = -100
    inputs, optimiser = torch.randn(64, 3), Soap(network.parameters())
    (answers := network(inputs)).sum().backward()
    optimiser.step()
    assert not network[:2](inputs)[:, 3].any()
    revive_units(network, optimiser, 0)
    assert network[:2](inputs)[:, 3].any()
    torch.testing.assert_close(network(inputs), answers)
